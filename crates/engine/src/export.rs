//! Gathers what it takes to force one run on CPython.

use photofinish_export::{Charted, Ending as Expected, Export};
use photofinish_protocol::Exported;
use photofinish_report::options::Options;
use photofinish_report::{Doubt, Error, Finding, Report};
use photofinish_runtime::Detail;
use photofinish_search::{Ending, Runner, Witness};

use crate::host::Host;
use crate::loaded::{Loaded, error, with_loaded};
use crate::replay::replay;

/// The text of one Python file.
pub fn export(
    source: &str,
    run: Exported,
    as_test: bool,
    options: &Options,
    host: &mut (dyn Host + Send),
) -> Result<String, Error> {
    let (schedule, finding) = match run {
        Exported::Finding(finding) => (finding.schedule.clone(), Some(*finding)),
        Exported::Schedule(text) => run_in(replay(source, &text, options, host))?,
    };
    let (schedule, finding) = (&schedule, finding.as_ref());
    with_loaded(source, options, |loaded| {
        let witness = run_of(loaded, schedule)?;
        let ending = match (&witness.run.ending, finding) {
            (Ending::Failed(_), _) => Expected::Fails,
            (Ending::Deadlock(_), _) => Expected::Deadlock,
            (Ending::Hang(_) | Ending::Limit(_), _) => Expected::Hang,
            (_, Some(finding)) => Expected::Varies(other_run(loaded, &witness, finding)?.into()),
            (_, None) => Expected::Passes,
        };
        let run = chart(loaded, &witness)?;
        Ok(photofinish_export::write(&Export {
            source: loaded.source,
            world: &options.world,
            finding,
            run,
            ending,
            is_endless: witness.run.endless_loop.is_some(),
            as_test,
            shows_secrets: options.show_secrets,
        }))
    })
}

/// The stored schedule of a replay's run, and its finding unless it passes.
fn run_in(report: Report) -> Result<(String, Option<Finding>), Error> {
    let why = error(report.notes.last().unwrap_or(&report.coverage), None);
    match (report.findings.into_iter().next(), report.outcomes.first()) {
        (Some(finding), _) => Ok((finding.schedule.clone(), Some(finding))),
        (None, Some(outcome)) => Ok((outcome.schedule.clone(), None)),
        (None, None) => Err(report.error.unwrap_or(why)),
    }
}

fn run_of(loaded: &mut Loaded<'_, '_>, schedule: &str) -> Result<Witness, Error> {
    let stored = loaded.read_schedule(schedule)?;
    Ok(Runner::default().replay(&mut loaded.script, &stored.setup, &stored.switches))
}

/// The one that the finding's output differs from.
fn other_run(
    loaded: &mut Loaded<'_, '_>,
    witness: &Witness,
    finding: &Finding,
) -> Result<Charted, Error> {
    let other = match &finding.diff {
        Some(diff) => run_of(loaded, &diff.schedule)?,
        None => Runner::default().replay(&mut loaded.script, &witness.setup.without_hold_up(), &[]),
    };
    chart(loaded, &other)
}

fn chart(loaded: &mut Loaded<'_, '_>, witness: &Witness) -> Result<Charted, Error> {
    let why = format!("The run cannot be exported, as {}.", Doubt::Diverged);
    let recording = loaded.record_in(witness, Detail::Route);
    recording
        .and_then(|recording| Charted::of(recording, witness.run.length))
        .ok_or_else(|| error(why, None))
}
