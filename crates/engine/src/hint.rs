//! Looks for a way to make a run go wrong, from wherever the reader has steered it to.

use photofinish_report::Error;
use photofinish_report::moment::MOST_STEPS;
use photofinish_report::options::Options;
use photofinish_search::{Choice, Ending, Guide, Runner, Setup, ThreadId, Witness};

use crate::loaded::with_loaded;
use crate::step::{steer, taken};

/// The steps of all the runs that are tried.
const BUDGET: u64 = 150_000;
const MOST_RUNS: u64 = 600;

/// The choices of the simplest such run that was found, or none.
pub fn hint(
    source: &str,
    schedule: Option<&str>,
    choices: &[u32],
    options: &Options,
) -> Result<Vec<u32>, Error> {
    with_loaded(source, options, |loaded| {
        let steered = steer(loaded, schedule, choices, false)?;
        let so_far = choices
            .iter()
            .filter_map(|&it| steered.threads[it as usize]);
        let so_far = Vec::from_iter(so_far);
        let setup = Setup {
            step_bound: steered.witness.run.length + MOST_STEPS as u64,
            ..steered.witness.setup
        };
        let (mut runner, mut spent) = (Runner::default(), 0);
        let runs = (0..MOST_RUNS).map_while(|seed| {
            let guide = Onward {
                so_far: so_far.clone().into_iter(),
                rng: fastrand::Rng::with_seed(seed),
                one_in: [2, 4, 10][seed as usize % 3],
            };
            let (witness, _) = runner.follow(&mut loaded.script, &setup, guide);
            spent += witness.run.length;
            (spent <= BUDGET).then_some(witness)
        });
        let goes_wrong = |it: &Witness| {
            matches!(
                it.run.ending,
                Ending::Failed(_) | Ending::Deadlock(_) | Ending::Hang(_)
            )
        };
        let simplest = runs
            .filter(goes_wrong)
            .min_by_key(|it| (it.stints.len(), it.run.length));
        match simplest {
            Some(witness) => Ok(taken(&witness, &loaded.record_threads(&witness)?.1)),
            None => Ok(Vec::new()),
        }
    })
}

/// Makes the reader's choices, and then switches at one step in so many.
struct Onward {
    so_far: std::vec::IntoIter<ThreadId>,
    rng: fastrand::Rng,
    one_in: u32,
}

impl Guide for Onward {
    fn pick(&mut self, choice: &Choice<'_>, usual: ThreadId) -> Option<ThreadId> {
        self.so_far
            .next()
            .or_else(|| match self.rng.u32(..self.one_in) {
                0 => self.rng.choice(choice.ready.iter().copied()),
                _ => Some(usual),
            })
    }
}
