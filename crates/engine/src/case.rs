//! All that is gathered about one bug before it is explained.

use photofinish_explain::diagnose::clues::Clues;
use photofinish_explain::diagnose::diagnose;
use photofinish_explain::diagnose::experiment::{recurs, suspect};
use photofinish_explain::{self as explain, Facts, Input};
use photofinish_report::recording::Recording;
use photofinish_report::schedule::digest;
use photofinish_report::{Error, Finding, Gil, Guard, Pattern, Report, Verdict};
use photofinish_search::{
    Assumption, Goal, Manner, Passing, Runner, SamplerSeed, Setup, Shrunk, Symptom, Witness,
    closest_passing, happens_at_yield_points, shrink,
};

use crate::cut_short;
use crate::experiment::Experiments;
use crate::loaded::{Loaded, error};
use crate::schedules::stored;

const MOST_EXPERIMENTS: u64 = 8;
/// The steps that all the experiments on one run may take.
const EXPERIMENT_STEPS: u64 = 500_000;
const LONG_RUN: u64 = 50_000;

pub struct Case {
    pub symptom: Symptom,
    pub witness: Witness,
    pub facts: Facts,
    /// The run that the search found to differ, if the case is of the one that it differs from.
    pub late: Option<Witness>,
    recording: Recording,
    passing: Option<(Recording, String)>,
}

/// What it takes to look into one bug.
pub struct Inquiry<'a, 's, 'i> {
    pub loaded: &'a mut Loaded<'s, 'i>,
    pub runner: &'a mut Runner,
    pub sampler: SamplerSeed,
    pub symptom: Symptom,
    /// The first run that finished, if any has.
    pub usual: Option<&'a Witness>,
}

fn goal<'a>(symptom: Symptom, witness: &'a Witness, usual: Option<&'a Witness>) -> Goal<'a> {
    match (symptom, usual) {
        (Symptom::Differs, Some(usual)) => Goal::differing(witness, &usual.run.outcome),
        _ => Goal::of(witness),
    }
}

/// Such a run ends as a hang whatever its choices are, so no other can be compared with it.
fn is_cycling(witness: &Witness) -> bool {
    matches!(witness.setup.manner, Manner::Cycling(_))
}

impl Inquiry<'_, '_, '_> {
    /// The simplest run that can be found with the same symptom.
    pub fn simplify(&mut self, found: &Witness) -> Shrunk {
        let script = &mut self.loaded.script;
        let mut witness = found.clone();
        if is_cycling(found) {
            let minimal = false;
            return Shrunk { witness, minimal };
        }
        // A search for every bug lets the other threads go on, but a story ends with the failure.
        let stopping = Setup {
            stop_at_failure: true,
            ..found.setup.clone()
        };
        let punctual = (self.symptom != Symptom::Differs).then(|| stopping.without_hold_up());
        for setup in [stopping].into_iter().chain(punctual) {
            if setup != witness.setup {
                let plainer = self.runner.replay(script, &setup, &witness.switches);
                if Goal::of(found).is_met_by(&plainer.run) {
                    witness = plainer;
                }
            }
        }
        let goal = goal(self.symptom, found, self.usual);
        shrink(self.runner, script, witness, goal, self.sampler)
    }

    /// The simplest run with exactly the outcome of `found`.
    pub fn simplify_outcome(&mut self, found: &Witness) -> Shrunk {
        let script = &mut self.loaded.script;
        let shrunk = shrink(
            self.runner,
            script,
            found.clone(),
            Goal::of(found),
            self.sampler,
        );
        // Another outcome may differ with fewer preemptions.
        Shrunk {
            minimal: false,
            ..shrunk
        }
    }

    /// `None` if the run does not happen again when it is replayed.
    pub fn prepare(self, shrunk: Shrunk) -> Option<Case> {
        self.prepare_from(shrunk, None)
    }

    /// The same, with the recording of `as_found` if that is the same run.
    pub fn prepare_from(self, shrunk: Shrunk, as_found: Option<Case>) -> Option<Case> {
        let Shrunk { witness, minimal } = shrunk;
        let Self {
            loaded,
            runner,
            sampler,
            symptom,
            usual,
        } = self;
        if is_cycling(&witness) {
            return Case::as_found(loaded, symptom, &witness);
        }
        let is_same = |it: &Case| {
            let steps = |it: &Witness| (it.setup.hold_up, it.setup.value_set, it.run.length);
            it.witness.switches == witness.switches && steps(&it.witness) == steps(&witness)
        };
        let kept = as_found.filter(is_same).map(|it| it.recording);
        let recording = kept.or_else(|| loaded.record(&witness))?;
        // State that outlives a run would pass for a difference between schedules.
        if let (Symptom::Differs, Some(usual)) = (symptom, usual) {
            let again = Runner::default().replay(&mut loaded.script, &usual.setup, &usual.switches);
            Goal::of(usual).is_met_by(&again.run).then_some(())?;
        }
        let script = &mut loaded.script;
        // The runtime's yield points are the places where the GIL can change hands.
        let shows = goal(symptom, &witness, usual);
        let gil = happens_at_yield_points(runner, script, &witness, shows, sampler);
        let passes = match (symptom, usual) {
            (Symptom::Differs, Some(usual)) => Goal::Prints(&usual.run.outcome),
            _ => Goal::Finishes,
        };
        let passing = match symptom {
            Symptom::Lost(_) => Passing::Unknown,
            _ => closest_passing(runner, script, &witness, passes, usual, sampler),
        };
        let facts = Facts {
            schedule: loaded.schedule(&witness),
            preemptions: witness.preemptions,
            minimal,
            gil: match gil {
                Some(true) => Gil::Possible,
                Some(false) => Gil::Impossible,
                None => Gil::Unknown,
            },
            fingerprint: fingerprint(symptom, &witness),
            // With other values it may well pass.
            every_schedule: matches!(passing, Passing::Impossible)
                && !witness.run.assumes.has(Assumption::RandomValues),
            suspected: symptom == Symptom::Endless,
            ..cut_short::facts(&witness)
        };
        let other = match passing {
            Passing::Found(run) => Some(*run),
            Passing::Impossible | Passing::Unknown => None,
        };
        let passing =
            (other.as_ref()).and_then(|run| loaded.record(run).zip(Some(loaded.schedule(run))));
        let mut case = Case {
            symptom,
            witness,
            facts,
            late: None,
            recording,
            passing,
        };
        case.experiment(loaded, runner);
        Some(
            other
                .and_then(|it| case.turned_round(loaded, it))
                .unwrap_or(case),
        )
    }
}

pub fn kind(symptom: Symptom, witness: &Witness) -> Verdict {
    match symptom {
        _ if witness.setup.hold_up.is_some() => Verdict::Timing,
        Symptom::Fails(_) => Verdict::Fails,
        Symptom::Deadlock(_) => Verdict::Deadlock,
        Symptom::Hang(_) | Symptom::Endless => Verdict::Hang,
        Symptom::Differs | Symptom::Lost(_) => Verdict::Varies,
    }
}

impl Case {
    /// The run as it was found, which takes one replay. `None` as for [`Inquiry::prepare`].
    pub fn as_found(
        loaded: &mut Loaded<'_, '_>,
        symptom: Symptom,
        witness: &Witness,
    ) -> Option<Self> {
        Some(Self {
            symptom,
            witness: witness.clone(),
            facts: Facts {
                schedule: loaded.schedule(witness),
                preemptions: witness.preemptions,
                gil: gil_as_found(witness),
                fingerprint: fingerprint(symptom, witness),
                suspected: symptom == Symptom::Endless,
                ..cut_short::facts(witness)
            },
            late: None,
            recording: loaded.record(witness)?,
            passing: None,
        })
    }

    /// The case of the punctual run, if it is that one which has the race, and the held-up one that
    /// is right. Threads that each read, sleep and write lose an update unless one of them is late.
    fn turned_round(&self, loaded: &Loaded<'_, '_>, punctual: Witness) -> Option<Self> {
        let (recording, schedule) = self.passing.as_ref()?;
        let is_race = |case: &Self| {
            let pattern = diagnose(&case.input(loaded)).pattern;
            matches!(pattern, Some(Pattern::LostUpdate | Pattern::CheckThenAct))
        };
        let is_late = self.symptom == Symptom::Differs && self.witness.setup.hold_up.is_some();
        let has_tasks = recording.threads.iter().any(|thread| thread.is_task);
        (is_late && !has_tasks && !is_race(self)).then_some(())?;
        let case = Self {
            symptom: self.symptom,
            facts: Facts {
                schedule: schedule.clone(),
                preemptions: punctual.preemptions,
                minimal: punctual.preemptions == 0,
                gil: gil_as_found(&punctual),
                fingerprint: self.facts.fingerprint.clone(),
                ..Facts::default()
            },
            witness: punctual,
            late: Some(self.witness.clone()),
            recording: recording.clone(),
            passing: Some((self.recording.clone(), self.facts.schedule.clone())),
        };
        is_race(&case).then_some(case)
    }

    /// Puts the diagnosis to the test, and then each that takes its place.
    fn experiment(&mut self, loaded: &mut Loaded<'_, '_>, runner: &mut Runner) {
        let length = self.witness.run.length;
        // The passing run is much the same experiment, and another would double the wait.
        let is_settled = self.is_long() && self.passing.is_some();
        if is_settled || matches!(self.symptom, Symptom::Lost(_) | Symptom::Endless) {
            return;
        }
        let mut experiments = Experiments::on(&self.witness);
        for _ in 0..(EXPERIMENT_STEPS / length.max(1)).min(MOST_EXPERIMENTS) {
            let Some(overlap) = suspect(&self.input(loaded)) else {
                break;
            };
            let steps = [overlap.first, overlap.last].map(|at| self.recording.events[at].step);
            let effect = experiments.forbid(runner, loaded, steps, |loaded, made| {
                recurs(&self.input(loaded), overlap, made)
            });
            self.facts.experiments.push((overlap, effect));
        }
    }

    pub fn is_long(&self) -> bool {
        self.witness.run.length > LONG_RUN
    }

    /// The error to give in place of a failure that may be no fault of the script's.
    pub fn gap(&self) -> Option<Error> {
        let failure = self.recording.failure.as_ref()?;
        let is_plain = self.passing.is_none() && self.witness.switches.is_empty();
        let message = self.witness.run.suspect.as_ref().filter(|_| is_plain)?;
        let frame = failure
            .exception
            .stack
            .iter()
            .find(|frame| frame.library.is_none());
        Some(error(message, frame.map(|frame| frame.span.line)))
    }

    /// What else is unguarded in this run, that no finding tells of.
    pub fn unguarded(&self, loaded: &Loaded<'_, '_>, told: &[Finding]) -> Vec<Guard> {
        explain::unguarded(&loaded.source_facts, &self.recording, told)
    }

    pub fn finding(&self, loaded: &Loaded<'_, '_>) -> Finding {
        explain::explain(&self.input(loaded))
    }

    pub fn clues(&self, loaded: &Loaded<'_, '_>) -> Clues {
        Clues::of(&self.input(loaded))
    }

    fn input<'a>(&'a self, loaded: &'a Loaded<'_, '_>) -> Input<'a> {
        Input {
            source: &loaded.source_facts,
            recording: &self.recording,
            kind: kind(self.symptom, &self.witness),
            passing: (self.passing.as_ref()).map(|(recording, schedule)| explain::Passing {
                recording,
                schedule,
            }),
            facts: &self.facts,
            max_frames: loaded.options.max_frames,
        }
    }

    pub fn add_to(&self, report: &mut Report, loaded: &Loaded<'_, '_>) {
        let passing = self.passing.as_ref();
        explain::observe(&mut report.observed, &self.recording);
        if let Some((recording, _)) = passing {
            explain::observe(&mut report.observed, recording);
        }
        let mut finding = self.finding(loaded);
        // Two races can end in the same failure, and one race can be reached in two ways.
        let racing = format!("{} {:?}", finding.fingerprint, finding.lines);
        finding.fingerprint = format!("{:08x}", digest(&racing));
        let is_same = |known: &&mut Finding| {
            (known.kind, &known.fingerprint) == (finding.kind, &finding.fingerprint)
        };
        match report.findings.iter_mut().find(is_same) {
            Some(known) => known.runs += finding.runs,
            None => report.findings.push(finding),
        }
    }
}

fn gil_as_found(witness: &Witness) -> Gil {
    match witness.off_yield_points {
        true => Gil::Unknown,
        false => Gil::Possible,
    }
}

fn fingerprint(symptom: Symptom, witness: &Witness) -> String {
    let hash = match (symptom, stored::ending(&witness.run)) {
        (Symptom::Differs, _) => 1,
        (_, ending) => ending.map_or(0, |(_, hash)| hash),
    };
    format!("{hash:08x}")
}
