//! A patched script, with what to say of it.

use crate::draft::Draft;

#[derive(Debug, Clone, PartialEq)]
pub struct Patch {
    pub title: String,
    pub advice: String,
    /// The whole script, patched.
    pub source: String,
    pub outcomes: Outcomes,
    /// The name of a lock that it brings in, which a later patch should share.
    pub lock: Option<String>,
    /// Lines to add to its size, if it reads worse than another of the same length.
    pub handicap: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcomes {
    /// It only makes threads wait, so each of its runs is one that the original could have had.
    Fewer,
    /// It changes what a thread does, so its outcomes have to be compared with the original's.
    Unknown,
}

impl Draft<'_> {
    pub fn into_patch(self, outcomes: Outcomes, title: String, advice: String) -> Patch {
        Patch {
            title,
            advice,
            source: self.finish(),
            outcomes,
            lock: None,
            handicap: 0,
        }
    }
}
