//! What a check found. Its JSON is a promise: add fields, and never rename or remove one.
//!
//! Every field that the first format lacked must have a default, so that stored reports still load.

use serde::{Deserialize, Serialize};

use crate::finding::{Finding, Pattern};
use crate::story::Story;
use crate::verdict::Verdict;
use crate::xref::Observed;

/// The value of [`Report::format`].
pub const FORMAT: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub format: u32,
    /// Photofinish's version.
    pub version: String,
    pub seed: u64,
    pub verdict: Verdict,
    /// What the verdict is worth, in a sentence: "All 328 distinct orders were checked."
    pub coverage: String,
    pub search: Search,
    /// Each distinct outcome of the runs that finished.
    pub outcomes: Vec<Outcome>,
    /// Most serious first.
    pub findings: Vec<Finding>,
    pub error: Option<Error>,
    /// Whole sentences for the reader: what was tidied, that `random` was not searched, and so on.
    pub notes: Vec<String>,
    /// With `--all`, how many runs showed each pattern, most first.
    pub tallies: Vec<Tally>,
    /// When nothing was found, what protects each shared variable.
    pub guards: Vec<Guard>,
    /// Which threads reached each expression, for cross-references.
    pub observed: Observed,
}

impl Report {
    /// A report of a search that has not begun.
    pub fn new(seed: u64) -> Self {
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            seed,
            ..Self::default()
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    /// Every schedule and every hold-up was covered.
    pub exhaustive: bool,
    /// Complete runs. Replays made for shrinking and explaining are not counted.
    pub executions: u64,
    /// Runs cut short as redundant.
    pub abandoned: u64,
    pub seconds: f64,
    /// Why the search is no proof, as a clause: "the time limit of 10 s was reached".
    pub stopped: Option<String>,
}

/// One row of the outcome table.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    /// The run's lines on standard output, sorted and joined by newlines.
    pub output: String,
    /// A run that gives it.
    pub schedule: String,
    /// How many of the search's runs gave it.
    pub runs: u64,
    /// How that run went. Only the first few outcomes of a `varies` report have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub story: Option<Story>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Error {
    pub message: String,
    pub line: Option<u32>,
    /// In characters, from 0.
    pub column: Option<u32>,
    /// The fault is Photofinish's, and not the script's.
    pub internal: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    /// `None` counts the findings that fit no pattern.
    pub pattern: Option<Pattern>,
    pub runs: u64,
}

/// What kept the threads apart at one shared variable, in the run that was looked at.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Guard {
    pub variable: String,
    /// The locks held at every access; empty if something else protects it.
    pub locks: Vec<String>,
    /// Follows the variable's name: "is only used while holding lock".
    pub protection: String,
    /// Where it is read or written.
    pub lines: Vec<u32>,
}
