//! Every thread that is stuck at the end of a run, and which of them matter.
//!
//! A stuck thread waits for at most one other, the *holder* of its lock or the thread that it
//! joins, so following holders finds a cycle if there is one. A *bystander* is stuck only because
//! others are. If any stuck thread has a place in the script, at least one is no bystander.
//!
//! When two workers each hold the lock that the other wants and the main thread joins one of them,
//! all three are stuck. The workers are the cycle, and the main thread is a bystander.

use photofinish_report::Verdict;
use photofinish_report::recording::{State, SyncKind, ThreadIndex};

use super::waiting::{Reason, Stuck, waiting};
use crate::diagnose::timeline::Timeline;

pub struct Standstill {
    /// Those who matter first.
    pub stuck: Vec<Stuck>,
    /// Indexes into `stuck`, each waiting for the next.
    pub cycle: Vec<usize>,
}

impl Standstill {
    /// Empty unless the run ended with threads stuck: a daemon may wait for ever in any run.
    pub fn of(run: &Timeline<'_>, kind: Verdict, suspected: bool) -> Self {
        let finished = |thread| {
            let thread = run.thread(thread);
            thread.daemon || thread.is_task || matches!(thread.state, State::Ended | State::Exiting)
        };
        let ended =
            !matches!(kind, Verdict::Deadlock | Verdict::Hang) && run.threads().all(finished);
        if ended || suspected || kind == Verdict::Varies || run.recording.failure.is_some() {
            return Self {
                stuck: Vec::new(),
                cycle: Vec::new(),
            };
        }
        let untimed = run.threads().filter(|&thread| {
            !matches!(run.thread(thread).state, State::Blocked { timed: true, .. })
        });
        let mut stuck: Vec<Stuck> = untimed.filter_map(|thread| waiting(run, thread)).collect();
        for one in &mut stuck {
            one.thread = running_task(run, one).unwrap_or(one.thread);
        }
        // An event loop is idle only because its tasks are stuck.
        if stuck.iter().any(|one| run.thread(one.thread).is_task) {
            let is_loop = |on| run.sync_kind(on) == Some(SyncKind::EventLoop);
            stuck.retain(|one| !matches!(one.reason, Reason::Signal { on, .. } if is_loop(on)));
        }
        let in_cycle: Vec<ThreadIndex> = cycle(&stuck)
            .into_iter()
            .map(|index| stuck[index].thread)
            .collect();
        let holders: Vec<ThreadIndex> = stuck
            .iter()
            .filter(|one| matches!(one.reason, Reason::Lock { .. }))
            .filter_map(Stuck::holder)
            .collect();
        let joined: Vec<ThreadIndex> = stuck.iter().filter_map(Stuck::holder).collect();
        let others = stuck.len() > 1;
        for one in &mut stuck {
            let idle = match &one.reason {
                Reason::Join(_) => true,
                &Reason::Signal { on, .. } => {
                    let gathers = run.thread(one.thread).is_task && !run.place(on).named;
                    let awaits_work = one.awaits_result(run) && (one.thread.0 == 0 || gathers);
                    let daemon = run.thread(one.thread).daemon && !joined.contains(&one.thread);
                    let is_idle = one.span.is_none() && run.sync_kind(on) != Some(SyncKind::Lock);
                    daemon || is_idle || awaits_work
                }
                _ => false,
            };
            let beside_cycle = !in_cycle.is_empty();
            one.bystander = (beside_cycle || idle && !holders.contains(&one.thread))
                && others
                && !in_cycle.contains(&one.thread);
        }
        if stuck.iter().all(|one| one.bystander) {
            // The innermost wait is the one to explain.
            let last = stuck.iter_mut().filter(|one| one.span.is_some());
            last.max_by_key(|one| !matches!(one.reason, Reason::Join(_)))
                .into_iter()
                .for_each(|one| one.bystander = false);
        }
        stuck.retain(|one| one.span.is_some() || !one.bystander);
        stuck.sort_by_key(|one| (one.bystander, !in_cycle.contains(&one.thread)));
        Self {
            cycle: cycle(&stuck),
            stuck,
        }
    }
}

/// The task in which the thread of an event loop made its blocking call.
fn running_task(run: &Timeline<'_>, stuck: &Stuck) -> Option<ThreadIndex> {
    let own = run.thread(stuck.thread);
    run.threads().find(|&thread| {
        let task = run.thread(thread);
        task.is_task
            && task.state == State::Ready
            && task.path == own.path
            && !own.stack.is_empty()
            && task.stack == own.stack
    })
}

fn cycle(stuck: &[Stuck]) -> Vec<usize> {
    let next = |index: usize| {
        stuck
            .iter()
            .position(|other| Some(other.thread) == stuck[index].holder())
    };
    let mut visited = vec![false; stuck.len()];
    for start in 0..stuck.len() {
        let mut path = Vec::new();
        let mut at = Some(start);
        while let Some(index) = at.filter(|&index| !visited[index]) {
            visited[index] = true;
            path.push(index);
            at = next(index);
        }
        if let Some(from) = path.iter().position(|&index| Some(index) == at) {
            return path.split_off(from);
        }
    }
    Vec::new()
}
