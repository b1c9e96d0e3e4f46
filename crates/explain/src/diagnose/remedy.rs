//! What to change in the script.
//!
//! A remedy names places by their [`Path`] and code by its [`Site`], and never an event, so it can
//! be acted on with the script alone. Threads appear only for the sake of the wording.
//!
//! For `seen = counter` on line 5 and `counter = seen + 1` on line 6, with no lock in sight, it is
//! [`Remedy::Guard`] with the place `counter`, a new lock for threads, and a region whose
//! statements are lines 5 to 6.

use photofinish_report::recording::{Call, Flavour, Path, Span, SyncKind, ThreadIndex};

use super::site::{Party, Site};

#[derive(Debug, Clone, PartialEq)]
pub enum Remedy {
    Guard(Exclusion),
    GuardOr(Exclusion, Alternative),
    /// Guard the use of an object, and leave a flag for the code that replaces it.
    FlagAndGuard {
        exclusion: Exclusion,
        replaced: Site,
    },

    /// In place of a lock that is made of these flags, and of the loop at `gate`.
    UseRealLock {
        exclusion: Exclusion,
        flags: Vec<Path>,
        gate: Site,
    },

    Order(Precedence, Motive),
    SetUpBeforeStart {
        place: Path,
        set_up: Site,
        thread: ThreadIndex,
        start: Site,
    },
    /// Build the object in a local variable, and assign it to `place` last.
    PublishLast {
        place: Path,
        published: Site,
    },
    SetUpBeforeSignal {
        place: Path,
        set_up: Site,
        signal: Path,
        signalled: Site,
        waiter: ThreadIndex,
    },
    BindLoopVariable {
        variable: Path,
        read: Site,
        assigned: Site,
        flavour: Flavour,
    },
    /// The writer lets another thread go ahead, through `signal`, while its text is still in a buffer.
    CloseFirst {
        file: Path,
        signal: Path,
        /// `None` for the release of a lock.
        signalled: Option<Site>,
    },
    KeepOpen {
        user: ThreadIndex,
        close: Site,
        is_with: bool,
    },
    JoinDaemon {
        daemon: Party,
    },

    /// Take the locks in this order, at each of the sites.
    OrderLocks {
        locks: Vec<Path>,
        sites: Vec<Site>,
        picked_at_run_time: bool,
    },
    ReleaseBeforeJoin {
        lock: Path,
        taken: Site,
        joined: ThreadIndex,
        join: Site,
    },
    ReleaseBeforeWait {
        lock: Path,
        taken: Site,
        wait: Site,
    },
    /// The library calls back while it holds a lock of its own.
    ReleaseBeforeLibrary {
        lock: Option<Path>,
        library_lock: Path,
        call: Site,
    },
    ReleaseBeforeRetaking {
        lock: Path,
        taken: Site,
        again: Site,
        may_be_reentrant: bool,
    },
    RemoveOneJoin {
        joins: Vec<Site>,
    },
    /// `spelling` is the lock as the line that takes it has it.
    UseWith {
        lock: Path,
        spelling: Option<String>,
        taken: Site,
        flavour: Flavour,
    },

    /// `while` in place of `if`.
    WaitInLoop {
        place: Path,
        check: Site,
        wait: Site,
    },
    TestUnderCondition {
        condition: Path,
        place: Path,
        test: Site,
        wait: Site,
    },
    RememberSignal {
        condition: Path,
        signal: Site,
        wait: Site,
    },
    CountSignals {
        event: Path,
        cleared: Site,
    },
    NotifyAll {
        notifies: Vec<Site>,
    },
    AlwaysSignal {
        on: Path,
        kind: SyncKind,
        waiter: Flavour,
    },
    FillBarrier {
        barrier: Path,
    },

    /// Drop the check, and use the call that does not block.
    TryWithoutWaiting {
        check: Site,
        call: Site,
        end: QueueEnd,
    },
    MarkDone {
        queue: Path,
        get: Site,
    },
    DrainQueue {
        queue: Path,
    },
    SendSentinels {
        queue: Path,
    },
    KeepTaking {
        queue: Path,
    },
    UseSecondPool {
        pool: Path,
        submit: Site,
    },

    LeaveLoop {
        spin: Site,
    },
    BreakTie {
        loop_heads: Vec<Site>,
        backs_off: bool,
    },
    LockForFlags {
        spins: [Site; 2],
    },
    InitialiseBeforeStart {
        place: Path,
        assigned: Site,
    },
    DeclareGlobal {
        variable: Path,
        assigned: Site,
    },
    AlwaysChange {
        place: Path,
        spin: Site,
    },

    HandleTimeout {
        wait: Site,
    },
    /// The sleep only made the right order likely.
    ReplaceSleep {
        sleep: Site,
        with: Box<Remedy>,
    },
    WaitForThread {
        timer: Timer,
    },

    /// A task blocks on this object, or else in a sleep.
    AwaitInstead {
        call: Site,
        on: Option<(Path, SyncKind)>,
    },
    SignalThroughLoop {
        on: Path,
        call: Call,
        signal: Site,
    },
    OutliveCancellation {
        lock: Path,
        submit: Site,
    },
    UndoOnCancellation {
        change: Site,
        awaited: Site,
    },

    PassTargetProperly {
        start: Site,
    },
    /// `certain` says that no lock could help.
    CheckLogic {
        raised: Site,
        certain: bool,
    },
}

impl Remedy {
    /// The lock that it calls for, if any.
    pub fn exclusion(&self) -> Option<&Exclusion> {
        match self {
            Self::Guard(exclusion)
            | Self::GuardOr(exclusion, _)
            | Self::UseRealLock { exclusion, .. }
            | Self::FlagAndGuard { exclusion, .. } => Some(exclusion),
            Self::ReplaceSleep { with, .. } => with.exclusion(),
            _ => None,
        }
    }
}

/// What to guard, with which lock, and over which code.
#[derive(Debug, Clone, PartialEq)]
pub struct Exclusion {
    pub place: Path,
    pub lock: Lock,
    pub region: Region,
    pub extent: Extent,
    /// Other threads' accesses that must take the lock as well.
    pub elsewhere: Vec<Site>,
}

/// Code that one thread must run with no other in between.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Region {
    pub first: Site,
    pub last: Site,
    /// The whole statements to put under the lock, in the innermost call that has both ends.
    /// `None` if no block has them both.
    pub statements: Option<Span>,
}

/// What the two ends of a region are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    ReadToWrite,
    ReadToReset,
    ReadToLastUse,
    FirstToLastRead,
    CheckToAction,
    LookupToStore,
    WriteToRead,
    /// From reading a file to closing the one that is written, since only that flushes it.
    ReadToClose,
    WriteToLastUse,
    /// From saving a value, through replacing it, to putting it back.
    PatchToRestore,
    /// The region has the reads, and the lock must span this update too.
    ReadsAndUpdate(Region),
    /// A whole loop over the place.
    Loop,
    /// One use of the place.
    Use,
    /// One resumption of a generator.
    Resume,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Lock {
    New(Flavour, Shortfall),
    Existing(Path, Lapse),
}

/// Why none of the script's locks will do.
#[derive(Debug, Clone, PartialEq)]
pub enum Shortfall {
    NoLock,
    /// The only locks that were held are ones that the script cannot take.
    OnlyLibraryLocks,
    /// Both threads held this at once, as a semaphore allows.
    AdmitsSeveral(Path),
    MadeEachTime(Site),
    /// Each thread holds a different object by this name.
    Namesakes(Path),
    DifferentLocks([(ThreadIndex, Path); 2]),
}

/// Why a lock that would do did not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lapse {
    RivalsSkipIt,
    VictimSkipsIt,
    TakenAfter(Site),
    ReleasedBefore(Site),
    ReleasedBetween,
    /// Only the functions that the region calls take it, so it must be made re-entrant.
    TakenByCallees,
}

/// A way to do without the lock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alternative {
    ReadOnce,
    OwnCopyPerThread,
    FillBeforeStart,
    LoopOverCopy,
    /// Make the folder with `exist_ok`.
    AllowExisting,
    CreateExclusively,
    CatchAbsence,
    OwnFilePerThread,
    OpenInEachThread,
    WriteWholeLines,
    ReplaceWholeFile,
    PatchOnce,
}

/// `waiter` must not run `before` until `first` has run `after`.
#[derive(Debug, Clone, PartialEq)]
pub struct Precedence {
    pub first: Option<ThreadIndex>,
    pub after: Site,
    pub waiter: ThreadIndex,
    pub before: Site,
    pub means: Means,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Means {
    /// With the thread object, if a variable leads to it.
    Join(Option<Path>),
    /// The threads that are started here.
    JoinEach(Site),
    AwaitTask,
    FutureResult,
    /// No two lines can be put in order, so one thread must end before the other starts.
    StartLater,
    Event(Flavour),
}

impl Means {
    /// Whether it waits until the first has ended, and not only for one step of it.
    pub fn awaits_end(&self) -> bool {
        !matches!(self, Self::StartLater | Self::Event(_))
    }
}

/// Why one thread should go first, from the most certain reason to the least.
#[derive(Debug, Clone, PartialEq)]
pub enum Motive {
    Unready,
    /// The waiter started this thread, and uses its work.
    Unawaited(ThreadIndex),
    /// This thread, still running, may be what fills the place.
    MayFill(Path, ThreadIndex),
    /// This thread may have to use something before it is taken down.
    MayComeFirst(ThreadIndex),
    OrderMayMatter,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QueueEnd {
    Get,
    Put,
}

/// The sleep or timeout that a thread was held up past.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Timer {
    pub thread: ThreadIndex,
    pub site: Site,
    pub is_sleep: bool,
}
