//! Reports on the run that a schedule names.

use photofinish_report::options::Options;
use photofinish_report::schedule::Kind;
use photofinish_report::{Doubt, Error, Report};
use photofinish_search::{Edition, Ending, Runner};

use crate::cut_short;
use crate::host::Host;
use crate::loaded::{Loaded, report_on};
use crate::one_run;
use crate::schedules::stored::{self, Stored};
use crate::schedules::{Notation, counted, named};

/// `schedule` is from a report, or is pairs such as `Thread-1:read`, or is like `turns 1x2 2x1`.
pub fn replay(
    source: &str,
    schedule: &str,
    options: &Options,
    host: &mut (dyn Host + Send),
) -> Report {
    let clock = host.clock();
    report_on(source, options, |loaded| {
        let began = clock();
        let mut report = match Notation::of(schedule) {
            Notation::Named => named::replay(loaded, schedule)?,
            Notation::Counted => {
                let witness = counted::run(loaded, schedule)?;
                one_run::report_on_steered(loaded, witness, Vec::new())?
            }
            Notation::Stored => replay_stored(loaded, schedule)?,
        };
        if options.seconds.is_some() {
            report.search.seconds = clock() - began;
        }
        Ok(report)
    })
}

fn replay_stored(loaded: &mut Loaded<'_, '_>, text: &str) -> Result<Report, Error> {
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
        return one_run::report(loaded, witness, Vec::new());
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
