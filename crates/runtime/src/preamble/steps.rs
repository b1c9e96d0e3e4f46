//! The steps of one run, to hold a run that resumes against a whole one.

use std::cell::RefCell;
use std::rc::Rc;

use photofinish_program::{
    Access, Choice, Point, Run, Scheduler, Setup, SharedScheduler, Step, ThreadId,
};

use super::Preamble;

/// How many steps and loop turns are compared, after the preamble.
const COMPARED: u64 = 20_000;

#[derive(Default, PartialEq)]
pub struct Steps {
    taken: Vec<(ThreadId, Point, Vec<Access>)>,
    run: Run,
}

impl Steps {
    pub fn setup_like(setup: &Setup, preamble: &Preamble) -> Setup {
        let before = preamble.left.as_ref().map_or(0, |it| it.bookmark.work());
        Setup {
            value_set: setup.value_set,
            ..Setup::plain(setup.values, before + COMPARED)
        }
    }

    pub fn of(making: impl FnOnce(SharedScheduler) -> Run) -> Self {
        let steps = Rc::new(RefCell::new(Self::default()));
        let run = making(steps.clone());
        Self {
            run,
            ..steps.take()
        }
    }
}

impl Scheduler for Steps {
    fn choose(&mut self, choice: &Choice<'_>) -> Option<ThreadId> {
        Some(choice.ready[self.taken.len() % choice.ready.len()])
    }

    fn stepped(&mut self, step: &Step<'_>) {
        (self.taken).push((step.thread, step.point, step.accesses.into()));
    }
}
