//! How far the main thread had got at the end of the script's preamble.

use photofinish_program::{Held, Point, Position, Setup, ThreadId};
use photofinish_syntax::site::Grain;
use rustc_hash::FxHashMap;

use super::gil::GilWindow;
use super::{Facts, RunState};

#[derive(Clone)]
pub struct Bookmark {
    length: u64,
    /// How many objects it had numbered.
    pub serial: u32,
    facts: Facts,
    places: (Position, Point),
    occurrences: FxHashMap<Position, u32>,
    counts: (u64, u64, u64),
    manner: (GilWindow, Grain),
}

impl Bookmark {
    /// Its steps, loop turns and objects.
    pub fn work(&self) -> u64 {
        self.length + u64::from(self.serial)
    }

    /// Whether such a run would get this far, and not be held up on the way.
    pub fn suits(&self, setup: &Setup) -> bool {
        let is_passed = |point: Point| {
            (self.occurrences.get(&point.position)).is_some_and(|&count| point.occurrence < count)
        };
        let is_held = setup.hold_up.is_some_and(|it| {
            it.thread == ThreadId::MAIN && matches!(it.what, Held::Step(point) if is_passed(point))
        });
        self.length < setup.step_bound && !is_held
    }
}

impl RunState {
    /// `None` if the run has state that a bookmark does not hold.
    pub fn mark(&self) -> Option<Bookmark> {
        let thread = &self.threads[self.current];
        let is_plain = self.recursion_limit.is_none() && thread.habits.has_left_no_trace();
        is_plain.then(|| Bookmark {
            length: self.length,
            serial: thread.serial,
            facts: self.facts.clone(),
            places: (thread.position, thread.point),
            occurrences: thread.occurrences.clone(),
            counts: (thread.steps, thread.dealers, thread.habits.busy),
            manner: (thread.gil, thread.grain),
        })
    }

    pub fn skip_to(&mut self, bookmark: Bookmark) {
        (self.length, self.facts) = (bookmark.length, bookmark.facts);
        let thread = self.thread();
        (thread.position, thread.point) = bookmark.places;
        (thread.occurrences, thread.serial) = (bookmark.occurrences, bookmark.serial);
        (thread.steps, thread.dealers, thread.habits.busy) = bookmark.counts;
        (thread.gil, thread.grain) = bookmark.manner;
    }
}
