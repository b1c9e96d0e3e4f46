//! A run, told so that another interpreter can follow it.
//!
//! Steps are the runtime's own idea, but every Python has the same reads, writes and calls. A *spot*
//! is one of those in the source, and a *visit* is the nth time that one thread comes to a spot. A
//! *route* lists the run's stints, each with the visit at which it stops.
//!
//! Invariant: between a stint's stop and the place where the runtime really paused the thread, the
//! thread does nothing that another could see, unless the stint is `amid`.
//!
//! For a lost update on `counter += 1`, the first worker's stint stops before its first visit to the
//! write of `counter`, and the second worker's lasts until it ends.

use super::stack::{Span, ThreadIndex};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Route {
    /// In the order of their starting, without tasks. A stint's `thread` indexes this.
    pub threads: Vec<ThreadIndex>,
    pub stints: Vec<Stint>,
    /// In a livelock, the first of the stints that are repeated for ever.
    pub cycle: Option<usize>,
    /// For each thread that drew any, the values that it got by chance.
    pub draws: Vec<(usize, Vec<Draw>)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Stint {
    pub thread: usize,
    /// Nanoseconds on the virtual clock. They differ if the thread sleeps while no other can run.
    pub from: u64,
    pub until: u64,
    pub stop: Stop,
    /// The GIL could change hands at the stop.
    pub at_yield_point: bool,
    /// The thread really paused halfway through an operation on this line that CPython makes in C,
    /// or makes in some other way. The stop is the nearest that there is.
    pub amid: Option<u32>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Stop {
    /// The thread ends, or the run does.
    End,
    Wait,
    Before(Visit),
    /// The script's operation is under way or done, and the next has not begun. `after` is `None` if
    /// the thread has yet to run any of the script. `inside` counts visits from `after` on.
    After {
        after: Option<Visit>,
        inside: Option<Visit>,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Visit {
    pub spot: Spot,
    /// From 1.
    pub nth: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Spot {
    pub action: Action,
    /// The variable or attribute, or the function that returns. Otherwise empty.
    pub name: &'static str,
    /// In the library, lines count from the function's first, as versions differ.
    pub span: Span,
    /// For a spot in the library: `collections:Counter.update`.
    pub function: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Action {
    Read,
    Write,
    Operator,
    Call,
    /// Of a `with` block.
    Enter,
    Exit,
    /// Of a `for`.
    Turn,
    Await,
    /// However the function is left. Its span is the function's first line.
    Return,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Draw {
    Real(f64),
    /// In hexadecimal, as it may have any size.
    Bits(String),
}
