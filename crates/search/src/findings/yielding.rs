//! Asks whether a finding also happens when threads switch only at yield points.
//!
//! A *block* is a thread's steps from one yield point, or shut gate, to the next. The program is
//! wrapped so that each block looks like one step, and is then searched like any other.
//!
//! Invariant: the answer is "no" only if that search covered every order of blocks, and no run of
//! it could have hidden the finding behind another failure or a spin.
//!
//! With no yield point between the read and the write of `x += 1`, they are one block. Every order
//! of two such blocks gives 2, so the lost update needs a switch that yield points do not allow.

use std::cell::RefCell;
use std::rc::Rc;

use photofinish_program::{
    Access, AccessKind, Choice, Ending, Gate, HoldUp, Limit, ObjectId, Part, Pending, Point,
    Program, Role, Run, Scheduler, Setup, SharedScheduler, Step, ThreadId, Threads,
};

use crate::findings::goal::Goal;
use crate::running::runner::{Runner, is_held};
use crate::running::witness::Witness;
use crate::strategies::explorer::{Explorer, Strategy};
use crate::strategies::hold_ups::HoldUps;
use crate::strategies::sample::random::SamplerSeed;

const BUDGET: u64 = 150_000;
/// The budget where there are too many schedules to try, and only luck could give an answer.
const HOPELESS_BUDGET: u64 = 40_000;

/// Read by every block, and written by one that ends at a shut gate, which is not known by then.
const ANY_GATE: ObjectId = ObjectId::Made {
    thread: u32::MAX,
    serial: u32::MAX,
};

/// `None` if the search was neither successful nor exhaustive.
pub fn happens_at_yield_points(
    runner: &mut Runner,
    program: &mut dyn Program,
    witness: &Witness,
    goal: Goal<'_>,
    seed: SamplerSeed,
) -> Option<bool> {
    if !witness.off_yield_points {
        return Some(true);
    }
    let mut program = InBlocks {
        program,
        spun: false,
    };
    let mut setup = witness.setup.clone();
    setup.step_bound = setup.step_bound.min(4 * witness.run.length + 10_000);
    // Another failure must not cut a run short before this one has had its chance.
    setup.stop_at_failure = false;
    let began = runner.work;
    let can_run = |runner: &Runner| runner.work + witness.work() <= began + BUDGET;
    let shows = |run: &Run| goal.is_met_by(run) && run.ending != Ending::Limit(Limit::Steps);
    let mut hold_ups = HoldUps::default();
    let mut explorer = Explorer::new(Strategy::Auto, seed);
    let mut masked = false;
    setup.hold_up = None;
    while !explorer.is_done() && can_run(runner) {
        let run = explorer.run(runner, &mut program, &setup);
        if shows(&run) {
            return Some(true);
        }
        masked |= matches!(run.ending, Ending::Failed(_));
        hold_ups.learn(&runner.trace, &setup, &run);
        let spent = runner.work - began;
        if (witness.setup.hold_up.is_some() && spent > BUDGET / 2)
            || (explorer.is_hopeless() && spent > HOPELESS_BUDGET)
        {
            break;
        }
    }
    while !hold_ups.is_done() && witness.setup.hold_up.is_some() && can_run(runner) {
        let run = hold_ups.run(runner, &mut program, &mut setup);
        if shows(&run) {
            return Some(true);
        }
        masked |= matches!(run.ending, Ending::Failed(_));
        hold_ups.learn(&runner.trace, &setup, &run);
    }
    // Other outcomes can hide behind the clock, so a hold-up's is never called impossible.
    let held_covered = hold_ups.unproved().is_none() && matches!(goal, Goal::Shows(_));
    let covered =
        explorer.unproved().is_none() && (witness.setup.hold_up.is_none() || held_covered);
    (covered && !masked && !program.spun).then_some(false)
}

/// A program whose steps are the blocks between yield points.
struct InBlocks<'a> {
    program: &'a mut dyn Program,
    /// A spinning thread got through on a later try, which yield points may not let it make first.
    spun: bool,
}

impl Program for InBlocks<'_> {
    fn run(&mut self, setup: &Setup, scheduler: SharedScheduler) -> Run {
        let blocks = Rc::new(RefCell::new(Blocks {
            scheduler,
            hold_up: setup.hold_up,
            block: None,
            accesses: Vec::new(),
            misplaced_hold_up: false,
        }));
        let mut run = self.program.run(setup, blocks.clone());
        self.spun |= run.redundant_from.take().is_some();
        if blocks.borrow().misplaced_hold_up {
            run.ending = Ending::Void;
        }
        run
    }

    fn threads(&mut self) -> &mut Threads {
        self.program.threads()
    }
}

struct Block {
    thread: ThreadId,
    point: Point,
    needs: Option<Gate>,
    coarse: bool,
    timed: bool,
}

struct Blocks {
    scheduler: SharedScheduler,
    hold_up: Option<HoldUp>,
    block: Option<Block>,
    accesses: Vec<Access>,
    misplaced_hold_up: bool,
}

impl Blocks {
    fn finish_block(&mut self, cut_short: bool) {
        let Some(block) = self.block.take() else {
            return;
        };
        self.accesses.push(Access {
            object: ANY_GATE,
            part: Part::Whole,
            kind: AccessKind::write_if(cut_short),
            open_gates: 0,
        });
        self.scheduler.borrow_mut().stepped(&Step {
            thread: block.thread,
            point: block.point,
            accesses: &self.accesses,
            needs: block.needs,
            follows_values: true,
            coarse: block.coarse,
            timed: block.timed,
            role: Role::Plain,
        });
        self.accesses.clear();
    }
}

impl Scheduler for Blocks {
    fn choose(&mut self, choice: &Choice<'_>) -> Option<ThreadId> {
        let inside = !choice.at_yield_point && choice.at.is_some();
        self.misplaced_hold_up |= inside && is_held(self.hold_up, choice);
        if inside && choice.can_continue && self.block.is_some() {
            return Some(choice.last);
        }
        self.finish_block(inside);
        if inside && choice.can_continue {
            // The run's first choice: what came before it was never reported.
            let ready = &[choice.last];
            return self
                .scheduler
                .borrow_mut()
                .choose(&Choice { ready, ..*choice });
        }
        self.scheduler.borrow_mut().choose(choice)
    }

    fn stepped(&mut self, step: &Step<'_>) {
        let block = self.block.get_or_insert(Block {
            thread: step.thread,
            point: step.point,
            needs: step.needs,
            coarse: false,
            timed: false,
        });
        block.coarse |= step.coarse;
        block.timed |= step.timed;
        self.accesses.extend_from_slice(step.accesses);
    }

    fn barrier(&mut self, blocked: &[Pending]) {
        self.finish_block(self.last_is_among(blocked));
        self.scheduler.borrow_mut().barrier(blocked);
    }

    fn ended(&mut self, left: &[Pending]) {
        self.finish_block(self.last_is_among(left));
        self.scheduler.borrow_mut().ended(left);
    }

    fn keep_going(&mut self) -> bool {
        self.scheduler.borrow_mut().keep_going()
    }
}

impl Blocks {
    fn last_is_among(&self, waiting: &[Pending]) -> bool {
        let thread = self.block.as_ref().map(|block| block.thread);
        waiting.iter().any(|step| Some(step.thread) == thread)
    }
}
