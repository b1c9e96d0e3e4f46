//! What a search needs to know about the program it drives.
//!
//! A run is a series of steps. Before each one the program asks its [`Scheduler`] which thread
//! goes next, and afterwards it tells it what the step touched. Steps taken before the first
//! thread is started are not reported, as there is nothing to choose.

use std::cell::RefCell;
use std::rc::Rc;

use crate::access::{Access, Gate};
use crate::threads::{ThreadId, Threads};

/// Something that can be run many times, and does the same whenever the choices are the same.
pub trait Program {
    fn run(&mut self, setup: &Setup, scheduler: SharedScheduler) -> Run;

    /// The names of the threads seen so far, in any run.
    fn threads(&mut self) -> &mut Threads;
}

/// Shared, because a program calls it from whichever stack is running.
pub type SharedScheduler = Rc<RefCell<dyn Scheduler>>;

pub trait Scheduler {
    /// Picks one of `choice.ready`. `None` ends the run as [`Ending::Stopped`].
    fn choose(&mut self, choice: &Choice<'_>) -> Option<ThreadId>;

    /// Reports the step that the last choice allowed.
    fn stepped(&mut self, _step: &Step<'_>) {}

    /// No thread could run, so the clock moved or a spinning thread was let try again. Every step
    /// so far happens before every later one. `blocked` are the steps that wait for a shut gate.
    fn barrier(&mut self, _blocked: &[Pending]) {}

    /// The run is over. `left` are the steps that unfinished threads would have taken next.
    fn ended(&mut self, _left: &[Pending]) {}

    /// Asked every few thousand operations, so that a thread running alone can be stopped.
    fn keep_going(&mut self) -> bool {
        true
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Choice<'a> {
    /// The threads that can take a step, in the order they were started. Never empty.
    pub ready: &'a [ThreadId],
    /// The thread that took the last step.
    pub last: ThreadId,
    /// Whether `last` is in `ready` and has not blocked since, so leaving it is a preemption.
    pub can_continue: bool,
    /// Where `last` now stands, or `None` if it has ended.
    pub at: Option<Point>,
    /// If that is the first step of one of the script's operations, a number for the operation
    /// that holds throughout the run. Several operations can begin at one position.
    pub operation: Option<usize>,
    /// Whether CPython with the GIL could switch threads between `last`'s two steps.
    pub gil_switch: bool,
}

/// A place in the script. Steps inside the library take the place of the script's last operation.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    /// From 1; 0 before a thread has reached any of the script's code.
    pub line: u32,
    pub column: u32,
}

/// Names one step of a thread: its `occurrence`th (from 0) at `position`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    pub position: Position,
    pub occurrence: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct Step<'a> {
    pub thread: ThreadId,
    pub point: Point,
    /// May name one place twice.
    pub accesses: &'a [Access],
    /// The gate that had to be open. The step also has an access to the gate's object.
    pub needs: Option<Gate>,
    /// The step found its accesses by following values, so if it had run before a write that it
    /// saw, it might have touched anything.
    pub follows_values: bool,
    /// The step stands for several that Python can pause between. If it races, no proof holds.
    pub coarse: bool,
    /// The step reads the clock or sets a deadline, so delaying it matters even with no conflict.
    pub timed: bool,
}

/// A step that was not taken. Beyond its gate, what it would touch is unknown.
#[derive(Debug, Clone, Copy)]
pub struct Pending {
    pub thread: ThreadId,
    pub point: Point,
    /// The shut gate that it waits for. `None` if it could have run, but the run's last step (the
    /// script's end, which drops daemon threads) came first.
    pub needs: Option<Gate>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Setup {
    /// Fixes the values of `random`.
    pub seed: u64,
    pub hold_up: Option<HoldUp>,
    /// The run ends as [`Limit::Steps`] after this many steps and loop turns.
    pub step_bound: u64,
    /// If false, the other threads go on after an uncaught exception, as they do in CPython, and
    /// the run still ends as [`Ending::Failed`] with the first one.
    pub stop_at_failure: bool,
    /// Distorts every reading of the clock, to show which output depends on it.
    pub skew_clock: bool,
}

/// One delay, which lasts until the `deadline`th (from 0) of the deadlines at most 2 s away.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct HoldUp {
    pub thread: ThreadId,
    pub what: Held,
    pub deadline: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Held {
    /// The thread does not take this step. The deadlines are counted once it alone could run.
    Step(Point),
    /// The nth (from 0) timer to fall due in the thread's event loop runs late.
    Timer(u32),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    pub ending: Ending,
    /// The lines on standard output, sorted and joined by newlines.
    pub outcome: String,
    /// Steps and loop turns, as counted against [`Setup::step_bound`].
    pub length: u64,
    /// Some thread asked for a sleep or a timeout. Without one, no hold-up is possible.
    pub timed: bool,
    /// How many timers fell due in each thread's event loop.
    pub timers: Vec<(ThreadId, u32)>,
    /// How many deadlines the hold-up could choose from; 0 if it was never reached.
    pub deadlines: u32,
    /// From this reported step (from 0) on, the run only repeats what other schedules cover: a
    /// spinning thread got through on a later try, and might as well have made its first then.
    pub redundant_from: Option<usize>,
    /// What the run did that the model cannot track, as a clause. This forbids `safe`.
    pub untracked: Option<String>,
    pub drew_random: bool,
    pub read_clock: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Failed(Fingerprint),
    Deadlock(Fingerprint),
    /// Every thread that is not blocked is spinning.
    Hang(Fingerprint),
    Limit(Limit),
    /// The script cannot be run.
    Error {
        message: String,
        line: Option<u32>,
    },
    /// The hold-up had no such deadline to wait for, so the run is no run at all.
    Void,
    /// The scheduler asked for it.
    Stopped,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Steps,
    Threads,
}

/// Tells findings apart: a hash of the kind, the exception's class and the script's top frames.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fingerprint(pub u32);
