//! The default policy. Stored schedules list only departures from it, so it must never change.

use photofinish_program::{Choice, ThreadId};

use crate::running::per_thread::slot;

/// How many choices the default policy lets pass before it turns to a thread that is waiting.
pub(crate) const USUAL_SLICE: u64 = 500_000;
const SHORTEST_SLICE: u64 = 64;

/// The same thread, or else the earliest started.
pub(crate) fn steady(choice: &Choice<'_>) -> ThreadId {
    if choice.can_continue {
        choice.last
    } else {
        choice.ready[0]
    }
}

/// Counts the choices since a thread last ended, or the slice last ran out.
#[derive(Debug)]
pub(crate) struct Slice {
    length: u64,
    used: u64,
}

impl Slice {
    pub fn new(length: u64) -> Self {
        Self { length, used: 0 }
    }

    pub fn runs_out(&mut self, choice: &Choice<'_>) -> bool {
        if choice.at.is_none() {
            self.used = 0;
        }
        if choice.ready.len() < 2 {
            return false;
        }
        let spent = self.used >= self.length;
        self.used = if spent { 0 } else { self.used + 1 };
        spent
    }

    /// Keeps threads that wait for each other in busy loops from looking endless.
    pub fn halve(&mut self) {
        self.length = (self.length / 2).max(SHORTEST_SLICE);
    }
}

#[derive(Debug)]
pub(crate) struct DefaultPolicy {
    slice: Slice,
    now: u64,
    last_went: Vec<u64>,
}

impl DefaultPolicy {
    pub fn new() -> Self {
        Self {
            slice: Slice::new(USUAL_SLICE),
            now: 0,
            last_went: Vec::new(),
        }
    }

    /// Must be asked at every choice, whoever makes it.
    pub fn suggest(&mut self, choice: &Choice<'_>) -> ThreadId {
        self.now += 1;
        *slot(&mut self.last_went, choice.last) = self.now;
        if self.slice.runs_out(choice) {
            self.longest_waiting(choice)
        } else {
            steady(choice)
        }
    }

    pub fn longest_waiting(&self, choice: &Choice<'_>) -> ThreadId {
        let went = |thread: &ThreadId| self.last_went.get(thread.index()).copied().unwrap_or(0);
        let ready = choice.ready.iter().copied();
        ready.min_by_key(went).unwrap_or(choice.last)
    }
}
