//! Why a search is no proof.

use std::fmt;

use crate::program::Limit;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Gap {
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
    Limit(Limit),
}

impl fmt::Display for Gap {
    /// A clause.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unfinished => write!(formatter, "the search was stopped"),
            Self::Sampled => write!(formatter, "this strategy only samples schedules"),
            Self::Diverged => write!(
                formatter,
                "the script did different things under the same schedule"
            ),
            Self::TooLarge => write!(
                formatter,
                "the runs are too long to keep track of every order"
            ),
            Self::Coarse(line) => write!(
                formatter,
                "line {line} races, and Python can pause it in places where Photofinish cannot"
            ),
            Self::Untracked(clause) => write!(formatter, "the script {clause}"),
            Self::Limit(Limit::Steps) => write!(
                formatter,
                "a run was still going at the limit of 5,000,000 steps"
            ),
            Self::Limit(Limit::Threads) => {
                write!(formatter, "a run passed the limit of 1,000 threads")
            }
        }
    }
}
