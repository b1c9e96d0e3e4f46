//! Optimal dynamic partial-order reduction: one run for each class of equivalent schedules.
//!
//! This is the algorithm of Abdulla, Aronis, Jonsson and Sagonas. Two schedules are in one *class*
//! if they order all conflicting steps alike. Once a run is over, each of its races is *reversed*:
//! that gives a *branch*, the steps that a later run takes at the depth of the race's first step. A
//! *sleeper* is a step that has been tried at some depth, with all that can follow it. It is not
//! tried again until a step that conflicts with it wakes it.
//!
//! Invariant: at each depth of the current run, each class that shares the steps so far has been
//! run, begins with a sleeper, or is reached through a branch that is waiting or yet to be found.
//!
//! Let A write x, and B and C each read it. The first run is `A B C`, with races A-B and A-C, which
//! give the branches `B` and `C`. For `B`, A's write goes to sleep, and B's read wakes it: `B A C`.
//! The race A-C there gives `B C A`. For `C`, the write wakes but B's read sleeps on, as two reads
//! commute, so the run is `C A B`, and `C B A` is never made. That is four runs, of six schedules.
//!
//! The algorithm needs exact footprints, with which every branch wakes every sleeper. Some of ours
//! are guesses. A sleeper that outlasts a branch is a *stray*, and is treated as in source-set DPOR
//! from there on, which can abandon runs but misses none.

mod coarse;
mod footprint;
mod idle;
mod wakeup;

use std::collections::{BTreeMap, VecDeque};
use std::mem;

use photofinish_program::{Choice, Ending, Point, Program, Run, Setup, ThreadId};

use crate::causality::order::{Order, Race};
use crate::running::default_policy::steady;
use crate::running::policy::{Offer, Policy};
use crate::running::runner::Runner;
use crate::running::trace::Trace;
use crate::strategies::dpor::coarse::racing_coarse_step;
use crate::strategies::dpor::footprint::Footprint;
use crate::strategies::dpor::idle::idle_from;
use crate::strategies::dpor::wakeup::{Forest, Lead, NodeId, Reversal};
use crate::strategies::unproved::Unproved;

const MAX_FOREST: usize = 1_500_000;
/// The most steps to look at while reversing the races of one run.
const MAX_EFFORT: u64 = 200_000_000;
/// How many steps can be looked at in the time it takes to run one.
const EFFORT_PER_STEP: u64 = 64;
const NEVER: u32 = u32::MAX;

/// A step whose every continuation has been covered. It stays so until something conflicts with it.
#[derive(Debug)]
struct Sleeper {
    thread: ThreadId,
    footprint: Footprint,
    from: u32,
    /// The last depth at which it is asleep.
    until: u32,
    /// The depth at which it outlasted a branch.
    stray_from: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Dpor {
    /// The steps that the next run repeats.
    prefix: Vec<(ThreadId, Point)>,
    /// The branches to choose from next, once past the prefix.
    ahead: Option<NodeId>,
    /// The branches that wait at each depth.
    branches: BTreeMap<u32, NodeId>,
    forest: Forest,
    /// In order of `from`.
    sleepers: Vec<Sleeper>,
    /// Indexes of the sleepers that are still asleep in this run.
    asleep: Vec<usize>,
    /// Every ready thread was asleep, so the run was cut short.
    abandoned: bool,
    scratch: VecDeque<u32>,
    /// Of the last run.
    pub order: Order,
    pub unproved: Option<Unproved>,
    pub done: bool,
}

impl Dpor {
    /// Makes the next run. The first is the serial one.
    pub fn run(&mut self, runner: &mut Runner, program: &mut dyn Program, setup: &Setup) -> Run {
        let (run, this) = runner.run(program, setup, Box::new(mem::take(self)));
        *self = *this;
        self.forest.discard(self.ahead.take());
        match self.plan(&runner.trace, setup, &run) {
            Ok(effort) => runner.work += effort / EFFORT_PER_STEP,
            Err(unproved) => {
                *self = Self::default();
                (self.unproved, self.done) = (Some(unproved), true);
            }
        }
        run
    }

    fn plan(&mut self, trace: &Trace, setup: &Setup, run: &Run) -> Result<u64, Unproved> {
        let abandoned = mem::take(&mut self.abandoned);
        match run.ending {
            _ if self.unproved == Some(Unproved::Diverged) => return Err(Unproved::Diverged),
            Ending::Stopped if !abandoned => return Err(Unproved::Unfinished),
            Ending::Error { .. } => return Err(Unproved::Unfinished),
            Ending::Limit(limit) => return Err(Unproved::Limit(limit)),
            _ if trace.truncated => return Err(Unproved::TooLarge),
            _ if trace.steps.len() < self.prefix.len() => return Err(Unproved::Diverged),
            _ => {}
        }
        let length = run.redundant_from.map_or(trace.len(), |from| from as u32);
        let idle = setup.hold_up.and_then(|hold_up| idle_from(trace, hold_up));
        let analysed = (self.order).analyse(trace, length.min(idle.unwrap_or(trace.len())));
        analysed.map_err(|_| Unproved::TooLarge)?;
        if let Some(line) = racing_coarse_step(trace, &self.order.races) {
            self.unproved.get_or_insert(Unproved::Coarse(line));
        }
        let mut effort = 0;
        // Races in the prefix are reversed again, as the steps that are free of them have changed.
        for index in 0..self.order.races.len() {
            let race = self.order.races[index];
            effort += self.reverse(trace, &race);
            if effort > MAX_EFFORT || self.forest.size > MAX_FOREST {
                return Err(Unproved::TooLarge);
            }
        }
        self.backtrack(trace)?;
        Ok(effort)
    }

    fn reverse(&mut self, trace: &Trace, race: &Race) -> u64 {
        let depth = race.first;
        let mut reversal = Reversal::new(trace, &self.order, race, &mut self.scratch);
        let covered = (self.sleepers.iter_mut())
            .take_while(|sleeper| sleeper.from <= depth)
            .filter(|sleeper| sleeper.until >= depth)
            .any(
                |sleeper| match reversal.lead(sleeper.thread, &sleeper.footprint) {
                    Some(Lead::Step(_)) if sleeper.stray_from <= depth => {
                        // A guess woke it later in this run, and the branch must be free to follow.
                        sleeper.until = depth - 1;
                        false
                    }
                    Some(Lead::Absent) => sleeper.stray_from > depth,
                    lead => lead.is_some(),
                },
            );
        if !covered {
            let first = self.branches.get(&depth).copied();
            let first = self.forest.insert(first, &mut reversal);
            self.branches.extend(first.map(|first| (depth, first)));
        }
        reversal.effort + self.sleepers.len() as u64
    }

    /// Sets up the deepest branch that is left.
    fn backtrack(&mut self, trace: &Trace) -> Result<(), Unproved> {
        while let Some((depth, first)) = self.branches.pop_last() {
            if depth >= trace.len() {
                return Err(Unproved::Diverged);
            }
            let kept = self
                .sleepers
                .partition_point(|sleeper| sleeper.from <= depth);
            self.sleepers.truncate(kept);
            self.sleepers.push(Sleeper {
                thread: trace.step(depth).thread,
                footprint: Footprint::of(trace, depth, depth),
                from: depth,
                until: NEVER,
                stray_from: NEVER,
            });
            self.asleep.clear();
            for (index, sleeper) in self.sleepers.iter_mut().enumerate() {
                if sleeper.stray_from > depth {
                    sleeper.stray_from = NEVER;
                }
                if sleeper.until >= depth {
                    sleeper.until = NEVER;
                    self.asleep.push(index);
                }
            }
            self.ahead = Some(first);
            while let Some(id) = self.ahead
                && self.is_asleep(self.forest.get(id).thread)
            {
                self.drop_branch(id, depth);
            }
            if self.ahead.is_some() {
                self.prefix.truncate(depth as usize);
                let new = &trace.steps[self.prefix.len()..depth as usize];
                self.prefix
                    .extend(new.iter().map(|step| (step.thread, step.point)));
                return Ok(());
            }
        }
        self.done = true;
        Ok(())
    }

    fn is_asleep(&self, thread: ThreadId) -> bool {
        (self.asleep.iter()).any(|&index| self.sleepers[index].thread == thread)
    }

    fn wake(&mut self, after: u32, wakes: impl Fn(&Sleeper) -> bool) {
        self.asleep.retain(|&index| {
            let sleeper = &mut self.sleepers[index];
            if wakes(sleeper) {
                sleeper.until = after;
            }
            sleeper.until == NEVER
        });
    }

    /// Takes the first branch that can be taken, and leaves the others for later runs.
    fn follow_branch(&mut self, choice: &Choice<'_>, depth: u32) -> Option<ThreadId> {
        while let Some(id) = self.ahead {
            let node = self.forest.get(id);
            let ready = choice.ready.contains(&node.thread);
            if ready && !self.is_asleep(node.thread) {
                let node = self.forest.take(id);
                self.branches
                    .extend(node.next_sibling.map(|next| (depth, next)));
                self.ahead = node.first_child;
                return Some(node.thread);
            }
            if !ready && !node.tentative {
                self.unproved.get_or_insert(Unproved::HiddenWait);
            }
            self.drop_branch(id, depth);
        }
        None
    }

    fn drop_branch(&mut self, id: NodeId, depth: u32) {
        let node = self.forest.take(id);
        self.forest.discard(node.first_child);
        self.ahead = node.next_sibling;
        self.mark_strays(depth);
    }

    fn mark_strays(&mut self, depth: u32) {
        for &index in &self.asleep {
            let sleeper = &mut self.sleepers[index];
            if sleeper.from < depth {
                sleeper.stray_from = sleeper.stray_from.min(depth);
            }
        }
    }
}

impl Policy for Box<Dpor> {
    fn pick(&mut self, offer: &Offer<'_>, trace: &Trace) -> Option<ThreadId> {
        let (choice, depth) = (offer.choice, trace.len());
        if let Some(&(thread, _)) = self.prefix.get(depth as usize) {
            if !choice.ready.contains(&thread) {
                self.unproved = Some(Unproved::Diverged);
                return None;
            }
            return Some(thread);
        }
        let past_fork = depth as usize > self.prefix.len();
        if past_fork && trace.barriers.last() == Some(&depth) {
            self.wake(depth - 1, |_| true);
        }
        if let Some(thread) = self.follow_branch(choice, depth) {
            return Some(thread);
        }
        self.mark_strays(depth);
        if let Some(thread) = offer.overdue.filter(|_| past_fork) {
            self.wake(depth - 1, |sleeper| sleeper.thread == thread);
            return Some(thread);
        }
        let mut preferred = [steady(choice)]
            .into_iter()
            .chain(choice.ready.iter().copied());
        let awake = preferred.find(|&thread| !self.is_asleep(thread));
        self.abandoned = awake.is_none();
        awake
    }

    fn stepped(&mut self, trace: &Trace) {
        let depth = trace.len() - 1;
        match self.prefix.get(depth as usize) {
            Some(&(_, point)) if point != trace.step(depth).point => {
                self.unproved = Some(Unproved::Diverged)
            }
            Some(_) => {}
            None => {
                let accesses = trace.accesses(depth);
                self.wake(depth, |sleeper| sleeper.footprint.conflicts_with(accesses));
            }
        }
    }
}
