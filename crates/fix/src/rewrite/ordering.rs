//! Makes one thread's step come before another's: by a join, an event, or moving a line.

use photofinish_explain::diagnose::Site;
use photofinish_explain::diagnose::clues::Clues;
use photofinish_explain::diagnose::remedy::{Means, Motive, Precedence};
use photofinish_report::recording::{Call, Flavour, Op, Path, Span};
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::home::homes;
use crate::draft::Draft;
use crate::expression::{MethodCall, assignment, callee, is_sleep, root_name};
use crate::patch::{self, Outcomes, Patch};
use crate::script::{Script, extent, one};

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
        .filter(|_| {
            matches!(
                precedence.means,
                Means::Join(_) | Means::AwaitTask | Means::FutureResult
            )
        });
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

    /// Puts the wait where the sleep was, or else just before the last of the statements.
    fn put(&self, draft: &mut Draft<'a>, within: &'a [Stmt], code: &str) -> Option<&'a Stmt> {
        let sleep = within
            .iter()
            .find(|it| self.sleep.is_some_and(|sleep| sleep.range() == it.range()));
        match sleep {
            Some(sleep) if !code.contains('\n') => draft.replace(sleep, code),
            Some(sleep) => draft.put_before(sleep, code).and(draft.remove(sleep))?,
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
        let wait = code.lines().last()?.trim();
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

/// The code that waits for what `starting` starts. `outer` is that statement, or one around it.
fn ending<'a>(draft: &mut Draft<'a>, starting: &'a Stmt, outer: &'a Stmt) -> Option<String> {
    let script = draft.script;
    let is_alone = outer.range() == starting.range();
    let Some(start) = MethodCall::alone(starting, "start") else {
        return is_alone.then(|| ending_of_job(draft, starting))?;
    };
    let thread = script.text_of(start.receiver);
    match (outer, root_name(start.receiver)) {
        (_, Some(_)) if is_alone => Some(format!("{thread}.join()")),
        (_, None) if is_alone => {
            let name = script.fresh_name(&["thread", "worker"]);
            draft.insert(starting.start(), format!("{name} = "));
            draft.replace(TextRange::new(start.receiver.end(), starting.end()), "");
            draft.put_after(starting, &format!("{name}.start()"))?;
            Some(format!("{name}.join()"))
        }
        (Stmt::For(each), _) if script.text_of(&*each.target) == thread => Some(format!(
            "for {thread} in {}:\n\t{thread}.join()",
            script.text_of(&*each.iter)
        )),
        (Stmt::For(each), Some(_)) => {
            let mut appends = MethodCall::all_in(script, extent(&each.body), "append");
            let list = match appends
                .find(|it| script.text_of(&it.call.arguments) == format!("({thread})"))
            {
                Some(append) => script.text_of(append.receiver).to_owned(),
                None => {
                    let list = script.fresh_name(&["threads", "started"]);
                    draft.put_before(outer, &format!("{list} = []"))?;
                    draft.put_after(starting, &format!("{list}.append({thread})"))?;
                    list
                }
            };
            Some(format!("for {thread} in {list}:\n\t{thread}.join()"))
        }
        _ => None,
    }
}

/// The same for a task, or a job of a pool.
fn ending_of_job<'a>(draft: &mut Draft<'a>, starting: &'a Stmt) -> Option<String> {
    let script = draft.script;
    let (target, value): (Option<&Expr>, _) = match assignment(starting) {
        Some((target, value)) => (Some(target), value),
        None => (None, &*starting.as_expr_stmt()?.value),
    };
    let is_task = match callee(value)? {
        "create_task" | "ensure_future" => true,
        "submit" => false,
        _ => return None,
    };
    let name = target.map_or_else(
        || {
            let name = script.fresh_name(&[if is_task { "task" } else { "future" }]);
            draft.insert(starting.start(), format!("{name} = "));
            name
        },
        |target| script.text_of(target).into(),
    );
    Some(if is_task {
        format!("await {name}")
    } else {
        format!("{name}.result()")
    })
}

/// Moves the statement that lets another thread go ahead to after the one that prepares for it.
pub fn set_up_first<'a>(
    script: &'a Script<'a>,
    clues: &Clues,
    place: &Path,
    set_up: Site,
    go_ahead: Site,
) -> Option<Patch> {
    let ranges = |site| {
        Vec::from_iter(
            clues
                .calls_to(site)
                .into_iter()
                .filter_map(|it| script.range(it)),
        )
    };
    let (earlier, later) = (ranges(go_ahead), ranges(set_up));
    let mut pairs = earlier
        .iter()
        .rev()
        .flat_map(|&one| later.iter().map(move |&other| (one, other)));
    let section = pairs.find_map(|(one, other)| {
        script
            .section(one, other)
            .filter(|it| it.len() > 1 && one.start() < other.start())
    })?;
    let (first, last) = (&section[0], section.last()?);
    let mut draft = Draft::new(script);
    draft.move_after(one(first), last)?;
    let advice = format!(
        "Run `{}` only after {place} has been set up, as it lets another thread go ahead.",
        script.text_of(first).lines().last()?.trim()
    );
    Some(draft.into_patch(Outcomes::Unknown, format!("Set up {place} first"), advice))
}

/// For a thread that sets its own flag as it starts, and so undoes a request to stop.
pub fn initialise_first<'a>(script: &'a Script<'a>, assigned: Site) -> Option<Patch> {
    let late = script.statement(assigned.span)?;
    let (target, value) = assignment(late).filter(|(_, value)| value.is_literal_expr())?;
    let (flag, value) = (script.text_of(target), script.text_of(value));
    let sets_up = |statement: &Stmt| match script.function(statement.start()) {
        Some(function) => function.name == *"__init__",
        None => script.parent(statement).is_none(),
    };
    let mut firsts = script
        .statements
        .iter()
        .filter(|it| sets_up(it))
        .filter_map(|it| assignment(it));
    let (_, first) = firsts.find(|(it, _)| script.text_of(it) == flag)?;
    let mut draft = Draft::new(script);
    draft.replace(first, value);
    draft.remove(late)?;
    let advice = format!(
        "Make {flag} {value} from the start, and not {}, where that can undo a request to stop.",
        script.whereabouts(late.start())
    );
    Some(draft.into_patch(
        Outcomes::Unknown,
        format!("Set {flag} before the thread starts"),
        advice,
    ))
}

/// Turns round the last two writes before the loop of a hand-made lock.
pub fn claim_first<'a>(script: &'a Script<'a>, gate: Site) -> Option<Patch> {
    let (block, at) = script.place_of(script.statement(gate.span)?);
    let [first, second] = block[..at].last_chunk()?;
    let (moved, _) = assignment(second).filter(|_| assignment(first).is_some())?;
    let mut draft = Draft::new(script);
    draft.move_before(one(second), first)?;
    let advice = format!(
        "Run `{}` before `{}`.",
        script.text_of(second),
        script.text_of(first)
    );
    let title = format!("Set {} first", script.text_of(moved));
    Some(draft.into_patch(Outcomes::Unknown, title, advice))
}

fn starts_a_thread(statement: &Stmt) -> bool {
    MethodCall::alone(statement, "start").is_some()
}
