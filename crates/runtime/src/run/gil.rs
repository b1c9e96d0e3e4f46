//! Where CPython with the GIL could switch threads. These are the search's yield points.
//!
//! The GIL changes hands when a thread blocks, and at a *check*: on entering or resuming a function,
//! at the end of a loop's turn, and on returning from a built-in. One step of the library here stands
//! for Python code there, so it has a check on either side.
//!
//! Invariant: a thread's window is open if it has passed a check since its last step began.
//!
//! In `x += 1` nothing lies between the read and the write, so the write's window is shut. In
//! `x += f()`, entering `f` opens it.

use super::Wait;

#[derive(Debug, Clone, Copy)]
pub(super) struct GilWindow {
    open: bool,
}

impl GilWindow {
    /// A thread has to take the GIL to begin at all.
    pub const AT_START: Self = Self { open: true };

    /// As a step begins, once `wait` is over.
    pub fn after(wait: Wait) -> Self {
        let open = wait != Wait::Nothing;
        Self { open }
    }

    #[inline]
    pub fn pass_check(&mut self) {
        self.open = true;
    }

    pub fn is_open(self) -> bool {
        self.open
    }
}
