//! Threads that cannot go on: who holds what, who waits for whom, and why nobody will help.

mod livelock;
mod locked;
mod signals;
mod spinning;
mod standstill;
mod tasks;
mod unanswered;
mod waiter;
mod waiting;

pub use livelock::livelock;
pub use standstill::Standstill;
pub use waiting::{Reason, Stuck, waiting};

use super::diagnosis::Diagnosis;
use super::timeline::Timeline;

/// The plainest cause comes first: a misuse of asyncio, a cycle, a lock that was left behind, a spin, and last a signal.
pub fn diagnose(
    run: &Timeline<'_>,
    passing: Option<&Timeline<'_>>,
    all: &Standstill,
) -> Option<Diagnosis> {
    let involved = || all.stuck.iter().filter(|one| !one.bystander);
    if let Some(found) = involved().find_map(|one| tasks::diagnose(run, one)) {
        return Some(found);
    }
    if !all.cycle.is_empty() {
        let members: Vec<&Stuck> = all.cycle.iter().map(|&index| &all.stuck[index]).collect();
        return Some(locked::cycle(run, &members));
    }
    let abandoned = involved().find_map(|one| locked::abandoned(run, one));
    abandoned
        .or_else(|| spinning::diagnose(run, passing, &all.stuck))
        .or_else(|| {
            let each = involved().filter_map(|one| signals::diagnose(run, passing, one, all));
            each.min_by_key(|found| found.pattern)
        })
}
