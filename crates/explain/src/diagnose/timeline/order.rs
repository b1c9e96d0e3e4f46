//! The order that holds in every schedule: what starting, joining and futures impose.
//!
//! Each event has a vector clock. It may claim less order than there is, but never more. If the
//! main thread starts a child at event 4, the child's clock has 5 for the main thread: events 0 to
//! 4 are forced before all of the child's, and the main thread's event 6 is not.

use photofinish_report::recording::{Event, Op, PlaceKind, Recording, SyncKind};
use rustc_hash::FxHashMap;

/// For each thread, how many of the run's events are known to have come first.
type Clock = Vec<u32>;

pub struct Order {
    clocks: Vec<Clock>,
    /// An index into `clocks` for each event. A thread gets a new clock only when it learns something.
    clock_of: Vec<u32>,
}

/// Past this many entries in all clocks, threads learn no more: they only seem less ordered.
const MOST_ENTRIES: usize = 8_000_000;

impl Order {
    pub fn of(recording: &Recording) -> Self {
        let threads = recording.threads.len();
        let mut order = Self {
            clocks: vec![vec![0; threads]],
            clock_of: Vec::new(),
        };
        let mut current = vec![0; threads];
        let mut latest = vec![None; threads];
        let mut settled = FxHashMap::default();
        let events = &recording.events;
        for (at, event) in events.iter().enumerate() {
            let own = event.thread.0 as usize;
            let future = event.place.filter(|place| {
                matches!(
                    recording.places[place.0 as usize].kind,
                    PlaceKind::Sync(SyncKind::Future, _)
                )
            });
            let cause = match (event.op, future) {
                (Op::Join(other), _) => latest[other.0 as usize],
                (Op::Take | Op::Wake, Some(future)) => settled.get(&future).copied(),
                _ => None,
            };
            if let Some(cause) = cause {
                current[own] = order.learn(current[own], events, cause);
            }
            order.clock_of.push(current[own]);
            latest[own] = Some(at);
            match (event.op, future) {
                (Op::Start(child), _) if !event.raised => {
                    current[child.0 as usize] = order.learn(0, events, at);
                }
                (Op::Signal, Some(future)) => drop(settled.insert(future, at)),
                _ => {}
            }
        }
        order
    }

    pub fn forces(&self, events: &[Event], earlier: usize, later: usize) -> bool {
        let thread = events[earlier].thread;
        thread == events[later].thread && earlier <= later
            || (earlier as u32) < self.clocks[self.clock_of[later] as usize][thread.0 as usize]
    }

    fn learn(&mut self, clock: u32, events: &[Event], cause: usize) -> u32 {
        let (own, theirs) = (
            &self.clocks[clock as usize],
            &self.clocks[self.clock_of[cause] as usize],
        );
        if self.clocks.len() * own.len() > MOST_ENTRIES {
            return clock;
        }
        let mut merged: Clock = own
            .iter()
            .zip(theirs)
            .map(|(own, theirs)| *own.max(theirs))
            .collect();
        let entry = &mut merged[events[cause].thread.0 as usize];
        *entry = (*entry).max(cause as u32 + 1);
        self.clocks.push(merged);
        self.clocks.len() as u32 - 1
    }
}
