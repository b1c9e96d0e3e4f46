//! `*` and `*=`. The interpreter repeats a sequence with one copy for each repeat, which takes
//! seconds for millions. Repeating it a block at a time gives the same value.

use rustpython_vm::builtins::PyInt;
use rustpython_vm::{AsObject, Py, PyObject, PyResult, VirtualMachine};

use super::quirks::is_full_deque;

/// Repeats in a block.
const BLOCK: usize = 1 << 10;
/// Lengths of result that are worth it. Blocks need room for a second copy, so a longer one might
/// pass the limit on memory only because of them.
const LENGTHS: std::ops::Range<usize> = 1 << 16..1 << 27;

pub(super) fn multiply(vm: &VirtualMachine, left: &PyObject, right: &PyObject) -> PyResult {
    (in_blocks(left, right, vm).or_else(|| in_blocks(right, left, vm)))
        .unwrap_or_else(|| vm._mul(left, right))
}

pub(super) fn multiply_in_place(
    vm: &VirtualMachine,
    left: &PyObject,
    right: &PyObject,
) -> PyResult {
    // CPython leaves it alone, so its iterators stay valid.
    if is_full_deque(left, vm) && right.downcast_ref::<PyInt>().is_some_and(is_positive) {
        return Ok(left.to_owned());
    }
    let changes_itself = left.class().is(vm.ctx.types.bytearray_type);
    let copy = (!changes_itself).then(|| in_blocks(left, right, vm));
    copy.flatten().unwrap_or_else(|| vm._imul(left, right))
}

fn is_positive(times: &Py<PyInt>) -> bool {
    usize::try_from(times.as_bigint()).is_ok_and(|times| times > 0)
}

/// `None` unless it is a long repeat of characters or bytes. Lists and tuples count a reference for
/// each item however they are copied, so blocks would gain them nothing.
fn in_blocks(sequence: &PyObject, times: &PyObject, vm: &VirtualMachine) -> Option<PyResult> {
    let types = &vm.ctx.types;
    let flat = [types.str_type, types.bytes_type, types.bytearray_type];
    if !flat.iter().any(|&class| sequence.class().is(class)) {
        return None;
    }
    let times = usize::try_from(times.downcast_ref_if_exact::<PyInt>(vm)?.as_bigint()).ok()?;
    let length = sequence.length(vm).ok()?.checked_mul(times)?;
    (times > BLOCK && LENGTHS.contains(&length)).then(|| {
        let repeated =
            |part: &PyObject, times: usize| vm._mul(part, vm.ctx.new_int(times).as_object());
        let blocks = repeated(&*repeated(sequence, BLOCK)?, times / BLOCK)?;
        vm._add(&blocks, &*repeated(sequence, times % BLOCK)?)
    })
}
