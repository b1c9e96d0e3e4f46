//! What a step of a *surveyed* run did to the program's state, by value.
//!
//! The state is the shared *cells*, and each thread's *standing*. A cell is one part of one object,
//! and holds 0 for as long as it is as it was when the object was first shared.
//!
//! Invariant: an effect follows from the thread's standing and from the cells that it reads. Which
//! cell is read next follows from those before it.
//!
//! The second step of `counter += 1` stands with the sum in hand. It reads the cell for `counter`,
//! as every write does, writes a digest of the sum there, and stands at the next statement.

use crate::access::Part;
use crate::threads::ThreadId;

/// A cell or, with [`Part::Whole`], all those of an object. Only a cell is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    /// Alike in every run that comes to this state.
    pub object: u64,
    pub part: Part,
}

#[derive(Debug, Clone, Default)]
pub struct Effect {
    /// In order, as often as the step lists them, and with all that it writes.
    pub reads: Vec<Place>,
    /// `None` for a value that cannot be described, and so is like no other.
    pub writes: Vec<(Place, Option<u64>)>,
    pub next: Standing,
    pub started: Vec<(ThreadId, Standing)>,
    /// The sum of a digest of each line that it finished.
    pub output: u64,
    /// It changed something, or printed. Taking and releasing locks is no work.
    pub works: bool,
    /// It began a turn of a loop that has no way out.
    pub turns_for_ever: bool,
    /// It is the program's last step.
    pub ends: bool,
    /// As [`crate::Step::coarse`], with the step's line.
    pub coarse: Option<u32>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Standing {
    /// Of all that the thread keeps to itself and could still use. With `None`, it is only known by
    /// the steps that led here.
    pub digest: Option<u64>,
    pub wait: Wait,
}

/// Times are in nanoseconds from now.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Wait {
    #[default]
    Nothing,
    /// The object's [`Part::Shape`] holds a bit for each gate that is not as it was at first.
    Gate {
        object: u64,
        bit: u8,
        open_at_first: bool,
        is_lock: bool,
        timeout: Option<u64>,
    },
    Sleep(u64),
    /// For nothing, but the step may either begin another turn of an open loop or leave it. A thread
    /// only comes to a few such loops.
    Turn,
    Ended,
}

/// Why a step has no effect to report.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// The program was not ready to describe it, and will be in its next run.
    Unprepared,
    Indescribable,
}
