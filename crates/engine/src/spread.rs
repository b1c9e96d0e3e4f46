//! Runs that give every thread its turn.
//!
//! In the serial run one worker often takes every job, so that nothing seems to be shared.

use photofinish_report::Guard;
use photofinish_report::recording::{Op, Recording};
use photofinish_search::{Choice, Ending, Guide, Runner, ThreadId, Witness};
use rustc_hash::FxHashSet;

use crate::loaded::Loaded;

const LONGEST_RUN: u64 = 5_000;
const MOST_SHUFFLES: u64 = 40;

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

struct AtRandom(fastrand::Rng);

impl Guide for AtRandom {
    fn pick(&mut self, choice: &Choice<'_>, _usual: ThreadId) -> Option<ThreadId> {
        self.0.choice(choice.ready.iter().copied())
    }
}

/// `None` unless it and the `usual` run are short, and finish.
pub fn record(loaded: &mut Loaded<'_, '_>, usual: &Witness) -> Option<Recording> {
    record_by(InTurn, loaded, usual)
}

/// Whether a thread writes what it has read, while others may be running.
pub fn has_update(run: &Recording) -> bool {
    let mut read = FxHashSet::default();
    let mut events = run.events.iter().filter(|it| it.step > 0 && !it.library);
    events.any(|it| {
        read.extend(it.reads().then_some((it.thread, it.place)));
        it.op == Op::Write && read.contains(&(it.thread, it.place))
    })
}

/// Threads that take strict turns can stay just out of each other's way, so this tries other runs.
pub fn lost_updates(loaded: &mut Loaded<'_, '_>, usual: &Witness) -> Vec<Guard> {
    for seed in 0..MOST_SHUFFLES.min(LONGEST_RUN / usual.run.length.max(1) + 1) {
        let Some(run) = record_by(AtRandom(fastrand::Rng::with_seed(seed)), loaded, usual) else {
            break;
        };
        let mut guards = photofinish_explain::guards(&loaded.source_facts, &run, true);
        guards.retain(|it| it.loses_update);
        if !guards.is_empty() {
            return guards;
        }
    }
    Vec::new()
}

fn record_by(guide: impl Guide, loaded: &mut Loaded<'_, '_>, usual: &Witness) -> Option<Recording> {
    if usual.run.length > LONGEST_RUN || usual.run.ending != Ending::Finished {
        return None;
    }
    let setup = photofinish_search::Setup {
        step_bound: 2 * LONGEST_RUN,
        ..usual.setup.clone()
    };
    let (witness, _) = Runner::default().follow(&mut loaded.script, &setup, guide);
    (witness.run.ending == Ending::Finished).then(|| loaded.record(&witness))?
}
