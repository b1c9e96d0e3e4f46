//! All that is gathered about one bug before it is explained.

use photofinish_explain::{self as explain, Facts, Input};
use photofinish_report::recording::Recording;
use photofinish_report::schedule::digest;
use photofinish_report::{Finding, Gil, Report, Verdict};
use photofinish_search::{
    Goal, Passing, Runner, Setup, Shrunk, Symptom, Witness, closest_passing, happens_with_gil,
    shrink,
};

use crate::stored;
use crate::subject::Subject;

pub struct Case {
    pub symptom: Symptom,
    pub witness: Witness,
    pub facts: Facts,
    recording: Recording,
    passing: Option<(Recording, String)>,
}

/// `usual` is the first run that finished, if any has.
fn goal<'a>(symptom: Symptom, witness: &'a Witness, usual: Option<&'a Witness>) -> Goal<'a> {
    match (symptom, usual) {
        (Symptom::Differs, Some(usual)) if witness.setup.hold_up.is_none() => {
            Goal::PrintsOtherThan(&usual.run.outcome)
        }
        _ => Goal::of(witness),
    }
}

/// The simplest run that can be found with the same symptom.
pub fn simplify(
    subject: &mut Subject<'_, '_>,
    runner: &mut Runner,
    symptom: Symptom,
    found: &Witness,
    usual: Option<&Witness>,
) -> Shrunk {
    let mut witness = found.clone();
    // A search for every bug lets the other threads go on, but a story ends with the failure.
    let mut setups = vec![Setup {
        stop_at_failure: true,
        ..found.setup.clone()
    }];
    if symptom != Symptom::Differs {
        setups.push(Setup {
            hold_up: None,
            ..setups[0].clone()
        });
    }
    for setup in setups {
        if setup != witness.setup {
            let plainer = runner.replay(&mut subject.script, &setup, &witness.switches);
            if Goal::of(found).is_met_by(&plainer.run) {
                witness = plainer;
            }
        }
    }
    shrink(
        runner,
        &mut subject.script,
        witness,
        goal(symptom, found, usual),
    )
}

impl Case {
    /// `None` if the run does not happen again when it is replayed.
    pub fn prepare(
        subject: &mut Subject<'_, '_>,
        runner: &mut Runner,
        symptom: Symptom,
        shrunk: Shrunk,
        usual: Option<&Witness>,
    ) -> Option<Self> {
        let Shrunk { witness, minimal } = shrunk;
        let recording = subject.record(&witness)?;
        let script = &mut subject.script;
        let gil = happens_with_gil(runner, script, &witness, goal(symptom, &witness, usual));
        let passes = match (symptom, usual) {
            (Symptom::Differs, Some(usual)) => Goal::Prints(&usual.run.outcome),
            _ => Goal::Finishes,
        };
        let passing = closest_passing(runner, script, &witness, passes, usual);
        let facts = Facts {
            schedule: subject.schedule(&witness),
            preemptions: witness.preemptions,
            minimal,
            gil: match gil {
                Some(true) => Gil::Possible,
                Some(false) => Gil::Impossible,
                None => Gil::Unknown,
            },
            fingerprint: fingerprint(symptom, &witness),
            every_schedule: matches!(passing, Passing::Impossible),
            suspected: symptom == Symptom::Endless,
            ..Facts::default()
        };
        let passing = match passing {
            Passing::Found(run) => subject.record(&run).zip(Some(subject.schedule(&run))),
            Passing::Impossible | Passing::Unknown => None,
        };
        Some(Self {
            symptom,
            witness,
            facts,
            recording,
            passing,
        })
    }

    pub fn kind(&self) -> Verdict {
        match self.symptom {
            _ if self.witness.setup.hold_up.is_some() => Verdict::Timing,
            Symptom::Fails(_) => Verdict::Fails,
            Symptom::Deadlock(_) => Verdict::Deadlock,
            Symptom::Hang(_) | Symptom::Endless => Verdict::Hang,
            Symptom::Differs => Verdict::Varies,
        }
    }

    pub fn add_to(&self, report: &mut Report, subject: &Subject<'_, '_>) {
        let passing = self.passing.as_ref();
        explain::observe(&mut report.observed, &self.recording);
        if let Some((recording, _)) = passing {
            explain::observe(&mut report.observed, recording);
        }
        let mut finding = explain::explain(&Input {
            source: &subject.source_facts,
            recording: &self.recording,
            kind: self.kind(),
            passing: passing.map(|(recording, schedule)| explain::Passing {
                recording,
                schedule,
            }),
            facts: &self.facts,
            max_frames: subject.options.max_frames,
        });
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

fn fingerprint(symptom: Symptom, witness: &Witness) -> String {
    let hash = match (symptom, stored::ending(&witness.run)) {
        (Symptom::Differs, _) => 1,
        (_, ending) => ending.map_or(0, |(_, hash)| hash),
    };
    format!("{hash:08x}")
}
