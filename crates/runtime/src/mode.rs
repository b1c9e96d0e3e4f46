//! How far the running thread's operations are seen.

use crate::state::THREAD;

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

#[inline]
pub fn get() -> Mode {
    THREAD.with(|thread| thread.mode.get())
}

#[inline]
pub fn observed() -> bool {
    get() != Mode::Unobserved
}

pub fn replace(mode: Mode) -> Mode {
    THREAD.with(|thread| thread.mode.replace(mode))
}

/// Never sees more than the caller does.
pub fn within<R>(mode: Mode, work: impl FnOnce() -> R) -> R {
    let outer = replace(mode.max(get()));
    let result = work();
    replace(outer);
    result
}

/// For the runtime's own looks at an object, which are no part of the run.
#[inline]
pub fn unobserved<R>(work: impl FnOnce() -> R) -> R {
    within(Mode::Unobserved, work)
}
