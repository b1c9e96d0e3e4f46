//! Finds a run that shows the same thing with the fewest preemptions, then the fewest switches.
//!
//! It *edits* the best run so far by dropping switches and joining stints. It then *enumerates* the
//! schedules with fewer preemptions, which alone can show that the run is minimal. If those are too
//! many, it *gambles* on random ones.
//!
//! Invariant: the best run always meets the goal, and is only replaced by a cheaper one that has
//! been run and meets it too.
//!
//! A random walk loses an update among thirty threads, with twelve preemptions. Editing drops halves
//! of its switches, then quarters, until the one between a read and its write is left.

use fastrand::Rng;
use photofinish_program::{Access, Ending, Position, Program, Run, Setup};
use rustc_hash::FxHashSet;

use crate::causality::order::Order;
use crate::findings::gamble::Gamble;
use crate::findings::goal::Goal;
use crate::findings::rota::{Allowance, Rota, allowances};
use crate::findings::symptom::Symptom;
use crate::running::policy::Policy;
use crate::running::replay::Replay;
use crate::running::runner::Runner;
use crate::running::trace::Trace;
use crate::running::witness::Witness;
use crate::strategies::bounded::Enumeration;
use crate::strategies::sample::random::SamplerSeed;

/// The work allowed for editing a schedule.
const EDITING: u64 = 50_000;
/// The same, while the schedule is still hard to follow.
const URGENT_EDITING: u64 = 4_000_000;
/// The work allowed for trying every schedule with fewer preemptions.
const ENUMERATING: u64 = 60_000;
/// The work allowed for trying random ones, if that did not get through them all.
const GAMBLING: u64 = 80_000;
/// With more orders of whole threads than this, that work would be spent in vain.
const HOPELESS_BREADTH: usize = 5_000;

#[derive(Debug, Clone)]
pub struct Shrunk {
    pub witness: Witness,
    /// No schedule with fewer preemptions meets the goal.
    pub minimal: bool,
}

/// `witness` must meet `goal`. Its hold-up, if any, is kept.
pub fn shrink(
    runner: &mut Runner,
    program: &mut dyn Program,
    witness: Witness,
    goal: Goal<'_>,
    seed: SamplerSeed,
) -> Shrunk {
    let mut shrinker = Shrinker::new(runner, program, witness, goal);
    shrinker.edit();
    let edited = shrinker.best.cost();
    let minimal = shrinker.enumerate();
    if !minimal {
        shrinker.gamble(seed);
    }
    if shrinker.best.cost() < edited {
        shrinker.began = shrinker.runner.work;
        shrinker.edit();
    }
    Shrunk {
        minimal: minimal || shrinker.best.preemptions == 0,
        witness: shrinker.best,
    }
}

/// Only takes switches away, so what is left is one of the races that `witness` has.
pub(crate) fn trim(
    runner: &mut Runner,
    program: &mut dyn Program,
    witness: Witness,
    goal: Goal<'_>,
) -> Witness {
    let mut shrinker = Shrinker::new(runner, program, witness, goal);
    shrinker.edit();
    shrinker.best
}

struct Shrinker<'a> {
    runner: &'a mut Runner,
    program: &'a mut dyn Program,
    setup: Setup,
    goal: Goal<'a>,
    best: Witness,
    began: u64,
}

impl<'a> Shrinker<'a> {
    fn new(
        runner: &'a mut Runner,
        program: &'a mut dyn Program,
        witness: Witness,
        goal: Goal<'a>,
    ) -> Self {
        let mut setup = witness.setup.clone();
        if !matches!(goal, Goal::Shows(Symptom::Endless)) {
            // An edit may leave a busy loop running, with nothing to make it give way.
            setup.step_bound = setup.step_bound.min(4 * witness.run.length + 10_000);
        }
        Self {
            began: runner.work,
            runner,
            program,
            setup,
            goal,
            best: witness,
        }
    }

    fn can_edit(&self) -> bool {
        let urgent = self.best.preemptions > 1 || self.best.switches.len() > 4;
        let allowed = if urgent { URGENT_EDITING } else { EDITING };
        !self.best.switches.is_empty()
            && self.runner.work - self.began + self.best.work() <= allowed
    }

    fn attempt(&mut self, policy: impl Policy) -> bool {
        self.can_edit() && {
            let (run, _) = self.runner.run(self.program, &self.setup, policy);
            self.adopt(run)
        }
    }

    fn adopt(&mut self, run: Run) -> bool {
        let better = self.goal.is_met_by(&run)
            && (self.setup.hold_up.is_none() || run.deadlines > 0)
            && self.runner.cost() < self.best.cost();
        if better {
            self.best = self.runner.witness(&self.best.setup, run);
        }
        better
    }

    fn edit(&mut self) {
        loop {
            let before = self.best.cost();
            self.cut_tail();
            self.drop_switches();
            self.merge_stints();
            self.put_off_stints();
            if self.best.cost() == before {
                return;
            }
        }
    }

    fn cut_tail(&mut self) {
        let mut kept = 1;
        while 2 * kept < self.best.switches.len()
            && !self.attempt(Replay::new(&self.best.switches[..kept]))
        {
            kept *= 4;
        }
    }

    fn drop_switches(&mut self) {
        let mut chunk = self.best.switches.len().div_ceil(2);
        while chunk > 0 {
            let mut end = self.best.switches.len();
            while end > 0 && self.can_edit() {
                let start = end.saturating_sub(chunk);
                let mut switches = self.best.switches.clone();
                switches.drain(start..end);
                self.attempt(Replay::new(&switches));
                end = start.min(self.best.switches.len());
            }
            chunk /= 2;
        }
    }

    /// Tries joining each stint to its thread's next: by going on at once, and by starting later.
    fn merge_stints(&mut self) {
        let mut index = 0;
        while index < self.best.stints.len() && self.can_edit() {
            let allowances = allowances(&self.best.stints);
            let mut later = allowances.clone();
            let thread = later.remove(index).thread;
            let mut sooner = allowances.clone();
            let next = allowances[index + 1..]
                .iter()
                .find(|next| next.thread == thread);
            sooner[index].until = next.map_or(u32::MAX, |next| next.until);
            let preempted = self.best.stints[index].preempted;
            let merged = (preempted && self.attempt(Rota::new(sooner)))
                || ((preempted || next.is_some()) && self.attempt(Rota::new(later)));
            index += usize::from(!merged);
        }
    }

    /// Tries putting each preempted stint where its thread may block by itself: last, or as soon as
    /// every other thread has had a stint.
    fn put_off_stints(&mut self) {
        for index in (0..self.best.stints.len()).rev() {
            if self
                .best
                .stints
                .get(index)
                .is_some_and(|stint| stint.preempted)
                && self.can_edit()
            {
                let mut allowances = allowances(&self.best.stints);
                let until = u32::MAX;
                let allowance = allowances.remove(index);
                let mut seen = FxHashSet::from_iter([allowance.thread]);
                let firsts = (0..allowances.len()).filter(|&at| seen.insert(allowances[at].thread));
                let all_begun = firsts.last().map_or(0, |at| at + 1);
                let mut places = vec![allowances.len(), all_begun.max(index)];
                places.dedup();
                for place in places {
                    let mut edited = allowances.clone();
                    edited.insert(place, Allowance { until, ..allowance });
                    if self.attempt(Rota::new(edited)) {
                        break;
                    }
                }
            }
        }
    }

    /// Whether it was shown that no schedule with fewer preemptions meets the goal.
    ///
    /// Preempting a thread before a step that races with nothing is no different from doing so a
    /// step later. The places that race are gathered on the way, until a whole pass adds none.
    fn enumerate(&mut self) -> bool {
        let end = self.runner.work + ENUMERATING;
        let (mut places, mut order) = (FxHashSet::default(), Order::default());
        let mut complete = true;
        let mut bound = 0;
        while bound < self.best.preemptions {
            let known = places.len();
            let mut schedules = Enumeration::new(bound).only_at(places.clone());
            while !schedules.is_done() && bound < self.best.preemptions {
                if self.runner.work + self.best.work() > end {
                    return false;
                }
                let run = schedules.run(self.runner, self.program, &self.setup);
                complete &= !matches!(run.ending, Ending::Limit(_) | Ending::Stopped);
                if self.best.preemptions > 1 {
                    complete &= add_places(&mut places, &mut order, &self.runner.trace);
                }
                self.adopt(run);
                if bound == 0 && schedules.breadth() > HOPELESS_BREADTH {
                    return false;
                }
            }
            bound += u32::from(bound == 0 || places.len() == known);
        }
        complete
    }

    /// Tries random orders of the threads, with only some of the preemptions that are known to help.
    fn gamble(&mut self, seed: SamplerSeed) {
        let began = self.runner.work;
        let mut rng = seed.rng();
        while let Some(fewer) = self.best.preemptions.checked_sub(1) {
            let allowed = if fewer == 0 { GAMBLING / 8 } else { GAMBLING };
            if self.runner.work - began + self.best.work() > allowed {
                return;
            }
            let gamble = Gamble::new(Rng::with_seed(rng.u32(..).into()), &self.best, fewer);
            let (run, _) = self.runner.run(self.program, &self.setup, gamble);
            self.adopt(run);
        }
    }
}

/// Adds the places where a preemption could change a run. False if it is too large to tell.
fn add_places(places: &mut FxHashSet<Position>, order: &mut Order, trace: &Trace) -> bool {
    if trace.truncated || order.analyse(trace, trace.len()).is_err() {
        return false;
    }
    places.extend(order.racing_positions(trace));
    // A step that ends the run or shuts a gate keeps the steps that it races with from being taken.
    let may_shut = |access: &Access| access.kind.changes() && access.open_gates != 0;
    let hides = |&step: &u32| step + 1 == trace.len() || trace.accesses(step).iter().any(may_shut);
    let hiding = (0..trace.len()).filter(hides);
    places.extend(hiding.map(|step| trace.step(step).point.position));
    true
}
