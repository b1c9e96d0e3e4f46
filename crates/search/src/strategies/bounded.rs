//! Every schedule with at most so many preemptions.

use std::mem;

use photofinish_program::{Point, Position, Program, Run, Setup, ThreadId};
use rustc_hash::FxHashSet;

use crate::running::default_policy::steady;
use crate::running::policy::{Offer, Policy};
use crate::running::runner::Runner;
use crate::running::trace::Trace;
use crate::running::witness::Witness;

#[derive(Debug, Default)]
pub struct Enumeration {
    bound: u32,
    /// The only places where a thread is preempted. `None` leaves no schedule out.
    places: Option<FxHashSet<Position>>,
    /// For each choice with alternatives: which is taken, and how many there are.
    path: Vec<(usize, usize)>,
    depth: usize,
    done: bool,
}

impl Enumeration {
    pub fn new(most_preemptions: u32) -> Self {
        Self {
            bound: most_preemptions,
            ..Self::default()
        }
    }

    pub(crate) fn only_at(self, places: FxHashSet<Position>) -> Self {
        let places = Some(places);
        Self { places, ..self }
    }

    /// Makes the next run, if any is left.
    pub fn next(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: &Setup,
    ) -> Option<Witness> {
        let run = (!self.done).then(|| self.run(runner, program, setup))?;
        Some(runner.witness(setup, run))
    }

    /// The product of the choices on the way to the next run.
    pub(crate) fn breadth(&self) -> usize {
        let counts = self.path.iter().map(|&(_, count)| count);
        counts.fold(1, usize::saturating_mul)
    }

    pub(crate) fn is_done(&self) -> bool {
        self.done
    }

    pub(crate) fn run(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: &Setup,
    ) -> Run {
        self.depth = 0;
        let run;
        (run, *self) = runner.run(program, setup, mem::take(self));
        while self
            .path
            .pop_if(|(taken, count)| *taken + 1 >= *count)
            .is_some()
        {}
        match self.path.last_mut() {
            Some((taken, _)) => *taken += 1,
            None => self.done = true,
        }
        run
    }
}

impl Policy for Enumeration {
    fn pick(&mut self, offer: &Offer<'_>, trace: &Trace) -> Option<ThreadId> {
        let choice = offer.choice;
        let first = steady(choice);
        let is_left_out =
            |(places, at): (&FxHashSet<Position>, Point)| !places.contains(&at.position);
        let must_go_on = || {
            trace.preemptions >= self.bound
                || self.places.as_ref().zip(choice.at).is_some_and(is_left_out)
        };
        if choice.ready.len() == 1 || (choice.can_continue && must_go_on()) {
            return Some(first);
        }
        if self.depth == self.path.len() {
            self.path.push((0, choice.ready.len()));
        }
        let (taken, _) = self.path[self.depth];
        self.depth += 1;
        let others = choice.ready.iter().copied().filter(|&other| other != first);
        [first].into_iter().chain(others).nth(taken)
    }
}
