//! One run in full, with names and values: what the runtime hands over to be explained.
//!
//! Text in a recording is for showing. Whatever a diagnosis depends on is beside it, typed: a
//! value's kind, a place's path, a call, a thread's naming.

mod call;
mod place;
pub mod route;
mod stack;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use call::Call;
pub use place::{Flavour, Part, Path, Place, PlaceIndex, PlaceKind, SyncKind};
pub use stack::{
    Exception, ExceptionKind, Frame, Library, Package, Span, Stack, ThreadIndex, Variable,
};
pub use value::{Value, ValueKind};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// Threads and asyncio tasks, in the order they were started. The first is the main thread.
    pub threads: Vec<Thread>,
    pub places: Vec<Place>,
    /// In the order they happened, from the script's first line. A step has one event, or a few.
    pub events: Vec<Event>,
    /// The first uncaught exception.
    pub failure: Option<Failure>,
    pub hold_up: Option<Delay>,
    /// Standard output and standard error, line by line, in the order the lines were finished.
    pub output: Vec<OutputLine>,
    /// The files that the run made or changed, as it left them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// The script's, as the run left them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub globals: Vec<Variable>,
    /// The line of the name of each function that began to run.
    #[serde(skip)]
    pub entered: BTreeSet<u32>,
    /// Only if it was asked for.
    #[serde(skip)]
    pub route: Option<route::Route>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Thread {
    /// As Python has it: `MainThread`, `Thread-1 (work)`, `Task-2 (visit)`. May repeat.
    pub name: String,
    pub naming: Naming,
    /// Its name in a schedule. A task has the path of the thread that runs its loop.
    pub path: Vec<u32>,
    pub is_task: bool,
    pub daemon: bool,
    pub parent: Option<ThreadIndex>,
    /// The parent's stack when it started this thread.
    pub started_at: Stack,
    /// How things stood when the run ended.
    pub state: State,
    /// Where it stood then; empty if it had ended, or had not begun.
    pub stack: Stack,
}

/// What a thread's name is made of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Naming {
    /// `MainThread`, or what the script chose.
    Plain,
    /// `Thread-1 (work)`
    WithTarget { stem: String, target: String },
    /// `Task-2`, with the outermost function of the script that it ran, if any.
    Numbered { function: Option<String> },
    /// `ThreadPoolExecutor-0_1`
    Worker { pool: u32, number: u32 },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum State {
    Ended,
    /// The main thread has run the script's last line, and waits for the other threads.
    Exiting,
    Ready,
    /// `call` is the method that it is in: `acquire`, `join`, `wait`, `get`, `result`.
    Blocked {
        on: PlaceIndex,
        call: Call,
        timed: bool,
    },
    Sleeping,
    /// In a loop whose turns change nothing. The last turn began at `events[turn_from]`.
    Spinning {
        line: u32,
        turn_from: usize,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub thread: ThreadIndex,
    /// How many steps the scheduler had allowed when this happened; 0 before the first thread.
    pub step: u32,
    pub op: Op,
    pub place: Option<PlaceIndex>,
    /// The script's expression or, from inside the library, the script's call that led there.
    /// Line 0 if no frame of the script is on the stack.
    pub span: Span,
    /// It happened in library code.
    pub library: bool,
    /// It is part of the condition of an `if`, a `while` or a conditional expression.
    pub tested: bool,
    /// The method or built-in that did it, if any: `append`, `len`, `in`, `del`, `notify_all`.
    pub call: Option<Call>,
    /// What was read, written, put or got; for a change to a container, its contents afterwards.
    /// A long run has values and stacks only near its switches and its ends, and only so many
    /// events have very deep stacks.
    pub value: Option<Box<Value>>,
    /// What a call returned, where that differs from `value`: `False` for `in`, the item popped.
    pub result: Option<Box<Value>>,
    /// The operation raised an exception, as reading a missing key does.
    pub raised: bool,
    pub stack: Stack,
    /// Seconds on the virtual clock since the script began.
    pub time: f64,
    /// The thread before this one could have gone on, and was about to run this part of the script.
    pub preempted: Option<(ThreadIndex, Span)>,
}

impl Event {
    pub fn reads(&self) -> bool {
        matches!(self.op, Op::Read | Op::Iterate)
    }

    /// It left its place other than it found it.
    pub fn changes(&self) -> bool {
        use Op::{Acquire, Release, Signal, Start, Take, Write};
        !self.raised
            && self.place.is_some()
            && matches!(
                self.op,
                Write | Acquire | Release | Signal | Take | Start(_)
            )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Op {
    Read,
    Write,
    /// One turn of a `for` over a container, which reads the whole of it.
    Iterate,
    /// Took a lock or a unit of a semaphore.
    Acquire,
    Release,
    /// Tried without blocking, or until a timeout, and did not get it.
    GiveUp,
    /// Began to wait for a signal. A condition's lock is released by an event of its own.
    Wait,
    /// Stopped waiting, as it was signalled.
    Wake,
    /// `notify`, `set`, `put`, `task_done`, `set_result`, `submit`. For `notify` and `notify_all`,
    /// `result` is how many it woke.
    Signal,
    /// Took an item from a queue, or the result from a future.
    Take,
    Start(ThreadIndex),
    Join(ThreadIndex),
    /// The thread's first step and its last.
    Begin,
    End,
    /// `value` is the seconds asked for.
    Sleep,
    /// A task gave way at an `await`.
    Suspend,
    /// `value` is the line.
    Print,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub thread: ThreadIndex,
    /// How many events came before it was raised, as far as is known.
    pub after: usize,
    /// It was left in a future or a task that nobody read.
    pub unread: bool,
    pub exception: Exception,
}

/// What the hold-up did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Delay {
    pub thread: ThreadIndex,
    /// What the thread was about to do.
    pub span: Span,
    /// How many events came before it began.
    pub after: usize,
    pub from: f64,
    pub until: f64,
    /// Whose sleep or timeout ended at `until`, and where.
    pub past: Option<(ThreadIndex, Span)>,
    /// It was not `thread` that ran late, but a timer of its event loop.
    pub timer: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OutputLine {
    pub thread: ThreadIndex,
    /// How many events came before it.
    pub after: usize,
    pub standard_error: bool,
    pub text: String,
}
