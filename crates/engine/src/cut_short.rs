//! A run that is stopped on purpose: after a lost update, or once round the cycle of a livelock. With
//! other choices or another script it is stopped all the same, and may then show nothing.

use photofinish_explain::diagnose::diagnose;
use photofinish_explain::{Facts, Input};
use photofinish_report::schedule::USUAL_STEP_BOUND;
use photofinish_report::{Pattern, Verdict};
use photofinish_search::{Cycle, Ending, Limit, Manner, Setup, Witness, is_livelock};

use crate::loaded::Loaded;

/// What the explanation needs to know of where the run stopped.
pub fn facts(witness: &Witness) -> Facts {
    match (witness.setup.manner, &witness.run.ending) {
        (_, &Ending::Lost(line)) => Facts {
            lost_on: Some(line),
            ..Facts::default()
        },
        (Manner::Cycling(cycle), Ending::Hang(_)) => Facts {
            cycle_from: Some(cycle.from),
            ..Facts::default()
        },
        _ => Facts::default(),
    }
}

/// Whether the run was stopped without having shown what it was stopped for.
pub fn is_in_vain(loaded: &mut Loaded<'_, '_>, witness: &Witness) -> bool {
    match (witness.setup.manner, &witness.run.ending) {
        (Manner::Cycling(cycle), Ending::Hang(_)) => {
            !is_livelock(&mut loaded.script, witness, cycle)
        }
        (Manner::Watching(_), Ending::Limit(Limit::Steps)) => true,
        (_, Ending::Lost(_)) => loaded.record(witness).is_none_or(|recording| {
            let input = Input {
                source: &loaded.source_facts,
                recording: &recording,
                kind: Verdict::Varies,
                passing: None,
                facts: &facts(witness),
                max_frames: None,
            };
            diagnose(&input).pattern != Some(Pattern::LostUpdate)
        }),
        _ => false,
    }
}

/// One in which the same choices can be made, and the run then goes on.
pub fn without_cut(setup: &Setup) -> Setup {
    let manner = match setup.manner {
        Manner::Cycling(_) => Manner::Cycling(Cycle {
            from: u32::MAX,
            steps: 0,
        }),
        _ => Manner::Usual,
    };
    Setup {
        manner,
        step_bound: USUAL_STEP_BOUND,
        ..setup.clone()
    }
}
