//! The ways of getting stuck that belong to asyncio.

use photofinish_report::Pattern;
use photofinish_report::recording::{Call, Flavour, Naming, Op, PlaceIndex, PlaceKind, SyncKind};

use super::waiting::{Reason, Stuck};
use crate::diagnose::cause::{Blocked, Cause, Stall};
use crate::diagnose::diagnosis::{Diagnosis, Key, Note};
use crate::diagnose::remedy::Remedy;
use crate::diagnose::site::own_frames;
use crate::diagnose::timeline::Timeline;

pub fn diagnose(run: &Timeline<'_>, stuck: &Stuck) -> Option<Diagnosis> {
    let (on, call) = match stuck.reason {
        Reason::Lock { lock, .. } => (lock, Call::Acquire),
        Reason::Signal { on, ref call } => (on, call.clone()),
        _ => return None,
    };
    let wait = Blocked {
        thread: stuck.thread,
        on,
        call,
        line: stuck.line(),
    };
    let found = match (run.thread(stuck.thread).is_task, run.place(on).kind) {
        (true, PlaceKind::Sync(_, Flavour::Threading)) => blocks_loop(run, stuck, wait),
        (true, _) => signalled_from_outside(run, stuck, wait),
        (false, _) => None,
    };
    let found = found.or_else(|| taken_for_cancelled(run, on))?;
    Some(Diagnosis {
        place: Some(on),
        ..found
    })
}

/// A task waits as a thread would, and so keeps the other tasks of its loop from running.
fn blocks_loop(run: &Timeline<'_>, stuck: &Stuck, wait: Blocked) -> Option<Diagnosis> {
    let is_neighbour = |other| {
        let task = run.thread(other);
        other != stuck.thread && task.is_task && task.path == run.thread(stuck.thread).path
    };
    let held = stuck.obstacle();
    let is_kept_back = |other| is_neighbour(other) && run.could_run(other);
    match held {
        Some(section) => is_neighbour(section.thread),
        None => run.threads().any(is_kept_back),
    }
    .then_some(())?;
    let paused = held.and_then(|it| run.events_of(it.thread).last().copied());
    Some(Diagnosis {
        pattern: Some(Pattern::SelfDeadlock),
        remedy: Some(Remedy::AwaitInstead {
            call: stuck.site(),
            on: Some((run.place(wait.on).path.clone(), run.sync_kind(wait.on)?)),
        }),
        keys: (held.map(|it| it.taken).into_iter().chain(paused))
            .map(Key::plain)
            .collect(),
        ..Diagnosis::of(Cause::Stall(Stall::BlockedLoop {
            wait,
            holder: held.map(|it| it.thread),
        }))
    })
}

/// The signal came from another thread, which does not wake the waiter's loop.
fn signalled_from_outside(run: &Timeline<'_>, stuck: &Stuck, wait: Blocked) -> Option<Diagnosis> {
    let began = *run.events_of(stuck.thread).last()?;
    let signal = run.uses(run.cell_of(wait.on)).iter().copied().rfind(|&at| {
        let event = &run.events[at];
        matches!(event.op, Op::Signal | Op::Release)
            && run.thread(event.thread).path != run.thread(stuck.thread).path
    });
    let signal = signal.filter(|&at| at > began)?;
    Some(Diagnosis {
        pattern: Some(Pattern::LostWakeup),
        remedy: Some(Remedy::SignalThroughLoop {
            on: run.path(signal),
            call: run.call(signal)?.clone(),
            signal: run.site(signal),
        }),
        keys: vec![Key::plain(began), Key::noted(signal, Note::LoopNotWoken)],
        ..Diagnosis::of(Cause::Stall(Stall::WrongThread { wait, signal }))
    })
}

/// A pool's job took the lock for a task that had been cancelled by then.
fn taken_for_cancelled(run: &Timeline<'_>, lock: PlaceIndex) -> Option<Diagnosis> {
    let taken = (run.uses(run.cell_of(lock)).iter().copied())
        .rfind(|&at| run.changes(at))
        .filter(|&at| run.events[at].op == Op::Acquire)?;
    let worker = run.events[taken].thread;
    matches!(run.thread(worker).naming, Naming::Worker { .. }).then_some(())?;
    let is_on_pool = |at: usize, op| run.is_on(at, SyncKind::Executor) && run.events[at].op == op;
    let began =
        (run.between(worker, 0, taken).iter().copied()).rfind(|&at| is_on_pool(at, Op::Take))?;
    // A pool begins its jobs in the order they came.
    let of_pool = || {
        run.uses(run.cell(began).expect("it is on the pool"))
            .iter()
            .copied()
    };
    let number = of_pool()
        .filter(|&at| at < began && is_on_pool(at, Op::Take))
        .count();
    let submit = of_pool()
        .filter(|&at| run.calls(at, Call::Submit) && run.changes(at))
        .nth(number)?;
    let cancelled = run.cancellation(run.events[submit].thread, submit)?;
    own_frames(&run.events[submit].stack)
        .any(|it| run.first_line(it.span.line) == run.line(cancelled.awaited))
        .then(|| Diagnosis {
            pattern: Some(Pattern::NeverReleased),
            remedy: Some(Remedy::OutliveCancellation {
                lock: run.path(taken),
                submit: run.site(submit),
            }),
            keys: vec![
                Key::plain(submit),
                Key::plain(cancelled.at),
                Key::noted(taken, Note::NeverReleased),
            ],
            ..Diagnosis::of(Cause::Stall(Stall::TakenForCancelled { submit, taken }))
        })
}
