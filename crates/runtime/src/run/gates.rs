//! The part of each lock, thread or other synchronisation object that the scheduler knows.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use photofinish_program::{Access, AccessKind, Gate, ObjectId, Part};

use super::RunState;
use crate::digest;

/// A lock's gate.
pub const FREE: u8 = 1;
/// A thread's gates.
pub const NOT_RUNNING: u8 = 1;
pub const STARTED: u8 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct GateIndex(pub u32);

pub struct GateState {
    pub object: ObjectId,
    /// Made in this run.
    pub born: bool,
    /// What stories name it after.
    pub owner: ObjectId,
    pub open: u8,
    /// The last step to touch it, and which gates were open before that step.
    before: (u32, u8),
    /// The thread that a handle stands for.
    pub thread: Option<usize>,
    pub holder: Option<usize>,
    /// How many times its holder has taken it.
    pub depth: u32,
    /// Stands for the last piece of work that was taken from it.
    deals: u64,
    /// The holder's count of steps when it took it.
    pub(super) taken_at: u64,
}

/// Where a Python object keeps its index. One that outlives a run starts afresh in the next.
#[derive(Debug, Default)]
pub struct GateSlot(AtomicU64);

impl GateSlot {
    #[inline]
    pub fn get(&self, run: &RunState) -> Option<GateIndex> {
        let packed = self.0.load(Relaxed);
        ((packed >> 32) as u32 == run.epoch).then_some(GateIndex(packed as u32))
    }

    pub fn fill(&self, run: &mut RunState, object: ObjectId, born: bool, open: u8) -> GateIndex {
        let index = run.gates.len() as u32;
        run.gates.push(GateState {
            object,
            born,
            owner: object,
            open,
            before: (u32::MAX, open),
            thread: None,
            holder: None,
            depth: 0,
            deals: 0,
            taken_at: 0,
        });
        self.0
            .store(u64::from(run.epoch) << 32 | u64::from(index), Relaxed);
        GateIndex(index)
    }
}

impl RunState {
    /// The running thread has taken the gate's next piece of work. If it takes them out of turn, it
    /// gives the `number` of each, from 0.
    pub fn deal(&mut self, gate: GateIndex, number: Option<u32>) {
        let state = self.gate(gate);
        let deal = (0..=number.unwrap_or(0)).fold(state.deals, |last, _| digest::mix(last, 1));
        if number.is_none() {
            state.deals = deal;
        }
        (self.thread().deal, self.thread().dealers) = (Some(deal), 0);
    }

    /// The running thread has made a queue or a pool. Its number as an object would not do for a start,
    /// as that depends on how many workers the thread's pools have needed.
    pub fn make_dealer(&mut self, gate: GateIndex) {
        let thread = self.thread();
        thread.dealers += 1;
        self.gate(gate).deals =
            digest::mix(thread.deal.unwrap_or(thread.signature), thread.dealers);
    }

    pub fn holds_any_lock(&self) -> bool {
        self.gates.iter().any(|gate| gate.holder.is_some())
    }

    #[inline]
    pub fn gate(&mut self, gate: GateIndex) -> &mut GateState {
        &mut self.gates[gate.0 as usize]
    }

    /// The locks that the running thread holds, each with how many times.
    pub fn held_locks(&self) -> impl Iterator<Item = (ObjectId, u32)> {
        let held = self
            .gates
            .iter()
            .filter(|gate| gate.holder == Some(self.current));
        held.map(|gate| (gate.object, gate.depth))
    }

    #[inline]
    pub fn is_open(&self, gate: GateIndex, bit: u8) -> bool {
        self.gates[gate.0 as usize].open & bit != 0
    }

    pub(super) fn as_need(&self, gate: GateIndex, bit: u8) -> Gate {
        Gate {
            object: self.gates[gate.0 as usize].object,
            bit,
        }
    }

    pub fn touch_gate(&mut self, gate: GateIndex, write: bool) {
        if !self.step.chosen {
            return;
        }
        let state = &mut self.gates[gate.0 as usize];
        if state.before.0 != self.steps {
            state.before = (self.steps, state.open);
        }
        let (object, open_gates) = (state.object, state.before.1);
        let access = Access {
            object,
            part: Part::Whole,
            kind: AccessKind::write_if(write),
            open_gates,
        };
        match &self.step.accesses[..] {
            // A role is about a step's first access, in a daemon as in any other thread.
            [only] if only.object == super::END => self.step.accesses.insert(0, access),
            [.., last] if *last == access => {}
            _ => self.step.accesses.push(access),
        }
    }

    pub fn set_gates(&mut self, gate: GateIndex, open: u8) {
        self.touch_gate(gate, true);
        self.gate(gate).open = open;
    }

    /// As `set_gates`, for a step that may have been taken on another object, and so only reaches
    /// this one because of what it found there.
    pub fn set_gates_in_passing(&mut self, gate: GateIndex, open: u8) {
        let object = self.gate(gate).object;
        self.step.follows_values |= self.step.accesses.iter().all(|seen| seen.object != object);
        self.set_gates(gate, open);
    }

    pub fn take_lock(&mut self, lock: GateIndex, depth: u32) {
        self.set_gates(lock, 0);
        let (holder, taken_at) = (self.current, self.thread().steps);
        let state = self.gate(lock);
        (state.holder, state.depth, state.taken_at) = (Some(holder), depth, taken_at);
        self.lock_moved(lock, holder);
    }

    /// Its holder takes a re-entrant lock again, or lets one of its holds go.
    pub fn deepen_lock(&mut self, lock: GateIndex, by: i32) {
        let depth = &mut self.gate(lock).depth;
        *depth = depth.saturating_add_signed(by);
        let depths = &mut self.thread().habits.depths;
        *depths = depths.wrapping_add_signed(by);
    }

    pub fn free_lock(&mut self, lock: GateIndex) {
        self.set_gates_in_passing(lock, FREE);
        self.gate(lock).depth = 0;
        if let Some(holder) = self.gate(lock).holder.take() {
            self.lock_moved(lock, holder);
            if holder != self.current {
                self.changed(None);
            }
        }
    }
}
