//! Which steps of a run happen before which, and which pairs could have gone the other way round.
//!
//! One step *happens before* another if a chain leads from it to the other, whose every link joins
//! two steps of one thread or two that conflict. A *race* is a conflicting pair, of two threads, with
//! no step between them on any such chain, whose second step could have been taken first. A *barrier*
//! is a moment when no thread could run, and no step moves across it.
//!
//! Invariant: each run that differs from this one in the order of conflicting steps begins, up to
//! commuting steps, by reversing one of the races listed.
//!
//! A gate is the hard case. Take `A acquires, A releases, B acquires`. B's step conflicts directly
//! with the release, but cannot go before it, as the gate is shut there. So its race is with its
//! *rival*: the latest write that found the gate open, which is A's acquire.

use photofinish_program::{Gate, Position, ThreadId};

use crate::causality::history::History;
use crate::running::trace::{Trace, Waiting};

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
        let stepped = trace.stints.iter().map(|stint| stint.thread);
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
