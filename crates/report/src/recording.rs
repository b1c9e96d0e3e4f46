//! One run in full, with names and values: what the runtime hands over to be explained.

use std::rc::Rc;

#[derive(Debug, Clone, Default)]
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
}

/// An index into [`Recording::threads`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ThreadIndex(pub u32);

/// An index into [`Recording::places`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PlaceIndex(pub u32);

#[derive(Debug, Clone)]
pub struct Thread {
    /// As Python has it: `MainThread`, `Thread-1 (work)`, `Task-2 (visit)`. May repeat.
    pub name: String,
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

#[derive(Debug, Clone, PartialEq)]
pub enum State {
    Ended,
    /// The main thread has run the script's last line, and waits for the other threads.
    Exiting,
    Ready,
    /// `call` is the method that it is in: `acquire`, `join`, `wait`, `get`, `result`.
    Blocked {
        on: PlaceIndex,
        call: Rc<str>,
        timed: bool,
    },
    Sleeping,
    /// In a loop whose turns change nothing. The last turn began at `events[turn_from]`.
    Spinning {
        line: u32,
        turn_from: usize,
    },
}

/// A variable, attribute, item, container or synchronisation object.
#[derive(Debug, Clone)]
pub struct Place {
    /// As the user would write it: `counter`, `alice.balance`, `accounts[1].balance`, `forks[2]`.
    pub name: String,
    /// Places with the same number are parts of one object. Globals are parts of their module.
    pub object: u32,
    pub kind: PlaceKind,
    /// Whether the script's own variables lead to it. If not, it belongs to the library.
    pub named: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PlaceKind {
    /// A global or a closure variable.
    Variable,
    Attribute,
    Item,
    /// All of a container, iterator or generator. It overlaps the object's items.
    Whole,
    /// The class that is modelled: `Lock`, `RLock`, `Condition`, `Event`, `Semaphore`, `Barrier`,
    /// `Queue`, `Future`, `ThreadPoolExecutor`, `Thread`, or one like `asyncio.Lock`.
    Sync(Rc<str>),
}

#[derive(Debug, Clone)]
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
    pub call: Option<Rc<str>>,
    /// What was read, written, put or got; for a change to a container, its contents afterwards.
    /// A long run has values and stacks only near its switches and its ends, and only so many
    /// events have very deep stacks.
    pub value: Option<Rc<str>>,
    /// What a call returned, where that differs from `value`: `False` for `in`, the item popped.
    pub result: Option<Rc<str>>,
    /// The operation raised an exception, as reading a missing key does.
    pub raised: bool,
    pub stack: Stack,
    /// Seconds on the virtual clock since the script began.
    pub time: f64,
    /// The thread before this one could have gone on, and was about to run this part of the script.
    pub preempted: Option<(ThreadIndex, Span)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

/// Lines count from 1, and columns, in characters, from 0. The end is exclusive.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct Span {
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

/// Innermost first, without the runtime's own frames.
pub type Stack = Rc<[Frame]>;

#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    /// Qualified: `Account.deposit`, `<module>`.
    pub function: String,
    /// The module's name, for a frame outside the script.
    pub library: Option<String>,
    pub span: Span,
    pub arguments: Vec<Variable>,
    /// The other local variables that have a value.
    pub locals: Vec<Variable>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Variable {
    pub name: String,
    /// Bounded in size, and made without running any of the script's code.
    pub value: String,
}

#[derive(Debug, Clone)]
pub struct Failure {
    pub thread: ThreadIndex,
    /// How many events came before it was raised, as far as is known.
    pub after: usize,
    /// It was left in a future or a task that nobody read.
    pub unread: bool,
    pub exception: Exception,
}

#[derive(Debug, Clone)]
pub struct Exception {
    /// The bare class name.
    pub class: String,
    pub message: String,
    pub stack: Stack,
    pub cause: Option<Box<Exception>>,
    /// Absent where `raise ... from` hides it.
    pub context: Option<Box<Exception>>,
    /// The members of an exception group.
    pub members: Vec<Exception>,
}

/// What the hold-up did.
#[derive(Debug, Clone)]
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

#[derive(Debug, Clone)]
pub struct OutputLine {
    pub thread: ThreadIndex,
    /// How many events came before it.
    pub after: usize,
    pub standard_error: bool,
    pub text: String,
}
