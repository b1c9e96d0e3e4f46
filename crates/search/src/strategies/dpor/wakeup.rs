//! Wakeup trees: the beginnings of the runs that are still to be made.
//!
//! A *reversal* is the steps that put a race's second step ahead of its first. A thread can *lead*
//! one if its next step could go first without changing the class: it is in the reversal with
//! nothing there happening before it, or it is absent and conflicts with none of it.
//!
//! Invariant: no branch can be led by an earlier sibling, so no two begin runs of one class.
//!
//! To insert `B C` in a tree that has the branch `C`: if the two commute then C leads, the branch
//! ends there, and nothing is added, since its run will come upon the rest. If they conflict, `B C`
//! becomes the last sibling.

use std::collections::VecDeque;

use photofinish_program::ThreadId;

use crate::causality::order::{Order, Race, Second};
use crate::running::trace::Trace;
use crate::strategies::dpor::footprint::Footprint;

/// The steps that reverse a race: all that do not follow from its first step, then its second.
pub(crate) struct Reversal<'a> {
    trace: &'a Trace,
    order: &'a Order,
    fork: u32,
    steps: &'a mut VecDeque<u32>,
    last: Option<Node>,
    /// How many steps have been looked at.
    pub effort: u64,
}

/// Where a thread's next step is, if it can go ahead of all the steps of a reversal.
pub(crate) enum Lead {
    Step(usize),
    Last,
    Absent,
}

impl<'a> Reversal<'a> {
    pub fn new(
        trace: &'a Trace,
        order: &'a Order,
        race: &Race,
        steps: &'a mut VecDeque<u32>,
    ) -> Self {
        steps.clear();
        let later = race.first + 1..race.end;
        let effort = later.len() as u64;
        steps.extend(later.filter(|&step| !order.precedes(trace, race.first, step)));
        let (thread, tentative) = match race.second {
            Second::Taken(step) => (trace.step(step).thread, false),
            Second::Waiting(waiting) => (waiting.step.thread, true),
        };
        let last = Node {
            tentative,
            ..Node::new(thread, Footprint::reversed(trace, race))
        };
        Self {
            trace,
            order,
            fork: race.first,
            steps,
            last: Some(last),
            effort,
        }
    }

    /// `Some` if a run that has these steps can begin with the next step of `thread`.
    pub fn lead(&mut self, thread: ThreadId, footprint: &Footprint) -> Option<Lead> {
        let (trace, order, steps) = (self.trace, self.order, &*self.steps);
        let own = steps
            .iter()
            .position(|&step| trace.step(step).thread == thread);
        self.effort += own.unwrap_or(steps.len()) as u64 + 1;
        if let Some(at) = own {
            let mut earlier = steps.range(..at);
            let follows = earlier.any(|&step| order.precedes(trace, step, steps[at]));
            return (!follows).then_some(Lead::Step(at));
        }
        let passes = |footprint: &Footprint| {
            let mut accesses = steps.iter().map(|&step| trace.accesses(step));
            !accesses.any(|accesses| footprint.conflicts_with(accesses))
        };
        match &self.last {
            Some(last) if last.thread == thread => passes(&last.footprint).then_some(Lead::Last),
            Some(last) if footprint.conflicts_with_guess(&last.footprint) => None,
            _ => passes(footprint).then_some(Lead::Absent),
        }
    }

    fn remove(&mut self, lead: &Lead) {
        match *lead {
            Lead::Step(at) => drop(self.steps.remove(at)),
            Lead::Last => self.last = None,
            Lead::Absent => {}
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct NodeId(u32);

#[derive(Debug)]
pub(crate) struct Node {
    pub thread: ThreadId,
    /// The step has never been seen taken, so it may turn out not to be ready.
    pub tentative: bool,
    pub first_child: Option<NodeId>,
    pub next_sibling: Option<NodeId>,
    footprint: Footprint,
}

impl Node {
    fn new(thread: ThreadId, footprint: Footprint) -> Self {
        Self {
            thread,
            tentative: false,
            first_child: None,
            next_sibling: None,
            footprint,
        }
    }
}

/// Holds the nodes of every tree, so that a long branch is never freed by recursion.
#[derive(Debug, Default)]
pub(crate) struct Forest {
    nodes: Vec<Node>,
    free: Vec<NodeId>,
    /// Roughly, in nodes.
    pub size: usize,
}

impl Forest {
    pub fn get(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    /// Frees one node. Its children and siblings are left to the caller.
    pub fn take(&mut self, id: NodeId) -> Node {
        let empty = Node::new(ThreadId::MAIN, Footprint::default());
        let node = std::mem::replace(&mut self.nodes[id.0 as usize], empty);
        self.free.push(id);
        self.size -= node.footprint.size();
        node
    }

    /// Frees a node, its later siblings and all below them.
    pub fn discard(&mut self, first: Option<NodeId>) {
        let mut left = Vec::from_iter(first);
        while let Some(id) = left.pop() {
            let node = self.take(id);
            left.extend(node.first_child.into_iter().chain(node.next_sibling));
        }
    }

    /// Adds a branch among `first` and its siblings, unless one of them already leads to an
    /// equivalent run. Returns the first of them afterwards.
    pub fn insert(&mut self, first: Option<NodeId>, reversal: &mut Reversal<'_>) -> Option<NodeId> {
        let Some(mut id) = first else {
            return self.grow(reversal);
        };
        loop {
            let node = self.get(id);
            let next = match reversal.lead(node.thread, &node.footprint) {
                Some(lead) => {
                    reversal.remove(&lead);
                    node.first_child
                }
                None if node.next_sibling.is_none() => {
                    self.nodes[id.0 as usize].next_sibling = self.grow(reversal);
                    None
                }
                None => node.next_sibling,
            };
            match next {
                Some(next) => id = next,
                None => return first,
            }
        }
    }

    fn grow(&mut self, reversal: &mut Reversal<'_>) -> Option<NodeId> {
        let (trace, fork) = (reversal.trace, reversal.fork);
        let mut below = reversal.last.take().map(|last| {
            let footprint = last.footprint.forked(trace, fork);
            self.add(Node { footprint, ..last })
        });
        for &step in reversal.steps.iter().rev() {
            below = Some(self.add(Node {
                first_child: below,
                ..Node::new(trace.step(step).thread, Footprint::of(trace, step, fork))
            }));
        }
        below
    }

    fn add(&mut self, node: Node) -> NodeId {
        self.size += node.footprint.size();
        if let Some(id) = self.free.pop() {
            self.nodes[id.0 as usize] = node;
            return id;
        }
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }
}
