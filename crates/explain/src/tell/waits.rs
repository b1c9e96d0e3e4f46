//! What each stuck thread waits for, and holds.

use photofinish_report::recording::{Call, PlaceIndex, State, SyncKind};
use photofinish_report::{Hold, Wait};

use super::backtrace;
use super::named::Named;
use crate::diagnose::{Reason, Stuck};

pub fn waits(run: &Named<'_>, stuck: &[Stuck], max_frames: Option<usize>) -> Vec<Wait> {
    let describe = |one: &Stuck| Wait {
        thread: run.full_name(one.thread).into(),
        target: target(run, one).into(),
        text: text(run, one),
        spinning: matches!(one.reason, Reason::Spin { .. }),
        span: one.span,
        code: run
            .listing
            .code(one.span.map_or(0, |span| span.line))
            .into(),
        holder: one.holder().map(|holder| run.full_name(holder).into()),
        holder_wait: stuck
            .iter()
            .position(|other| Some(other.thread) == one.holder()),
        holds: holds(run, one),
        bystander: one.bystander,
        backtrace: backtrace::folded(run.listing, &run.thread(one.thread).stack, max_frames),
    };
    stuck.iter().map(describe).collect()
}

fn holds(run: &Named<'_>, one: &Stuck) -> Vec<Hold> {
    let mut holds: Vec<Hold> = Vec::new();
    for section in run
        .locks
        .still_held()
        .filter(|section| section.thread == one.thread)
    {
        let lock = &run.place(section.lock).name;
        if holds.iter().all(|hold| &hold.lock != lock) {
            holds.push(Hold {
                file: None,
                lock: lock.clone(),
                line: run.line(section.taken),
            });
        }
    }
    holds
}

pub fn target<'a>(run: &'a Named<'_>, stuck: &Stuck) -> &'a str {
    match &stuck.reason {
        Reason::Lock { lock: on, .. } | Reason::Signal { on, .. } => &run.place(*on).name,
        Reason::Join(thread) => run.name(*thread),
        Reason::Spin { reads, .. } => reads.last().map_or("", |&at| run.what(at)),
    }
}

/// Follows the thread's name.
pub fn text(run: &Named<'_>, stuck: &Stuck) -> String {
    let target = target(run, stuck);
    match &stuck.reason {
        Reason::Lock { .. } => match stuck.holder() {
            Some(holder) if holder == stuck.thread => {
                format!("waits for {target}, which it holds itself")
            }
            Some(holder) if run.thread(holder).state == State::Ended => {
                format!(
                    "waits for {target}, held by {}, which has ended",
                    run.name(holder)
                )
            }
            Some(holder) => format!("waits for {target}, held by {}", run.name(holder)),
            None => format!("waits for {target}"),
        },
        Reason::Join(_) => format!("waits for {target} to end"),
        Reason::Signal { on, call } => format!("waits for {}", awaited(run, *on, call)),
        Reason::Spin { reads, .. } if reads.is_empty() => "loops for ever".into(),
        Reason::Spin { .. } => format!("loops until {target} changes"),
    }
}

/// Follows "waits for".
pub fn awaited(run: &Named<'_>, on: PlaceIndex, call: &Call) -> String {
    let name = &run.place(on).name;
    match (call, run.sync_kind(on)) {
        (Call::Get, _) => format!("an item from {name}"),
        (Call::Put, _) => format!("room in {name}"),
        (Call::Join, Some(SyncKind::Queue)) => format!("every item of {name} to be marked done"),
        (_, Some(SyncKind::Event)) => format!("{name} to be set"),
        (_, Some(SyncKind::Condition)) => format!("{name} to be notified"),
        (_, Some(SyncKind::Barrier)) => format!("more {}s to reach {name}", run.actor()),
        (_, Some(SyncKind::Semaphore | SyncKind::Lock)) => format!("{name} to be released"),
        (_, Some(SyncKind::EventLoop)) => "its event loop to have something to do".into(),
        (_, Some(SyncKind::Executor)) => format!("the jobs of {name} to finish"),
        (_, Some(SyncKind::Future)) if !run.place(on).named => "a result".into(),
        (_, Some(SyncKind::Future | SyncKind::Thread)) => format!("the result of {name}"),
        _ => name.clone(),
    }
}
