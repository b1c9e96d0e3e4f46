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
    /// It was cut short, and had lost an update that would show in its output.
    Lost(u32),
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
            Self::Lost(_) => 5,
        }
    }

    /// Whether it is worse than a difference in output.
    pub fn breaks(self) -> bool {
        !matches!(self, Self::Differs | Self::Lost(_))
    }

    /// `None` for a run that finished, or was no run at all.
    pub fn of(ending: &Ending) -> Option<Self> {
        match *ending {
            Ending::Failed(fingerprint) => Some(Self::Fails(fingerprint)),
            Ending::Deadlock(fingerprint) => Some(Self::Deadlock(fingerprint)),
            Ending::Hang(fingerprint) => Some(Self::Hang(fingerprint)),
            Ending::Limit(_) => Some(Self::Endless),
            Ending::Lost(line) => Some(Self::Lost(line)),
            _ => None,
        }
    }
}
