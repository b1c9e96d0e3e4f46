//! Reports on one given run, which proves nothing of any other.

use photofinish_explain as explain;
use photofinish_report::link::MOST_OUTCOMES;
use photofinish_report::{Doubt, Error, Outcome, Report};
use photofinish_search::{Ending, Goal, Runner, SamplerSeed, Shrunk, Symptom, Witness};

use crate::case::Inquiry;
use crate::doubts;
use crate::loaded::{Loaded, error};
use crate::schedules::stored;

/// For a run that somebody steered. Passing a limit is no finding there, as no search has shown that
/// other runs keep within it.
pub fn report_on_steered(
    loaded: &mut Loaded<'_, '_>,
    witness: Witness,
    notes: Vec<String>,
) -> Result<Report, Error> {
    match witness.run.ending {
        Ending::Limit(limit) => Ok(unfinished(loaded, &witness, doubts::of_limit(limit), notes)),
        _ => report(loaded, witness, notes),
    }
}

pub fn report(
    loaded: &mut Loaded<'_, '_>,
    witness: Witness,
    notes: Vec<String>,
) -> Result<Report, Error> {
    match &witness.run.ending {
        Ending::Error { message, line } => return Err(error(message, *line)),
        Ending::Void | Ending::Stopped => {
            return Ok(unfinished(loaded, &witness, Doubt::StaleSchedule, notes));
        }
        _ => {}
    }
    let mut report = blank(&witness, notes);
    let mut runner = Runner::default();
    let finished = witness.run.ending == Ending::Finished;
    let plain = witness.setup.without_hold_up();
    let serial = finished.then(|| runner.replay(&mut loaded.script, &plain, &[]));
    let usual = serial.filter(|serial| Goal::Finishes.is_met_by(&serial.run));
    let differs =
        (usual.as_ref()).is_some_and(|usual| !usual.run.outcome.is_like(&witness.run.outcome));
    if finished {
        let recording = loaded.record(&witness);
        report.outcomes.push(Outcome {
            story: recording
                .map(|recording| explain::outcome_story(&loaded.source_facts, &recording)),
            ..loaded.outcome(&witness, 1)
        });
        add_other_outcomes(loaded, &mut report);
    }
    if let Some(symptom) = Symptom::of(&witness.run.ending).or(differs.then_some(Symptom::Differs))
    {
        let inquiry = Inquiry {
            loaded,
            runner: &mut runner,
            // A schedule has one seed, from which its search took both.
            sampler: SamplerSeed(report.seed),
            symptom,
            usual: usual.as_ref(),
        };
        let minimal = witness.preemptions == 0;
        let Some(mut case) = inquiry.prepare(Shrunk { witness, minimal }) else {
            report.outcomes.clear();
            return Ok(loaded.finish(report, &[Doubt::Diverged]));
        };
        case.facts.runs = 1;
        case.facts.outcomes =
            (report.outcomes.len()).max(usize::from(finished) + usize::from(differs));
        case.add_to(&mut report, loaded);
    }
    Ok(loaded.finish(report, &[Doubt::OneSchedule]))
}

/// Those that were asked for, in that order, if their schedules still give them.
fn add_other_outcomes(loaded: &mut Loaded<'_, '_>, report: &mut Report) {
    let mut outcomes = Vec::new();
    for schedule in loaded.options.outcomes.iter().take(MOST_OUTCOMES) {
        let Ok(saved) = loaded.read_schedule(schedule) else {
            continue;
        };
        let run = Runner::default().replay(&mut loaded.script, &saved.setup, &saved.switches);
        if run.run.ending == Ending::Finished && stored::ending(&run.run) == Some(saved.ending) {
            outcomes.push(loaded.outcome(&run, 1));
        }
    }
    let own = report.outcomes.remove(0);
    match (outcomes.iter_mut()).find(|it| it.lines().eq(own.lines())) {
        Some(same) => *same = own,
        None => outcomes.push(own),
    }
    report.outcomes = outcomes;
}

/// For a run that has nothing to show, and why.
pub fn unfinished(
    loaded: &Loaded<'_, '_>,
    witness: &Witness,
    doubt: Doubt,
    notes: Vec<String>,
) -> Report {
    loaded.finish(blank(witness, notes), &[doubt])
}

fn blank(witness: &Witness, notes: Vec<String>) -> Report {
    let mut report = Report::new(witness.setup.values.0);
    (report.search.executions, report.notes) = (1, notes);
    report.notes.extend(witness.run.remarks.iter().cloned());
    report
}
