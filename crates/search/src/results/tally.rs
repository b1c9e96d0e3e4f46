//! What the runs of a search have shown.

use std::collections::BTreeSet;

use photofinish_program::{Assumptions, Ending, Incidental, Limit, Outcome, Run, Setup};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::findings::symptom::Symptom;
use crate::running::runner::Runner;
use crate::running::witness::Witness;

const MAX_OUTCOMES: usize = 1_000;
/// Past that, so many more are kept if they are not just the same words in other places.
const MORE_WORDINGS: usize = 100;
const MAX_OUTCOME_BYTES: usize = 16 << 20;
const MAX_BUGS: usize = 50;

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

    /// Takes in runs that were made after its own.
    pub(crate) fn join(&mut self, later: Self) {
        self.runs += later.runs;
        if later.simplest.cost() < self.simplest.cost() {
            self.simplest = later.simplest;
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

#[derive(Debug, Clone, Default)]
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
    pub assumes: Assumptions,
    /// The ways in which runs have differed without that counting.
    pub incidentals: BTreeSet<Incidental>,
    pub remarks: BTreeSet<String>,
    /// Some run started a thread or a task.
    pub concurrent: bool,
    /// The first thing that any run could not track.
    pub untracked: Option<String>,
    /// The start of a run in which every thread gets its turn, if whole runs are long.
    pub glimpse: Option<Witness>,
    /// The line of a loop with no way out, if no run has ended.
    pub endless_loop: Option<u32>,
    /// The length of the longest run that finished with no hold-up.
    pub(crate) longest: Option<u64>,
    /// Runs that passed a limit before any had finished. They are a bug only once one does.
    pub(crate) overlong: Option<Group>,
    /// By [`Outcome::keys`].
    index: FxHashMap<u64, usize>,
    wordings: FxHashSet<u64>,
    outcome_bytes: usize,
}

impl Results {
    pub fn has_outcome(&self, outcome: &Outcome) -> bool {
        self.like(outcome).is_some()
    }

    /// The index of a known outcome that it is like.
    fn like(&self, outcome: &Outcome) -> Option<usize> {
        let is_like = |&index: &usize| self.outcomes[index].simplest.run.outcome.is_like(outcome);
        let mut indexes = outcome
            .keys()
            .filter_map(|key| self.index.get(&key).copied());
        Some(0)
            .filter(|_| !self.outcomes.is_empty())
            .filter(is_like)
            .or_else(|| indexes.find(is_like))
    }

    /// Says whether a known outcome is like this one, and notes how they differ.
    pub(crate) fn recognise(&mut self, outcome: &Outcome) -> Option<usize> {
        let index = self.like(outcome)?;
        let known = &self.outcomes[index].simplest.run.outcome;
        self.incidentals.extend(known.incidentals(outcome));
        Some(index)
    }

    /// The limit that runs have passed, if none has finished.
    pub fn limit(&self) -> Option<Limit> {
        match self.overlong.as_ref()?.simplest.run.ending {
            Ending::Limit(limit) => Some(limit),
            _ => None,
        }
    }

    /// Whether an outcome is another than the first.
    pub(crate) fn differs(&self, outcome: &Outcome) -> bool {
        (self.outcomes.first()).is_some_and(|usual| !usual.simplest.run.outcome.is_like(outcome))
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
        self.longest = self.longest.max(Some(run.length));
        match self.recognise(&run.outcome) {
            Some(index) if self.outcomes[index].simplest.run.outcome == run.outcome => {
                self.outcomes[index].add(runner, setup, run)
            }
            Some(index) => self.outcomes[index].runs += 1,
            None => self.join_outcome(self.group(runner.witness(setup, run))),
        }
        self.blame_overlong();
    }

    /// Counts a run towards an outcome that it differs from only by the clock.
    pub(crate) fn add_lookalike(&mut self, index: usize, length: u64) {
        self.longest = self.longest.max(Some(length));
        self.outcomes[index].runs += 1;
    }

    pub(crate) fn join_outcome(&mut self, group: Group) {
        let outcome = &group.simplest.run.outcome;
        if let Some(index) = self.recognise(outcome) {
            return self.outcomes[index].join(group);
        }
        let (kept, wording) = (self.outcomes.len(), outcome.wording());
        let room = MAX_OUTCOMES + MORE_WORDINGS * usize::from(!self.wordings.contains(&wording));
        if kept < room && self.outcome_bytes < MAX_OUTCOME_BYTES {
            self.outcome_bytes += outcome.bytes();
            self.wordings.insert(wording);
            self.index.extend(outcome.keys().map(|key| (key, kept)));
            self.outcomes.push(group);
        } else {
            self.more_outcomes = true;
        }
    }

    /// Counts the runner's last run, which passed a limit while none has finished.
    pub(crate) fn add_overlong(&mut self, runner: &Runner, setup: &Setup, run: Run) {
        match &mut self.overlong {
            Some(group) => group.runs += 1,
            None => self.overlong = Some(self.group(runner.witness(setup, run))),
        }
    }

    pub(crate) fn blame_overlong(&mut self) {
        if let Some(group) = self.overlong.take_if(|_| self.longest.is_some()) {
            self.add_witness(Symptom::Endless, group);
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
