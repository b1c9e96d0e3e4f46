//! A policy that looks for a simpler run by chance.

use fastrand::Rng;
use photofinish_program::{Point, ThreadId};

use crate::running::policy::{Offer, Policy};
use crate::running::trace::Trace;
use crate::running::witness::Witness;
use crate::strategies::sample::random::draw;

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
