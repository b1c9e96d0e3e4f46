//! Random schedules, aimed by what earlier runs have shown.
//!
//! Before each run a *plan* is drawn from the program's *profile*. It has *pauses*, which say when
//! the running thread gives way, and a *ranking*, which says who goes then. A thread that pauses
//! drops to last, as in PCT (Burckhardt, Kothari, Musuvathi and Nagarakatte).
//!
//! Invariant: a run is fair, as an overdue thread always goes next, and it proves nothing.
//!
//! Thirty threads each read and write a counter, and the profile knows that both places race. A plan
//! pauses the third visit to the write. That thread drops behind the other 27, and overwrites them.

pub mod plan;
pub mod profile;
pub mod random;

use std::mem;

use fastrand::Rng;
use photofinish_program::{Choice, Point, Program, Run, Setup, ThreadId};

use crate::causality::order::Order;
use crate::running::per_thread::slot;
use crate::running::policy::{Offer, Policy};
use crate::running::runner::Runner;
use crate::running::trace::Trace;
use crate::strategies::sample::plan::{
    Among, MOST_SWITCHES, Method, Pauses, Plan, Planner, Ranking,
};
use crate::strategies::sample::profile::Profile;
use crate::strategies::sample::random::{SamplerSeed, draw};

#[derive(Debug)]
pub(crate) struct Sampler {
    pub profile: Profile,
    rng: Rng,
    runs: u64,
    order: Order,
    plan: Plan,
}

impl Sampler {
    pub fn new(seed: SamplerSeed) -> Self {
        Self {
            profile: Profile::default(),
            rng: seed.rng(),
            runs: 0,
            order: Order::default(),
            plan: Plan::default(),
        }
    }

    pub fn run(
        &mut self,
        method: Method,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: &Setup,
    ) -> Run {
        let mut planner = Planner {
            profile: &self.profile,
            rng: &mut self.rng,
            runs: self.runs,
        };
        self.plan = planner.draw(method);
        let (run, this) = runner.run(
            program,
            setup,
            Box::new(mem::replace(self, Self::new(SamplerSeed(0)))),
        );
        *self = *this;
        self.runs += 1;
        let trace = &runner.trace;
        // Seven, so that every method has its turn.
        if (self.runs <= 16 || self.runs.is_multiple_of(7))
            && setup.hold_up.is_none()
            && self.order.analyse(trace, trace.len()).is_ok()
        {
            self.profile.learn(trace, &self.order);
        }
        run
    }

    fn pauses(&mut self, thread: ThreadId, at: Point) -> bool {
        let profile = &self.profile;
        let counts = |among| match among {
            Among::All => true,
            Among::Racing => profile.races_at(at.position),
            Among::Edges => profile.races_at(at.position) && profile.is_at_edge(thread, at),
            Among::At(position) => position == at.position,
        };
        match &mut self.plan.pauses {
            Pauses::Counted(changes) => {
                let before = changes.len();
                changes.retain_mut(|(among, left)| {
                    *left -= u32::from(counts(*among));
                    *left > 0
                });
                changes.len() < before
            }
            Pauses::Everyone { places, turn } => {
                places.contains(&at.position)
                    && turn.map_or(at.occurrence < MOST_SWITCHES, |turn| turn == at.occurrence)
            }
            Pauses::Chance(among, one_in) => counts(*among) && self.rng.u32(0..*one_in) == 0,
        }
    }

    /// Moves a thread above (1) or below (-1) all the others.
    fn rerank(&mut self, thread: ThreadId, direction: i64) {
        self.plan.reranked += 1;
        let priority = direction * (i64::from(u32::MAX) + self.plan.reranked);
        *slot(&mut self.plan.priorities, thread) = Some(priority);
    }

    fn best(&mut self, ready: &[ThreadId]) -> Option<ThreadId> {
        let (plan, rng, profile) = (&mut self.plan, &mut self.rng, &self.profile);
        if plan.ranking == Ranking::Unranked {
            return Some(draw(rng, ready));
        }
        ready.iter().copied().min_by_key(|&thread| {
            let first = || match plan.ranking {
                Ranking::AsStarted | Ranking::Unranked => 0,
                Ranking::Reversed => thread.0.into(),
                Ranking::Shuffled => rng.u32(..).into(),
                Ranking::ByRole => shared_priority(rng, profile.peers(thread)),
            };
            -*slot(&mut plan.priorities, thread).get_or_insert_with(first)
        })
    }

    /// One of `others`, with each of their roles as likely as the next.
    fn draw_by_role(&mut self, mut others: Vec<ThreadId>) -> ThreadId {
        let profile = &self.profile;
        let mut roles: Vec<_> = others.iter().map(|&thread| profile.role(thread)).collect();
        roles.sort_unstable();
        roles.dedup();
        let role = draw(&mut self.rng, &roles);
        others.retain(|&thread| profile.role(thread) == role);
        draw(&mut self.rng, &others)
    }
}

/// Low enough that the best of `peers` such priorities is like one ordinary priority.
fn shared_priority(rng: &mut Rng, peers: u32) -> i64 {
    let fraction = u64::from(rng.u32(..));
    (1..peers.min(64)).fold(fraction, |power, _| (power * fraction) >> 32) as i64
}

impl Policy for Box<Sampler> {
    fn pick(&mut self, offer: &Offer<'_>, _: &Trace) -> Option<ThreadId> {
        let choice = offer.choice;
        let &Choice { last, ready, .. } = choice;
        if let Some(thread) = offer.overdue {
            self.rerank(thread, 1);
            return Some(thread);
        }
        if !choice.at.is_some_and(|at| self.pauses(last, at)) {
            let goes_on = choice.can_continue && !self.plan.yields;
            return if goes_on {
                Some(last)
            } else {
                self.best(ready)
            };
        }
        self.rerank(last, -1);
        let others: Vec<_> = ready.iter().copied().filter(|&it| it != last).collect();
        if others.is_empty() {
            return Some(last);
        }
        if self.plan.hands_over {
            let thread = self.draw_by_role(others);
            self.rerank(thread, 1);
            return Some(thread);
        }
        self.best(&others)
    }
}
