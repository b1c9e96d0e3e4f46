//! Finds the passing run that is closest to a failing one.

use photofinish_program::{Program, Setup};

use crate::findings::goal::Goal;
use crate::findings::shrink::shrink;
use crate::running::runner::Runner;
use crate::running::witness::Witness;
use crate::strategies::explorer::{Explorer, Strategy};
use crate::strategies::sample::random::SamplerSeed;

/// The work allowed for dropping switches, and again for a search if no passing run is known.
const BUDGET: u64 = 100_000;

#[derive(Debug, Clone)]
pub enum Passing {
    Found(Box<Witness>),
    /// Every schedule was covered, and none passes.
    Impossible,
    Unknown,
}

/// A run with no hold-up that meets `goal`, and follows `failing` for as long as it can. `known`
/// is any that meets it.
pub fn closest_passing(
    runner: &mut Runner,
    program: &mut dyn Program,
    failing: &Witness,
    goal: Goal<'_>,
    known: Option<&Witness>,
    seed: SamplerSeed,
) -> Passing {
    let longest = known.map_or(failing.run.length, |known| known.run.length);
    let setup = Setup {
        hold_up: None,
        step_bound: failing.setup.step_bound.min(4 * longest + 100_000),
        ..failing.setup.clone()
    };
    let found = |mut witness: Witness| {
        witness.setup.step_bound = failing.setup.step_bound;
        Passing::Found(Box::new(witness))
    };
    let switches = &failing.switches;
    let undelayed = failing.setup.hold_up.map(|_| switches.clone());
    let without = |index: usize| [&switches[..index], &switches[index + 1..]].concat();
    let latest_first = || (0..switches.len()).rev();
    let candidates = (undelayed.into_iter())
        .chain(latest_first().map(without))
        .chain(latest_first().skip(1).map(|kept| switches[..kept].to_vec()));
    let end = runner.work + BUDGET;
    for candidate in candidates {
        if runner.work + longest > end {
            break;
        }
        let witness = runner.replay(program, &setup, &candidate);
        if goal.is_met_by(&witness.run) {
            return found(witness);
        }
    }
    if let Some(known) = known {
        return found(shrink(runner, program, known.clone(), goal, seed).witness);
    }

    // Failures must not cut runs short here, or the steps after them would never be reordered.
    let whole = Setup {
        stop_at_failure: false,
        ..setup
    };
    let mut explorer = Explorer::new(Strategy::Auto, seed);
    let end = runner.work + BUDGET;
    while !explorer.is_done() && runner.work + longest <= end {
        let run = explorer.run(runner, program, &whole);
        if goal.is_met_by(&run) {
            let witness = runner.witness(&whole, run);
            return found(shrink(runner, program, witness, goal, seed).witness);
        }
    }
    match explorer.unproved() {
        None => Passing::Impossible,
        Some(_) => Passing::Unknown,
    }
}
