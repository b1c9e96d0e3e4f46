//! What a check is asked to do, and how far it has got.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::world::World;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub strategy: Strategy,
    /// Fixes the search's own choices, and the values of `random`.
    pub seed: u64,
    /// The search stops after this long. `None` leaves the clock out of the report altogether.
    pub seconds: Option<f64>,
    /// The search stops after this many runs, complete or abandoned.
    pub executions: Option<u64>,
    /// Go on after the first failure.
    pub all: bool,
    /// The most frames to keep of one backtrace.
    pub max_frames: Option<usize>,
    /// Leave strings that are named like secrets unmasked.
    pub show_secrets: bool,
    /// Go on from where the engine's last search stopped, if that was of the same script. The limits
    /// then count from the start of that search.
    pub resume: bool,
    /// Unless 0, the engine helps another, and only samples. Each share has its own schedules.
    pub share: u64,
    /// For a replay: the schedules of the outcomes to list beside its own.
    pub outcomes: Vec<String>,
    pub world: World,
}

impl Options {
    pub const DEFAULT_SECONDS: f64 = 10.0;
}

impl Default for Options {
    fn default() -> Self {
        Self {
            strategy: Strategy::Auto,
            seed: 0,
            seconds: Some(Self::DEFAULT_SECONDS),
            executions: None,
            all: false,
            max_frames: None,
            show_secrets: false,
            resume: false,
            share: 0,
            outcomes: Vec::new(),
            world: World::default(),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    /// Shares its runs between the other three and the reductions.
    #[default]
    Auto,
    /// One run for each class of equivalent schedules.
    Dpor,
    /// Random priorities that change at a few steps. Proves nothing.
    Pct,
    /// Random switches. Proves nothing.
    Random,
    /// The reductions alone, however small the script is. It is for testing them, so it is not in
    /// [`Self::ALL`].
    Reductions,
}

impl Strategy {
    pub const ALL: [Self; 4] = [Self::Auto, Self::Dpor, Self::Pct, Self::Random];

    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Dpor => "dpor",
            Self::Pct => "pct",
            Self::Random => "random",
            Self::Reductions => "reductions",
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the strategies are auto, dpor, pct and random")]
pub struct UnknownStrategy;

impl FromStr for Strategy {
    type Err = UnknownStrategy;

    fn from_str(name: &str) -> Result<Self, UnknownStrategy> {
        let named = Self::ALL.into_iter().find(|known| known.name() == name);
        named.ok_or(UnknownStrategy)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub executions: u64,
    pub abandoned: u64,
    pub states: u64,
    pub seconds: f64,
}
