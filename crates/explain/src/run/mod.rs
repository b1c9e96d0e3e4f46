//! A recording with the indexes that questions about it need. Events are known by their position.

mod locks;
mod names;
mod order;
mod sharing;

use photofinish_report::recording::{
    Event, Op, Place, PlaceIndex, PlaceKind, Recording, ThreadIndex,
};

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
    first_lines: Vec<u32>,
    /// Whether the script leads to each place, and it is no private part of a library's object.
    scripts_own: Vec<bool>,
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
        let source = Source::new(source);
        Self {
            recording,
            events: &recording.events,
            first_lines: (0..=source.length())
                .map(|line| *source.extent(line).start())
                .collect(),
            scripts_own: scripts_own(recording),
            source,
            locks: Locks::of(recording),
            sharing: Sharing::of(recording, &order),
            order,
            names: names::unique(recording, &by_thread),
            by_thread,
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

    /// The first line of the event's statement.
    pub fn line(&self, at: usize) -> u32 {
        self.first_line(self.events[at].span.line)
    }

    pub fn first_line(&self, line: u32) -> u32 {
        self.first_lines.get(line as usize).copied().unwrap_or(line)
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
            .map(|value| words::clip_value(value, VALUE_IN_SENTENCE))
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

    pub fn in_asyncio(&self, at: usize) -> bool {
        let innermost = self.events[at].stack.first();
        let module = innermost.and_then(|frame| frame.library.as_deref());
        module.is_some_and(|module| module.starts_with("asyncio"))
    }

    pub fn is_data(&self, at: usize) -> bool {
        self.events[at]
            .place
            .is_some_and(|place| self.class(place).is_empty())
    }

    /// The user knows what the event touched by its name.
    pub fn is_named(&self, at: usize) -> bool {
        self.events[at]
            .place
            .is_some_and(|place| self.scripts_own[place.0 as usize])
    }

    /// It is on the results of a function with `lru_cache`.
    pub fn is_cache(&self, at: usize) -> bool {
        self.place_of(at).is_some_and(
            |place| matches!(&place.kind, PlaceKind::Sync(class) if &**class == "lru_cache"),
        )
    }

    /// A lookup of an item or an attribute that was not there.
    pub fn found_nothing(&self, at: usize) -> bool {
        let event = &self.events[at];
        let whole = self
            .place_of(at)
            .is_some_and(|place| place.kind == PlaceKind::Whole);
        let missed = match (self.call(at), event.value.as_deref()) {
            _ if event.raised => true,
            ("in", value) => value.is_none() && event.result.as_deref() == Some("False"),
            // The library tells a miss by a default of its own.
            ("get", Some(value)) => event.library && value == "<object>",
            // A missing key went to a default factory.
            (_, None) => !event.stack.is_empty(),
            _ => false,
        };
        missed && !whole && event.op == Op::Read && self.is_data(at)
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
            // A run that ends early may know an object by another name.
            let member = |name: &'_ str| name.split_once('.').map(|(_, member)| member.to_owned());
            let (own, theirs) = (self.what(at), run.what(candidate));
            that.span == event.span
                && that.op == event.op
                && (own == theirs || member(own).is_some() && member(own) == member(theirs))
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
const RECENT: usize = 60;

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

fn scripts_own(recording: &Recording) -> Vec<bool> {
    let is_private =
        |place: &Place| place.name.contains("._") && !matches!(place.kind, PlaceKind::Sync(_));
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
