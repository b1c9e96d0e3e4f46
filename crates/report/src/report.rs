//! What a check found. Its JSON is a promise: add fields, and never rename or remove one.
//!
//! Every field that the first format lacked must have a default, so that stored reports still load.

use serde::{Deserialize, Serialize};

use crate::finding::{Finding, ModuleLine, Pattern};
use crate::smaller::Smaller;
use crate::story::Story;
use crate::verdict::Verdict;
use crate::world::Comparison;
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
    /// What a verdict with no finding takes on trust, in whole sentences.
    pub assumes: Vec<String>,
    /// Set if nothing was found, and the script started no thread or task.
    pub sequential: Option<Sequential>,
    /// Set if nothing was found, and the script runs until it is stopped: the line of such a loop.
    pub endless_loop: Option<u32>,
    /// For an `inconclusive` search, what it did establish: the sentences that `coverage` begins with.
    pub known: Vec<String>,
    /// For a script that is too large to prove.
    pub smaller: Option<Smaller>,
    /// Which differences in output were counted.
    pub comparison: Comparison,
    /// Runs printed different things, in ways that do not count. An outcome then stands for them all.
    pub harmless_differences: bool,
    pub search: Search,
    /// Each distinct outcome of the runs that finished.
    pub outcomes: Vec<Outcome>,
    /// Most serious first.
    pub findings: Vec<Finding>,
    pub error: Option<Error>,
    /// Whole sentences for the reader: what was tidied, and so on.
    pub notes: Vec<String>,
    /// With `--all`, how many runs showed each pattern, most first.
    pub tallies: Vec<Tally>,
    /// What protects each shared variable. Beside a finding, only those that nothing does.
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
    /// Runs that put the proof to the test, by switching where it should not matter.
    pub checks: u64,
    /// The distinct states that were kept.
    pub states: u64,
    /// What covered the schedules, if it was not one run for each order.
    pub reduction: Option<Reduction>,
    /// Every schedule with at most this many preemptions was run.
    pub preemptions: Option<u32>,
    pub seconds: f64,
    /// Why the search is no proof, as a clause: "the time limit of 10 s was reached".
    pub stopped: Option<String>,
    /// It was stopped with work left to do, so more time could change the verdict.
    pub can_go_on: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reduction {
    /// One run showed that no order of its steps makes a difference.
    Commuting,
    /// Every state was visited.
    States,
}

/// What a script left untested by starting no thread.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sequential {
    /// The functions, methods and whole classes that never ran.
    pub uncalled: Vec<String>,
    /// Lines to add that would run the first of them concurrently.
    pub driver: Option<String>,
}

impl Sequential {
    /// Introduces the driver.
    pub const INVITATION: &str =
        "To check it, add lines like these, with values of your own for any arguments:";
}

impl Outcome {
    /// Whether it is that of the finding's run.
    pub fn is_of(&self, finding: &Finding) -> bool {
        // A schedule begins with its format and a digest of how its run ends.
        let ending = |schedule: &str| schedule.split('_').nth(1).map(str::to_owned);
        ending(&self.schedule) == ending(&finding.schedule)
    }

    /// How many lines they all begin with. 0 unless there are several.
    pub fn lines_in_common(all: &[Self]) -> usize {
        let shared = |pair: &[Self]| {
            (pair[0].lines().zip(pair[1].lines()))
                .take_while(|(one, other)| one == other)
                .count()
        };
        all.windows(2).map(shared).min().unwrap_or(0)
    }

    /// Its lines on both streams, and then in files.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        [&self.output, &self.standard_error, &self.files]
            .into_iter()
            .flat_map(|text| text.lines())
    }
}

/// One row of the outcome table.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    /// The run's lines on standard output, joined by newlines. They are sorted, unless order counts.
    pub output: String,
    /// The same for standard error, where `logging` writes unless it is told otherwise.
    pub standard_error: String,
    /// The same for the files that it made or changed. Each line begins with its file's name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub files: String,
    /// A run that gives it.
    pub schedule: String,
    /// How many of the search's runs gave it.
    pub runs: u64,
    /// How many steps that run has.
    pub length: u64,
    /// How that run went. Only the first few outcomes of a `varies` report have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub story: Option<Story>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Error {
    pub message: String,
    pub line: Option<u32>,
    /// The module that `line` is in, unless that is the script.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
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
    /// Nothing was seen to keep the threads apart here.
    pub unguarded: bool,
    /// That run lost an update of it.
    pub loses_update: bool,
    /// Follows the variable's name: "is only used while holding lock".
    pub protection: String,
    /// Where it is read or written.
    pub lines: Vec<u32>,
    /// The same, in modules.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub elsewhere: Vec<ModuleLine>,
}
