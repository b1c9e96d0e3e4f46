//! What protects each shared variable, in one run.

use std::collections::{BTreeMap, BTreeSet};

use photofinish_report::recording::{Call, Op, Path, PlaceIndex, PlaceKind, SyncKind};

use super::race;
use super::timeline::{Cell, Timeline};

pub struct Protected {
    pub place: Path,
    /// Those held at every use.
    pub locks: Vec<PlaceIndex>,
    pub protection: Protection,
    /// The uses that other threads could have come between.
    pub events: Vec<usize>,
}

pub enum Protection {
    LosesUpdate { write: usize },
    Locked,
    ChangesLocked(Vec<PlaceIndex>),
    OwnItems,
    OnlyTasks,
    AtomicCalls,
    HandedOver(BTreeSet<PlaceIndex>),
    Unknown,
}

#[derive(Default)]
struct Uses {
    /// The locks held at every exposed access; `None` before the first.
    common: Option<Vec<PlaceIndex>>,
    /// The same for changes alone.
    common_to_changes: Option<Vec<PlaceIndex>>,
    events: Vec<usize>,
}

/// Lazy, as a run may share very many variables.
pub fn protections(run: &Timeline<'_>) -> impl Iterator<Item = Protected> {
    let mut cells = BTreeMap::<Cell, Uses>::new();
    run.each_with_locks(|at, own| {
        let is_shared =
            run.is_named(at) && run.is_data(at) && !run.events[at].library && run.exposed(at);
        let Some(cell) = run.cell(at).filter(|_| is_shared) else {
            return;
        };
        let uses = cells.entry(cell).or_default();
        let narrow = |common: &mut Option<Vec<PlaceIndex>>| {
            let locks =
                common.get_or_insert_with(|| own.iter().map(|section| section.lock).collect());
            locks.retain(|&lock| own.iter().any(|section| section.lock == lock));
        };
        narrow(&mut uses.common);
        if run.changes(at) {
            narrow(&mut uses.common_to_changes);
        }
        uses.events.push(at);
    });
    let lost = race::lost_updates(run);
    cells
        .into_values()
        .map(move |uses| protected(run, uses, &lost))
}

fn protected(run: &Timeline<'_>, uses: Uses, lost: &[usize]) -> Protected {
    let locks = uses.common.unwrap_or_default();
    let for_changes = uses.common_to_changes.unwrap_or_default();
    let events = || uses.events.iter().copied();
    let is_item = |at: usize| run.place_kind(at) == Some(PlaceKind::Item);
    let first = run.path(uses.events[0]);
    let place = match events().find(|&at| !is_item(at)) {
        Some(whole) => run.path(whole),
        None if events().all(|at| run.path(at) == first) => first,
        None => first.container().unwrap_or(first),
    };
    let mut owners = BTreeMap::new();
    let own_items = events().all(|at| {
        let event = &run.events[at];
        is_item(at) && *owners.entry(event.place).or_insert(event.thread) == event.thread
    });
    let protection =
        if let Some(&write) = lost.iter().find(|at| uses.events.binary_search(at).is_ok()) {
            Protection::LosesUpdate { write }
        } else if !locks.is_empty() {
            Protection::Locked
        } else if !for_changes.is_empty() {
            Protection::ChangesLocked(for_changes)
        } else if own_items {
            Protection::OwnItems
        } else if events().all(|at| run.by_task(at)) {
            Protection::OnlyTasks
        } else if events().all(|at| is_atomic_call(run, at)) {
            Protection::AtomicCalls
        } else {
            hand_overs(run, &uses.events).map_or(Protection::Unknown, Protection::HandedOver)
        };
    Protected {
        place,
        locks,
        protection,
        events: uses.events,
    }
}

fn is_atomic_call(run: &Timeline<'_>, at: usize) -> bool {
    match run.call(at) {
        // Whoever reads a file that is only appended to or replaced finds it whole.
        Some(Call::Open | Call::ReadFile) => true,
        Some(Call::BufferPart | Call::ReadAhead | Call::Seek) => false,
        Some(Call::Truncate | Call::WriteFile) | None => false,
        Some(_) => run.events[at].op == Op::Write,
    }
}

/// The queues, events and the like that order every conflicting pair of these events, if they do.
fn hand_overs(run: &Timeline<'_>, events: &[usize]) -> Option<BTreeSet<PlaceIndex>> {
    const MOST_PAIRS: usize = 50;
    let pairs = events.iter().enumerate().flat_map(|(index, &later)| {
        events[index.saturating_sub(8)..index]
            .iter()
            .map(move |&earlier| (earlier, later))
    });
    let pairs = pairs.filter(|&(earlier, later)| {
        run.overlap(earlier, later)
            && run.concurrent(earlier, later)
            && (run.changes(earlier) || run.changes(later))
    });
    let mut signals = BTreeSet::new();
    for (earlier, later) in pairs.take(MOST_PAIRS) {
        // For each thread and signal that has heard of the earlier event, the signals that told it.
        let mut threads = BTreeMap::from([(run.events[earlier].thread, BTreeSet::new())]);
        let mut told = BTreeMap::new();
        for at in (earlier..later).filter(|&at| !run.is_data(at)) {
            let (event, Some(cell)) = (&run.events[at], run.cell(at)) else {
                continue;
            };
            let counts = run.is_on(at, SyncKind::Semaphore)
                || event
                    .place
                    .is_some_and(|it| run.locks.signals.contains(&it));
            if event.op == Op::Signal || event.op == Op::Release && counts {
                if let Some(path) = threads.get(&event.thread) {
                    told.entry(cell).or_insert_with(|| {
                        path.iter()
                            .copied()
                            .chain(event.place)
                            .collect::<BTreeSet<_>>()
                    });
                }
            } else if let (Op::Wake | Op::Take | Op::Acquire, Some(path)) =
                (event.op, told.get(&cell))
            {
                threads.entry(event.thread).or_insert_with(|| path.clone());
            }
        }
        signals.extend(threads.remove(&run.events[later].thread)?);
    }
    (!signals.is_empty()).then_some(signals)
}
