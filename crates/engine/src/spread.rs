//! A run that gives every thread its turn.
//!
//! In the serial run one worker often takes every job, so that nothing seems to be shared.

use photofinish_report::recording::Recording;
use photofinish_search::{Choice, Ending, Guide, Runner, ThreadId, Witness};

use crate::loaded::Loaded;

const LONGEST_RUN: u64 = 5_000;

struct InTurn;

impl Guide for InTurn {
    fn pick(&mut self, choice: &Choice<'_>, _usual: ThreadId) -> Option<ThreadId> {
        let next = choice
            .ready
            .iter()
            .filter(|it| it.0 > choice.last.0)
            .min_by_key(|it| it.0);
        next.or(choice.ready.first()).copied()
    }
}

/// `None` unless it and the `usual` run are short, and finish.
pub fn record(loaded: &mut Loaded<'_, '_>, usual: &Witness) -> Option<Recording> {
    if usual.run.length > LONGEST_RUN || usual.run.ending != Ending::Finished {
        return None;
    }
    let setup = photofinish_search::Setup {
        step_bound: 2 * LONGEST_RUN,
        ..usual.setup.clone()
    };
    let (witness, _) = Runner::default().follow(&mut loaded.script, &setup, InTurn);
    (witness.run.ending == Ending::Finished).then(|| loaded.record(&witness))?
}
