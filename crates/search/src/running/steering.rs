//! Follows a path that was found without running the program.

use photofinish_program::ThreadId;

use crate::running::policy::{Offer, Policy};
use crate::running::trace::Trace;

/// A step that cannot be taken, as its thread sleeps or has been set aside, is passed over.
pub(crate) struct Steering(std::vec::IntoIter<ThreadId>);

impl Steering {
    pub fn along(path: Vec<ThreadId>) -> Self {
        Self(path.into_iter())
    }
}

impl Policy for Steering {
    fn pick(&mut self, offer: &Offer<'_>, _: &Trace) -> Option<ThreadId> {
        let planned = self.0.find(|thread| offer.choice.ready.contains(thread));
        Some(planned.or(offer.overdue).unwrap_or(offer.usual))
    }
}
