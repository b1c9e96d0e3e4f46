//! The words for a thread in a loop that will never end.

use photofinish_report::Pattern;
use photofinish_report::recording::ThreadIndex;

use super::{Reason, Stuck};
use crate::diagnosis::{Diagnosis, Key, Pair};
use crate::phrases::{bracketed, expression};
use crate::race::{self, Chain, Symptom};
use crate::run::Run;
use crate::words::{self, on_line};

/// What the loop's last turn looked at that could change, the likeliest last.
pub fn reads(run: &Run<'_>, thread: ThreadIndex, turn_from: usize) -> Vec<usize> {
    let turn = run.between(thread, turn_from, usize::MAX).iter().copied();
    let looks = |&at: &usize| {
        let event = &run.events[at];
        let gives_up = event.op == photofinish_report::recording::Op::GiveUp;
        !event.library && (gives_up || run.reads(at) && (event.tested || run.contended(at)))
    };
    let mut reads: Vec<usize> = turn.filter(looks).collect();
    reads.sort_by_key(|&at| (run.contended(at), run.events[at].tested));
    reads
}

pub fn diagnose(run: &Run<'_>, passing: Option<&Run<'_>>, stuck: &[Stuck]) -> Option<Diagnosis> {
    let spinners: Vec<(&Stuck, Option<usize>)> = stuck
        .iter()
        .filter_map(|one| match &one.reason {
            Reason::Spin { reads, .. } => Some((one, reads.last().copied())),
            _ => None,
        })
        .collect();
    let &(spinner, read) = spinners
        .iter()
        .min_by_key(|(one, _)| run.thread(one.thread).daemon)?;
    let (who, line) = (run.name(spinner.thread), on_line(spinner.line()));
    let Some(read) = read else {
        return Some(Diagnosis {
            summary: format!(
                "{who} never leaves the loop{line}, which waits for nothing that could change."
            ),
            advice: Some(format!("Give the loop{line} a way out.")),
            ..Diagnosis::default()
        });
    };
    let what = run.what(read);
    let forever = format!("{who} loops for ever{line}");
    let stays = Key::noted(read, "the same on every turn");

    let chain = Chain::to(
        run,
        Symptom {
            thread: spinner.thread,
            after: read + 1,
        },
    );
    if let Some(mut found) = race::lost_update(run, passing, &chain) {
        found.remarks.insert(
            0,
            format!("Because of that, {forever}, waiting for {what} to change."),
        );
        found.keys.push(stays);
        return Some(found);
    }
    let last = run.last_change(read);
    let setter = |read: usize| {
        run.last_change(read)
            .map(|change| run.events[change].thread)
    };
    let rival = spinners.iter().find_map(|&(other, theirs)| {
        let mutual = setter(read) == Some(other.thread) && setter(theirs?) == Some(spinner.thread);
        (mutual && other.thread != spinner.thread).then_some((other, theirs?))
    });
    let undone = last
        .filter(|&own| run.events[own].thread == spinner.thread)
        .and_then(|own| {
            let theirs = run
                .last_change(own)
                .filter(|&theirs| run.concurrent(theirs, own))?;
            (run.value(theirs) != run.value(own)).then_some((theirs, own))
        });
    let mut found = Diagnosis {
        variable: Some(what.into()),
        keys: vec![stays],
        ..Diagnosis::default()
    };
    found
        .keys
        .extend(last.filter(|&change| run.exposed(change)).map(Key::plain));
    if let Some((other, theirs)) = rival {
        let other_name = run.name(other.thread);
        found.pattern = Some(Pattern::LockCycle);
        found.summary = format!(
            "{who} loops until {other_name} changes {what}, while {other_name} loops until {who} changes {}, so neither goes on.",
            run.what(theirs)
        );
        found.advice = Some(format!(
            "Use a threading.Lock in place of the flags on {}, or break the tie so that one thread backs off.",
            words::lines([spinner.line(), other.line()])
        ));
        found
            .keys
            .push(Key::noted(theirs, "the same on every turn"));
        found.keys.extend(run.last_change(theirs).map(Key::plain));
    } else if let Some((theirs, own)) = undone {
        found.pattern = Some(Pattern::OrderViolation);
        found.summary = format!(
            "{} set {what}{}{} before {who} set it{}{}, so the first value was lost and {forever}.",
            run.who(theirs),
            bracketed(run, theirs),
            on_line(run.line(theirs)),
            bracketed(run, own),
            on_line(run.line(own))
        );
        found.advice = Some(format!(
            "Give {what} its first value before the thread starts, and not{}. A threading.Event suits a request to stop.",
            on_line(run.line(own))
        ));
        found
            .keys
            .extend([Key::plain(theirs), Key::citing(own, "overwrites", theirs)]);
        found.pair = Some(Pair::new(
            own,
            "overwrites what",
            theirs,
            format!("wrote to {what}"),
        ));
    } else {
        found.pattern = Some(Pattern::NeverSignalled);
        found.summary = format!(
            "{forever}, testing {}, and no thread is left that will change it.",
            expression(run, read)
        );
        found.advice = Some(match shadowing_line(run, what) {
            Some(shadow) => format!(
                "Line {shadow} assigns a local variable called {what}, which the loop cannot see. Declare `global {what}` in that function."
            ),
            None => format!(
                "Make sure that some thread changes {what} on every path, so that the loop{line} can end."
            ),
        });
    }
    Some(found)
}

/// A line that assigns to the name in a function that does not declare it.
fn shadowing_line(run: &Run<'_>, name: &str) -> Option<u32> {
    let source = &run.source;
    let assigns = |&line: &u32| {
        source
            .code(line)
            .strip_prefix(name)
            .is_some_and(|rest| rest.starts_with(" = "))
            && run.first_line(line) == line
    };
    let is_local = |&line: &u32| {
        let mut margin = source.margin(line);
        for above in (1..line)
            .rev()
            .filter(|&above| !source.statement(above).is_empty())
        {
            let code = source.code(above);
            if (code.starts_with("global ") || code.starts_with("nonlocal "))
                && race::names(code).contains(&name)
            {
                return false;
            }
            if source.margin(above) < margin
                && code.trim_start_matches("async ").starts_with("def ")
            {
                return true;
            }
            margin = margin.min(source.margin(above));
        }
        false
    };
    let was_shared =
        |line: u32| (0..run.events.len()).any(|at| run.line(at) == line && run.what(at) == name);
    let plain = !name.contains(['.', '[']);
    (1..=source.length())
        .filter(|_| plain)
        .filter(assigns)
        .take(20)
        .filter(is_local)
        .find(|&line| !was_shared(line))
}
