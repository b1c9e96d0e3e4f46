//! The calls of native code that a thread is inside, whose state is in no frame.

use std::hash::Hash;

use rustpython_vm::function::FuncArgs;
use rustpython_vm::{PyObject, PyObjectRef, VirtualMachine};

use super::is_on;
use super::names::digest;
use crate::frames::{self, FrameKey};
use crate::{mode, run};

/// Until it takes a step or touches anything, its whole state is its operands and its detail.
pub struct Native {
    pub frame: FrameKey,
    pub is_hook: bool,
    pub operands: Vec<PyObjectRef>,
    pub detail: u64,
    /// It was called from inside a built-in operation, which has state of its own.
    pub is_nested: bool,
    /// How many steps its thread had come to, and how many accesses the last had made.
    pub began: (u64, usize),
}

#[inline]
pub fn in_hook<R>(operands: impl FnOnce() -> Vec<PyObjectRef>, work: impl FnOnce() -> R) -> R {
    within(true, 0, operands, work)
}

#[inline]
pub fn in_call<R>(
    detail: u64,
    operands: impl FnOnce() -> Vec<PyObjectRef>,
    work: impl FnOnce() -> R,
) -> R {
    within(false, detail, operands, work)
}

/// For the runtime's own methods, which are called both through hooks and directly.
#[inline]
pub fn in_method<R>(
    detail: impl Hash,
    operands: impl FnOnce() -> Vec<PyObjectRef>,
    work: impl FnOnce() -> R,
) -> R {
    let is_noted = |run: &mut run::RunState| {
        (run.thread().natives.last()).is_some_and(|it| it.frame == frames::current())
    };
    if !is_on() || run::with(is_noted) {
        return work();
    }
    in_call(digest(detail), operands, work)
}

#[inline]
pub fn operands_of_call(
    callee: &PyObject,
    arguments: &FuncArgs,
    vm: &VirtualMachine,
) -> Vec<PyObjectRef> {
    if !is_on() {
        return Vec::new();
    }
    let positional = vm.ctx.new_tuple(arguments.args.clone()).into();
    let keywords = arguments.kwargs.iter();
    let keywords =
        keywords.flat_map(|(name, value)| [vm.ctx.new_str(name.clone()).into(), value.clone()]);
    [callee.to_owned(), positional]
        .into_iter()
        .chain(keywords)
        .collect()
}

#[inline]
fn within<R>(
    is_hook: bool,
    detail: u64,
    operands: impl FnOnce() -> Vec<PyObjectRef>,
    work: impl FnOnce() -> R,
) -> R {
    let is_noted = is_on() && mode::observed();
    if is_noted {
        enter(is_hook, detail, operands());
    }
    let result = work();
    if is_noted {
        let _left = run::with(|run| run.thread().natives.pop());
    }
    result
}

#[cold]
fn enter(is_hook: bool, detail: u64, operands: Vec<PyObjectRef>) {
    run::with(|run| {
        let began = (run.thread().steps, run.accesses().0.len());
        let frame = frames::current();
        let is_nested = !run.thread().operations.is_empty();
        run.thread().natives.push(Native {
            frame,
            is_hook,
            operands,
            detail,
            is_nested,
            began,
        });
    });
}
