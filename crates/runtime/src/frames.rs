//! The running thread's Python frames, read without making frame objects.
#![allow(unsafe_code)]

use photofinish_report::lines;
use rustpython_vm::builtins::{PyCode, PyFunction};
use rustpython_vm::frame::{FrameObject, InterpreterFrame, current_thread_iframe};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, VirtualMachine};

use crate::sources;

/// Tells apart the frames that are running now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FrameKey(usize);

#[inline]
pub fn current() -> FrameKey {
    FrameKey(current_thread_iframe() as usize)
}

pub fn caller() -> Option<FrameKey> {
    find(|frame| Some(FrameKey(frame.previous() as usize)))
}

/// Visits from the innermost, until `visit` gives something.
#[inline]
pub fn find<R>(mut visit: impl FnMut(&InterpreterFrame) -> Option<R>) -> Option<R> {
    let mut next = current_thread_iframe();
    // SAFETY: the chain holds only frames that are running beneath this call.
    while let Some(frame) = unsafe { next.as_ref() } {
        if let Some(found) = visit(frame) {
            return Some(found);
        }
        next = frame.previous();
    }
    None
}

/// What a running frame holds.
pub struct Contents {
    pub variables: Vec<Option<PyObjectRef>>,
    /// Its stack, less what that borrows from the variables, and then any dict of locals.
    pub rest: Vec<PyObjectRef>,
}

/// Only a frame object lists what its frame holds, so `spare` stands in for one. It is that of a
/// generator which is never started, and has no variables.
pub fn contents(frame: &InterpreterFrame, spare: &Py<FrameObject>) -> Contents {
    let own = spare.as_object().gc_get_referents().len();
    let slot = std::ptr::from_ref(spare.iframe()).cast_mut();
    // SAFETY: the slot is inside an `UnsafeCell`, and nothing else refers to the spare frame. It holds
    // a bitwise copy only while references are cloned out of it, which runs no other code, and its
    // own frame is then written back, so neither frame is dropped or changed.
    let (variables, mut rest) = unsafe {
        let kept = slot.read();
        slot.copy_from_nonoverlapping(frame, 1);
        let found = (
            spare.fastlocals().to_vec(),
            spare.as_object().gc_get_referents(),
        );
        slot.write(kept);
        found
    };
    rest.drain(..own + variables.iter().flatten().count());
    rest.retain(|held| !held.downcastable::<FrameObject>());
    Contents { variables, rest }
}

pub fn path(code: &PyCode) -> &'static str {
    code.code.source_path.to_str().unwrap_or_default()
}

/// The path of a function that is written in Python.
pub fn function_path(function: &PyObject, vm: &VirtualMachine) -> Option<&'static str> {
    function.downcast_ref::<PyFunction>()?;
    let code = function.get_attr(vm.ctx.intern_str("__code__"), vm).ok()?;
    Some(path(code.downcast_ref::<PyCode>()?))
}

/// Whether the running code is the runtime's own, which reports for itself what it touches.
pub fn in_runtime() -> bool {
    find(|frame| Some(path(frame.code()).starts_with("<runtime>"))).unwrap_or(true)
}

/// The number of its source, if it is in the script or in one of the script's own modules.
pub fn source(code: &PyCode) -> Option<u32> {
    sources::number(path(code))
}

pub fn in_script(code: &PyCode) -> bool {
    source(code).is_some()
}

/// The instruction that a frame is carrying out.
pub fn instruction(frame: &InterpreterFrame) -> usize {
    (frame.get_lasti() as usize).saturating_sub(1)
}

pub fn line(code: &PyCode, instruction: usize) -> u32 {
    let place = code.code.locations.get(instruction);
    let own = place.map_or(0, |(start, _)| start.line.get() as u32);
    lines::in_source(source(code).unwrap_or(0), own)
}

/// The line of the script that the running thread is on.
pub fn script_line() -> Option<u32> {
    find(|frame| in_script(frame.code()).then(|| line(frame.code(), instruction(frame))))
}

/// Whether the running code is the script's, or is in `go_betweens` and was called by the script's.
/// Code that the script compiled counts as its own.
pub fn is_for_script(go_betweens: &[&str]) -> bool {
    let caller = find(|frame| Some(path(frame.code())).filter(|path| !go_betweens.contains(path)));
    caller.is_some_and(|path| !path.starts_with("<library>") && !path.starts_with("<runtime>"))
}
