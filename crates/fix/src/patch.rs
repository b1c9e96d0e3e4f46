//! A patched script, with what to say of it.

use crate::draft::Draft;

#[derive(Debug, Clone, PartialEq)]
pub struct Patch {
    pub title: String,
    pub advice: String,
    /// The whole script, patched.
    pub source: String,
    pub outcomes: Outcomes,
    pub means: Means,
    /// Lines to add to its size, if it is a worse thing to do than another of the same length.
    pub handicap: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Means {
    Lock(Guarding),
    /// It makes one thread wait for a step of another.
    Order,
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Guarding {
    /// The lock's own name, with no object before it.
    pub lock: String,
    /// As the first section has it.
    pub spelling: String,
    /// The patch brings it in, so later patches should share it.
    pub is_new: bool,
    pub data: String,
    /// "in deposit", for each function that it changes.
    pub places: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcomes {
    /// It only makes threads wait, so each of its runs is one that the original could have had.
    Fewer,
    /// It changes what a thread does, so its outcomes have to be compared with the original's.
    Unknown,
}

impl Patch {
    pub fn guarding(&self) -> Option<&Guarding> {
        match &self.means {
            Means::Lock(guarding) => Some(guarding),
            _ => None,
        }
    }
}

impl Draft<'_> {
    pub fn into_patch(self, outcomes: Outcomes, title: String, advice: String) -> Patch {
        Patch {
            title,
            advice,
            source: self.finish(),
            outcomes,
            means: Means::Other,
            handicap: 0,
        }
    }
}
