//! Asks whether a finding also happens when threads switch only where CPython's GIL lets them.

use std::cell::RefCell;
use std::rc::Rc;

use crate::access::{Access, Gate, ObjectId, Part};
use crate::explore::{Explorer, Strategy};
use crate::goal::Goal;
use crate::holdup::HoldUps;
use crate::program::{
    Choice, Ending, HoldUp, Pending, Point, Program, Run, Scheduler, Setup, SharedScheduler, Step,
};
use crate::runner::{Runner, Witness, is_held};
use crate::threads::{ThreadId, Threads};

const BUDGET: u64 = 150_000;
/// The budget where there are too many schedules to try, and only luck could give an answer.
const HOPELESS_BUDGET: u64 = 40_000;

/// Read by every block, and written by one that ends at a shut gate, which is not known by then.
const ANY_GATE: ObjectId = ObjectId::Made {
    thread: u32::MAX,
    serial: u32::MAX,
};

/// `None` if the search was neither successful nor exhaustive.
pub fn happens_with_gil(
    runner: &mut Runner,
    program: &mut dyn Program,
    witness: &Witness,
    goal: Goal<'_>,
) -> Option<bool> {
    if !witness.beyond_gil {
        return Some(true);
    }
    let mut program = WithGil {
        program,
        spun: false,
    };
    let mut setup = witness.setup.clone();
    setup.step_bound = setup.step_bound.min(4 * witness.run.length + 10_000);
    // Another failure must not cut a run short before this one has had its chance.
    setup.stop_at_failure = false;
    let began = runner.work;
    let can_run = |runner: &Runner| runner.work + witness.work() <= began + BUDGET;
    let shows = |run: &Run| goal.is_met_by(run) && run.ending != Ending::Limit(crate::Limit::Steps);
    let mut hold_ups = HoldUps::default();
    let mut explorer = Explorer::new(Strategy::Auto, setup.seed);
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
    let held_covered = hold_ups.gap().is_none() && matches!(goal, Goal::Shows(_));
    let covered = explorer.gap().is_none() && (witness.setup.hold_up.is_none() || held_covered);
    (covered && !masked && !program.spun).then_some(false)
}

/// A program whose steps are the blocks between the places where the GIL can change hands.
struct WithGil<'a> {
    program: &'a mut dyn Program,
    /// A spinning thread got through on a later try, which the GIL may not let it make first.
    spun: bool,
}

impl Program for WithGil<'_> {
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
            write: cut_short,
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
        });
        self.accesses.clear();
    }
}

impl Scheduler for Blocks {
    fn choose(&mut self, choice: &Choice<'_>) -> Option<ThreadId> {
        let inside = !choice.gil_switch && choice.at.is_some();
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
