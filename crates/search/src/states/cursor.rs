//! One state of the model, and the steps that lead on from it.

use photofinish_program::ThreadId;

use crate::running::per_thread::slot;
use crate::states::model::{Crowd, DOUBLE, Edge, Model, Node, Place, Wait, only};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    /// Any sleep or timeout can end at any moment. That takes in every hold-up, and more.
    Loose,
    /// Time passes only when no thread can go on, as in an ordinary run.
    Punctual,
}

#[derive(Debug, Clone)]
pub struct Cursor {
    clock: Clock,
    /// For each thread that has been started, its node and how long it still has to wait.
    threads: Vec<Option<(Node, u64)>>,
    /// By slot. A whole has the sum of a hash of each of its cells.
    values: Vec<u64>,
    /// The sum of a hash of each cell.
    cells: u128,
    /// The threads that can take a step, those that will be able to with no help, and all that are alive.
    pub ready: Crowd,
    pub sleepers: Crowd,
    pub living: Crowd,
    /// Those among the ready that only stand for leaving a loop.
    pub doubles: Crowd,
    pub has_ended: bool,
}

fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

fn hash(key: u64, value: u64) -> u128 {
    let half = |salt: u64| u128::from(mix(mix(key ^ salt).wrapping_add(value)));
    half(0x9e37_79b9_7f4a_7c15) << 64 | half(0xd1b5_4a32_d192_ed03)
}

impl Cursor {
    /// The model must have begun.
    pub fn first(model: &Model, clock: Clock) -> Self {
        let mut cursor = Self {
            clock,
            threads: Vec::new(),
            values: Vec::new(),
            cells: 0,
            ready: 0,
            sleepers: 0,
            living: 0,
            doubles: 0,
            has_ended: false,
        };
        (model.first().into_iter().flatten()).for_each(|&node| cursor.stand(model, node));
        cursor.let_time_pass(model);
        cursor
    }

    /// Equal for equal states, and for two others once in 2¹²⁸ times.
    pub fn hash(&self) -> u128 {
        let threads = self.threads.iter().flatten();
        threads.fold(self.cells, |sum, &(node, left)| {
            sum.wrapping_add(hash(!u64::from(node), left))
        })
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.threads[..]) + size_of_val(&self.values[..])
    }

    #[inline]
    pub fn value(&self, model: &Model, place: Place) -> u64 {
        let slot = model.places[place as usize].slot;
        slot.and_then(|slot| self.values.get(slot as usize).copied())
            .unwrap_or(0)
    }

    #[inline]
    pub fn node(&self, thread: ThreadId) -> Option<Node> {
        let own = self.own(thread);
        Some((*self.threads.get(own.index())?)?.0 + u32::from(own != thread))
    }

    pub fn is_at_turn(&self, thread: ThreadId) -> bool {
        (self.doubles | self.doubles >> DOUBLE) & only(thread) != 0
    }

    /// The thread itself, given it or its double.
    #[inline]
    pub fn own(&self, thread: ThreadId) -> ThreadId {
        match self.doubles & only(thread) {
            0 => thread,
            _ => ThreadId(thread.0 - DOUBLE),
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.threads.iter().flatten().map(|&(node, _)| node)
    }

    /// `None` if the model lacks it.
    #[inline]
    pub fn edge<'m>(&self, model: &'m Model, thread: ThreadId) -> Option<&'m Edge> {
        model.edge(self.node(thread)?, |place| self.value(model, place))
    }

    #[inline]
    pub fn is_open(&self, model: &Model, whole: Place, bit: u8) -> bool {
        let (bits, opens) = model.gate(whole, bit);
        opens(self.value(model, bits))
    }

    /// Whether threads are shut out of two locks, as those of a deadlock among them would be.
    pub fn may_have_lock_cycle(&self, model: &Model) -> bool {
        let mut locks = self
            .nodes()
            .filter_map(|node| match model.nodes[node as usize].wait {
                Wait::Gate {
                    whole,
                    bit,
                    timeout: None,
                } if !self.is_open(model, whole, bit) => Some(whole),
                _ => None,
            })
            .filter(|&whole| model.places[whole as usize].is_lock);
        locks
            .next()
            .is_some_and(|first| locks.any(|other| other != first))
    }

    pub fn take(&mut self, model: &Model, edge: &Edge) {
        for &(cell, value) in &edge.writes {
            let slot_of = |place: Place| {
                model.places[place as usize]
                    .slot
                    .expect("it has been written") as usize
            };
            let (own, whole) = (slot_of(cell), slot_of(model.places[cell as usize].whole));
            self.values
                .resize(self.values.len().max(own.max(whole) + 1), 0);
            let old = std::mem::replace(&mut self.values[own], value);
            let change = hash(cell.into(), value).wrapping_sub(hash(cell.into(), old));
            self.values[whole] = self.values[whole].wrapping_add(change as u64);
            self.cells = self.cells.wrapping_add(change);
        }
        (edge.started.iter().chain([&edge.next])).for_each(|&node| self.stand(model, node));
        self.has_ended = edge.ends;
        self.let_time_pass(model);
    }

    fn stand(&mut self, model: &Model, node: Node) {
        let facts = &model.nodes[node as usize];
        let left = facts.wait.delay().filter(|_| self.clock == Clock::Punctual);
        *slot(&mut self.threads, facts.thread) = Some((node, left.unwrap_or(0)));
    }

    fn let_time_pass(&mut self, model: &Model) {
        self.sort_threads(model);
        if self.ready != 0 || self.sleepers == 0 {
            return;
        }
        let waits = self.threads.iter().flatten().map(|&(_, left)| left);
        let time = waits.filter(|&left| left > 0).min().unwrap_or(0);
        for (_, left) in self.threads.iter_mut().flatten() {
            *left = left.saturating_sub(time);
        }
        self.sort_threads(model);
    }

    fn sort_threads(&mut self, model: &Model) {
        let (mut ready, mut sleepers, mut living, mut doubles) = (0, 0, 0, 0);
        for &(node, left) in self.threads.iter().flatten() {
            let facts = &model.nodes[node as usize];
            let is_ready = match facts.wait {
                Wait::Ended => continue,
                Wait::Nothing => true,
                Wait::Turn => {
                    doubles |= only(facts.thread) << DOUBLE;
                    true
                }
                Wait::Gate {
                    whole,
                    bit,
                    timeout,
                } => (timeout.is_some() && left == 0) || self.is_open(model, whole, bit),
                Wait::Sleep(_) => left == 0,
            };
            living |= only(facts.thread);
            ready |= Crowd::from(is_ready && !self.has_ended) << facts.thread.0;
            sleepers |= Crowd::from(left > 0) << facts.thread.0;
        }
        self.doubles = doubles & (ready << DOUBLE);
        (self.ready, self.sleepers, self.living) = (ready | self.doubles, sleepers, living);
    }
}
