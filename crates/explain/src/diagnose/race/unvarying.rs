//! Races that every schedule loses, so that there is no passing run to compare with.

use photofinish_report::recording::{Op, PlaceKind};
use photofinish_report::source::StatementKind;

use super::chain::Chain;
use super::comparison::Reordering;
use crate::diagnose::timeline::Timeline;

/// Closures that were made on different turns of a loop, and all read what a later turn left.
pub fn late_bound(run: &Timeline<'_>, chain: &Chain) -> Option<Reordering> {
    let is_late = |read: usize| {
        let event = &run.events[read];
        let is_plain = run.reads(read) && run.place_kind(read) == Some(PlaceKind::Variable);
        let change = run
            .last_change(read)
            .filter(|_| is_plain && !event.library)?;
        let is_closures = run.starts(run.line(change), StatementKind::For)
            && run.events[change].thread != event.thread
            && run.source.whole(run.line(change))?.covers(event.span);
        is_closures.then_some(change)
    };
    let reads = (0..run.events.len()).filter_map(|read| Some((read, is_late(read)?)));
    let reads: Vec<(usize, usize)> = reads.take(100).collect();
    let &(read, change) = reads.iter().find(|&&(read, change)| {
        let is_twin = |&(other, same): &(usize, usize)| {
            same == change && run.events[other].thread != run.events[read].thread
        };
        chain.includes(run, read) && run.last_change(change).is_some() && reads.iter().any(is_twin)
    })?;
    Some(Reordering::Late { read, change })
}

/// The test that led to the symptom saw what another task had just taken down.
pub fn taken_down(run: &Timeline<'_>, chain: &Chain) -> Option<Reordering> {
    let thread = chain.symptom.thread;
    let is_own = |&at: &usize| run.is_named(at) && !run.events[at].library;
    let read = run.recent(thread, chain.symptom.after).find(is_own)?;
    let change = run
        .last_change(read)
        .filter(|&change| run.concurrent(change, read))?;
    // Otherwise the order that no schedule changes is one that the script has asked for.
    let is_forced = run.by_task(read) || run.events.iter().any(|it| it.op == Op::Sleep);
    (is_forced && run.reads(read) && run.is_blank(read) && run.exposed(change))
        .then_some(Reordering::Late { read, change })
}
