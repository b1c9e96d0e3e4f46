//! The indexes over a recording, and the questions that relate one event to others.

use photofinish_report::recording::{
    Event, Flavour, Op, Place, PlaceIndex, PlaceKind, Recording, SyncKind, Thread, ThreadIndex,
};
use photofinish_report::source::{Source, StatementKind};

use super::extent::extent;
use super::locks::{Locks, Section};
use super::order::Order;
use super::sharing::{Cell, Sharing};

pub struct Timeline<'a> {
    pub recording: &'a Recording,
    pub events: &'a [Event],
    pub source: &'a Source,
    pub locks: Locks,
    order: Order,
    sharing: Sharing,
    by_thread: Vec<Vec<usize>>,
    first_lines: Vec<u32>,
    /// Whether the script leads to each place, and it is no private part of a library's object.
    scripts_own: Vec<bool>,
}

impl<'a> Timeline<'a> {
    pub fn new(source: &'a Source, recording: &'a Recording) -> Self {
        let mut by_thread = vec![Vec::new(); recording.threads.len()];
        for (at, event) in recording.events.iter().enumerate() {
            by_thread[event.thread.0 as usize].push(at);
        }
        let order = Order::of(recording);

        Self {
            recording,
            events: &recording.events,
            first_lines: (0..=source.lines.len() as u32)
                .map(|line| *extent(source, line).start())
                .collect(),
            scripts_own: scripts_own(recording),
            source,
            locks: Locks::of(recording),
            sharing: Sharing::of(recording, &order),
            order,

            by_thread,
        }
    }

    pub fn threads(&self) -> impl Iterator<Item = ThreadIndex> + use<> {
        (0..self.recording.threads.len() as u32).map(ThreadIndex)
    }

    pub fn thread(&self, thread: ThreadIndex) -> &'a Thread {
        &self.recording.threads[thread.0 as usize]
    }

    /// The kind of lock or event that suits the thread.
    pub fn flavour(&self, thread: ThreadIndex) -> Flavour {
        if self.thread(thread).is_task {
            Flavour::Asyncio
        } else {
            Flavour::Threading
        }
    }

    /// A statement of this kind starts on the line.
    pub fn starts(&self, line: u32, kind: StatementKind) -> bool {
        self.source
            .statement_starting(line)
            .is_some_and(|statement| statement.kind == kind)
    }

    pub fn first_line(&self, line: u32) -> u32 {
        self.first_lines.get(line as usize).copied().unwrap_or(line)
    }

    pub fn place(&self, place: PlaceIndex) -> &'a Place {
        &self.recording.places[place.0 as usize]
    }

    /// `None` for data.
    pub fn sync_kind(&self, place: PlaceIndex) -> Option<SyncKind> {
        match self.place(place).kind {
            PlaceKind::Sync(kind, _) => Some(kind),
            _ => None,
        }
    }

    /// The user knows what the event touched by its name.
    pub fn is_named(&self, at: usize) -> bool {
        self.events[at]
            .place
            .is_some_and(|place| self.scripts_own[place.0 as usize])
    }

    /// The event with which `ancestor` started `thread`, or a thread that led to it.
    pub fn start_by(&self, ancestor: ThreadIndex, thread: ThreadIndex) -> Option<usize> {
        let mut line = std::iter::successors(Some(thread), |&thread| self.thread(thread).parent);
        let child = line.find(|&thread| self.thread(thread).parent == Some(ancestor))?;
        let own = self.events_of(ancestor).iter();
        own.copied()
            .find(|&at| self.events[at].op == Op::Start(child))
    }

    /// The thread's events before `at`, the latest first, as far back as is worth looking.
    pub fn recent(&self, thread: ThreadIndex, at: usize) -> impl Iterator<Item = usize> + Clone {
        self.between(thread, 0, at)
            .iter()
            .rev()
            .take(RECENT)
            .copied()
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
        let is_whole = |at: usize| {
            (self.events[at].place).is_some_and(|place| self.place(place).kind != PlaceKind::Item)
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
}

/// How many changes to other items of a container are looked past. It keeps long runs linear.
const NEARBY: usize = 256;
/// How many of a thread's events count as recent.
const RECENT: usize = 60;

fn scripts_own(recording: &Recording) -> Vec<bool> {
    let is_private = |place: &Place| {
        let is_local = place.kind == PlaceKind::Variable && place.path.parts.is_empty();
        is_local
            || place.path.is_private()
                && !matches!(place.kind, PlaceKind::Sync(..) | PlaceKind::Cache)
    };
    let mut own: Vec<bool> = recording
        .places
        .iter()
        .map(|place| place.named && !is_private(place))
        .collect();
    for place in recording
        .events
        .iter()
        .filter(|event| !event.library)
        .filter_map(|event| event.place)
    {
        own[place.0 as usize] = recording.places[place.0 as usize].named;
    }
    own
}
