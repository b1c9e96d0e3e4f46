//! Makes one thread's step come before another's: by a join or an event.

use photofinish_explain::diagnose::Site;
use photofinish_explain::diagnose::clues::Clues;
use photofinish_explain::diagnose::remedy::{Means, Motive, Precedence};
use photofinish_report::recording::{Call, Flavour, Op, Path, Span};
use ruff_python_ast::Stmt;
use ruff_text_size::{Ranged, TextRange};

use super::endings::ending;
use super::home::homes;
use crate::draft::Draft;
use crate::expression::{MethodCall, is_sleep};
use crate::patch::{self, Outcomes, Patch};
use crate::script::Script;

/// `sleep` is one that only made the right order likely.
pub fn patches<'a>(
    script: &'a Script<'a>,
    clues: &Clues,
    precedence: &Precedence,
    motive: &Motive,
    sleep: Option<Site>,
) -> Vec<Patch> {
    // Either order may be the one that was meant, and forcing the other would make the bug certain.
    if *motive == Motive::OrderMayMatter {
        return Vec::new();
    }
    let calls = clues.calls_to(precedence.before);
    let waiting = Waiting {
        script,
        calls: calls
            .iter()
            .filter_map(|&span| script.range(span))
            .collect(),
        sleep: sleep
            .and_then(|it| script.statement(it.span))
            .filter(|it| is_sleep(it)),
    };
    let is_async = matches!(
        precedence.means,
        Means::AwaitTask | Means::Event(Flavour::Asyncio)
    );
    let starts = (clues.uses.iter())
        .filter(|it| matches!(it.op, Op::Start(_)) || it.call == Some(Call::Submit))
        .filter(|_| precedence.means.awaits_end());
    let mut all: Vec<Patch> = starts.filter_map(|it| waiting.for_end(it.span())).collect();
    // An event after one use does nothing for the next, so only an end can be waited for then.
    let is_first_use = !matches!(motive, Motive::MayComeFirst(_));
    if let Some(used) = clues.at(precedence.before).filter(|_| is_first_use) {
        all.extend(waiting.for_event(&used.place, precedence.after, is_async));
    }
    let ordering = |it| Patch {
        means: patch::Means::Order,
        ..it
    };
    all.into_iter().map(ordering).collect()
}

struct Waiting<'a> {
    script: &'a Script<'a>,
    /// Those that lead to the step that must wait, outermost first.
    calls: Vec<TextRange>,
    sleep: Option<&'a Stmt>,
}

impl<'a> Waiting<'a> {
    /// From `earlier` to the statement of the same function that leads to the step.
    fn since(&self, earlier: TextRange) -> Option<&'a [Stmt]> {
        let later = self.calls.iter().filter(|it| it.start() > earlier.end());
        (later.filter_map(|&call| self.script.section(earlier, call))).find(|it| it.len() > 1)
    }

    /// Puts the wait in place of a sleep, or of a join of one thread among many, or else just before the
    /// last of the statements.
    fn put(&self, draft: &mut Draft<'a>, within: &'a [Stmt], code: &str) -> Option<&'a Stmt> {
        let is_stand_in = |it: &&Stmt| {
            let is_part = code
                .lines()
                .skip(1)
                .any(|line| line.trim() == self.script.text_of(it));
            let is_blamed = self.sleep.map(|sleep| sleep.range() == it.range());
            is_part || is_blamed.unwrap_or_else(|| is_sleep(it))
        };
        let sleep = within.iter().rfind(is_stand_in);
        match sleep {
            Some(sleep) => draft.rewrite(sleep, code),
            None => draft.put_before(within.last()?, code)?,
        }
        sleep.or(within.last())
    }

    /// Waits for the end of whatever was started there.
    fn for_end(&self, start: Span) -> Option<Patch> {
        let script = self.script;
        let starting = script.statement(start)?;
        let since = self.since(starting.range())?;
        let mut draft = Draft::new(script);
        let code = ending(&mut draft, starting, &since[0])?;
        let at = self.put(&mut draft, since, &code)?;
        let rest = script.after(at);
        let starts = |it: &Stmt| {
            MethodCall::all_in(script, it.range(), "start")
                .next()
                .is_some()
        };
        // A thread that is started after the wait would no longer run beside this one.
        (!rest.iter().any(starts)).then_some(())?;
        let bare = |text: &str| text.split_whitespace().collect::<String>();
        if let Some(again) = rest
            .iter()
            .find(|it| bare(script.text_of(it)) == bare(&code))
        {
            draft.remove(again)?;
        }
        let wait = code.replace("\n\t", " ");
        let advice = match is_sleep(at) {
            true => format!(
                "Wait with `{wait}` in place of the sleep, which only makes the right order likely."
            ),
            false => format!("Wait with `{wait}` before using the result."),
        };
        Some(draft.into_patch(Outcomes::Fewer, "Wait for the work to end".into(), advice))
    }

    fn for_event(&self, place: &Path, after: Site, is_async: bool) -> Option<Patch> {
        let script = self.script;
        let setting = script.statement(after.span)?;
        let within = match self.sleep.and_then(|sleep| self.since(sleep.range())) {
            Some(since) => since,
            None => self
                .calls
                .iter()
                .rev()
                .find_map(|&it| script.section(it, it))?,
        };
        let using = within.last()?;
        let can_await = script.function(using.start()).is_some_and(|it| it.is_async);
        (!script.in_one_function(using.start(), setting.start()) && can_await == is_async)
            .then_some(())?;
        let home = homes(
            script,
            &place.without_item(),
            &[setting.range(), using.range()],
        )
        .into_iter()
        .next()?;
        let (mut draft, name) = (Draft::new(script), home.name(script, "ready"));
        home.declare(
            &mut draft,
            &name,
            if is_async { "asyncio" } else { "threading" },
            "Event",
        )?;
        draft.put_after(setting, &format!("{}{name}.set()", home.prefixes[0]))?;
        let wait = format!(
            "{}{}{name}.wait()",
            if is_async { "await " } else { "" },
            home.prefixes[1]
        );
        let at = self.put(&mut draft, within, &wait)?;
        // One between two starts only gave the first thread its head start.
        let is_spare =
            |it: &&Stmt| !is_sleep(at) && script.after(it).first().is_some_and(starts_a_thread);
        if let Some(sleep) = self.sleep.filter(is_spare) {
            draft.remove(sleep)?;
        }
        let advice = format!(
            "Set an Event after `{}`, and wait for it {}{}.",
            script.text_of(setting).lines().next()?,
            script.whereabouts(at.start()),
            if is_sleep(at) {
                " in place of the sleep"
            } else {
                ""
            }
        );
        let title = format!("Wait for {} with an Event", home.stem);
        Some(draft.into_patch(Outcomes::Fewer, title, advice))
    }
}

fn starts_a_thread(statement: &Stmt) -> bool {
    MethodCall::alone(statement, "start").is_some()
}
