//! Operators, comparisons and formatting, which read or change containers whole.

use photofinish_syntax::site::{Comparison, Conversion, Operator};
use rustpython_vm::builtins::{PyFloat, PyInt, PyStrInterned};
use rustpython_vm::types::PyComparisonOp;
use rustpython_vm::{AsObject, PyObject, PyResult, VirtualMachine};

use super::items::{self, Keyed};
use super::usage::Use;
use super::{Telling, calls, manners, operation, repeat, walk};
use crate::objects::{Kind, is_heap, kind_of};

#[inline]
fn is_number(object: &PyObject) -> bool {
    !is_heap(object.class()) && (object.downcastable::<PyInt>() || object.downcastable::<PyFloat>())
}

fn apply(
    operator: Operator,
    in_place: bool,
    left: &PyObject,
    right: &PyObject,
    vm: &VirtualMachine,
) -> PyResult {
    type Binary = fn(&VirtualMachine, &PyObject, &PyObject) -> PyResult;
    let (copying, changing): (Binary, Binary) = match operator {
        Operator::Add => (VirtualMachine::_add, VirtualMachine::_iadd),
        Operator::Subtract => (VirtualMachine::_sub, VirtualMachine::_isub),
        Operator::Multiply => (repeat::multiply, repeat::multiply_in_place),
        Operator::MatrixMultiply => (VirtualMachine::_matmul, VirtualMachine::_imatmul),
        Operator::Divide => (VirtualMachine::_truediv, VirtualMachine::_itruediv),
        Operator::Remainder => (VirtualMachine::_mod, VirtualMachine::_imod),
        Operator::Power => (
            |vm, left, right| vm._pow(left, right, vm.ctx.none.as_object()),
            |vm, left, right| vm._ipow(left, right, vm.ctx.none.as_object()),
        ),
        Operator::ShiftLeft => (VirtualMachine::_lshift, VirtualMachine::_ilshift),
        Operator::ShiftRight => (VirtualMachine::_rshift, VirtualMachine::_irshift),
        Operator::Or => (VirtualMachine::_or, VirtualMachine::_ior),
        Operator::Xor => (VirtualMachine::_xor, VirtualMachine::_ixor),
        Operator::And => (VirtualMachine::_and, VirtualMachine::_iand),
        Operator::FloorDivide => (VirtualMachine::_floordiv, VirtualMachine::_ifloordiv),
    };
    (if in_place { changing } else { copying })(vm, left, right)
}

fn symbol(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "+=",
        Operator::Subtract => "-=",
        Operator::Multiply => "*=",
        Operator::Or => "|=",
        Operator::Xor => "^=",
        Operator::And => "&=",
        _ => "=",
    }
}

/// How much of its right operand an operator reads.
fn reach(operator: Operator, left: &PyObject, vm: &VirtualMachine) -> Use {
    match (operator, kind_of(left, vm)) {
        (Operator::Remainder, Kind::Atom) => Use::Deep,
        (Operator::Or, Kind::Dict) => Use::Pairs,
        _ => Use::Items,
    }
}

#[inline]
pub(super) fn binary(
    operator: Operator,
    left: &PyObject,
    right: &PyObject,
    tested: bool,
    vm: &VirtualMachine,
) -> PyResult {
    if is_number(left) && is_number(right) {
        return apply(operator, false, left, right, vm);
    }
    copy_or_change(
        operator,
        false,
        (left, Use::Items),
        right,
        Telling { call: None, tested },
        vm,
    )
}

#[inline]
pub(super) fn in_place(
    operator: Operator,
    left: &PyObject,
    right: &PyObject,
    tested: bool,
    vm: &VirtualMachine,
) -> PyResult {
    if is_number(left) && is_number(right) {
        return apply(operator, true, left, right, vm);
    }
    let telling = Telling {
        call: Some(symbol(operator)),
        tested,
    };
    copy_or_change(operator, true, (left, Use::Change), right, telling, vm)
}

fn copy_or_change(
    operator: Operator,
    in_place: bool,
    left: (&PyObject, Use),
    right: &PyObject,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> PyResult {
    let work = || apply(operator, in_place, left.0, right, vm);
    // Its own method takes the steps, and what that returns is only handed on.
    if kind_of(left.0, vm) == Kind::Instance && is_heap(left.0.class()) {
        return work();
    }
    let usage = reach(operator, left.0, vm);
    let result = operation::perform(&[left, (right, usage)], usage, telling, vm, work).result?;
    calls::adopt(&result, Vec::new, false, vm);
    Ok(result)
}

#[inline]
pub(super) fn compare(
    comparison: Comparison,
    left: &PyObject,
    right: &PyObject,
    tested: bool,
    vm: &VirtualMachine,
) -> PyResult {
    let op = match comparison {
        Comparison::Equal => PyComparisonOp::Eq,
        Comparison::NotEqual => PyComparisonOp::Ne,
        Comparison::Less => PyComparisonOp::Lt,
        Comparison::LessOrEqual => PyComparisonOp::Le,
        Comparison::Greater => PyComparisonOp::Gt,
        Comparison::GreaterOrEqual => PyComparisonOp::Ge,
        Comparison::In | Comparison::NotIn => {
            let telling = Telling {
                call: Some("in"),
                tested,
            };
            let look_in = |all: &PyObject| Ok(vm.ctx.new_bool(vm._contains(all, left)?).into());
            let found = if manners::is_searched_item_by_item(right, vm) {
                let uses = [(right, Use::Deep), (left, Use::Deep)];
                walk::perform(&uses, 0, Use::Deep, telling, vm, |all| look_in(&all)).result
            } else {
                items::around(right, left, Keyed::Test, telling, vm, || look_in(right))
            }?;
            return Ok(vm
                .ctx
                .new_bool(found.is(&vm.ctx.true_value) == (comparison == Comparison::In))
                .into());
        }
    };
    let work = || left.to_owned().rich_compare(right.to_owned(), op, vm);
    if is_number(left) || is_number(right) {
        return work();
    }
    let uses = [(left, Use::Deep), (right, Use::Deep)];
    operation::perform(
        &uses,
        Use::Nothing,
        Telling { call: None, tested },
        vm,
        work,
    )
    .result
}

pub(super) fn format(
    value: &PyObject,
    conversion: Conversion,
    specification: &'static PyStrInterned,
    vm: &VirtualMachine,
) -> PyResult {
    let work = || {
        let converted = match conversion {
            Conversion::None => value.to_owned(),
            Conversion::Str => value.str(vm)?.into(),
            Conversion::Repr => value.repr(vm)?.into(),
            Conversion::Ascii => value.ascii(vm)?.into(),
        };
        vm.format(&converted, specification.to_owned())
            .map(Into::into)
    };
    operation::perform(
        &[(value, Use::Deep)],
        Use::Nothing,
        Telling::default(),
        vm,
        work,
    )
    .result
}

/// A step that stands for reads which the interpreter is going to make, with no hooks between.
/// Says whether one was needed.
pub(super) fn loose(
    value: &PyObject,
    usage: Use,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> PyResult<bool> {
    operation::announce_as(&[(value, usage)], true, telling, vm)
}
