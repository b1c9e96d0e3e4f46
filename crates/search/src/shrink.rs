//! Finds a run that shows the same thing with the fewest preemptions, then the fewest switches.

use crate::bounded::Enumeration;
use crate::goal::Goal;
use crate::policy::{Offer, Policy, Replay, slot};
use crate::program::{Ending, Program, Run, Setup};
use crate::results::Symptom;
use crate::runner::{Runner, Witness};
use crate::threads::ThreadId;
use crate::trace::{Trace, Turn};

/// The work allowed for editing a schedule.
const EDITING: u64 = 50_000;
/// The same, while the schedule is still hard to follow.
const URGENT_EDITING: u64 = 4_000_000;
/// The work allowed for trying every schedule with fewer preemptions.
const ENUMERATING: u64 = 60_000;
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
) -> Shrunk {
    let mut setup = witness.setup.clone();
    if !matches!(goal, Goal::Shows(Symptom::Endless)) {
        // An edit may leave a busy loop running, with nothing to make it give way.
        setup.step_bound = setup.step_bound.min(4 * witness.run.length + 10_000);
    }
    let mut shrinker = Shrinker {
        began: runner.work,
        runner,
        program,
        setup,
        goal,
        best: witness,
    };
    shrinker.edit();
    let edited = shrinker.best.cost();
    let minimal = shrinker.enumerate();
    if shrinker.best.cost() < edited {
        shrinker.began = shrinker.runner.work;
        shrinker.edit();
    }
    Shrunk {
        minimal: minimal || shrinker.best.preemptions == 0,
        witness: shrinker.best,
    }
}

struct Shrinker<'a> {
    runner: &'a mut Runner,
    program: &'a mut dyn Program,
    setup: Setup,
    goal: Goal<'a>,
    best: Witness,
    began: u64,
}

impl Shrinker<'_> {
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
            self.merge_turns();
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

    /// Tries joining each turn to its thread's next: by going on at once, and by starting later.
    fn merge_turns(&mut self) {
        let mut index = 0;
        while index < self.best.turns.len() && self.can_edit() {
            let stints = stints(&self.best.turns);
            let mut later = stints.clone();
            let thread = later.remove(index).thread;
            let mut sooner = stints.clone();
            let next = stints[index + 1..]
                .iter()
                .find(|next| next.thread == thread);
            sooner[index].until = next.map_or(u32::MAX, |next| next.until);
            let preempted = self.best.turns[index].preempted;
            let merged = (preempted && self.attempt(Rota::new(sooner)))
                || ((preempted || next.is_some()) && self.attempt(Rota::new(later)));
            index += usize::from(!merged);
        }
    }

    /// Whether it was shown that no schedule with fewer preemptions meets the goal.
    fn enumerate(&mut self) -> bool {
        let end = self.runner.work + ENUMERATING;
        let mut complete = true;
        let mut bound = 0;
        while bound < self.best.preemptions {
            let mut schedules = Enumeration::new(bound);
            while !schedules.is_done() && bound < self.best.preemptions {
                if self.runner.work + self.best.work() > end {
                    return false;
                }
                let run = schedules.run(self.runner, self.program, &self.setup);
                complete &= !matches!(run.ending, Ending::Limit(_) | Ending::Stopped);
                self.adopt(run);
                if bound == 0 && schedules.breadth() > HOPELESS_BREADTH {
                    return self.best.preemptions == 0;
                }
            }
            bound += 1;
        }
        complete
    }
}

/// A thread runs until it blocks, or has taken `until` steps since it began.
#[derive(Debug, Clone, Copy)]
struct Stint {
    thread: ThreadId,
    until: u32,
}

fn stints(turns: &[Turn]) -> Vec<Stint> {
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
struct Rota {
    /// The next is last.
    stints: Vec<Stint>,
    taken: Vec<u32>,
}

impl Rota {
    fn new(mut stints: Vec<Stint>) -> Self {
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
