//! Which events a story shows, which it folds, and which it drops.
//!
//! Each event has a [`Weight`], and a thread's events on one line make one step, as heavy as its
//! heaviest event. The story takes the lightest weight at which it still fits its room. Key events
//! are always shown, and a change to the bug's own state is folded but never dropped.
//!
//! When one thread reads `counter`, another adds to it 1,000 times and the first then writes, the
//! read, the last of the other's writes and the first's write are keys. The turns between them do
//! not fit, and become one fold.

use std::ops::Range;

use photofinish_report::recording::{Op, ValueKind};
use photofinish_report::source::StatementKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::weights::{MOST_KEYS, Weigher, Weight};
use crate::diagnose::Diagnosis;
use crate::tell::named::Named;
use crate::tell::words;

/// A trace of more events than this is folded.
const TRACE_ROOM: usize = 400;

pub enum Part {
    /// One thread's events on one line.
    Events(Vec<usize>),
    Fold {
        first: usize,
        last: usize,
        text: String,
        /// It stands for the steps of more than one thread.
        mixed: bool,
    },
}

impl Part {
    pub fn first(&self) -> usize {
        match self {
            Self::Events(events) => events[0],
            Self::Fold { first, .. } => *first,
        }
    }

    pub fn last(&self) -> usize {
        match self {
            Self::Events(events) => events[events.len() - 1],
            Self::Fold { last, .. } => *last,
        }
    }
}

/// A story takes in the steps of each weight only while it stays within this many.
const ROOM: [(Weight, usize); 4] = [
    (Weight::Aside, 5),
    (Weight::Context, 6),
    (Weight::Focus, 8),
    (Weight::Setting, 9),
];

pub fn story(run: &Named<'_>, diagnosis: &Diagnosis) -> Vec<Part> {
    let weigher = Weigher::new(run, diagnosis);
    let weighed: Vec<(usize, Weight)> = (0..run.events.len())
        .filter_map(|at| Some((at, weigher.weigh(at)?)))
        .collect();
    let lines = lines(run, &weighed);
    let count = |least: Weight| lines.iter().filter(|(_, weight)| *weight <= least).count();
    let fits = ROOM.into_iter().find(|&(least, room)| count(least) <= room);
    let least = fits.map_or(Weight::Key, |(least, _)| least);

    let events = |range: &Range<usize>| {
        weighed[range.clone()]
            .iter()
            .map(|&(at, _)| at)
            .collect::<Vec<_>>()
    };
    let kept = lines
        .iter()
        .filter(|(_, weight)| *weight <= least || *weight != Weight::Context);
    let mut parts = Vec::new();
    let mut hidden: Vec<&Range<usize>> = Vec::new();
    let flush = |parts: &mut Vec<Part>, hidden: &mut Vec<&Range<usize>>| {
        let changes = hidden
            .iter()
            .any(|range| events(range).into_iter().any(|at| run.changes(at)));
        match hidden.as_slice() {
            [] => {}
            _ if !changes && hidden.len() < 10 => {}
            [only] => parts.push(Part::Events(events(only))),
            [.., last] => {
                let firsts: Vec<usize> =
                    hidden.iter().map(|range| weighed[range.start].0).collect();
                parts.push(fold(run, &firsts, weighed[last.end - 1].0, parts));
            }
        }
        hidden.clear();
    };
    for (range, weight) in kept {
        if *weight <= least {
            flush(&mut parts, &mut hidden);
            parts.push(Part::Events(events(range)));
        } else {
            hidden.push(range);
        }
    }
    flush(&mut parts, &mut hidden);
    parts
}

pub fn trace(run: &Named<'_>, diagnosis: &Diagnosis) -> Vec<Part> {
    let total = run.events.len();
    let switches = (1..total).filter(|&at| run.events[at].thread != run.events[at - 1].thread);
    let keys = diagnosis.keys.iter().take(MOST_KEYS).map(|key| key.at);
    let anchors: Vec<usize> = keys
        .chain([0, total])
        .chain(switches.take(TRACE_ROOM / 8))
        .collect();
    let reach = if total <= TRACE_ROOM {
        total
    } else {
        (TRACE_ROOM / anchors.len() / 2).clamp(2, 20)
    };
    let mut shown: Vec<usize> = anchors
        .iter()
        .flat_map(|&at| at.saturating_sub(reach)..(at + reach).min(total))
        .collect();
    shown.sort_unstable();
    shown.dedup();
    let mut parts = Vec::new();
    let mut next = 0;
    for at in shown {
        if at > next {
            parts.push(Part::Fold {
                first: next,
                last: at - 1,
                text: words::count(at - next, "more step"),
                mixed: run.between(run.events[next].thread, next, at).len() < at - next,
            });
        }
        if !is_lookup(run, at) || diagnosis.keys.iter().any(|key| key.at == at) {
            parts.push(Part::Events(vec![at]));
        }
        next = at + 1;
    }
    parts
}

/// It only binds or fetches a module, class or function that no two threads contend for.
fn is_lookup(run: &Named<'_>, at: usize) -> bool {
    let event = &run.events[at];
    let is_code = match run.value_kind(at) {
        Some(kind) => kind == ValueKind::Code,
        None => run.starts(run.line(at), StatementKind::Definition),
    };
    is_code && run.is_data(at) && !run.contended(at) && event.preempted.is_none()
}

/// Joins a thread's events on one line, until a switch or the loop's next turn.
fn lines(run: &Named<'_>, weighed: &[(usize, Weight)]) -> Vec<(Range<usize>, Weight)> {
    const LONGEST: usize = 16;
    let mut lines: Vec<(Range<usize>, Weight)> = Vec::new();
    for (index, &(at, weight)) in weighed.iter().enumerate() {
        let event = &run.events[at];
        let joins = |range: &Range<usize>| {
            let previous = weighed[range.end - 1].0;
            let repeats = weighed[range.clone()].iter().any(|&(earlier, _)| {
                let earlier = &run.events[earlier];
                // A read of what the line has just written belongs to its next turn.
                let reads_back =
                    earlier.op == Op::Write && event.op == Op::Read && earlier.place == event.place;
                let in_call = earlier.stack.len() > 1
                    && earlier.stack.first().is_some_and(|frame| frame.anonymous);
                reads_back
                    || (earlier.span, earlier.op) == (event.span, event.op)
                        && (earlier.place == event.place || !event.library && !in_call)
            });
            run.line(previous) == run.line(at)
                && range.len() < LONGEST
                && !repeats
                && run.between(event.thread, previous, at).len() == at - previous
        };
        match lines.last_mut() {
            Some((range, heaviest)) if joins(range) => {
                range.end = index + 1;
                *heaviest = weight.min(*heaviest);
            }
            _ => lines.push((index..index + 1, weight)),
        }
    }
    lines
}

/// `firsts` has the first event of each step that is left out.
fn fold(run: &Named<'_>, firsts: &[usize], last: usize, before: &[Part]) -> Part {
    let threads: FxHashSet<_> = firsts.iter().map(|&at| run.events[at].thread).collect();
    // Leaving a `with` block comes back to its line, and a call of the library takes many steps on one.
    let arrivals = firsts
        .iter()
        .filter(|&&at| run.events[at].op != Op::Release);
    let mut visits: Vec<u32> = arrivals.map(|&at| run.line(at)).collect();
    if visits.iter().any(|&line| line != visits[0]) || run.events[firsts[0]].library {
        visits.dedup();
    }
    let is_new = !(before.iter()).any(|part| threads.contains(&run.events[part.first()].thread));
    let (step, turn) = match is_new {
        true => ("step", "turn"),
        false => ("more step", "more turn"),
    };
    let mut counts = FxHashMap::<u32, usize>::default();
    visits
        .iter()
        .for_each(|&line| *counts.entry(line).or_default() += 1);
    let turns = counts.into_values().max().unwrap_or(0);
    let lines = words::lines(firsts.iter().map(|&at| run.line(at)));
    let steps = words::count(firsts.len(), step);
    let text = match threads.len() {
        1 if turns > 1 => format!("{} of {lines}", words::count(turns, turn)),
        1 => format!("{steps}, on {lines}"),
        many => format!("{steps} by {many} {}s, on {lines}", run.actor()),
    };
    Part::Fold {
        first: firsts[0],
        last,
        text,
        mixed: threads.len() > 1,
    }
}
