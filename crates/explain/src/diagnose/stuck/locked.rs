//! The diagnosis of threads that wait for locks, or for each other to end.

use photofinish_report::Pattern;
use photofinish_report::recording::{Flavour, Frame, Op, PlaceKind, State, SyncKind};
use photofinish_report::source::StatementKind;

use super::waiting::{Reason, Stuck};
use crate::diagnose::cause::{Cause, Member, Stall, Wanted};
use crate::diagnose::diagnosis::{Diagnosis, Key, Note};
use crate::diagnose::remedy::Remedy;
use crate::diagnose::site::{Site, own_frames};
use crate::diagnose::timeline::{Section, Timeline};

/// Each member waits for the next, and the last for the first.
pub fn cycle(run: &Timeline<'_>, members: &[&Stuck]) -> Diagnosis {
    if let [only] = members
        && let Some(section) = only.obstacle()
    {
        return own_lock(run, only, section);
    }
    let sections: Vec<Section> = members.iter().filter_map(|one| one.obstacle()).collect();
    let member = |one: &&Stuck| {
        let wants = match one.reason {
            Reason::Lock { lock, .. } => Wanted::Lock(lock),
            _ => Wanted::EndOf(one.holder()?),
        };
        Some(Member {
            thread: one.thread,
            holds: held_by(&sections, one).map(|section| section.lock),
            wants,
        })
    };
    let scripts_own = sections
        .iter()
        .find(|section| !run.events[section.taken].library);
    Diagnosis {
        pattern: Some(match members.len() {
            1 => Pattern::SelfDeadlock,
            _ => Pattern::LockCycle,
        }),
        place: scripts_own.or(sections.first()).map(|section| section.lock),
        remedy: Some(break_cycle(run, members, &sections)),
        keys: sections
            .iter()
            .map(|section| Key::plain(section.taken))
            .collect(),
        ..Diagnosis::of(Cause::Stall(Stall::Cycle(
            members.iter().filter_map(member).collect(),
        )))
    }
}

fn held_by<'a>(sections: &'a [Section], one: &Stuck) -> Option<&'a Section> {
    sections.iter().find(|section| section.thread == one.thread)
}

fn break_cycle(run: &Timeline<'_>, members: &[&Stuck], sections: &[Section]) -> Remedy {
    let path = |section: &Section| run.place(section.lock).path.clone();
    let taken = sections.iter().map(|section| run.site(section.taken));
    let sites: Vec<Site> = taken.chain(members.iter().map(|one| one.site())).collect();
    let joiner = members.iter().find_map(|one| match one.reason {
        Reason::Join(joined) => Some((one, joined)),
        _ => None,
    });
    if let Some((joiner, joined)) = joiner {
        return match held_by(sections, joiner) {
            Some(own) => Remedy::ReleaseBeforeJoin {
                lock: path(own),
                taken: run.site(own.taken),
                joined,
                join: joiner.site(),
            },
            None => Remedy::RemoveOneJoin { joins: sites },
        };
    }
    // asyncio's locks are written in Python, but it is the script that takes them.
    let is_foreign =
        |section: &Section| run.events[section.taken].library && !run.in_asyncio(section.taken);
    let caller = members
        .iter()
        .find_map(|one| Some((one, one.obstacle().filter(is_foreign)?)));
    if let Some((caller, foreign)) = caller {
        return Remedy::ReleaseBeforeLibrary {
            lock: held_by(sections, caller).map(path),
            library_lock: path(&foreign),
            call: caller.site(),
        };
    }
    let mut locks: Vec<_> = sections
        .iter()
        .map(|section| run.place(section.lock))
        .collect();
    // Any one order would do. This one puts `forks[2]` before `forks[10]`.
    locks.sort_unstable_by_key(|lock| (lock.name.len(), &lock.name));
    Remedy::OrderLocks {
        locks: locks.into_iter().map(|lock| lock.path.clone()).collect(),
        sites,
        picked_at_run_time: members.iter().all(|one| one.line() == members[0].line()),
    }
}

fn own_lock(run: &Timeline<'_>, stuck: &Stuck, section: Section) -> Diagnosis {
    let (taken, again) = (run.site(section.taken), stuck.site());
    let depth = |stack: &[Frame]| own_frames(stack).count();
    let is_deeper =
        depth(&run.thread(stuck.thread).stack) > depth(&run.events[section.taken].stack);
    if taken.line == again.line && !run.starts(taken.line, StatementKind::With) && !is_deeper {
        return never_released(run, stuck, section, false);
    }
    let lock = run.place(section.lock);
    Diagnosis {
        pattern: Some(Pattern::SelfDeadlock),
        place: Some(section.lock),
        remedy: Some(Remedy::ReleaseBeforeRetaking {
            lock: lock.path.clone(),
            taken,
            again,
            may_be_reentrant: lock.kind == PlaceKind::Sync(SyncKind::Lock, Flavour::Threading),
        }),
        keys: vec![Key::plain(section.taken)],
        ..Diagnosis::of(Cause::Stall(Stall::OwnLock {
            taken: section.taken,
            again_line: again.line,
        }))
    }
}

/// The lock's holder will never release it.
pub fn abandoned(run: &Timeline<'_>, stuck: &Stuck) -> Option<Diagnosis> {
    let section = stuck.obstacle()?;
    let holder = run.thread(section.thread);
    let taken_in = (run.events[section.taken].stack.iter()).find(|frame| frame.library.is_none());
    let left = taken_in.is_some_and(|taken| {
        holder
            .stack
            .iter()
            .all(|frame| frame.function != taken.function)
    });
    match holder.state {
        State::Ended | State::Exiting => Some(never_released(run, stuck, section, true)),
        State::Blocked { .. }
            if left && !run.starts(run.line(section.taken), StatementKind::With) =>
        {
            Some(never_released(run, stuck, section, false))
        }
        _ => None,
    }
}

fn never_released(
    run: &Timeline<'_>,
    stuck: &Stuck,
    section: Section,
    holder_ended: bool,
) -> Diagnosis {
    let Section {
        lock,
        thread,
        taken,
        ..
    } = section;
    let after = run.between(thread, taken + 1, usize::MAX);
    let last =
        (after.iter().copied()).rfind(|&at| holder_ended && run.contended(at) && run.line(at) > 0);
    let end = after
        .last()
        .copied()
        .filter(|&at| run.events[at].op == Op::End);
    let mut keys = vec![Key::noted(taken, Note::NeverReleased)];
    let cancelled = run.cancellation(thread, taken);
    keys.extend((last.into_iter().chain(end).chain(cancelled.map(|it| it.at))).map(Key::plain));
    let receiver = run
        .source
        .calls(run.line(taken), "acquire")
        .flatten()
        .next();
    Diagnosis {
        pattern: Some(Pattern::NeverReleased),
        place: Some(lock),
        remedy: Some(Remedy::UseWith {
            lock: run.place(lock).path.clone(),
            spelling: receiver.and_then(|span| run.source.text(span)),
            taken: run.site(taken),
            flavour: run.flavour(thread),
        }),
        keys,
        ..Diagnosis::of(Cause::Stall(Stall::NeverReleased {
            taken,
            holder_ended,
            cancelled,
            waiter: stuck.thread,
            line: stuck.line(),
        }))
    }
}
