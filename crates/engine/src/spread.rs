//! Looks for unguarded variables in a run that gives every thread its turn.
//!
//! In the serial run one worker often takes every job, so that nothing seems to be shared.

use photofinish_explain as explain;
use photofinish_report::Guard;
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

/// Adds those that `guards`, which come from the `usual` run, do not mention.
pub fn add_unguarded(
    loaded: &mut Loaded<'_, '_>,
    usual: &Witness,
    proved: bool,
    guards: &mut Vec<Guard>,
) {
    if usual.run.length > LONGEST_RUN || usual.run.ending != Ending::Finished {
        return;
    }
    let setup = photofinish_search::Setup {
        step_bound: 2 * LONGEST_RUN,
        ..usual.setup.clone()
    };
    let (witness, _) = Runner::default().follow(&mut loaded.script, &setup, InTurn);
    let is_whole = witness.run.ending == Ending::Finished;
    if let Some(recording) = is_whole.then(|| loaded.record(&witness)).flatten() {
        let mut more = explain::guards(&loaded.source_facts, &recording, proved);
        more.retain(|new| new.unguarded && guards.iter().all(|it| it.variable != new.variable));
        guards.splice(0..0, more);
    }
}
