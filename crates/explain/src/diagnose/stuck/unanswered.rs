//! The diagnosis of a wait that nobody is left to end.

use photofinish_report::Pattern;
use photofinish_report::recording::{Call, Op, SyncKind};

use super::standstill::Standstill;
use super::waiter::Waiter;
use super::waiting::Reason;
use crate::diagnose::cause::{Cause, Silence, Stall};
use crate::diagnose::diagnosis::{Diagnosis, Key, Note};
use crate::diagnose::remedy::Remedy;

pub fn unanswered(waiter: &Waiter<'_>, all: &Standstill) -> Diagnosis {
    let Waiter {
        run, stuck, kind, ..
    } = *waiter;
    let mut keys: Vec<Key> = waiter.enrolled().map(Key::plain).into_iter().collect();
    let on = waiter.path();
    let (mut why, mut remedy) = match (waiter.call, kind) {
        (Call::Join, SyncKind::Queue) => {
            let count = |call: Call| {
                waiter
                    .uses()
                    .filter(|&at| run.call(at) == Some(&call) && run.changes(at))
                    .count()
            };
            let forgotten = never_marked_done(waiter);
            keys.extend(forgotten.map(|take| Key::noted(take, Note::NeverMarkedDone)));
            let remedy = match forgotten {
                Some(take) => Remedy::MarkDone {
                    queue: on,
                    get: run.site(take),
                },
                None => Remedy::DrainQueue { queue: on },
            };
            (
                Silence::ItemsNotDone {
                    done: count(Call::TaskDone),
                    put: count(Call::Put),
                },
                remedy,
            )
        }
        (Call::Get, _) => (Silence::QueueEmpty, Remedy::SendSentinels { queue: on }),
        (Call::Put, _) => (Silence::QueueFull, Remedy::KeepTaking { queue: on }),
        (_, SyncKind::Barrier) => {
            let waiters = all.stuck.iter().filter_map(|other| Waiter::of(run, other));
            let arrived = waiters.filter(|other| other.on == waiter.on).count();
            (
                Silence::TooFewParties { arrived },
                Remedy::FillBarrier { barrier: on },
            )
        }
        _ => {
            let why = if all.stuck.len() > 1 {
                Silence::OthersWaitToo
            } else {
                Silence::NobodyLeft
            };
            (
                why,
                Remedy::AlwaysSignal {
                    on,
                    kind,
                    waiter: run.flavour(stuck.thread),
                },
            )
        }
    };
    if keys.len() <= 1 {
        let changes = waiter
            .uses()
            .filter(|&at| run.changes(at) && run.line(at) > 0);
        keys.extend(changes.rev().take(2).map(Key::plain));
    }
    let is_wanted = |held| {
        (all.stuck.iter())
            .any(|other| matches!(other.reason, Reason::Lock { lock, .. } if lock == held))
    };
    let mut held = run.locks.still_held();
    if let Some(section) =
        held.find(|section| section.thread == stuck.thread && is_wanted(section.lock))
    {
        keys.push(Key::noted(section.taken, Note::HeldDuringWait));
        why = Silence::Holding(section.lock);
        remedy = Remedy::ReleaseBeforeWait {
            lock: run.place(section.lock).path.clone(),
            taken: run.site(section.taken),
            wait: stuck.site(),
        };
    }
    Diagnosis {
        pattern: Some(Pattern::NeverSignalled),
        remedy: Some(remedy),
        keys,
        ..Diagnosis::of(Cause::Stall(Stall::Unanswered {
            wait: waiter.wait(),
            why,
        }))
    }
}

/// The first item whose taker did not call `task_done` next.
fn never_marked_done(waiter: &Waiter<'_>) -> Option<usize> {
    let run = waiter.run;
    waiter.with(Op::Take).find(|&take| {
        let next = waiter
            .uses()
            .find(|&at| at > take && run.events[at].thread == run.events[take].thread);
        next.is_none_or(|at| !run.calls(at, Call::TaskDone))
    })
}
