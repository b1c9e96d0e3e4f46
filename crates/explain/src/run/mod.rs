//! A recording with the indexes that questions about it need. Events are known by their position.

mod locks;
mod order;
mod sharing;

use photofinish_report::recording::{
    Event, Op, Place, PlaceIndex, PlaceKind, Recording, ThreadIndex,
};
use rustc_hash::FxHashMap;

use crate::source::Source;
use crate::words;
pub use locks::{Locks, Section};
use order::Order;
pub use sharing::Cell;
use sharing::Sharing;

/// The most characters of a value in a sentence.
const VALUE_IN_SENTENCE: usize = 40;

pub struct Run<'a> {
    pub recording: &'a Recording,
    pub events: &'a [Event],
    pub source: Source<'a>,
    pub locks: Locks,
    order: Order,
    sharing: Sharing,
    by_thread: Vec<Vec<usize>>,
    /// Each thread's full name and its short one, both unique.
    names: Vec<(String, String)>,
}

impl<'a> Run<'a> {
    pub fn new(source: &'a str, recording: &'a Recording) -> Self {
        let mut by_thread = vec![Vec::new(); recording.threads.len()];
        for (at, event) in recording.events.iter().enumerate() {
            by_thread[event.thread.0 as usize].push(at);
        }
        let order = Order::of(recording);
        Self {
            recording,
            events: &recording.events,
            source: Source::new(source),
            locks: Locks::of(recording),
            sharing: Sharing::of(recording, &order),
            order,
            by_thread,
            names: unique_names(recording),
        }
    }

    pub fn threads(&self) -> impl Iterator<Item = ThreadIndex> + use<> {
        (0..self.recording.threads.len() as u32).map(ThreadIndex)
    }

    pub fn thread(&self, thread: ThreadIndex) -> &'a photofinish_report::recording::Thread {
        &self.recording.threads[thread.0 as usize]
    }

    pub fn full_name(&self, thread: ThreadIndex) -> &str {
        &self.names[thread.0 as usize].0
    }

    pub fn name(&self, thread: ThreadIndex) -> &str {
        &self.names[thread.0 as usize].1
    }

    /// The short name of the event's thread.
    pub fn who(&self, at: usize) -> &str {
        self.name(self.events[at].thread)
    }

    pub fn line(&self, at: usize) -> u32 {
        self.events[at].span.line
    }

    pub fn place(&self, place: PlaceIndex) -> &'a Place {
        &self.recording.places[place.0 as usize]
    }

    pub fn place_of(&self, at: usize) -> Option<&'a Place> {
        self.events[at].place.map(|place| self.place(place))
    }

    /// The name of what the event touched.
    pub fn what(&self, at: usize) -> &'a str {
        self.place_of(at).map_or("", |place| &place.name)
    }

    /// The event's value, short enough for a sentence.
    pub fn value(&self, at: usize) -> Option<String> {
        self.events[at]
            .value
            .as_deref()
            .map(|value| words::clip(value, VALUE_IN_SENTENCE))
    }

    pub fn call(&self, at: usize) -> &'a str {
        self.events[at].call.as_deref().unwrap_or_default()
    }

    /// The class of a synchronisation object; empty for data.
    pub fn class(&self, place: PlaceIndex) -> &'a str {
        match &self.place(place).kind {
            PlaceKind::Sync(class) if &**class != "lru_cache" => class,
            _ => "",
        }
    }

    pub fn is_data(&self, at: usize) -> bool {
        self.events[at]
            .place
            .is_some_and(|place| self.class(place).is_empty())
    }

    pub fn reads(&self, at: usize) -> bool {
        reads(&self.events[at])
    }

    pub fn changes(&self, at: usize) -> bool {
        changes(&self.events[at])
    }

    pub fn events_of(&self, thread: ThreadIndex) -> &[usize] {
        &self.by_thread[thread.0 as usize]
    }

    /// The thread's events from `from` up to `to`, which is left out.
    pub fn between(&self, thread: ThreadIndex, from: usize, to: usize) -> &[usize] {
        let own = self.events_of(thread);
        let start = own.partition_point(|&at| at < from);
        &own[start..own.partition_point(|&at| at < to).max(start)]
    }

    /// Visits each event with the locks that its thread holds.
    pub fn each_with_locks(&self, mut visit: impl FnMut(usize, &[Section])) {
        let mut held = vec![Vec::<Section>::new(); self.recording.threads.len()];
        let mut sections = self.locks.sections.iter().peekable();
        for (at, event) in self.events.iter().enumerate() {
            let own = &mut held[event.thread.0 as usize];
            own.extend(sections.next_if(|section| section.taken == at));
            own.retain(|section| section.released.is_none_or(|end| end > at));
            visit(at, own);
        }
    }

    /// The next event of the same thread.
    pub fn following(&self, at: usize) -> Option<usize> {
        self.between(self.events[at].thread, at + 1, usize::MAX)
            .first()
            .copied()
    }

    /// Whether no start, join or future forces one of the two to come first.
    pub fn concurrent(&self, one: usize, other: usize) -> bool {
        !self
            .order
            .forces(self.events, one.min(other), one.max(other))
    }

    pub fn cell(&self, at: usize) -> Option<Cell> {
        self.events[at].place.map(|place| self.sharing.cell(place))
    }

    pub fn cell_of(&self, place: PlaceIndex) -> Cell {
        self.sharing.cell(place)
    }

    /// Every event on the cell, in order.
    pub fn uses(&self, cell: Cell) -> &[usize] {
        self.sharing.uses(cell)
    }

    /// Threads that run at the same time use the event's cell, and one of them changes it.
    pub fn contended(&self, at: usize) -> bool {
        self.cell(at)
            .is_some_and(|cell| self.sharing.is_contended(cell))
    }

    /// The event is on a contended cell, and neither sets the scene nor follows every other use.
    pub fn exposed(&self, at: usize) -> bool {
        self.cell(at)
            .is_some_and(|cell| self.sharing.exposes(cell, at, self.events, &self.order))
    }

    /// They touch the same place, or a container and one of its items.
    pub fn overlap(&self, one: usize, other: usize) -> bool {
        let is_whole = |at| {
            self.place_of(at)
                .is_some_and(|place| place.kind != PlaceKind::Item)
        };
        self.cell(one).is_some()
            && self.cell(one) == self.cell(other)
            && (self.events[one].place == self.events[other].place
                || is_whole(one)
                || is_whole(other))
    }

    /// The last change that the event could see.
    pub fn last_change(&self, at: usize) -> Option<usize> {
        let changes = self.sharing.changes(self.cell(at)?);
        let before = &changes[..changes.partition_point(|&change| change < at)];
        before
            .iter()
            .rev()
            .take(NEARBY)
            .copied()
            .find(|&change| self.overlap(change, at))
    }

    /// The next change to what the event touched.
    pub fn next_change(&self, at: usize) -> Option<usize> {
        let changes = self.sharing.changes(self.cell(at)?);
        let after = &changes[changes.partition_point(|&change| change <= at)..];
        after
            .iter()
            .take(NEARBY)
            .copied()
            .find(|&change| self.overlap(change, at))
    }

    /// The same event in another run of the script: same thread, expression and occurrence.
    pub fn twin_in(&self, other: &Run<'_>, at: usize) -> Option<usize> {
        let event = &self.events[at];
        let alike = |run: &Run<'_>, candidate: usize| {
            let that = &run.events[candidate];
            that.span == event.span && that.op == event.op && run.what(candidate) == self.what(at)
        };
        let before = self
            .between(event.thread, 0, at)
            .iter()
            .filter(|&&own| alike(self, own))
            .count();
        let theirs = other.events_of(self.thread_in(other, event.thread)?);
        theirs
            .iter()
            .copied()
            .filter(|&candidate| alike(other, candidate))
            .nth(before)
    }

    pub fn thread_in(&self, other: &Run<'_>, thread: ThreadIndex) -> Option<ThreadIndex> {
        let own = self.thread(thread);
        other.threads().find(|&candidate| {
            let that = other.thread(candidate);
            that.path == own.path
                && that.is_task == own.is_task
                && (!own.is_task || that.name == own.name)
        })
    }
}

/// How many changes to other items of a container are looked past. It keeps long runs linear.
const NEARBY: usize = 256;

fn reads(event: &Event) -> bool {
    matches!(event.op, Op::Read | Op::Iterate)
}

fn changes(event: &Event) -> bool {
    use Op::{Acquire, Release, Signal, Start, Take, Write};
    !event.raised
        && event.place.is_some()
        && matches!(
            event.op,
            Write | Acquire | Release | Signal | Take | Start(_)
        )
}

fn unique_names(recording: &Recording) -> Vec<(String, String)> {
    let mut seen = FxHashMap::<String, usize>::default();
    let name = |thread: &photofinish_report::recording::Thread| {
        let full = words::clip(&thread.name, 60);
        let split = full.rfind(" (").filter(|&at| at > 0 && full.ends_with(')'));
        let (stem, target) = full.split_at(split.unwrap_or(full.len()));
        let mut short = stem.to_owned();
        while let Some(uses) = seen.get_mut(&short) {
            *uses += 1;
            short = format!("{short} #{uses}");
        }
        seen.insert(short.clone(), 1);
        (format!("{short}{target}"), short)
    };
    recording.threads.iter().map(name).collect()
}
