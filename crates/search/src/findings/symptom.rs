//! What is wrong with a run.

use photofinish_program::{Ending, Fingerprint};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Symptom {
    Fails(Fingerprint),
    Deadlock(Fingerprint),
    Hang(Fingerprint),
    /// It passed a limit that other runs keep within.
    Endless,
    /// It finished, with another outcome than the first run that did.
    Differs,
}

impl Symptom {
    /// Lower is more serious.
    pub fn rank(self) -> u8 {
        match self {
            Self::Fails(_) => 0,
            Self::Deadlock(_) => 1,
            Self::Hang(_) => 2,
            Self::Endless => 3,
            Self::Differs => 4,
        }
    }

    /// `None` for a run that finished, or was no run at all.
    pub fn of(ending: &Ending) -> Option<Self> {
        match *ending {
            Ending::Failed(fingerprint) => Some(Self::Fails(fingerprint)),
            Ending::Deadlock(fingerprint) => Some(Self::Deadlock(fingerprint)),
            Ending::Hang(fingerprint) => Some(Self::Hang(fingerprint)),
            Ending::Limit(_) => Some(Self::Endless),
            _ => None,
        }
    }
}
