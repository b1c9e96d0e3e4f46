//! How much each event matters to a story.

use std::ops::Range;

use photofinish_report::recording::{Op, SyncKind, ThreadIndex};
use rustc_hash::FxHashMap;

use crate::diagnose::{Diagnosis, Timeline, origin};

/// Of a bug among very many threads, only this many parts are shown.
pub const MOST_KEYS: usize = 24;

/// How much an event matters, most first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    Key,
    /// Why a key step could happen when it did: a preemption, a sleep, a lock that was held.
    Setting,
    /// Another use of the state that the bug is about. Folded, never dropped.
    Focus,
    /// Other shared state. Dropped if there is no room.
    Context,
    /// A use of the bug's state before the bug begins or after it is over. Folded, as a rule.
    Aside,
}

pub struct Weigher<'a> {
    run: &'a Timeline<'a>,
    fixed: FxHashMap<usize, Weight>,
    /// The key events on data.
    focus: Vec<usize>,
    last_keys: FxHashMap<ThreadIndex, usize>,
    /// From the first key event to the last.
    action: Range<usize>,
    end: usize,
}

impl<'a> Weigher<'a> {
    pub fn new(run: &'a Timeline<'a>, diagnosis: &Diagnosis) -> Self {
        let mut keys: Vec<usize> = diagnosis
            .keys
            .iter()
            .take(MOST_KEYS)
            .map(|key| key.at)
            .collect();
        keys.sort_unstable();
        keys.dedup();
        let origin = run
            .recording
            .failure
            .as_ref()
            .map(|failed| origin(run, failed));
        let focus: Vec<usize> = keys.iter().copied().filter(|&at| run.is_data(at)).collect();
        // What the last look at the state shows is the result, and no longer the bug.
        let last = match (&diagnosis.pair, focus.is_empty()) {
            (Some(pair), false) => {
                let noted = diagnosis.keys.iter().filter(|key| key.note.is_some());
                noted.map(|key| key.at).chain([pair.later]).max()
            }
            (_, false) => keys.last().copied(),
            (_, true) => None,
        };
        let mut weigher = Self {
            run,
            fixed: FxHashMap::default(),
            focus,
            last_keys: keys.iter().map(|&at| (run.events[at].thread, at)).collect(),
            action: keys.first().copied().unwrap_or(0)
                ..last.map_or(run.events.len(), |last| last + 1),
            end: origin
                .as_ref()
                .map_or(run.events.len(), |origin| origin.after),
        };
        let pair = diagnosis
            .pair
            .iter()
            .flat_map(|pair| [pair.earlier, pair.later]);
        weigher.add_locks(keys.first().copied().into_iter().chain(pair));
        weigher.add_pauses(&keys);
        weigher.add_interruptions(!diagnosis.in_usual_run);
        let statement = origin
            .iter()
            .flat_map(|origin| &origin.statement)
            .rev()
            .copied();
        let on_its_line = |&at: &usize| {
            Some(run.line(at))
                == origin
                    .as_ref()
                    .and_then(|origin| origin.statement.first())
                    .map(|&first| run.line(first))
        };
        let result = statement
            .filter(|&at| run.contended(at) && run.is_data(at) && run.is_named(at))
            .filter(on_its_line)
            .take(4);
        weigher
            .fixed
            .extend(result.chain(keys).map(|at| (at, Weight::Key)));
        weigher
    }

    /// The locks that were held and did not help, and where the victim let go of its own.
    fn add_locks(&mut self, events: impl Iterator<Item = usize>) {
        let run = self.run;
        for at in events.filter(|&at| run.is_data(at)) {
            for section in run.locks.held(run.events[at].thread, at) {
                if run.events[section.taken].library
                    || run.is_on(section.taken, SyncKind::Condition)
                {
                    continue;
                }
                let gap = section.released.filter(|&end| {
                    at == self.action.start && end < self.last_keys[&section.thread]
                });
                self.fixed.extend(
                    gap.into_iter()
                        .chain([section.taken])
                        .map(|at| (at, Weight::Setting)),
                );
            }
        }
    }

    /// The sleep, await or wait between two of a thread's key events.
    fn add_pauses(&mut self, keys: &[usize]) {
        let run = self.run;
        for (index, &key) in keys.iter().enumerate() {
            let thread = run.events[key].thread;
            let next = keys[index + 1..]
                .iter()
                .find(|&&other| run.events[other].thread == thread);
            let mut own = run
                .between(thread, key, next.copied().unwrap_or(key))
                .iter()
                .copied();
            let pause =
                own.find(|&at| matches!(run.events[at].op, Op::Sleep | Op::Suspend | Op::Wait));
            self.fixed.extend(
                pause
                    .filter(|&at| run.line(at) > 0)
                    .map(|at| (at, Weight::Setting)),
            );
        }
    }

    /// The last thing of note that a thread did before it was preempted or held up.
    fn add_interruptions(&mut self, with_hold_up: bool) {
        let run = self.run;
        let preempted = run
            .events
            .iter()
            .enumerate()
            .filter_map(|(at, event)| Some((event.preempted?.0, at)));
        let delay = run
            .recording
            .hold_up
            .iter()
            .filter(|delay| with_hold_up && !delay.timer);
        let paused: Vec<_> = preempted
            .chain(delay.clone().map(|delay| (delay.thread, delay.after)))
            .take(MOST_KEYS)
            .collect();
        for (thread, at) in paused {
            let mut before = run.recent(thread, at).filter(|&at| run.line(at) > 0);
            let noted = before.clone().find(|&at| self.weigh(at).is_some());
            let telling = |at: usize| match run.events[at].op {
                Op::Start(_) | Op::Sleep | Op::Print => true,
                _ => run.contended(at) && run.is_named(at),
            };
            let shown = noted.or_else(|| before.find(|&at| telling(at)));
            self.fixed.extend(shown.map(|at| (at, Weight::Setting)));
        }
        for (thread, span) in delay.filter_map(|delay| delay.past) {
            let mut own = run.events_of(thread).iter().copied();
            let timer = own.rfind(|&at| {
                run.line(at) == run.first_line(span.line)
                    && matches!(run.events[at].op, Op::Sleep | Op::GiveUp)
            });
            self.fixed.extend(timer.map(|at| (at, Weight::Setting)));
        }
    }

    pub fn weigh(&self, at: usize) -> Option<Weight> {
        let run = self.run;
        if let Some(&weight) = self.fixed.get(&at) {
            return Some(weight);
        }
        if at >= self.end || !run.exposed(at) {
            return None;
        }
        let last_key = self.last_keys.get(&run.events[at].thread);
        if self.focus.iter().any(|&key| run.overlap(key, at)) {
            let feeds = || {
                run.following(at)
                    .is_some_and(|next| run.changes(next) && run.line(next) == run.line(at))
            };
            return match self.action.contains(&at) {
                _ if run.reads(at) && last_key.is_some_and(|&last| last < at) && !feeds() => None,
                true => Some(Weight::Focus),
                false => Some(Weight::Aside),
            };
        }
        let takes_part = last_key.is_some() || self.last_keys.is_empty();
        let telling = run.is_data(at) || matches!(run.events[at].op, Op::Signal | Op::Take);
        (takes_part && telling && run.is_named(at) && run.line(at) > 0 && self.action.contains(&at))
            .then_some(Weight::Context)
    }
}
