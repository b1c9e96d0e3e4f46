//! Tells a `while` that waits from one that works.
//!
//! A *turn* is one pass of a loop, and a *spin* is a turn that changed nothing. A spinning thread is
//! parked, and only tries again once no other thread can run. It is *settled* if nothing has changed
//! since its spin began, so that its next turn is sure to be the same.
//!
//! Invariant: a run is a hang only if every thread that is not blocked is settled.
//!
//! A thread runs `while not ready: pass`. After one spin it is parked, and the main thread sets
//! `ready`. Its next try gets through. The search also reverses its first read with that write, and
//! so covers its getting through at once: what follows the later try is redundant.

use photofinish_program::{Assumption, ObjectId};
use rustpython_vm::PyObjectRef;

use super::{GateIndex, RunState, SECOND, Time};
use crate::digest;
use crate::frames::FrameKey;

/// Steps and turns without blocking, after which a thread lets time pass if anyone waits for it.
const BUSY_STEPS: u64 = 100_000;
const FIRST_BUSY_NAP: Time = SECOND / 100;
/// Turns that read the clock and do some work, after which time passes.
const CLOCK_POLLS: u32 = 100;
const FIRST_POLL_NAP: Time = SECOND / 1000;
const LONGEST_NAP: Time = 3600 * SECOND;

/// The values of the locals that a loop assigns.
pub type Snapshot = Vec<Option<PyObjectRef>>;

/// Enough of the shared state to tell whether a turn would go as it did before.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct World {
    changes: u64,
    /// A signature of the locks that are held.
    locks: u64,
    lock_moves: u64,
}

#[derive(Default)]
pub(super) struct Habits {
    /// One for each loop that the thread is in, and for some that it has left.
    pub turns: Vec<Turn>,
    /// A signature of the locks that it holds.
    locks: u64,
    /// How many times over it holds re-entrant ones.
    pub depths: u32,
    lock_moves: u64,
    lock_tries: u64,
    clock_reads: u64,
    pub busy: u64,
    busy_nap: Time,
    settled: Option<Settled>,
}

/// The thread's last turn changed nothing, and was not disturbed.
#[derive(Debug, Clone, Copy)]
struct Settled {
    world: World,
    tries_locks: bool,
    line: u32,
    mark: usize,
}

pub(super) struct Turn {
    place: (FrameKey, usize),
    line: u32,
    /// It has no way out, and has begun a second turn.
    is_endless: bool,
    start: Option<Start>,
    changed: bool,
    locals: Option<Snapshot>,
    /// Turns in a row that changed only locals.
    local_turns: u32,
    clock_polls: u32,
    poll_nap: Time,
}

/// How things stood when a turn began.
#[derive(Debug, Clone, Copy)]
struct Start {
    world: World,
    clock: Time,
    step: u64,
    serial: u32,
    locks: (u64, u32),
    lock_moves: u64,
    lock_tries: u64,
    clock_reads: u64,
    /// Where the turn began in the story.
    mark: usize,
}

/// What a thread does before its next turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    GoOn,
    Nap(Time),
    Spin,
}

impl Habits {
    /// Whether the loops that the thread has left can make no difference to later ones.
    pub fn has_left_no_trace(&self) -> bool {
        (self.turns.iter()).all(|turn| turn.changed && !turn.is_endless)
    }

    pub fn turn_began(&self) -> Option<u64> {
        Some(self.turns.last()?.start?.step)
    }
}

impl RunState {
    /// Notes a change to an object. `born` is its id, if it was made in this run.
    #[inline]
    pub fn changed(&mut self, born: Option<ObjectId>) {
        let thread = &mut self.threads[self.current];
        let serial = match born {
            Some(ObjectId::Made {
                thread: maker,
                serial,
            }) if maker == thread.id.0 => Some(serial),
            _ => None,
        };
        let mut visible = true;
        for turn in &mut thread.habits.turns {
            // What a turn made is its own, until it changes something older to pass it on.
            turn.changed |= serial
                .zip(turn.start)
                .is_none_or(|(made, start)| made < start.serial);
            visible &= turn.changed;
        }
        self.world.changes += u64::from(visible);
        self.trail.works |= visible;
    }

    /// Notes a change that no other thread could wait for.
    pub fn changed_privately(&mut self) {
        self.trail.works = true;
        self.thread()
            .habits
            .turns
            .iter_mut()
            .for_each(|turn| turn.changed = true);
    }

    /// Whether a write's being no change could matter.
    #[inline]
    pub fn in_unchanged_turn(&self) -> bool {
        self.threads[self.current]
            .habits
            .turns
            .last()
            .is_some_and(|turn| !turn.changed)
    }

    pub(super) fn lock_moved(&mut self, lock: GateIndex, holder: usize) {
        let signature = digest::mix(holder as u64, lock.0.into());
        self.threads[holder].habits.locks ^= signature;
        self.world.locks ^= signature;
        self.thread().habits.lock_moves += 1;
        self.world.lock_moves += 1;
    }

    /// The running thread has seen whether a lock is held.
    pub fn tried_lock(&mut self) {
        let still_settled = self.is_settled(self.current);
        let habits = &mut self.thread().habits;
        habits.lock_tries += 1;
        habits.settled = habits.settled.filter(|_| still_settled);
    }

    pub fn read_clock(&mut self, for_script: bool) {
        self.thread().habits.clock_reads += 1;
        self.facts.read_clock = true;
        if for_script {
            self.step.timed = true;
            if self.alone() {
                self.facts.times_itself = true;
            } else {
                self.facts.follows_clock = true;
            }
            let earlier = self.facts.clock_reader.replace(self.current);
            if earlier.is_some_and(|reader| reader != self.current) && !self.alone() {
                self.facts.assumes.add(Assumption::ClockOrder);
            }
        }
    }

    /// The running thread waits of its own accord.
    pub fn rested(&mut self) {
        let habits = &mut self.thread().habits;
        (habits.busy, habits.busy_nap) = (0, 0);
    }

    /// The result is what an earlier visit left, to be dropped outside the run's state.
    pub fn enter_loop(&mut self, place: (FrameKey, usize)) -> Vec<Option<Snapshot>> {
        let left = self.leave_loops(|turn| turn == place);
        let line = self.thread().position.line;
        self.thread().habits.turns.push(Turn {
            place,
            line,
            is_endless: false,
            start: None,
            changed: false,
            locals: None,
            local_turns: 0,
            clock_polls: 0,
            poll_nap: FIRST_POLL_NAP,
        });
        left
    }

    /// Forgets the first loop that `is_left`, and those inside it.
    #[inline]
    pub fn leave_loops(
        &mut self,
        is_left: impl Fn((FrameKey, usize)) -> bool,
    ) -> Vec<Option<Snapshot>> {
        let habits = &mut self.thread().habits;
        match habits.turns.iter().position(|turn| is_left(turn.place)) {
            Some(first) => habits
                .turns
                .drain(first..)
                .map(|turn| turn.locals)
                .collect(),
            None => Vec::new(),
        }
    }

    /// Makes the loop at `place` the innermost. Gives its locals as they were when this turn began,
    /// and whether they are worth looking at now.
    pub fn close_turn(&mut self, place: (FrameKey, usize)) -> (Vec<Option<Snapshot>>, bool) {
        let turns = &mut self.thread().habits.turns;
        let Some(index) = turns.iter().rposition(|turn| turn.place == place) else {
            let mut left = self.enter_loop(place);
            left.push(None);
            return (left, true);
        };
        let mut left: Vec<_> = turns.drain(index + 1..).map(|turn| turn.locals).collect();
        let turn = &mut turns[index];
        left.push(turn.locals.take().filter(|_| !turn.changed));
        // A loop that only counts is looked at for two turns in every 256.
        (left, turn.local_turns < 8 || turn.local_turns % 256 < 2)
    }

    pub fn turn_is_first(&mut self) -> bool {
        self.thread().habits.turn_began().is_none()
    }

    /// The innermost loop, which has no way out, begins a turn.
    pub fn turn_for_ever(&mut self) {
        self.trail.turns_for_ever = true;
        if let Some(turn) = self.thread().habits.turns.last_mut() {
            turn.is_endless = turn.start.is_some();
        }
    }

    pub(super) fn endless_loop(&self) -> Option<u32> {
        let kept = self.threads.iter().filter(|thread| !thread.daemon);
        let mut turns = kept.flat_map(|thread| &thread.habits.turns);
        turns.find(|turn| turn.is_endless).map(|turn| turn.line)
    }

    /// Takes a thread to be stuck in the outermost loop that has turned since one of its steps.
    /// Gives that loop's line.
    pub(super) fn settle_since(&mut self, index: usize, step: u64) -> u32 {
        let thread = &mut self.threads[index];
        let turns = thread.habits.turns.iter();
        let mut turned = turns.filter_map(|turn| Some((turn.line, turn.start?)));
        let found = turned.find(|(_, start)| start.step >= step);
        let (line, mark) = found.map_or((thread.position.line, 0), |(line, start)| {
            (line, start.mark)
        });
        thread.habits.settled = Some(Settled {
            world: self.world,
            tries_locks: false,
            line,
            mark,
        });
        line
    }

    /// Judges the innermost loop's turn, which has just ended.
    pub fn judge_turn(&mut self, same_locals: bool, line: u32) -> Pace {
        let (world, clock) = (self.world, self.clock);
        let habits = &mut self.threads[self.current].habits;
        let Some((turn, start)) = habits
            .turns
            .last_mut()
            .and_then(|turn| turn.start.map(|start| (turn, start)))
        else {
            return Pace::GoOn;
        };
        let quiet = !turn.changed && start.locks == (habits.locks, habits.depths);
        turn.local_turns = if quiet && !same_locals {
            turn.local_turns + 1
        } else {
            0
        };
        let (spins, time_passed) = (quiet && same_locals, start.clock != clock);
        if start.clock_reads != habits.clock_reads {
            turn.clock_polls = if time_passed { 0 } else { turn.clock_polls + 1 };
            if time_passed || !(spins || turn.clock_polls >= CLOCK_POLLS) {
                return self.pace();
            }
            let nap = turn.poll_nap;
            (turn.clock_polls, turn.poll_nap) = (0, LONGEST_NAP.min(nap + nap / 4));
            return Pace::Nap(nap);
        }
        if !spins {
            return self.pace();
        }
        let tries_locks = start.lock_tries != habits.lock_tries;
        self.facts.backs_off |= tries_locks && start.lock_moves != habits.lock_moves;
        let moved_by_others =
            world.lock_moves - start.world.lock_moves > habits.lock_moves - start.lock_moves;
        let disturbed = start.world.changes != world.changes || (tries_locks && moved_by_others);
        habits.settled = (!disturbed).then_some(Settled {
            world,
            tries_locks,
            line,
            mark: start.mark,
        });
        if time_passed {
            return Pace::GoOn;
        }
        self.retry_from = self.retry_from.filter(|_| disturbed);
        Pace::Spin
    }

    /// Begins a turn of the innermost loop.
    pub fn open_turn(&mut self, locals: Option<Snapshot>, mark: usize) {
        let (world, clock) = (self.world, self.clock);
        let thread = &mut self.threads[self.current];
        let locks = (thread.habits.locks, thread.habits.depths);
        let Habits {
            lock_moves,
            lock_tries,
            clock_reads,
            ..
        } = thread.habits;
        let (step, serial) = (thread.steps, thread.serial);
        if let Some(turn) = thread.habits.turns.last_mut() {
            let start = Start {
                world,
                clock,
                step,
                serial,
                locks,
                lock_moves,
                lock_tries,
                clock_reads,
                mark,
            };
            (turn.start, turn.changed, turn.locals) = (Some(start), false, locals);
        }
    }

    /// What a thread does before a turn that is no spin.
    #[inline]
    pub fn pace(&mut self) -> Pace {
        if self.thread().habits.busy < BUSY_STEPS {
            return Pace::GoOn;
        }
        self.thread().habits.busy = 0;
        if self.deadlines().next().is_none() {
            return Pace::GoOn;
        }
        let nap = &mut self.thread().habits.busy_nap;
        *nap = (*nap * 4).clamp(FIRST_BUSY_NAP, LONGEST_NAP);
        Pace::Nap(*nap)
    }

    /// Whether a thread's next turn is sure to go as its last did.
    pub(super) fn is_settled(&self, index: usize) -> bool {
        self.threads[index].habits.settled.is_some_and(
            |Settled {
                 world, tries_locks, ..
             }| {
                world.changes == self.world.changes
                    && (!tries_locks || world.locks == self.world.locks)
            },
        )
    }

    /// The line of the loop that a thread is stuck in, and where its last turn began in the story.
    pub fn spinning_on(&self, index: usize) -> Option<(u32, usize)> {
        let settled = self.threads[index]
            .habits
            .settled
            .filter(|_| self.is_settled(index))?;
        Some((settled.line, settled.mark))
    }
}
