//! Policies that make a run like another, but simpler.

use fastrand::Rng;

use crate::policy::{Offer, Policy, slot};
use crate::program::Point;
use crate::runner::Witness;
use crate::sample::draw;
use crate::threads::ThreadId;
use crate::trace::{Trace, Turn};

/// A thread runs until it blocks, or has taken `until` steps since it began.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stint {
    pub thread: ThreadId,
    pub until: u32,
}

pub(crate) fn stints(turns: &[Turn]) -> Vec<Stint> {
    let mut totals: Vec<u32> = Vec::new();
    let stint = |turn: &Turn| {
        let total = slot(&mut totals, turn.thread);
        *total += turn.steps;
        Stint {
            thread: turn.thread,
            until: if turn.preempted { *total } else { u32::MAX },
        }
    };
    turns.iter().map(stint).collect()
}

/// Follows stints, then the default policy.
pub(crate) struct Rota {
    /// The next is last.
    stints: Vec<Stint>,
    taken: Vec<u32>,
}

impl Rota {
    pub fn new(mut stints: Vec<Stint>) -> Self {
        stints.reverse();
        Self {
            stints,
            taken: Vec::new(),
        }
    }
}

impl Policy for Rota {
    fn pick(&mut self, offer: &Offer<'_>, _: &Trace) -> Option<ThreadId> {
        let choice = offer.choice;
        while let Some(&Stint { thread, until }) = self.stints.last() {
            let taken = slot(&mut self.taken, thread);
            // A thread that has slept gives way if the next stint's thread woke with it.
            let gives_way = thread == choice.last
                && !choice.can_continue
                && (self.stints.iter().rev().nth(1))
                    .is_some_and(|next| choice.ready.contains(&next.thread));
            if *taken < until && choice.ready.contains(&thread) && !gives_way {
                *taken += 1;
                return Some(thread);
            }
            self.stints.pop();
        }
        Some(offer.usual)
    }
}

/// Preempts near a few of the steps where another run did, and is otherwise random.
pub(crate) struct Gamble {
    rng: Rng,
    /// Each is used once, by whichever thread comes to it.
    pauses: Vec<Point>,
    /// How many more steps the running thread takes.
    left: Option<u32>,
}

impl Gamble {
    pub fn new(mut rng: Rng, like: &Witness, most: u32) -> Self {
        let points = like.switches.iter().filter_map(|switch| switch.at);
        let points: Vec<_> = points
            .filter(|at| like.pauses.contains(&at.position.line))
            .collect();
        let count = match most {
            1.. if !points.is_empty() => rng.u32(1..=most),
            _ => 0,
        };
        let pauses = (0..count).map(|_| draw(&mut rng, &points)).collect();
        let left = None;
        Self { rng, pauses, left }
    }
}

impl Policy for Gamble {
    fn pick(&mut self, offer: &Offer<'_>, _: &Trace) -> Option<ThreadId> {
        let choice = offer.choice;
        if let Some(pause) = self.pauses.iter().position(|&at| Some(at) == choice.at)
            && self.rng.u32(0..4) != 0
        {
            self.pauses.swap_remove(pause);
            self.left = Some(self.rng.u32(0..12).saturating_sub(5));
        }
        let is_due = self.left == Some(0);
        self.left = self.left.and_then(|left| left.checked_sub(1));
        if !choice.can_continue {
            return Some(draw(&mut self.rng, choice.ready));
        }
        if !is_due || choice.ready.len() == 1 {
            return Some(choice.last);
        }
        let others = choice.ready.iter().copied();
        let others: Vec<_> = others.filter(|&other| other != choice.last).collect();
        Some(draw(&mut self.rng, &others))
    }
}
