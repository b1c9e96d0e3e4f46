//! Holds a student's script against its exercise, by running both.

use photofinish_course::{Conduct, Exercise};
use photofinish_report::options::Options;
use photofinish_report::world::SOLUTION;
use photofinish_report::{Error, lines};
use photofinish_search::{Runner, Setup, ValuesSeed};
use photofinish_syntax::{assertions, check_nesting};

use crate::loaded::{error, with_loaded};
use crate::spread;

/// A run's conduct is that of its first so many steps.
const STEPS: u64 = 200_000;

/// A sentence that says how `work` falls short of the exercise, if it does.
pub fn shortfall(exercise: &Exercise, work: &str) -> Result<Option<String>, Error> {
    let model = model(exercise)?;
    Ok(conduct(exercise, work)?.shortfall(&model))
}

fn model(exercise: &Exercise) -> Result<Conduct, Error> {
    if exercise.answer.trim().is_empty() {
        // It may be a sketch, with gaps to fill in.
        let starting = conduct(exercise, &exercise.script).unwrap_or_default();
        return Ok(starting.without_output());
    }
    conduct(exercise, &exercise.answer).map_err(|fault| {
        let why = format!("The exercise's answer cannot be run. {}", fault.message);
        error(why, None)
    })
}

fn conduct(exercise: &Exercise, work: &str) -> Result<Conduct, Error> {
    let (source, world) = exercise.setting(work);
    let options = Options {
        world,
        ..Options::default()
    };
    with_loaded(&source, &options, |loaded| {
        let mut asserted = assertions(loaded.source);
        if options.world.harness && check_nesting(work).is_ok() {
            let at = |line: &u32| lines::in_source(options.world.source_of(Some(SOLUTION)), *line);
            asserted.extend(
                assertions(work)
                    .iter()
                    .map(|it| at(it.start())..=at(it.end())),
            );
        }
        let setup = Setup::plain(ValuesSeed(0), STEPS);
        let serial = Runner::default().replay(&mut loaded.script, &setup, &[]);
        let mut conduct = Conduct::default();
        conduct.watch(&loaded.record_threads(&serial)?.0, &asserted);
        if let Some(in_turn) = spread::record(loaded, &serial) {
            conduct.watch(&in_turn, &asserted);
        }
        Ok(conduct)
    })
}
