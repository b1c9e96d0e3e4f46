//! What became of a task.

use photofinish_report::recording::{Call, Flavour, Op, State, ThreadIndex};

use super::indexes::Timeline;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cancellation {
    /// The event with which the task gave way.
    pub awaited: usize,
    /// The event with which it was resumed, to raise `CancelledError`.
    pub at: usize,
}

impl Timeline<'_> {
    /// Asyncio's, if all that run beside the main thread are tasks.
    pub fn usual_flavour(&self) -> Flavour {
        match &self.recording.threads[..] {
            [_, others @ ..] if !others.is_empty() && others.iter().all(|it| it.is_task) => {
                Flavour::Asyncio
            }
            _ => Flavour::Threading,
        }
    }

    pub fn is_cancellation(&self, at: usize) -> bool {
        self.events[at].op == Op::GiveUp && self.calls(at, Call::Cancel)
    }

    /// The task's first since the event `from`.
    pub fn cancellation(&self, task: ThreadIndex, from: usize) -> Option<Cancellation> {
        let mut own = self.between(task, from, usize::MAX).iter().copied();
        let at = own.find(|&at| self.is_cancellation(at))?;
        let awaited = self
            .recent(task, at)
            .find(|&at| self.events[at].op == Op::Suspend)?;
        Some(Cancellation { awaited, at })
    }

    /// The task that the event is on, if it is on one.
    pub fn task_of(&self, at: usize) -> Option<ThreadIndex> {
        self.uses(self.cell(at)?)
            .iter()
            .find_map(|&at| match self.events[at].op {
                Op::Start(task) => Some(task),
                _ => None,
            })
    }

    /// It waits only for its turn, or for a time to come.
    pub fn could_run(&self, task: ThreadIndex) -> bool {
        matches!(self.thread(task).state, State::Ready | State::Sleeping)
    }

    /// A task's call of `time.sleep`, which stops its whole loop.
    pub fn is_blocking_sleep(&self, at: usize) -> bool {
        // A loop that is late sleeps too, but that is not the script's doing.
        self.events[at].op == Op::Sleep && self.by_task(at) && !self.events[at].library
    }
}
