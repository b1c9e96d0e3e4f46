//! What every way of choosing threads has in common.

use photofinish_program::{Choice, Effect, Obstacle, ThreadId};

use crate::running::trace::Trace;

/// A choice, with what the default policy and fairness have to say about it.
pub(crate) struct Offer<'a> {
    pub choice: &'a Choice<'a>,
    pub usual: ThreadId,
    /// A thread that a search must now let go, to be fair.
    pub overdue: Option<ThreadId>,
}

/// Makes the choices of one run.
pub(crate) trait Policy: 'static {
    /// Picks a ready thread, given the steps so far. `None` stops the run.
    fn pick(&mut self, offer: &Offer<'_>, trace: &Trace) -> Option<ThreadId>;

    fn surveyed(&mut self, _effect: Result<&Effect, Obstacle>) {}

    fn leaves_loop(&mut self) -> bool {
        true
    }

    /// Called once the step is the last in `trace`.
    fn stepped(&mut self, _trace: &Trace) {}
}

/// Makes the choices of a run that is steered from outside this crate.
pub trait Guide: 'static {
    /// Picks a ready thread; `usual` is the default policy's. `None` stops the run.
    fn pick(&mut self, choice: &Choice<'_>, usual: ThreadId) -> Option<ThreadId>;
}

impl<G: Guide> Policy for G {
    fn pick(&mut self, offer: &Offer<'_>, _: &Trace) -> Option<ThreadId> {
        Guide::pick(self, offer.choice, offer.usual)
    }
}
