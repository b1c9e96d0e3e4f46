//! What went wrong. A bare number is an event's position in the recording, unless it is a `line`.

use photofinish_report::recording::{Call, ExceptionKind, Path, PlaceIndex, ThreadIndex};

use super::input::Overlap;
use super::site::Party;
use super::timeline::Cancellation;

#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    Race(Race),
    /// An exception with no race of a known shape behind it.
    Crash(Crash),
    Stall(Stall),
    /// A thread never leaves the loop on this line.
    Spin {
        thread: ThreadIndex,
        line: u32,
        why: Spin,
    },
    /// Each thread goes round the loop on its line, and they all come back to where they were.
    Livelock {
        loops: Vec<(ThreadIndex, u32)>,
        /// A thread tries for a lock, and gives up.
        backs_off: bool,
    },
    /// The output differs, for no known reason.
    Output(Contrast),
    /// The output differs, and all that the threads share is properly guarded.
    Order {
        contrast: Contrast,
        /// What they take turns at.
        meeting: Option<PlaceIndex>,
    },
    /// The script may end before or after a daemon prints on this line, or changes a `file` there.
    DaemonCutOff {
        daemon: Party,
        line: u32,
        file: Option<Path>,
    },
    /// The run was cut off at its step bound. `last` is its last event in the script.
    Endless {
        last: Option<usize>,
    },
}

/// In each, `change` is the other thread's, and the other events are the victim's.
#[derive(Debug, Clone, PartialEq)]
pub enum Race {
    LostUpdate {
        read: usize,
        change: usize,
        write: usize,
        /// Every change between the read and the write.
        lost: Vec<usize>,
        /// The other thread started from the same value.
        both_read: bool,
    },
    Wiped {
        read: usize,
        change: usize,
        reset: usize,
    },
    CheckThenAct {
        check: usize,
        change: usize,
        act: usize,
        how: Overtaken,
    },
    /// Two threads each looked a value up, missed it, and made it.
    MadeTwice {
        first: usize,
        second: usize,
    },
    StaleRead {
        read: usize,
        change: usize,
        used: usize,
    },
    Reread {
        first: usize,
        change: usize,
        second: usize,
    },
    DisturbedLoop {
        change: usize,
        turn: usize,
    },
    /// The victim acted on an object just before a new one took its place.
    Replaced {
        read: usize,
        change: usize,
    },
    TooEarly {
        read: usize,
        unready: Unready,
    },
    /// `new` saw the write `seen`, and `old` missed the rest of that update.
    Torn {
        old: usize,
        new: usize,
        seen: usize,
    },
    Overwritten {
        write: usize,
        change: usize,
        read: usize,
    },
    /// The change is the next turn of the loop that started the victim.
    SharedLoopVariable {
        read: usize,
        change: usize,
    },
    /// The victim started the other thread, and did not wait for it.
    Unawaited {
        read: usize,
        change: usize,
    },
    TooLate {
        read: usize,
        change: usize,
    },
    /// The other thread had opened the file for writing, and had yet to write it.
    HalfWritten {
        emptied: usize,
        read: usize,
    },
    /// The other thread moved or deleted a file that the victim had written, and still needed.
    TakenAway {
        write: usize,
        change: usize,
        used: usize,
    },
    /// The other thread used a file object between two of the victim's uses, which belong together.
    SharedFileObject {
        first: usize,
        change: usize,
        second: usize,
    },
    ClosedEarly {
        close: usize,
        used: usize,
    },
    /// Two threads came through a loop that tests `flags`, and were both at `data`.
    BrokenLock {
        tests: [usize; 2],
        data: usize,
        flags: Vec<Path>,
    },
    /// Two threads each replaced the same thing for a while, at the same time.
    PatchedTwice {
        overlap: Overlap,
        patches: [usize; 2],
    },
    /// The read saw the first write of an update, and the rest comes on this line.
    MidUpdate {
        read: usize,
        seen: usize,
        rest: u32,
    },
    /// Two threads' changes came the other way round in the passing run.
    Swapped {
        first: usize,
        second: usize,
    },
}

/// How the other thread got between a check and its action.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Overtaken {
    WhileWaiting,
    AfterSameCheck,
    Plainly,
}

/// The change that a read came too early to see.
#[derive(Debug, Clone, PartialEq)]
pub struct Unready {
    pub author: Party,
    pub line: u32,
    /// What it changes, unless that is what was read.
    pub other_place: Option<Path>,
    /// It gives the place its first real value.
    pub sets_up: bool,
    /// It makes a file or a folder that was not there.
    pub makes: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Crash {
    pub thread: ThreadIndex,
    pub line: u32,
    pub class: String,
    pub kind: ExceptionKind,
    pub why: Fault,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    BusyGenerator {
        asked: usize,
        rival: usize,
    },
    TimedOut {
        wait: usize,
    },
    /// The library refused a call, as this thread was in the middle of the same one.
    Reentered {
        rival: ThreadIndex,
    },
    /// The time ran out while a task held up its loop.
    BlockedLoop {
        sleep: usize,
    },
    /// A task was cancelled after a change that the failing statement looks at.
    Cancelled {
        change: usize,
        cancelled: Cancellation,
    },
    /// The thread failed before it reached any of the script's code.
    BadTarget {
        start_line: u32,
    },
    DidNotWait {
        child: ThreadIndex,
    },
    /// Some other order of steps passes.
    ThisOrder,
    NoOtherThread,
    EveryOrder,
    /// No run passed, but that may be luck, or the work of a sleep.
    EveryOrderTried,
}

/// Threads that are blocked for good.
#[derive(Debug, Clone, PartialEq)]
pub enum Stall {
    /// Each waits for the next, and the last for the first.
    Cycle(Vec<Member>),
    OwnLock {
        taken: usize,
        again_line: u32,
    },
    NeverReleased {
        taken: usize,
        holder_ended: bool,
        cancelled: Option<Cancellation>,
        waiter: ThreadIndex,
        line: u32,
    },
    /// `if not jobs.empty(): jobs.get()`
    QueueChecked {
        wait: Blocked,
        check: usize,
        change: usize,
    },
    /// A pool's workers all wait, on this line, for jobs that they gave to the same pool.
    StarvedPool {
        submit: usize,
        line: u32,
    },
    MissedSignal {
        wait: Blocked,
        signal: usize,
        cleared: Option<usize>,
    },
    /// `notify` woke another waiter, which `in_vain` went back to waiting.
    PassedOver {
        wait: Blocked,
        signal: usize,
        woken: usize,
        in_vain: bool,
    },
    /// A task makes a call that blocks its thread. `holder` is a task of the same loop.
    BlockedLoop {
        wait: Blocked,
        holder: Option<ThreadIndex>,
    },
    /// An object of asyncio's was signalled from outside its loop's thread.
    WrongThread {
        wait: Blocked,
        signal: usize,
    },
    /// A job of a pool took a lock, though the task that submitted it was cancelled.
    TakenForCancelled {
        submit: usize,
        taken: usize,
    },
    Unanswered {
        wait: Blocked,
        why: Silence,
    },
    /// Every thread waits, in no known pattern.
    Unexplained,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Member {
    pub thread: ThreadIndex,
    /// The lock that the member before it waits for.
    pub holds: Option<PlaceIndex>,
    pub wants: Wanted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Lock(PlaceIndex),
    EndOf(ThreadIndex),
}

/// A wait for a signal, an item or a result.
#[derive(Debug, Clone, PartialEq)]
pub struct Blocked {
    pub thread: ThreadIndex,
    pub on: PlaceIndex,
    pub call: Call,
    pub line: u32,
}

/// Why nobody ends a wait.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Silence {
    /// The waiter holds this lock, which the others need first.
    Holding(PlaceIndex),
    ItemsNotDone {
        done: usize,
        put: usize,
    },
    QueueEmpty,
    QueueFull,
    TooFewParties {
        arrived: usize,
    },
    OthersWaitToo,
    NobodyLeft,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spin {
    /// It looks at nothing that could change.
    Idle,
    /// Two loops each wait for the other's thread.
    Mutual {
        read: usize,
        theirs: usize,
    },
    /// The spinner's own write undid the other thread's.
    Undone {
        read: usize,
        theirs: usize,
        own: usize,
    },
    NeverChanged {
        read: usize,
    },
}

/// The first line that only this run prints, and the first that only the passing run does.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Contrast {
    pub extra: Option<String>,
    pub lacking: Option<String>,
    pub kind: Difference,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Difference {
    #[default]
    Lines,
    /// Both runs print both lines. This one has `extra` first.
    OrderOfLines,
    /// They are the contents of the file with this name.
    File(String),
    /// They are lines of it, as it is too long to quote.
    LinesOfFile(String),
}
