//! How far the running thread's operations are seen.

use std::cell::Cell;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    Stepping,
    /// Accesses join the current step.
    Atomic,
    /// As `Atomic`, in a finaliser. Which thread runs one is beyond the model.
    Finalising,
    /// Nothing is seen or undone: during an import, and between runs.
    Unobserved,
}

thread_local! {
    static MODE: Cell<Mode> = const { Cell::new(Mode::Unobserved) };
}

#[inline]
pub fn get() -> Mode {
    MODE.get()
}

#[inline]
pub fn observed() -> bool {
    get() != Mode::Unobserved
}

pub fn replace(mode: Mode) -> Mode {
    MODE.replace(mode)
}

/// Never sees more than the caller does.
pub fn within<R>(mode: Mode, work: impl FnOnce() -> R) -> R {
    let outer = replace(mode.max(get()));
    let result = work();
    replace(outer);
    result
}
