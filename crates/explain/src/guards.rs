//! What protects each shared variable, in one run.

use std::collections::{BTreeMap, BTreeSet};

use photofinish_report::Guard;
use photofinish_report::recording::{Op, PlaceIndex, PlaceKind};

use crate::run::{Cell, Run};
use crate::{race, words};

const MOST_GUARDS: usize = 12;

#[derive(Default)]
struct Uses {
    /// The locks held at every exposed access; `None` before the first.
    common: Option<Vec<PlaceIndex>>,
    /// The same for changes alone.
    common_to_changes: Option<Vec<PlaceIndex>>,
    events: Vec<usize>,
}

pub fn guards(run: &Run<'_>, proved: bool) -> Vec<Guard> {
    let mut cells = BTreeMap::<Cell, Uses>::new();
    run.each_with_locks(|at, own| {
        let event = &run.events[at];
        let named = run.is_named(at);
        let Some(cell) = run
            .cell(at)
            .filter(|_| named && run.is_data(at) && !event.library && run.exposed(at))
        else {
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
    let mut guards: Vec<Guard> = Vec::new();
    for uses in cells.values().take(10 * MOST_GUARDS) {
        let new = guard(run, uses, &lost, proved);
        // A variable and the container that it holds go by one name.
        let reads_alike = |known: &&mut Guard| {
            (&known.variable, &known.protection) == (&new.variable, &new.protection)
        };
        match guards.iter_mut().find(reads_alike) {
            Some(known) => {
                known.lines.extend(new.lines);
                known.lines.sort_unstable();
                known.lines.dedup();
            }
            None => guards.push(new),
        }
    }
    guards.sort_by_key(|guard| guard.locks.is_empty());
    guards.truncate(MOST_GUARDS);
    guards
}

fn guard(run: &Run<'_>, uses: &Uses, lost: &[usize], proved: bool) -> Guard {
    let names = |locks: &Option<Vec<PlaceIndex>>| {
        let mut names: Vec<String> = locks
            .iter()
            .flatten()
            .map(|&lock| run.place(lock).name.clone())
            .collect();
        names.sort();
        names.dedup();
        names
    };
    let (locks, for_changes) = (names(&uses.common), names(&uses.common_to_changes));
    let events = || uses.events.iter().copied();
    let is_item = |at: usize| {
        run.place_of(at)
            .is_some_and(|place| place.kind == PlaceKind::Item)
    };
    let first = uses.events[0];
    let variable = match events().find(|&at| !is_item(at)) {
        Some(whole) => run.what(whole),
        None if events().all(|at| run.what(at) == run.what(first)) => run.what(first),
        None => run
            .what(first)
            .rsplit_once('[')
            .map_or(run.what(first), |(container, _)| container),
    };
    let mut owners = BTreeMap::new();
    let own_items = events().all(|at| {
        is_item(at)
            && *owners
                .entry(run.events[at].place)
                .or_insert(run.events[at].thread)
                == run.events[at].thread
    });
    let protection = if let Some(&write) =
        lost.iter().find(|at| uses.events.binary_search(at).is_ok())
    {
        format!(
            "loses an update{}, though nothing that the script checks or prints differs between runs: assert its final value to see how",
            words::on_line(run.line(write))
        )
    } else if !locks.is_empty() {
        format!("is only used while holding {}", words::list(&locks))
    } else if !for_changes.is_empty() {
        format!(
            "is only changed while holding {}",
            words::list(&for_changes)
        )
    } else if own_items {
        "has no lock, but each thread keeps to its own items".into()
    } else if events().all(|at| run.thread(run.events[at].thread).is_task) {
        "has no lock, but is only used by tasks, which switch only at an await".into()
    } else if events().all(|at| run.events[at].op == Op::Write && !run.call(at).is_empty()) {
        "has no lock, but each change to it is one atomic call".into()
    } else if let Some(signals) = hand_overs(run, &uses.events) {
        format!(
            "has no lock, but is handed from thread to thread through {}",
            words::list(signals)
        )
    } else if proved {
        "has no one lock, but no order of its uses changes the result".into()
    } else {
        "has no one lock, and not every order of its uses was tried".into()
    };
    let mut lines: Vec<u32> = events()
        .map(|at| run.line(at))
        .filter(|&line| line > 0)
        .collect();
    lines.sort_unstable();
    lines.dedup();
    Guard {
        variable: variable.into(),
        locks,
        protection,
        lines,
    }
}

/// The queues, events and the like that order every conflicting pair of these events, if they do.
fn hand_overs<'a>(run: &Run<'a>, events: &[usize]) -> Option<BTreeSet<&'a str>> {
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
            let counts = event
                .place
                .is_some_and(|place| run.class(place).ends_with("Semaphore"));
            if event.op == Op::Signal || event.op == Op::Release && counts {
                if let Some(path) = threads.get(&event.thread) {
                    told.entry(cell).or_insert_with(|| {
                        path.iter()
                            .copied()
                            .chain([run.what(at)])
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
