//! Which steps of a run happen before which, and which pairs could have gone the other way round.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::access::{Access, Gate, ObjectId, Part};
use crate::program::Position;
use crate::threads::ThreadId;
use crate::trace::{Trace, Waiting};

/// The most entries of vector clocks to keep for one run.
const MAX_CLOCK_ENTRIES: usize = 32_000_000;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Race {
    pub first: u32,
    pub second: Second,
    /// Where the next barrier is. No step from there on can move.
    pub end: u32,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Second {
    Taken(u32),
    Waiting(Waiting),
}

/// The latest step of each thread that did something.
#[derive(Debug, Default)]
struct Latest(SmallVec<[(ThreadId, u32); 2]>);

impl Latest {
    fn set(&mut self, thread: ThreadId, step: u32) {
        match self.0.iter_mut().rev().find(|entry| entry.0 == thread) {
            Some(entry) => entry.1 = step,
            None => self.0.push((thread, step)),
        }
    }

    fn steps(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map(|entry| entry.1)
    }
}

#[derive(Debug, Default)]
struct Place {
    write: Option<u32>,
    reads: Latest,
}

#[derive(Debug, Default)]
struct Object {
    /// Each write to the whole, with the gates that were open before it.
    writes: SmallVec<[(u32, u8); 2]>,
    reads: Latest,
    part_writes: Latest,
    part_reads: Latest,
}

/// Each object's latest accesses: enough to find the steps that a new one directly conflicts with.
#[derive(Debug, Default)]
pub(crate) struct History {
    objects: FxHashMap<ObjectId, Object>,
    parts: FxHashMap<(ObjectId, Part), Place>,
}

impl History {
    pub fn clear(&mut self) {
        self.objects.clear();
        self.parts.clear();
    }

    /// Adds a step, and lists earlier steps that conflict with it. Any other that does happens
    /// before one of those. The list may name the step itself.
    pub fn add(&mut self, thread: ThreadId, step: u32, accesses: &[Access], found: &mut Vec<u32>) {
        for access in accesses {
            let object = self.objects.entry(access.object).or_default();
            let last_write = object.writes.last().map(|write| write.0);
            found.extend(last_write);
            if access.write {
                found.extend(object.reads.steps());
            }
            if access.part != Part::Whole {
                let place = self.parts.entry((access.object, access.part)).or_default();
                found.extend(place.write);
                if access.write {
                    found.extend(place.reads.steps());
                    place.reads.0.clear();
                    place.write = Some(step);
                    object.part_writes.set(thread, step);
                } else {
                    place.reads.set(thread, step);
                    object.part_reads.set(thread, step);
                }
                continue;
            }
            found.extend(object.part_writes.steps());
            if !access.write {
                object.reads.set(thread, step);
            } else if last_write != Some(step) {
                found.extend(object.part_reads.steps());
                let first = accesses.iter().find(|first| first.object == access.object);
                object
                    .writes
                    .push((step, first.unwrap_or(access).open_gates));
                object.reads.0.clear();
                object.part_writes.0.clear();
                object.part_reads.0.clear();
            }
        }
    }

    /// The writes to a gate's object before `step`.
    fn writes(&self, gate: Gate, step: u32) -> &[(u32, u8)] {
        let object = self.objects.get(&gate.object);
        let writes = object.map_or(&[][..], |object| &object.writes);
        &writes[..writes.partition_point(|write| write.0 < step)]
    }
}

/// The run has too many threads and too much traffic between them to be analysed.
#[derive(Debug)]
pub(crate) struct TooLarge;

/// Vector clocks, whose entries are step indexes plus one. A step shares the clock of its thread's
/// previous step unless it learns something new, so a thread running alone costs no space.
#[derive(Debug, Default)]
pub(crate) struct Order {
    pub races: Vec<Race>,
    width: usize,
    entries: Vec<u32>,
    /// Where each step's clock starts in `entries`.
    of_step: Vec<u32>,
    of_thread: Vec<u32>,
    history: History,
    conflicts: Vec<u32>,
}

impl Order {
    /// Finds the races among the first `length` steps.
    pub fn analyse(&mut self, trace: &Trace, length: u32) -> Result<(), TooLarge> {
        let stepped = trace.turns.iter().map(|turn| turn.thread);
        let threads = stepped.chain(trace.waiting.iter().map(|waiting| waiting.step.thread));
        self.width = threads.max().map_or(0, |thread| thread.index() + 1);
        self.races.clear();
        self.of_step.clear();
        self.entries.clear();
        self.entries.resize(self.width, 0);
        self.of_thread.clear();
        self.of_thread.resize(self.width, 0);
        self.history.clear();

        let barriers = trace.barriers.iter().copied();
        let mut waiting = trace.waiting.iter().peekable();
        let mut start = 0;
        for end in barriers.take_while(|&at| at < length).chain([length]) {
            for step in start..end {
                self.add_step(trace, step, start, end);
                if self.entries.len() > MAX_CLOCK_ENTRIES {
                    return Err(TooLarge);
                }
            }
            while let Some(&step) = waiting.next_if(|waiting| waiting.after <= end) {
                self.add_waiting(trace, step, start, end);
            }
            start = end;
        }
        Ok(())
    }

    /// Where the steps of each race are.
    pub fn racing_positions(&self, trace: &Trace) -> impl Iterator<Item = Position> {
        self.races.iter().flat_map(move |race| {
            let second = match race.second {
                Second::Taken(step) => trace.step(step).point,
                Second::Waiting(waiting) => waiting.step.point,
            };
            [trace.step(race.first).point.position, second.position]
        })
    }

    /// Whether `first` happens before `second`, a step that is no earlier, with no barrier between.
    pub fn precedes(&self, trace: &Trace, first: u32, second: u32) -> bool {
        let thread = trace.step(second).thread;
        self.covers(trace, self.of_step[second as usize], thread, first)
    }

    fn covers(&self, trace: &Trace, clock: u32, owner: ThreadId, step: u32) -> bool {
        let thread = trace.step(step).thread;
        thread == owner || self.entries[clock as usize + thread.index()] > step
    }

    fn add_step(&mut self, trace: &Trace, step: u32, start: u32, end: u32) {
        let taken = trace.step(step);
        let (thread, accesses) = (taken.thread, trace.accesses(step));
        let inherited = self.of_thread[thread.index()];
        let mut conflicts = std::mem::take(&mut self.conflicts);
        conflicts.clear();
        self.history.add(thread, step, accesses, &mut conflicts);
        conflicts.retain(|&other| other >= start && !self.covers(trace, inherited, thread, other));
        let mut clock = inherited;
        if !conflicts.is_empty() {
            conflicts.sort_unstable_by(|a, b| b.cmp(a));
            conflicts.dedup();
            clock = self.entries.len() as u32;
            let from = inherited as usize;
            self.entries.extend_from_within(from..from + self.width);
            let gate = (taken.gate != 0).then(|| Gate {
                object: accesses[0].object,
                bit: taken.gate,
            });
            let second = Second::Taken(step);
            let rival = gate.and_then(|gate| self.rival(trace, thread, gate, start, step));
            self.races
                .extend(rival.map(|first| Race { first, second, end }));
            // A step that had to come first hides no race behind it, so those are learnt last.
            conflicts.retain(|&first| {
                if self.covers(trace, clock, thread, first) {
                    return false;
                }
                if gate.is_some_and(|gate| !self.is_open_without(trace, gate, first, step)) {
                    return true;
                }
                if rival != Some(first) {
                    self.races.push(Race { first, second, end });
                }
                self.learn(trace, clock, first);
                false
            });
            for &first in &conflicts {
                self.learn(trace, clock, first);
            }
        }
        self.of_thread[thread.index()] = clock;
        self.of_step.push(clock);
        self.conflicts = conflicts;
    }

    fn add_waiting(&mut self, trace: &Trace, waiting: Waiting, start: u32, end: u32) {
        let thread = waiting.step.thread;
        let first = match waiting.step.needs {
            Some(gate) => self.rival(trace, thread, gate, start, end),
            None => (start..end)
                .last()
                .filter(|&last| trace.step(last).thread != thread),
        };
        let second = Second::Waiting(waiting);
        self.races
            .extend(first.map(|first| Race { first, second, end }));
    }

    fn learn(&mut self, trace: &Trace, clock: u32, step: u32) {
        let (clock, theirs) = (clock as usize, self.of_step[step as usize] as usize);
        for thread in 0..self.width {
            let known = self.entries[theirs + thread];
            let entry = &mut self.entries[clock + thread];
            *entry = known.max(*entry);
        }
        let entry = &mut self.entries[clock + trace.step(step).thread.index()];
        *entry = (step + 1).max(*entry);
    }

    /// The latest write in whose place `thread` could have gone through `gate`.
    fn rival(
        &self,
        trace: &Trace,
        thread: ThreadId,
        gate: Gate,
        start: u32,
        step: u32,
    ) -> Option<u32> {
        let clock = self.of_thread[thread.index()];
        let writes = self.history.writes(gate, step).iter().rev();
        writes
            .take_while(|write| write.0 >= start && !self.covers(trace, clock, thread, write.0))
            .find(|write| write.1 & gate.bit != 0)
            .map(|write| write.0)
    }

    /// Whether `step` finds its gate open if `first`, and all that follows from it, is put off.
    fn is_open_without(&self, trace: &Trace, gate: Gate, first: u32, step: u32) -> bool {
        let writes = self.history.writes(gate, step);
        let stays = |write: &(u32, u8)| write.0 < first || !self.precedes(trace, first, write.0);
        let put_off = writes.get(writes.partition_point(stays));
        put_off.is_none_or(|write| write.1 & gate.bit != 0)
    }
}
