//! From evidence to a verdict. No other code decides one.
//!
//! The *evidence* is what a report holds (an error, findings, outcomes) and the *doubts*: each reason
//! why the runs that were made are no proof. Whoever comes upon a doubt adds it, and nobody removes
//! one.
//!
//! Invariant: `safe` needs no error, no finding, no doubt, and exactly one outcome, or none if the
//! script runs until it is stopped.
//!
//! A search covers every schedule and sees one outcome. Its first run is then made again, to list
//! what guards each variable, and ends another way. That adds [`Doubt::Diverged`] before the report
//! is judged, so it is never `safe` in between.

use std::fmt;

use crate::lines::Said;
use crate::report::{Error, Report};
use crate::verdict::Verdict;

#[derive(Debug, Clone, PartialEq)]
pub enum Doubt {
    /// In seconds.
    TimeLimit(f64),
    /// That limit came with no run finished, and the engine not answering.
    LongOperation(f64),
    RunLimit(u64),
    StoppedByUser,
    StoppedAtBug,
    /// Runs were still to be made, for no reason above.
    Unfinished,
    Sampled,
    /// The same choices gave two different runs.
    Diverged,
    TooLarge,
    /// A step on this line stands for several, and races.
    Coarse(u32),
    /// What the runtime could not track, as a clause that follows "the script".
    Untracked(String),
    HiddenWait,
    /// A run that switched where the order should not matter showed something new.
    Contradicted,
    /// A thread lets go of one lock when it cannot get another, which can go round for ever.
    BacksOff,
    /// The script runs until it is stopped, and its states were not all covered.
    NeverEnds,
    /// The script is a harness, and can be kept in the loop on this line for ever.
    HarnessNeverEnds(u32),
    StepLimit,
    ThreadLimit,
    OneSchedule,
    StaleSchedule,
    StalledSchedule,
    OutOfMemory,
    OutOfStack,
    EngineLost,
}

impl Report {
    /// The report on a script that cannot be run.
    pub fn of_error(seed: u64, error: Error) -> Self {
        let mut report = Self {
            error: Some(error),
            ..Self::new(seed)
        };
        report.judge(&[]);
        report
    }

    /// The verdict that its error, findings and outcomes call for.
    pub fn verdict_given(&self, doubts: &[Doubt]) -> Verdict {
        let most_serious = self.findings.iter().map(|finding| finding.kind).min();
        let outcomes = usize::from(self.endless_loop.is_none());
        match most_serious {
            _ if self.error.is_some() => Verdict::Error,
            Some(kind) if kind.is_finding() => kind,
            None if doubts.is_empty() && self.outcomes.len() == outcomes => Verdict::Safe,
            _ => Verdict::Inconclusive,
        }
    }

    /// Sets the verdict, and says how far the search went. The doubt that matters most is first.
    pub fn judge(&mut self, doubts: &[Doubt]) {
        self.verdict = self.verdict_given(doubts);
        self.search.exhaustive = doubts.is_empty() && self.error.is_none();
        self.search.can_go_on = self.error.is_none() && doubts.iter().any(Doubt::is_interruption);
        self.search.stopped = match doubts {
            [] => None,
            // Sampling goes on until it is stopped, so the reader needs to know what stopped it.
            [
                first @ (Doubt::Sampled | Doubt::TooLarge | Doubt::NeverEnds),
                stop,
                ..,
            ] => Some(format!("{first}, and {stop}")),
            [first, ..] => Some(first.to_string()),
        };
    }
}

impl Doubt {
    fn is_interruption(&self) -> bool {
        matches!(
            self,
            Self::TimeLimit(_) | Self::LongOperation(_) | Self::RunLimit(_) | Self::StoppedByUser
        )
    }
}

impl fmt::Display for Doubt {
    /// A clause.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::TimeLimit(limit) => {
                return write!(formatter, "the time limit of {limit} s was reached");
            }
            Self::LongOperation(limit) => {
                return write!(
                    formatter,
                    "the script was still in one long operation at the time limit of {limit} s"
                );
            }
            Self::RunLimit(1) => "the limit of 1 run was reached",
            Self::RunLimit(limit) => {
                return write!(formatter, "the limit of {limit} runs was reached");
            }
            Self::StoppedByUser => "you stopped it",
            Self::StoppedAtBug => "it found a bug",
            Self::Unfinished => "the search was stopped",
            Self::Sampled => "this strategy only samples schedules",
            Self::Diverged => "the script did different things under the same schedule",
            Self::TooLarge => "the runs are too long to keep track of every order",
            Self::Coarse(line) => {
                return write!(
                    formatter,
                    "line {} races, and Python can pause it in places where Photofinish cannot",
                    Said(*line)
                );
            }
            Self::Untracked(clause) => return write!(formatter, "the script {clause}"),
            Self::HiddenWait => {
                "the script has a thread that waits for something which the search cannot see"
            }
            Self::Contradicted => "an order that should have made no difference did",
            Self::BacksOff => {
                "threads that back off and try again were not shown to get through in the end"
            }
            Self::NeverEnds => "the script runs until it is stopped",
            Self::HarnessNeverEnds(line) => {
                let line = Said(*line);
                return write!(
                    formatter,
                    "the loop on line {line} never lets the harness finish"
                );
            }
            Self::StepLimit => "a run was still going at the limit of 5,000,000 steps",
            Self::ThreadLimit => "a run passed the limit of 1,000 threads",
            Self::OneSchedule => "only one schedule was tried",
            Self::StaleSchedule => "the schedule is stale",
            Self::StalledSchedule => "the schedule stalled",
            Self::OutOfMemory => "a run passed the limit of 1 GiB of memory",
            Self::OutOfStack => "a run overflowed the browser's stack",
            Self::EngineLost => "the engine stopped working",
        })
    }
}
