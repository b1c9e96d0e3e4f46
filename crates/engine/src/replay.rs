//! Reports on the run that a schedule names.

use photofinish_explain as explain;
use photofinish_report::options::Options;
use photofinish_report::recording::Op;
use photofinish_report::schedule::Kind;
use photofinish_report::{Doubt, Error, Report};
use photofinish_search::{Edition, Ending, Runner, Witness};

use crate::cut_short;
use crate::effort::Effort;
use crate::host::{Host, Quiet};
use crate::loaded::{Loaded, report_on};
use crate::one_run;
use crate::schedules::stored::{self, Stored};
use crate::schedules::{Notation, counted, named};
use crate::searching::search;

/// Of the search for a held-up run.
const MOST_RUNS: u64 = 2_000;

/// `schedule` is from a report, or is pairs such as `Thread-1:read`, or is like `turns 1x2 2x1`.
pub fn replay(
    source: &str,
    schedule: &str,
    options: &Options,
    host: &mut (dyn Host + Send),
) -> Report {
    let clock = host.clock();
    let mut may_race = false;
    let report = report_on(source, options, |loaded| {
        let began = clock();
        let mut report = match Notation::of(schedule) {
            Notation::Named => named::replay(loaded, schedule)?,
            Notation::Counted => {
                let witness = counted::run(loaded, schedule)?;
                one_run::report_on_steered(loaded, witness, Vec::new())?
            }
            Notation::Stored => replay_stored(loaded, schedule, &mut may_race)?,
        };
        if options.seconds.is_some() {
            report.search.seconds = clock() - began;
        }
        Ok(report)
    });
    let found = may_race.then(|| punctual_race(source, schedule, options, clock));
    found.flatten().unwrap_or(report)
}

/// A run that is on time can be a finding, which it takes a held-up run beside it to show. So that
/// is looked for as a check would.
fn punctual_race(
    source: &str,
    schedule: &str,
    options: &Options,
    clock: fn() -> f64,
) -> Option<Report> {
    let options = Options {
        executions: Some(MOST_RUNS),
        seconds: options.seconds.map(|limit| limit / 2.0),
        ..options.clone()
    };
    let report = report_on(source, &options, |loaded| {
        Ok(search(loaded, &mut Effort::new(loaded), &mut Quiet(clock)).0)
    });
    (report.findings.first()?.schedule == schedule).then_some(report)
}

/// Whether threads that sleep share something with no lock.
fn sleeps_unguarded(loaded: &mut Loaded<'_, '_>, witness: &Witness) -> bool {
    loaded.record(witness).is_some_and(|recording| {
        recording.events.iter().any(|event| event.op == Op::Sleep)
            && !explain::unguarded(&loaded.source_facts, &recording, &[]).is_empty()
    })
}

fn replay_stored(
    loaded: &mut Loaded<'_, '_>,
    text: &str,
    may_race: &mut bool,
) -> Result<Report, Error> {
    let Stored {
        ending,
        setup,
        switches,
    } = loaded.read_schedule(text)?;
    let mut witness = Runner::default().replay(&mut loaded.script, &setup, &switches);
    // The runs that explain it then go by today's rules too.
    if !witness.run.depends_on_edition {
        witness.setup.edition = Edition::Current;
    }
    let held = setup.hold_up.is_none() || witness.run.deadlines > 0;
    let in_vain = cut_short::is_in_vain(loaded, &witness);
    let fresh = held && !in_vain && stored::ending(&witness.run) == Some(ending);
    if fresh || matches!(witness.run.ending, Ending::Error { .. }) {
        let report = one_run::report(loaded, witness.clone(), Vec::new())?;
        *may_race = report.findings.is_empty()
            && setup.hold_up.is_none()
            && sleeps_unguarded(loaded, &witness);
        return Ok(report);
    }
    let was = match ending.0 {
        Kind::Fails => "the failure",
        Kind::Deadlock => "the deadlock",
        Kind::Hang | Kind::Endless => "the hang",
        Kind::Outcome => "the output",
        Kind::LostUpdate => "the lost update",
    };
    let now = match witness.run.ending {
        _ if in_vain => "Nothing is wrong as far as it goes",
        Ending::Finished => "The run now finishes",
        Ending::Void => "Its hold-up now has no sleep or timeout to outlast",
        _ => "The run now goes wrong in another way",
    };
    let note = format!(
        "The schedule is stale: it no longer gives {was} that it was saved with. {now}. Check the \
         script again to search it afresh."
    );
    Ok(one_run::unfinished(
        loaded,
        &witness,
        Doubt::StaleSchedule,
        vec![note],
    ))
}
