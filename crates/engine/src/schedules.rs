//! The three ways to write a schedule.

pub mod counted;
pub mod named;
pub mod stored;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    /// `Thread-1:read, Thread-2:read`
    Named,
    /// `turns 1x2 2x1`
    Counted,
    /// `pf1_…`, from a report. Text that is none of the three gets this one's errors.
    Stored,
}

impl Notation {
    pub fn of(text: &str) -> Self {
        if text.contains(':') {
            Self::Named
        } else if text.split_whitespace().next() == Some("turns") {
            Self::Counted
        } else {
            Self::Stored
        }
    }
}
