//! The answers that a check can give.

use serde::{Deserialize, Serialize};

/// Ordered most serious first.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Error,
    Fails,
    Deadlock,
    Hang,
    Varies,
    Timing,
    Safe,
    #[default]
    Inconclusive,
}

impl Verdict {
    pub const ALL: [Self; 8] = [
        Self::Error,
        Self::Fails,
        Self::Deadlock,
        Self::Hang,
        Self::Varies,
        Self::Timing,
        Self::Safe,
        Self::Inconclusive,
    ];

    /// As in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Fails => "fails",
            Self::Deadlock => "deadlock",
            Self::Hang => "hang",
            Self::Varies => "varies",
            Self::Timing => "timing",
            Self::Safe => "safe",
            Self::Inconclusive => "inconclusive",
        }
    }

    pub fn is_finding(self) -> bool {
        !matches!(self, Self::Error | Self::Safe | Self::Inconclusive)
    }
}
