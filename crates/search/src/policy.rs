//! The default policy, which is part of the stored format of schedules, and departures from it.

use rustc_hash::FxHashMap;

use crate::program::{Choice, Ending, Point, Scheduler};
use crate::runner::Witness;
use crate::threads::ThreadId;
use crate::trace::{Switch, Trace};

/// How many choices the default policy lets pass before it turns to a thread that is waiting.
pub(crate) const USUAL_SLICE: u64 = 500_000;
const SHORTEST_SLICE: u64 = 64;

/// A choice, with what the default policy and fairness have to say about it.
pub(crate) struct Offer<'a> {
    pub choice: &'a Choice<'a>,
    pub usual: ThreadId,
    /// A thread that a search must now let go, to be fair.
    pub overdue: Option<ThreadId>,
}

/// Makes the choices of one run.
pub(crate) trait Policy: 'static {
    /// Picks a ready thread, given the steps so far. `None` stops the run.
    fn pick(&mut self, offer: &Offer<'_>, trace: &Trace) -> Option<ThreadId>;

    /// Called once the step is the last in `trace`.
    fn stepped(&mut self, _trace: &Trace) {}
}

/// Makes the choices of a run that is steered from outside this crate.
pub trait Guide: 'static {
    /// Picks a ready thread; `usual` is the default policy's. `None` stops the run.
    fn pick(&mut self, choice: &Choice<'_>, usual: ThreadId) -> Option<ThreadId>;
}

impl<G: Guide> Policy for G {
    fn pick(&mut self, offer: &Offer<'_>, _: &Trace) -> Option<ThreadId> {
        Guide::pick(self, offer.choice, offer.usual)
    }
}

/// The same thread, or else the earliest started.
pub(crate) fn steady(choice: &Choice<'_>) -> ThreadId {
    if choice.can_continue {
        choice.last
    } else {
        choice.ready[0]
    }
}

/// Counts the choices since a thread last ended, or the slice last ran out.
#[derive(Debug)]
pub(crate) struct Slice {
    length: u64,
    used: u64,
}

impl Slice {
    pub fn new(length: u64) -> Self {
        Self { length, used: 0 }
    }

    pub fn runs_out(&mut self, choice: &Choice<'_>) -> bool {
        if choice.at.is_none() {
            self.used = 0;
        }
        if choice.ready.len() < 2 {
            return false;
        }
        let spent = self.used >= self.length;
        self.used = if spent { 0 } else { self.used + 1 };
        spent
    }

    /// Keeps threads that wait for each other in busy loops from looking endless.
    pub fn halve(&mut self) {
        self.length = (self.length / 2).max(SHORTEST_SLICE);
    }
}

#[derive(Debug)]
pub(crate) struct DefaultPolicy {
    slice: Slice,
    now: u64,
    last_went: Vec<u64>,
}

impl DefaultPolicy {
    pub fn new() -> Self {
        Self {
            slice: Slice::new(USUAL_SLICE),
            now: 0,
            last_went: Vec::new(),
        }
    }

    /// Must be asked at every choice, whoever makes it.
    pub fn suggest(&mut self, choice: &Choice<'_>) -> ThreadId {
        self.now += 1;
        *slot(&mut self.last_went, choice.last) = self.now;
        if self.slice.runs_out(choice) {
            self.longest_waiting(choice)
        } else {
            steady(choice)
        }
    }

    pub fn longest_waiting(&self, choice: &Choice<'_>) -> ThreadId {
        let went = |thread: &ThreadId| self.last_went.get(thread.index()).copied().unwrap_or(0);
        let ready = choice.ready.iter().copied();
        ready.min_by_key(went).unwrap_or(choice.last)
    }
}

/// A thread's entry in a table that grows as threads appear.
pub(crate) fn slot<T: Default + Clone>(table: &mut Vec<T>, thread: ThreadId) -> &mut T {
    if table.len() <= thread.index() {
        table.resize(thread.index() + 1, T::default());
    }
    &mut table[thread.index()]
}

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
            replay.steps_left = witness.turns.iter().map(|turn| u64::from(turn.steps)).sum();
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
