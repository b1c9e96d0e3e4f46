//! A policy that follows a list of stints, so that a run can be edited by moving and joining them.

use photofinish_program::ThreadId;

use crate::running::per_thread::slot;
use crate::running::policy::{Offer, Policy};
use crate::running::trace::{Stint, Trace};

/// A thread runs until it blocks, or has taken `until` steps since it began.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Allowance {
    pub thread: ThreadId,
    pub until: u32,
}

pub(crate) fn allowances(stints: &[Stint]) -> Vec<Allowance> {
    let mut totals: Vec<u32> = Vec::new();
    let allowance = |stint: &Stint| {
        let total = slot(&mut totals, stint.thread);
        *total += stint.steps;
        Allowance {
            thread: stint.thread,
            until: if stint.preempted { *total } else { u32::MAX },
        }
    };
    stints.iter().map(allowance).collect()
}

/// Follows allowances, then the default policy.
pub(crate) struct Rota {
    /// The next is last.
    allowances: Vec<Allowance>,
    taken: Vec<u32>,
}

impl Rota {
    pub fn new(mut allowances: Vec<Allowance>) -> Self {
        allowances.reverse();
        Self {
            allowances,
            taken: Vec::new(),
        }
    }
}

impl Policy for Rota {
    fn pick(&mut self, offer: &Offer<'_>, _: &Trace) -> Option<ThreadId> {
        let choice = offer.choice;
        while let Some(&Allowance { thread, until }) = self.allowances.last() {
            let taken = slot(&mut self.taken, thread);
            // A thread that has slept gives way if the next allowance's thread woke with it.
            let gives_way = thread == choice.last
                && !choice.can_continue
                && (self.allowances.iter().rev().nth(1))
                    .is_some_and(|next| choice.ready.contains(&next.thread));
            if *taken < until && choice.ready.contains(&thread) && !gives_way {
                *taken += 1;
                return Some(thread);
            }
            self.allowances.pop();
        }
        Some(offer.usual)
    }
}
