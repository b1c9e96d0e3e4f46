//! What the runs of a search have shown.

use rustc_hash::FxHashMap;

use crate::program::{Ending, Fingerprint, Run, Setup};
use crate::runner::{Runner, Witness};

const MAX_OUTCOMES: usize = 1_000;
const MAX_OUTCOME_BYTES: usize = 16 << 20;
const MAX_BUGS: usize = 50;

/// What is wrong with a run.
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

/// Runs that are alike, and the simplest of them.
#[derive(Debug, Clone)]
pub struct Group {
    pub simplest: Witness,
    /// The run, from 1, that was the first of them.
    pub found_on: u64,
    pub runs: u64,
}

impl Group {
    fn add(&mut self, runner: &Runner, setup: &Setup, run: Run) {
        self.runs += 1;
        if runner.cost() < self.simplest.cost() {
            self.simplest = runner.witness(setup, run);
        }
    }
}

#[derive(Debug, Clone)]
pub struct Bug {
    pub symptom: Symptom,
    pub group: Group,
}

impl Bug {
    /// It took a hold-up to show it.
    pub fn is_timing(&self) -> bool {
        self.group.simplest.setup.hold_up.is_some()
    }
}

#[derive(Debug, Default)]
pub struct Results {
    pub executions: u64,
    /// Runs cut short as redundant, or as their hold-up had no deadline to wait for.
    pub abandoned: u64,
    /// Of the runs with no hold-up, in the order they were first seen.
    pub outcomes: Vec<Group>,
    /// There were more outcomes than are kept.
    pub more_outcomes: bool,
    /// In the order they were first seen.
    pub bugs: Vec<Bug>,
    /// Why the script cannot be run, and on which line.
    pub error: Option<(String, Option<u32>)>,
    pub drew_random: bool,
    index: FxHashMap<String, usize>,
    outcome_bytes: usize,
}

impl Results {
    pub fn has_outcome(&self, outcome: &str) -> bool {
        self.index.contains_key(outcome)
    }

    /// Whether an outcome is another than the first.
    pub(crate) fn differs(&self, outcome: &str) -> bool {
        (self.outcomes.first()).is_some_and(|usual| usual.simplest.run.outcome != outcome)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.bugs.len() >= MAX_BUGS
    }

    /// Adds a bug, though another may have the same symptom.
    pub(crate) fn add_variant(&mut self, symptom: Symptom, witness: Witness) {
        let group = self.group(witness);
        self.bugs.push(Bug { symptom, group });
    }

    /// Counts the runner's last run, which finished with no hold-up.
    pub(crate) fn add_outcome(&mut self, runner: &Runner, setup: &Setup, run: Run) {
        if let Some(&index) = self.index.get(&run.outcome) {
            self.outcomes[index].add(runner, setup, run);
        } else if self.outcomes.len() < MAX_OUTCOMES && self.outcome_bytes < MAX_OUTCOME_BYTES {
            self.outcome_bytes += run.outcome.len();
            self.index.insert(run.outcome.clone(), self.outcomes.len());
            self.outcomes.push(self.group(runner.witness(setup, run)));
        } else {
            self.more_outcomes = true;
        }
    }

    /// Counts the runner's last run.
    pub(crate) fn add_bug(&mut self, symptom: Symptom, runner: &Runner, setup: &Setup, run: Run) {
        match self.bug(symptom, setup) {
            Some(bug) => bug.group.add(runner, setup, run),
            None => self.add_witness(symptom, self.group(runner.witness(setup, run))),
        }
    }

    pub(crate) fn add_witness(&mut self, symptom: Symptom, group: Group) {
        if let Some(bug) = self.bug(symptom, &group.simplest.setup) {
            bug.group.runs += group.runs;
        } else if !self.is_full() {
            self.bugs.push(Bug { symptom, group });
        }
    }

    pub(crate) fn group(&self, simplest: Witness) -> Group {
        Group {
            simplest,
            found_on: self.executions,
            runs: 1,
        }
    }

    fn bug(&mut self, symptom: Symptom, setup: &Setup) -> Option<&mut Bug> {
        let alike = |bug: &Bug| bug.is_timing() == setup.hold_up.is_some();
        (self.bugs.iter_mut()).find(|bug| bug.symptom == symptom && alike(bug))
    }
}
