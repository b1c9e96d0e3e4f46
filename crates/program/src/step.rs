//! The talk between a program and its scheduler during one run.

use std::cell::RefCell;
use std::rc::Rc;

use crate::access::{Access, Gate};
use crate::effect::{Effect, Obstacle};
use crate::threads::ThreadId;

/// Shared, because a program calls it from whichever stack is running.
pub type SharedScheduler = Rc<RefCell<dyn Scheduler>>;

pub trait Scheduler {
    /// Picks one of `choice.ready`. `None` ends the run as [`crate::Ending::Stopped`].
    fn choose(&mut self, choice: &Choice<'_>) -> Option<ThreadId>;

    /// Reports the step that the last choice allowed.
    fn stepped(&mut self, _step: &Step<'_>) {}

    /// In a surveyed run, reports each step by value, before [`Self::stepped`] does. The first
    /// report is of all that the main thread did before there was a choice.
    fn surveyed(&mut self, _effect: Result<&Effect, Obstacle>) {}

    /// In a sketched run, whether the step that the last choice allowed leaves its open loop.
    fn leaves_loop(&mut self) -> bool {
        true
    }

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
    /// Whether a yield point lies between `last`'s two steps: a place where even a scheduler
    /// that cannot preempt at every step could switch. The program says where those are.
    pub at_yield_point: bool,
    /// `last` stands at a step that the first edition lacks.
    pub is_added: bool,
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
    /// The real program can be paused between these accesses. If two of them race, no proof holds,
    /// so one that is made piecemeal is listed twice.
    pub coarse: bool,
    /// The step reads the clock or sets a deadline, so delaying it matters even with no conflict.
    pub timed: bool,
    pub role: Role,
}

/// What a step is for, where that shows more steps to commute than their accesses do. The lock or
/// the pool is the object of its first access.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Plain,
    /// Reads an integer, which goes nowhere but into a sum.
    Addend,
    /// Writes the thread's last addend plus some other integer.
    Sum,
    /// Writes to a place the very value that it holds.
    Restate,
    /// Adds an item to a container, and learns nothing of it.
    Collect,
    /// Does the same in whatever order the containers that it uses have their items. If it writes
    /// one, it leaves that in an order which does not depend on the old one.
    OrderBlind,
    /// Takes a unit of a lock or a semaphore, however long that takes. It may be the `last` there is.
    Enter { last: bool },
    /// Gives one unit back.
    Leave,
    /// Gives a pool the task with this number.
    Submit(u32),
    /// A worker begins that task, which lasts until the worker's next step on its pool.
    Take(u32),
    /// A worker finds no task.
    Idle,
    /// The pool takes no more tasks, and will still run those that it has.
    Close,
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
