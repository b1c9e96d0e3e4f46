//! What an analysis concludes, before the story is built around it.

use photofinish_report::Pattern;
use photofinish_report::recording::{Delay, PlaceIndex, ThreadIndex};

use super::cause::{Cause, Contrast, Crash, Fault, Race, Spin, Stall, Unready};
use super::input::Overlap;
use super::remedy::{Remedy, Timer};

#[derive(Debug, Clone, PartialEq)]
pub struct Diagnosis {
    pub cause: Cause,
    pub pattern: Option<Pattern>,
    /// The place that the bug is about.
    pub place: Option<PlaceIndex>,
    pub remedy: Option<Remedy>,
    pub remarks: Vec<Remark>,
    /// The events that make up the bug. The story never leaves one out.
    pub keys: Vec<Key>,
    pub pair: Option<Pair>,
    /// The line that another thread should have run first, and had not when the run ended.
    pub pending: Option<(ThreadIndex, u32)>,
    /// The run that this one is compared with has the same bug, and only prints something else.
    pub in_usual_run: bool,
    /// Where threads may switch has a bearing on the bug.
    pub gil_matters: bool,
}

impl Diagnosis {
    /// The place at fault or, with no fault, the one that the threads take turns at.
    pub fn variable(&self) -> Option<PlaceIndex> {
        match self.cause {
            Cause::Order { meeting, .. } => meeting,
            _ => self.place,
        }
    }

    /// The stretch that was broken into, if that is what the race comes to.
    pub fn overlap(&self) -> Option<Overlap> {
        let Cause::Race(race) = &self.cause else {
            return None;
        };
        let (first, last) = match *race {
            Race::LostUpdate { read, write, .. } => (read, write),
            Race::Wiped { read, reset, .. } => (read, reset),
            Race::CheckThenAct { check, act, .. } => (check, act),
            Race::StaleRead { read, used, .. } => (read, used),
            Race::Reread { first, second, .. } => (first, second),
            Race::PatchedTwice { overlap, .. } => return Some(overlap),
            _ => return None,
        };
        Some(Overlap { first, last })
    }

    /// It only says what was seen, so an earlier race may lie behind it.
    pub fn may_be_a_symptom(&self) -> bool {
        use Fault::{EveryOrderTried, ThisOrder};
        matches!(
            self.cause,
            Cause::Crash(Crash {
                why: ThisOrder | EveryOrderTried,
                ..
            }) | Cause::Output(_)
                | Cause::Stall(Stall::Unanswered { .. } | Stall::Unexplained)
                | Cause::Spin {
                    why: Spin::NeverChanged { .. },
                    ..
                }
        )
    }

    pub(crate) fn of(cause: Cause) -> Self {
        Self {
            cause,
            pattern: None,
            place: None,
            remedy: None,
            remarks: Vec::new(),
            keys: Vec::new(),
            pair: None,
            pending: None,
            in_usual_run: false,
            gil_matters: false,
        }
    }
}

/// An answer to what a reader would ask next.
#[derive(Debug, Clone, PartialEq)]
pub enum Remark {
    /// Each operation is atomic, though the two together are not.
    SeparatelyAtomic,
    QueueCallsSeparatelyAtomic,
    Output(Contrast),
    Endless {
        last: Option<usize>,
    },
    /// The race leaves the thread of `read` in the loop on this line.
    LeadsToSpin {
        read: usize,
        line: u32,
    },
    /// What was seen, which the race has been shown to lead to.
    LeadsTo(Box<Cause>),
    UsuallyLosesUpdates,
    RightOnlyWhenLate,
    /// The run was not finished, so no output shows the loss.
    StoppedAtLoss,
    LateLoop(Delay),
    HeldUp(Delay, Option<Timer>),
    EverySchedule {
        given_its_sleeps: bool,
    },
    Unread,
    AmongTasks,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Key {
    pub at: usize,
    pub note: Option<Note>,
    /// The other event that the note is about.
    pub cites: Option<usize>,
}

/// The part that a key event plays. Those up to `CouldPrecede` cite another event.
#[derive(Debug, Clone, PartialEq)]
pub enum Note {
    Overwrites,
    WipesOut,
    ReliesOnCheck,
    OutdatesCheck,
    MissesToo,
    RepeatsWork,
    UsesOldValue,
    Disagrees,
    MeetsChange,
    SeesChange,
    Untouched,
    NewHalf,
    StillRunning,
    StillEmpty,
    ComesBetween,
    TooLateForSignal,
    RoundAgain,
    PassesToo,
    PatchesToo,
    RestoresPatch,
    CouldPrecede,
    OldHalf {
        writer: ThreadIndex,
        line: u32,
    },
    TooEarly(Unready),
    TimesOut,
    NeverReleased,
    HeldDuringWait,
    NotWaitingYet(ThreadIndex),
    WakesAnother {
        woken: ThreadIndex,
        waiter: ThreadIndex,
    },
    NeverMarkedDone,
    SameEveryTurn,
    LoopNotWoken,
    StopsLoop,
}

/// Two conflicting events.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pair {
    pub later: usize,
    pub clash: Clash,
    pub earlier: usize,
    /// The event whose place they conflict over.
    pub about: usize,
}

/// What the later event of a pair does to the earlier.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clash {
    Overwrites,
    WipesOut,
    ChangesChecked,
    StoresMissed,
    ReplacesRead,
    SeesChange,
    SeesEffect,
    SeesPart,
    LoopsOverChanged,
    ComesTooLate,
    Follows,
    ResumesRunning,
    WaitsAfterSignal,
    PassesOver,
}

impl Key {
    pub(crate) fn plain(at: usize) -> Self {
        Self {
            at,
            note: None,
            cites: None,
        }
    }

    pub(crate) fn noted(at: usize, note: Note) -> Self {
        Self {
            at,
            note: Some(note),
            cites: None,
        }
    }

    pub(crate) fn citing(at: usize, note: Note, other: usize) -> Self {
        Self {
            at,
            note: Some(note),
            cites: Some(other),
        }
    }
}

impl Pair {
    pub(crate) fn new(later: usize, clash: Clash, earlier: usize, about: usize) -> Self {
        Self {
            later,
            clash,
            earlier,
            about,
        }
    }
}
