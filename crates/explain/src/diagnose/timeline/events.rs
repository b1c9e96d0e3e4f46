//! What one event did.

use photofinish_report::recording::{
    Call, Frame, Op, Package, Path, Place, PlaceKind, Span, SyncKind, ValueKind,
};

use super::indexes::Timeline;
use crate::diagnose::site::Site;

impl<'a> Timeline<'a> {
    /// The first line of the event's statement.
    pub fn line(&self, at: usize) -> u32 {
        self.first_line(self.events[at].span.line)
    }

    pub fn site(&self, at: usize) -> Site {
        self.site_of(self.events[at].span)
    }

    pub fn site_of(&self, span: Span) -> Site {
        Site {
            line: self.first_line(span.line),
            span,
        }
    }

    pub fn place_of(&self, at: usize) -> Option<&'a Place> {
        self.events[at].place.map(|place| self.place(place))
    }

    pub fn place_kind(&self, at: usize) -> Option<PlaceKind> {
        self.place_of(at).map(|place| place.kind)
    }

    /// Empty if the event touched nothing.
    pub fn path(&self, at: usize) -> Path {
        self.place_of(at)
            .map(|place| place.path.clone())
            .unwrap_or_default()
    }

    pub fn call(&self, at: usize) -> Option<&'a Call> {
        self.events[at].call.as_ref()
    }

    pub fn calls(&self, at: usize, call: Call) -> bool {
        self.call(at) == Some(&call)
    }

    pub fn value_kind(&self, at: usize) -> Option<ValueKind> {
        self.events[at].value.as_ref().map(|value| value.kind)
    }

    pub fn result_kind(&self, at: usize) -> Option<ValueKind> {
        self.events[at].result.as_ref().map(|result| result.kind)
    }

    pub fn reads(&self, at: usize) -> bool {
        self.events[at].reads()
    }

    pub fn changes(&self, at: usize) -> bool {
        self.events[at].changes()
    }

    pub fn by_task(&self, at: usize) -> bool {
        self.thread(self.events[at].thread).is_task
    }

    pub fn is_locked(&self, at: usize) -> bool {
        self.locks.held(self.events[at].thread, at).next().is_some()
    }

    /// The lock that was held for `change` is still held at `read`, whose thread has not asked for it.
    pub fn locks_out(&self, change: usize, read: usize) -> bool {
        let mut held = self.locks.held(self.events[change].thread, change);
        held.any(|section| {
            !self.is_on(section.taken, SyncKind::Semaphore)
                && section.released.is_none_or(|end| end > read)
        })
    }

    pub fn is_on(&self, at: usize, kind: SyncKind) -> bool {
        self.events[at]
            .place
            .and_then(|place| self.sync_kind(place))
            == Some(kind)
    }

    pub fn is_data(&self, at: usize) -> bool {
        (self.events[at].place).is_some_and(|place| self.sync_kind(place).is_none())
    }

    pub fn is_whole(&self, at: usize) -> bool {
        self.place_kind(at) == Some(PlaceKind::Whole)
    }

    /// It is on a file, a folder or a file object.
    pub fn is_file(&self, at: usize) -> bool {
        self.place_kind(at) == Some(PlaceKind::File)
    }

    pub fn is_cache(&self, at: usize) -> bool {
        self.place_kind(at) == Some(PlaceKind::Cache)
    }

    pub fn in_asyncio(&self, at: usize) -> bool {
        let innermost = self.events[at].stack.first();
        innermost.is_some_and(|frame| frame.is_in(Package::Asyncio))
    }

    /// The event is asyncio's own bookkeeping.
    pub fn is_event_loops(&self, at: usize) -> bool {
        self.is_data(at) && self.in_asyncio(at)
    }

    /// A lookup of an item or an attribute that was not there.
    pub fn found_nothing(&self, at: usize) -> bool {
        let event = &self.events[at];
        let missed = match (self.call(at), self.value_kind(at)) {
            _ if event.raised => true,
            _ if self.is_file(at) => false,
            (Some(Call::In), value) => {
                value.is_none() && self.result_kind(at) == Some(ValueKind::Bool(false))
            }
            // The library tells a miss by a default of its own.
            (Some(Call::Get), Some(value)) => event.library && value == ValueKind::Sentinel,
            // A missing key went to a default factory.
            (_, None) => !event.stack.is_empty(),
            _ => false,
        };
        missed && !self.is_whole(at) && event.op == Op::Read && self.is_data(at)
    }

    /// The read found nothing there at all.
    pub fn is_absent(&self, at: usize) -> bool {
        self.events[at].raised && !self.is_file(at)
            || self.found_nothing(at)
            || self.value_kind(at) == Some(ValueKind::None)
    }

    /// The place has yet to be set up, or has been taken down.
    pub fn is_blank(&self, at: usize) -> bool {
        self.is_absent(at) || self.value_kind(at).is_none_or(ValueKind::is_blank)
    }

    /// The calls that both events are in, outermost first, down to the one where their stacks part.
    pub fn common_calls(&self, one: usize, other: usize) -> Vec<(&'a Frame, &'a Frame)> {
        let outermost_first = |at: usize| self.events[at].stack.iter().rev();
        let mut common = Vec::new();
        for (own, that) in outermost_first(one).zip(outermost_first(other)) {
            if own.function != that.function {
                break;
            }
            common.push((own, that));
            if own.span != that.span {
                break;
            }
        }
        common
    }
}
