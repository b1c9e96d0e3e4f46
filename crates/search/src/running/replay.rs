//! Makes a run again from its switches.

use photofinish_program::{Choice, Ending, Point, Scheduler, ThreadId};
use rustc_hash::FxHashMap;

use crate::running::default_policy::DefaultPolicy;
use crate::running::policy::Guide;
use crate::running::trace::Switch;
use crate::running::witness::Witness;

/// Follows the default policy but for some switches. One that cannot be made is passed over: it is
/// the run's ending that tells whether a schedule still holds.
#[derive(Debug)]
pub struct Replay {
    switches: FxHashMap<(ThreadId, Option<Point>), ThreadId>,
    default: DefaultPolicy,
    steps_left: u64,
}

impl Replay {
    pub fn new(switches: &[Switch]) -> Self {
        let entry = |switch: &Switch| ((switch.from, switch.at), switch.to);
        Self {
            switches: switches.iter().map(entry).collect(),
            default: DefaultPolicy::new(),
            steps_left: u64::MAX,
        }
    }

    /// Repeats a run, and stops where that run was stopped.
    pub fn of(witness: &Witness) -> Self {
        let mut replay = Self::new(&witness.switches);
        if witness.run.ending == Ending::Stopped {
            replay.steps_left = witness
                .stints
                .iter()
                .map(|stint| u64::from(stint.steps))
                .sum();
        }
        replay
    }
}

impl Guide for Replay {
    fn pick(&mut self, choice: &Choice<'_>, usual: ThreadId) -> Option<ThreadId> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let to = self.switches.get(&(choice.last, choice.at)).copied();
        Some(to.filter(|to| choice.ready.contains(to)).unwrap_or(usual))
    }
}

impl Scheduler for Replay {
    fn choose(&mut self, choice: &Choice<'_>) -> Option<ThreadId> {
        let usual = self.default.suggest(choice);
        Guide::pick(self, choice, usual)
    }
}
