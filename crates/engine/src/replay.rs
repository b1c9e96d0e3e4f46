//! Reports on one given run.

use photofinish_explain as explain;
use photofinish_report::schedule::Kind;
use photofinish_report::{Error, Outcome, Report};
use photofinish_search::{Ending, Gap, Goal, Program, Runner, Setup, Shrunk, Symptom, Witness};

use crate::case::Case;
use crate::stored::{self, Stored};
use crate::subject::{Subject, error, shown_output};
use crate::{named, turns};

const STALE: &str = "the schedule is stale";

pub fn replay(subject: &mut Subject<'_, '_>, text: &str) -> Result<Report, Error> {
    if named::is_named(text) {
        return named::replay(subject, text);
    }
    if turns::is_turns(text) {
        let witness = turns::run(subject, text)?;
        let report = report_on_steered(subject, witness)?;
        return Ok(subject.finish(report));
    }
    let Stored {
        ending,
        setup,
        switches,
    } = stored::read(text, subject.script.threads())?;
    let witness = Runner::default().replay(&mut subject.script, &setup, &switches);
    let held = setup.hold_up.is_none() || witness.run.deadlines > 0;
    let fresh = held && stored::ending(&witness.run) == Some(ending);
    if fresh || matches!(witness.run.ending, Ending::Error { .. }) {
        let report = report_on(subject, witness)?;
        return Ok(subject.finish(report));
    }
    let was = match ending.0 {
        Kind::Fails => "the failure",
        Kind::Deadlock => "the deadlock",
        Kind::Hang | Kind::Endless => "the hang",
        Kind::Outcome => "the output",
    };
    let now = match witness.run.ending {
        Ending::Finished => "The run now finishes",
        Ending::Void => "Its hold-up now has no sleep or timeout to outlast",
        _ => "The run now goes wrong in another way",
    };
    let mut report = one_run(setup.seed, STALE);
    report.notes.push(format!(
        "The schedule is stale: it no longer gives {was} that it was saved with. {now}. Check the \
         script again to search it afresh."
    ));
    Ok(subject.finish(report))
}

pub fn one_run(seed: u64, stopped: &str) -> Report {
    let mut report = Report::new(seed);
    report.search.executions = 1;
    report.search.stopped = Some(stopped.into());
    report
}

/// The report, still to be finished, on a run that somebody steered. Passing a limit is no finding
/// there, as no search has shown that other runs keep within it.
pub fn report_on_steered(subject: &mut Subject<'_, '_>, witness: Witness) -> Result<Report, Error> {
    match witness.run.ending {
        Ending::Limit(limit) => Ok(one_run(witness.setup.seed, &Gap::Limit(limit).to_string())),
        _ => report_on(subject, witness),
    }
}

/// The report, still to be finished, on a run that has ended.
fn report_on(subject: &mut Subject<'_, '_>, witness: Witness) -> Result<Report, Error> {
    let mut report = one_run(witness.setup.seed, "only one schedule was tried");
    match &witness.run.ending {
        Ending::Error { message, line } => return Err(error(message, *line)),
        Ending::Void | Ending::Stopped => return Ok(one_run(report.seed, STALE)),
        _ => {}
    }
    let mut runner = Runner::default();
    let finished = witness.run.ending == Ending::Finished;
    let plain = Setup {
        hold_up: None,
        ..witness.setup.clone()
    };
    let serial = finished.then(|| runner.replay(&mut subject.script, &plain, &[]));
    let usual = serial.filter(|serial| Goal::Finishes.is_met_by(&serial.run));
    let differs = (usual.as_ref()).is_some_and(|usual| usual.run.outcome != witness.run.outcome);
    if finished {
        let recording = subject.record(&witness);
        report.outcomes.push(Outcome {
            output: shown_output(&witness.run.outcome),
            schedule: subject.schedule(&witness),
            runs: 1,
            story: recording
                .map(|recording| explain::outcome_story(&subject.source_facts, &recording)),
        });
    }
    let Some(symptom) = Symptom::of(&witness.run.ending).or(differs.then_some(Symptom::Differs))
    else {
        return Ok(report);
    };
    let shrunk = Shrunk {
        minimal: witness.preemptions == 0,
        witness,
    };
    let Some(mut case) = Case::prepare(subject, &mut runner, symptom, shrunk, usual.as_ref())
    else {
        return Ok(one_run(report.seed, &Gap::Diverged.to_string()));
    };
    case.facts.runs = 1;
    case.facts.outcomes = usize::from(finished) + usize::from(differs);
    report.verdict = case.kind();
    case.add_to(&mut report, subject);
    Ok(report)
}
