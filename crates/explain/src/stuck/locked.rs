//! The words for threads that wait for locks.

use photofinish_report::Pattern;
use photofinish_report::recording::{Op, State};

use super::{Reason, Stuck};
use crate::diagnosis::{Diagnosis, Key};
use crate::run::{Run, Section};
use crate::words::{self, on_line};

/// Each member waits for the next, and the last for the first.
pub fn cycle(run: &Run<'_>, members: &[&Stuck]) -> Diagnosis {
    let held = |one: &Stuck| match one.reason {
        Reason::Lock { held, .. } => held,
        _ => None,
    };
    if let [only] = members
        && let Some(section) = held(only)
    {
        return own_lock(run, only, section);
    }
    let sections: Vec<Section> = members.iter().filter_map(|one| held(one)).collect();
    let locks: Vec<&str> = sections
        .iter()
        .map(|section| run.place(section.lock).name.as_str())
        .collect();
    let clause = |one: &&Stuck| {
        let own = sections.iter().find(|section| section.thread == one.thread);
        let holds = own.map_or(String::new(), |section| {
            format!("holds {} and ", run.place(section.lock).name)
        });
        let to_end = if matches!(one.reason, Reason::Join(_)) {
            " to end"
        } else {
            ""
        };
        format!(
            "{} {holds}waits for {}{to_end}",
            run.name(one.thread),
            one.target(run)
        )
    };
    let summary = match members {
        [one, other] => format!(
            "{}, while {}, so neither can go on.",
            clause(one),
            clause(other)
        ),
        _ if sections.len() == members.len() => format!(
            "{} threads each hold one of {} and wait for the next, in a ring, so none can go on.",
            words::number(members.len()),
            words::list(sorted(&locks))
        ),
        _ => format!(
            "{}, so none can go on.",
            words::list(members.iter().map(clause))
        ),
    };
    let lines = words::lines(
        sections
            .iter()
            .map(|section| run.line(section.taken))
            .chain(members.iter().map(|one| one.line())),
    );
    let joiner = members
        .iter()
        .find(|one| matches!(one.reason, Reason::Join(_)));
    // asyncio's locks are written in Python, but it is the script that takes them.
    let foreign = sections
        .iter()
        .find(|section| run.events[section.taken].library && !run.in_asyncio(section.taken));
    let advice = match (joiner, foreign) {
        (Some(joiner), _) => match sections
            .iter()
            .find(|section| section.thread == joiner.thread)
        {
            Some(own) => format!(
                "Release {} before waiting for {}{}.",
                run.place(own.lock).name,
                joiner.target(run),
                on_line(joiner.line())
            ),
            None => format!(
                "Threads cannot each wait for the other to end. Remove one of the waits on {lines}."
            ),
        },
        (None, Some(foreign)) => {
            let caller = members
                .iter()
                .find(|one| held(one).is_some_and(|section| section.lock == foreign.lock));
            let own = caller.and_then(|caller| {
                sections
                    .iter()
                    .find(|section| section.thread == caller.thread)
            });
            format!(
                "The library takes {} for itself, and calls your code while it holds it. Do not call it{} while holding {}.",
                run.place(foreign.lock).name,
                on_line(caller.map_or(0, |one| one.line())),
                own.map_or("your own lock", |section| &run.place(section.lock).name)
            )
        }
        (None, None) => {
            let (first, last) = (sorted(&locks)[0], sorted(&locks)[locks.len() - 1]);
            let one_place = members.iter().all(|one| one.line() == members[0].line());
            let how = if one_place {
                " Where the locks are picked at run time, sort them by a fixed key first."
            } else {
                ""
            };
            format!(
                "Take the locks in the same order in every thread ({lines}): for example, always {first} before {last}.{how}"
            )
        }
    };
    let named = sections
        .iter()
        .find(|section| !run.events[section.taken].library)
        .or(sections.first());
    Diagnosis {
        pattern: Some(if members.len() == 1 {
            Pattern::SelfDeadlock
        } else {
            Pattern::LockCycle
        }),
        variable: named.map(|section| run.place(section.lock).name.clone()),
        summary,
        advice: Some(advice),
        keys: sections
            .iter()
            .map(|section| Key::plain(section.taken))
            .collect(),
        ..Diagnosis::default()
    }
}

fn sorted<'a>(names: &[&'a str]) -> Vec<&'a str> {
    let mut names = names.to_vec();
    names.sort_unstable_by_key(|name| (name.len(), *name));
    names
}

fn own_lock(run: &Run<'_>, stuck: &Stuck, section: Section) -> Diagnosis {
    let (who, lock) = (run.name(stuck.thread), &run.place(section.lock).name);
    let (taken, again) = (run.line(section.taken), stuck.line());
    let (then, now) = (
        &run.events[section.taken].stack,
        &run.thread(stuck.thread).stack,
    );
    let in_script = |stack: &[photofinish_report::recording::Frame]| {
        stack.iter().filter(|frame| frame.library.is_none()).count()
    };
    let in_with = run.source.code(taken).starts_with("with ")
        || run.source.code(taken).starts_with("async with ");
    if taken == again && !in_with && in_script(now) <= in_script(then) {
        return never_released(run, stuck, section, "moved on");
    }
    let reentrant = match run.class(section.lock) {
        "Lock" => format!(" Or make {lock} a threading.RLock, which its holder may take again."),
        _ => String::new(),
    };
    Diagnosis {
        pattern: Some(Pattern::SelfDeadlock),
        variable: Some(lock.clone()),
        summary: match taken == again {
            true => format!(
                "{who} took {lock}{}, and came back to that line while still holding it, so it waits for itself.",
                on_line(taken)
            ),
            false => format!(
                "{who} took {lock}{} and asks for it again{}, so it waits for itself.",
                on_line(taken),
                on_line(again)
            ),
        },
        advice: Some(format!(
            "Release {lock} before the call that leads to {}.{reentrant}",
            words::lines([again])
        )),
        keys: vec![Key::plain(section.taken)],
        ..Diagnosis::default()
    }
}

/// The lock's holder will never release it.
pub fn abandoned(run: &Run<'_>, stuck: &Stuck) -> Option<Diagnosis> {
    let Reason::Lock {
        held: Some(section),
        ..
    } = stuck.reason
    else {
        return None;
    };
    let holder = run.thread(section.thread);
    let taken_in = run.events[section.taken]
        .stack
        .iter()
        .find(|frame| frame.library.is_none());
    let left = taken_in.is_some_and(|taken| {
        holder
            .stack
            .iter()
            .all(|frame| frame.function != taken.function)
    });
    match holder.state {
        State::Ended | State::Exiting => Some(never_released(run, stuck, section, "ended")),
        State::Blocked { .. }
            if left && !run.source.code(run.line(section.taken)).contains("with ") =>
        {
            Some(never_released(run, stuck, section, "moved on"))
        }
        _ => None,
    }
}

fn never_released(run: &Run<'_>, stuck: &Stuck, section: Section, left: &str) -> Diagnosis {
    let (holder, lock) = (run.name(section.thread), &run.place(section.lock).name);
    let waiter = if stuck.thread == section.thread {
        "it"
    } else {
        run.name(stuck.thread)
    };
    let taken = on_line(run.line(section.taken));
    let after = run.between(section.thread, section.taken + 1, usize::MAX);
    let last = after
        .iter()
        .rev()
        .copied()
        .find(|&at| run.contended(at) && run.line(at) > 0 && left == "ended");
    let end = after
        .last()
        .copied()
        .filter(|&at| run.events[at].op == Op::End);
    let mut keys = vec![Key::noted(section.taken, "never released")];
    keys.extend(last.into_iter().chain(end).map(Key::plain));
    let with = if run.thread(section.thread).is_task {
        "async with"
    } else {
        "with"
    };
    Diagnosis {
        pattern: Some(Pattern::NeverReleased),
        variable: Some(lock.clone()),
        summary: format!(
            "{holder} took {lock}{taken} and {left} without releasing it, so {waiter} waits for ever{}.",
            on_line(stuck.line())
        ),
        advice: Some(format!(
            "Take it with `{with} {}:`{taken}. That releases it on every way out, a return or an exception too.",
            receiver(run, section.taken).unwrap_or(lock)
        )),
        keys,
        ..Diagnosis::default()
    }
}

/// The lock as the line that took it spells it.
fn receiver<'a>(run: &Run<'a>, at: usize) -> Option<&'a str> {
    let (before, _) = run.source.code(run.line(at)).split_once(".acquire(")?;
    before.rsplit(' ').next()
}
