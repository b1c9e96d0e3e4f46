//! A thread that waits for a signal, an item or a result, with the history of what it waits on.

use photofinish_report::recording::{Call, Op, Path, PlaceIndex, SyncKind};

use super::waiting::{Reason, Stuck};
use crate::diagnose::cause::Blocked;
use crate::diagnose::timeline::Timeline;

pub struct Waiter<'a> {
    pub run: &'a Timeline<'a>,
    pub stuck: &'a Stuck,
    pub on: PlaceIndex,
    pub kind: SyncKind,
    pub call: &'a Call,
}

impl<'a> Waiter<'a> {
    pub fn of(run: &'a Timeline<'a>, stuck: &'a Stuck) -> Option<Self> {
        let Reason::Signal { on, ref call } = stuck.reason else {
            return None;
        };
        Some(Self {
            run,
            stuck,
            on,
            kind: run.sync_kind(on)?,
            call,
        })
    }

    pub fn wait(&self) -> Blocked {
        Blocked {
            thread: self.stuck.thread,
            on: self.on,
            call: self.call.clone(),
            line: self.stuck.line(),
        }
    }

    pub fn path(&self) -> Path {
        self.run.place(self.on).path.clone()
    }

    pub fn is_own(&self, at: usize) -> bool {
        self.run.events[at].thread == self.stuck.thread
    }

    /// Every thread's events on the object.
    pub fn uses(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.run.uses(self.run.cell_of(self.on)).iter().copied()
    }

    pub fn with(&self, op: Op) -> impl DoubleEndedIterator<Item = usize> {
        self.uses().filter(move |&at| self.run.events[at].op == op)
    }

    /// Its last event on the object, of any operation but this.
    pub fn last_but(&self, op: Op) -> Option<usize> {
        self.uses()
            .rfind(|&at| self.is_own(at) && self.run.events[at].op != op)
    }

    /// The event with which the present wait began.
    pub fn enrolled(&self) -> Option<usize> {
        self.last_but(Op::Release)
            .filter(|&at| self.run.events[at].op == Op::Wait)
    }
}
