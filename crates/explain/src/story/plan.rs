//! Which events a story shows, which it folds, and which it drops.

use std::ops::Range;

use photofinish_report::recording::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnosis::Diagnosis;
use crate::run::{Cell, Run};
use crate::{failure, words};

/// A story takes in lesser steps only while it stays within this many.
const ROOM: usize = 9;
/// Of a bug among very many threads, only this many parts are shown.
pub const MOST_KEYS: usize = 24;
/// A trace of more events than this is folded.
const TRACE_ROOM: usize = 400;

pub enum Part {
    /// One thread's events on one line.
    Events(Vec<usize>),
    Fold {
        first: usize,
        last: usize,
        text: String,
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

/// How much an event matters, most first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Key,
    /// Why a key step could happen when it did: a preemption, a sleep, a lock that was held.
    Setting,
    /// Another use of the state that the bug is about. Folded, never dropped.
    Focus,
    /// Other shared state. Dropped if there is no room.
    Context,
}

pub fn story(run: &Run<'_>, diagnosis: &Diagnosis) -> Vec<Part> {
    let weigher = Weigher::new(run, diagnosis);
    let weighed: Vec<(usize, Weight)> = (0..run.events.len())
        .filter_map(|at| Some((at, weigher.weigh(at)?)))
        .collect();
    let lines = lines(run, &weighed);
    let within =
        |least: Weight| lines.iter().filter(|(_, weight)| *weight <= least).count() <= ROOM;
    let least = [Weight::Context, Weight::Focus, Weight::Setting]
        .into_iter()
        .find(|&least| within(least))
        .unwrap_or(Weight::Key);

    let events = |range: &Range<usize>| {
        weighed[range.clone()]
            .iter()
            .map(|&(at, _)| at)
            .collect::<Vec<_>>()
    };
    let kept = lines
        .iter()
        .filter(|(_, weight)| *weight <= least.max(Weight::Focus));
    let mut parts = Vec::new();
    let mut hidden: Vec<&Range<usize>> = Vec::new();
    let flush = |parts: &mut Vec<Part>, hidden: &mut Vec<&Range<usize>>| {
        match hidden.as_slice() {
            [] => {}
            [only] => parts.push(Part::Events(events(only))),
            [.., last] => {
                let firsts: Vec<usize> =
                    hidden.iter().map(|range| weighed[range.start].0).collect();
                parts.push(fold(run, &firsts, weighed[last.end - 1].0));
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

pub fn trace(run: &Run<'_>, diagnosis: &Diagnosis) -> Vec<Part> {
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
            });
        }
        parts.push(Part::Events(vec![at]));
        next = at + 1;
    }
    parts
}

/// Joins a thread's events on one line, until a switch or the loop's next turn.
fn lines(run: &Run<'_>, weighed: &[(usize, Weight)]) -> Vec<(Range<usize>, Weight)> {
    const LONGEST: usize = 16;
    let mut lines: Vec<(Range<usize>, Weight)> = Vec::new();
    for (index, &(at, weight)) in weighed.iter().enumerate() {
        let event = &run.events[at];
        let joins = |range: &Range<usize>| {
            let previous = weighed[range.end - 1].0;
            let repeats = weighed[range.clone()].iter().any(|&(earlier, _)| {
                let earlier = &run.events[earlier];
                (earlier.span, earlier.op, earlier.place) == (event.span, event.op, event.place)
            });
            run.line(previous) == event.span.line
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
fn fold(run: &Run<'_>, firsts: &[usize], last: usize) -> Part {
    let threads: FxHashSet<_> = firsts.iter().map(|&at| run.events[at].thread).collect();
    let mut visits = FxHashMap::<u32, usize>::default();
    firsts
        .iter()
        .for_each(|&at| *visits.entry(run.line(at)).or_default() += 1);
    let turns = visits.values().copied().max().unwrap_or(0);
    let lines = words::lines(visits.into_keys());
    let steps = words::count(firsts.len(), "more step");
    let text = match threads.len() {
        1 if turns > 1 => format!("{} of {lines}", words::count(turns, "more turn")),
        1 => format!("{steps}, on {lines}"),
        many => format!("{steps} by {many} threads, on {lines}"),
    };
    Part::Fold {
        first: firsts[0],
        last,
        text,
    }
}

struct Weigher<'a> {
    run: &'a Run<'a>,
    fixed: FxHashMap<usize, Weight>,
    focus: FxHashSet<Cell>,
    /// From the first key event to the last.
    action: Range<usize>,
    end: usize,
}

impl<'a> Weigher<'a> {
    fn new(run: &'a Run<'a>, diagnosis: &Diagnosis) -> Self {
        let keys: Vec<usize> = diagnosis
            .keys
            .iter()
            .take(MOST_KEYS)
            .map(|key| key.at)
            .collect();
        let focus: FxHashSet<Cell> = keys
            .iter()
            .filter(|&&at| run.is_data(at))
            .filter_map(|&at| run.cell(at))
            .collect();
        let action = keys.iter().copied().min().zip(keys.iter().copied().max());
        let action = action.map_or(0..run.events.len(), |(first, last)| first..last + 1);
        let end = run
            .recording
            .failure
            .as_ref()
            .map_or(run.events.len(), |failure| failure.after);
        let mut fixed = FxHashMap::default();
        for &key in &keys {
            let thread = run.events[key].thread;
            for section in run
                .locks
                .held(thread, key)
                .filter(|section| !run.events[section.taken].library)
            {
                fixed.insert(section.taken, Weight::Setting);
            }
            let next = keys
                .iter()
                .copied()
                .filter(|&other| other > key && run.events[other].thread == thread)
                .min();
            let pauses = run.between(thread, key, next.unwrap_or(key)).iter();
            let pauses = pauses
                .filter(|&&at| matches!(run.events[at].op, Op::Sleep | Op::Suspend | Op::Wait));
            fixed.extend(pauses.take(1).map(|&at| (at, Weight::Setting)));
        }
        let mut weigher = Self {
            run,
            fixed,
            focus,
            action,
            end,
        };
        weigher.add_interruptions();
        if let Some(failed) = &run.recording.failure {
            let statement = failure::statement(run, failed).into_iter();
            let last = statement
                .rev()
                .filter(|&at| run.contended(at) && run.is_data(at))
                .take(4);
            weigher.fixed.extend(last.map(|at| (at, Weight::Key)));
        }
        weigher
            .fixed
            .extend(keys.into_iter().map(|at| (at, Weight::Key)));
        weigher
    }

    /// The last thing of note that a thread did before it was preempted or held up.
    fn add_interruptions(&mut self) {
        let run = self.run;
        let preempted = run
            .events
            .iter()
            .enumerate()
            .filter_map(|(at, event)| Some((event.preempted?.0, at)));
        let delay = run.recording.hold_up.iter();
        let paused: Vec<_> = preempted
            .chain(delay.clone().map(|delay| (delay.thread, delay.after)))
            .take(MOST_KEYS)
            .collect();
        for (thread, at) in paused {
            let before = run.between(thread, 0, at).iter().rev().copied().take(50);
            let mut before = before.filter(|&at| run.line(at) > 0);
            let noted = before.clone().find(|&at| self.weigh(at).is_some());
            let telling = |at: usize| {
                matches!(
                    run.events[at].op,
                    Op::Start(_) | Op::Sleep | Op::Print | Op::Signal
                )
            };
            self.fixed.extend(
                noted
                    .or_else(|| before.find(|&at| telling(at)))
                    .map(|at| (at, Weight::Setting)),
            );
        }
        for (thread, span) in delay.filter_map(|delay| delay.past) {
            let own = run.events_of(thread).iter().copied();
            let mut timer = own.filter(|&at| {
                run.line(at) == span.line && matches!(run.events[at].op, Op::Sleep | Op::GiveUp)
            });
            self.fixed
                .extend(timer.next_back().map(|at| (at, Weight::Setting)));
        }
    }

    fn weigh(&self, at: usize) -> Option<Weight> {
        let run = self.run;
        if let Some(&weight) = self.fixed.get(&at) {
            return Some(weight);
        }
        if at >= self.end || !run.exposed(at) {
            return None;
        }
        let named = run.place_of(at).is_some_and(|place| place.named);
        match run.events[at].op {
            _ if run.cell(at).is_some_and(|cell| self.focus.contains(&cell)) => Some(Weight::Focus),
            _ if !named => None,
            _ if run.is_data(at) => (at < self.action.end).then_some(Weight::Context),
            Op::Start(_) | Op::Join(_) | Op::Begin | Op::End => None,
            _ => self.action.contains(&at).then_some(Weight::Context),
        }
    }
}
