//! Runs a program under a policy, and keeps the trace.

use std::cell::RefCell;
use std::mem;
use std::rc::Rc;

use photofinish_program::{
    Choice, Effect, Ending, Held, HoldUp, Limit, Manner, Obstacle, Pending, Program, Run,
    Scheduler, Setup, Step, ThreadId,
};

use crate::running::default_policy::{DefaultPolicy, Slice, USUAL_SLICE};
use crate::running::lost::lost_lines;
use crate::running::policy::{Guide, Offer, Policy};
use crate::running::replay::Replay;
use crate::running::trace::{Stint, Switch, Trace};
use crate::running::witness::{Cost, Witness, work};

#[derive(Debug, Clone, Copy)]
pub struct Deadline {
    pub clock: fn() -> f64,
    pub at: f64,
}

impl Deadline {
    pub fn has_passed(&self) -> bool {
        (self.clock)() >= self.at
    }
}

/// What lasts from one run to the next. Budgets are counted in work, so they repeat exactly.
#[derive(Debug)]
pub struct Runner {
    /// Stops a run that is under way.
    pub deadline: Option<Deadline>,
    pub(crate) trace: Trace,
    /// Steps so far, and their equivalent in other effort.
    pub(crate) work: u64,
    shortest: u64,
}

impl Default for Runner {
    fn default() -> Self {
        Self {
            deadline: None,
            trace: Trace::default(),
            work: 0,
            shortest: USUAL_SLICE,
        }
    }
}

impl Runner {
    pub fn until(deadline: Option<Deadline>) -> Self {
        Self {
            deadline,
            ..Self::default()
        }
    }

    /// Gives back the memory that the last run's trace takes.
    pub fn forget_run(&mut self) {
        self.trace = Trace::default();
    }

    pub fn replay(
        &mut self,
        program: &mut dyn Program,
        setup: &Setup,
        switches: &[Switch],
    ) -> Witness {
        self.follow(program, setup, Replay::new(switches)).0
    }

    pub fn follow<G: Guide>(
        &mut self,
        program: &mut dyn Program,
        setup: &Setup,
        guide: G,
    ) -> (Witness, G) {
        let (run, guide) = self.run(program, setup, guide);
        (self.witness(setup, run), guide)
    }

    pub(crate) fn run<P: Policy>(
        &mut self,
        program: &mut dyn Program,
        setup: &Setup,
        policy: P,
    ) -> (Run, P) {
        self.trace.clear();
        let driver = Rc::new(RefCell::new(Driver {
            policy: Some(policy),
            trace: mem::take(&mut self.trace),
            default: DefaultPolicy::new(),
            slice: Slice::new((10 * self.shortest).clamp(2_000, USUAL_SLICE)),
            deadline: self.deadline,
            hold_up: setup.hold_up,
        }));
        let mut run = program.run(setup, driver.clone());
        let mut driver = driver.borrow_mut();
        self.trace = mem::take(&mut driver.trace);
        self.work += work(&run, &self.trace.stints);
        if let (Manner::Watching(line), Ending::Limit(Limit::Steps)) = (setup.manner, &run.ending)
            && lost_lines(&self.trace).any(|lost| lost == line)
        {
            run.ending = Ending::Lost(line);
        }
        let is_surveyed = matches!(setup.manner, Manner::Surveyed | Manner::Sketched);
        if run.ending == Ending::Finished && !is_surveyed {
            self.shortest = self.shortest.min(run.length);
        }
        (run, driver.policy.take().expect("it is taken only here"))
    }

    /// Of the last run.
    pub(crate) fn witness(&self, setup: &Setup, run: Run) -> Witness {
        Witness {
            setup: setup.clone(),
            switches: self.trace.switches.clone(),
            run,
            stints: self.trace.stints.clone(),
            preemptions: self.trace.preemptions,
            pauses: self.trace.pauses.clone(),
            off_yield_points: self.trace.off_yield_points,
        }
    }

    /// Of the last run.
    pub(crate) fn cost(&self) -> Cost {
        let trace = &self.trace;
        (trace.preemptions, trace.stints.len(), trace.switches.len())
    }
}

struct Driver<P> {
    policy: Option<P>,
    trace: Trace,
    default: DefaultPolicy,
    slice: Slice,
    deadline: Option<Deadline>,
    hold_up: Option<HoldUp>,
}

impl<P> Driver<P> {
    fn note_choice(&mut self, choice: &Choice<'_>, usual: ThreadId, thread: ThreadId) {
        let trace = &mut self.trace;
        trace.had_choice |= choice.ready.len() > 1;
        if thread != usual {
            trace.switches.push(Switch {
                from: choice.last,
                at: choice.at,
                to: thread,
            });
        }
        let preempted = choice.can_continue && thread != choice.last;
        if let (true, Some(at)) = (preempted, choice.at) {
            trace.preemptions += 1;
            if !trace.pauses.contains(&at.position.line) {
                trace.pauses.push(at.position.line);
            }
        }
        trace.off_yield_points |=
            !choice.at_yield_point && (preempted || is_held(self.hold_up, choice));
        match trace.stints.last_mut() {
            Some(stint) if stint.thread == thread => stint.steps += 1,
            last => {
                if let Some(stint) = last {
                    stint.preempted = preempted;
                }
                trace.stints.push(Stint {
                    thread,
                    steps: 1,
                    preempted: false,
                });
            }
        }
    }
}

/// Whether the thread that went last has just reached the step where it is held up.
pub(crate) fn is_held(hold_up: Option<HoldUp>, choice: &Choice<'_>) -> bool {
    hold_up.is_some_and(|hold_up| {
        hold_up.thread == choice.last && Some(hold_up.what) == choice.at.map(Held::Step)
    })
}

impl<P: Policy> Scheduler for Driver<P> {
    fn choose(&mut self, choice: &Choice<'_>) -> Option<ThreadId> {
        let usual = self.default.suggest(choice);
        let overdue = self.slice.runs_out(choice).then(|| {
            self.slice.halve();
            self.default.longest_waiting(choice)
        });
        let offer = Offer {
            choice,
            usual,
            overdue,
        };
        let thread = self.policy.as_mut()?.pick(&offer, &self.trace)?;
        self.note_choice(choice, usual, thread);
        Some(thread)
    }

    fn stepped(&mut self, step: &Step<'_>) {
        self.trace.push(step);
        if let Some(policy) = &mut self.policy
            && !self.trace.truncated
        {
            policy.stepped(&self.trace);
        }
    }

    fn surveyed(&mut self, effect: Result<&Effect, Obstacle>) {
        if let Some(policy) = &mut self.policy {
            policy.surveyed(effect);
        }
    }

    fn leaves_loop(&mut self) -> bool {
        self.policy.as_mut().is_none_or(Policy::leaves_loop)
    }

    fn barrier(&mut self, blocked: &[Pending]) {
        self.trace.push_waiting(blocked);
        self.trace.push_barrier();
    }

    fn ended(&mut self, left: &[Pending]) {
        self.trace.push_waiting(left);
    }

    fn keep_going(&mut self) -> bool {
        !self.deadline.is_some_and(|deadline| deadline.has_passed())
    }
}
