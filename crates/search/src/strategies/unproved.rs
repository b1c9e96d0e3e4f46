//! Why a search is no proof.

use photofinish_program::Limit;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unproved {
    /// Runs are still to be made.
    Unfinished,
    /// The strategy only samples.
    Sampled,
    /// The same choices gave two different runs.
    Diverged,
    /// A run, or what is left to try, does not fit in the memory set aside.
    TooLarge,
    /// A step on this line stands for several, and races.
    Coarse(u32),
    /// The program's own account of what it could not track.
    Untracked(String),
    /// A thread could not go on, though no step had shut a gate that it needs.
    HiddenWait,
    Limit(Limit),
    /// A run that switched where the order should not matter showed something new.
    Contradicted,
    /// Threads back off and try again, and the search of the states could not rule out a livelock.
    BacksOff,
    /// No run ends, and not every state was covered.
    NeverEnds,
}
