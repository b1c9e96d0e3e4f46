//! Loops and unpacking, where the interpreter runs through an iterable by itself.

use photofinish_program::Position;
use photofinish_report::recording::Op;
use rustpython_vm::builtins::{PyList, PyStr};
use rustpython_vm::protocol::{PyIter, PyIterReturn};
use rustpython_vm::types::{GetAttr, IterNext, Iterable, SelfIter};
use rustpython_vm::{
    AsObject, Py, PyObject, PyObjectRef, PyPayload, PyResult, Traverse, VirtualMachine, pyclass,
};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::usage::Use;
use super::{Telling, calls, control, operation, reach};
use crate::objects::{self, Kind, Sources, is_heap, kind_of};
use crate::{mode, run};

/// An iterator whose every turn is a step. Only the frame that made it ever holds it.
#[pyclass(module = "_photofinish", name = "iterator", traverse)]
#[derive(Debug, PyPayload)]
pub struct SteppedIterator {
    iterator: PyObjectRef,
    /// What a turn reads or advances, if that could be shared.
    subject: Option<PyObjectRef>,
    #[pytraverse(skip)]
    unpacks: bool,
    #[pytraverse(skip)]
    position: Position,
    #[pytraverse(skip)]
    begun: AtomicBool,
}

#[pyclass(with(IterNext, Iterable, GetAttr), flags(DISALLOW_INSTANTIATION))]
impl SteppedIterator {}

impl SelfIter for SteppedIterator {}

/// `yield from` looks for `send`, `throw` and `close`.
impl GetAttr for SteppedIterator {
    fn getattro(zelf: &Py<Self>, name: &Py<PyStr>, vm: &VirtualMachine) -> PyResult {
        let method = zelf.iterator.get_attr(name, vm)?;
        Ok(calls::prepare(&method, zelf.position, false, vm))
    }
}

impl IterNext for SteppedIterator {
    fn next(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyIterReturn> {
        let advance = || PyIter::new(&*zelf.iterator).next(vm);
        if !mode::observed() {
            return advance();
        }
        reach(zelf.position);
        if zelf.begun.swap(true, Relaxed) {
            control::loop_back(vm)?;
        }
        let turn = match &zelf.subject {
            None => advance()?,
            Some(subject) => {
                let footprint = operation::measure(&[(subject, Use::Items)], vm)?;
                let notes = operation::tell(&footprint, Some(Op::Iterate), Telling::default(), vm);
                let mut ending = None;
                let work = || match advance()? {
                    PyIterReturn::Return(item) => Ok(item),
                    end => {
                        ending = Some(end);
                        Ok(vm.ctx.none())
                    }
                };
                let done = operation::carry_out(footprint, Use::Nothing, work);
                run::with(|run| done.footprint.mark_changed(run));
                operation::conclude(&notes, &done.result, vm);
                let item = done.result?;
                ending.unwrap_or(PyIterReturn::Return(item))
            }
        };
        match turn {
            PyIterReturn::Return(item) if zelf.unpacks => {
                spread(&item, zelf.position, false, vm).map(PyIterReturn::Return)
            }
            turn => Ok(turn),
        }
    }
}

pub(super) fn iterate(
    iterable: &PyObject,
    unpacks: bool,
    position: Position,
    vm: &VirtualMachine,
) -> PyResult {
    // `yield from` takes a coroutine as it is.
    if iterable.class().is(vm.ctx.types.coroutine_type) {
        return Ok(iterable.to_owned());
    }
    let (kind, plain) = (kind_of(iterable, vm), !is_heap(iterable.class()));
    let start = || iterable.get_iter(vm).map(PyObjectRef::from);
    let (iterator, subject) = match kind {
        Kind::Atom | Kind::Tuple if plain => (start()?, None),
        Kind::List | Kind::Generator | Kind::Iterator if plain => {
            (start()?, Some(iterable.to_owned()))
        }
        _ => {
            // An iterator over a dict, a set or a deque notes its size.
            let usage = if kind.is_mutable() {
                Use::Size
            } else {
                Use::Nothing
            };
            let iterator = operation::perform(
                &[(iterable, usage)],
                Use::Nothing,
                Telling::default(),
                vm,
                start,
            )
            .result?;
            let subject = if plain && kind.is_container() {
                iterable.to_owned()
            } else {
                if mode::observed() && iterator.strong_count() == 1 {
                    objects::born(&iterator);
                    objects::set_sources(
                        &iterator,
                        Sources {
                            objects: vec![iterable.to_owned()],
                            deep: false,
                        },
                    );
                }
                iterator.clone()
            };
            (iterator, Some(subject))
        }
    };
    Ok(SteppedIterator {
        iterator,
        subject,
        unpacks,
        position,
        begun: AtomicBool::new(false),
    }
    .into_pyobject(vm))
}

/// What to unpack in place of `iterable`.
pub(super) fn spread(
    iterable: &PyObject,
    position: Position,
    tested: bool,
    vm: &VirtualMachine,
) -> PyResult {
    let (kind, plain) = (kind_of(iterable, vm), !is_heap(iterable.class()));
    let iterates = iterable.class().slots.iter.load().is_some();
    if !mode::observed() || !iterates || matches!(kind, Kind::Atom | Kind::Tuple) {
        return Ok(iterable.to_owned());
    }
    if !(plain && kind.is_container()) && kind != Kind::Opaque {
        return iterate(iterable, false, position, vm);
    }
    operation::announce(
        &[(iterable, Use::Items)],
        Telling { call: None, tested },
        vm,
    )?;
    // A call only looks at `*arguments` after its keywords, which may take steps.
    Ok(match iterable.downcast_ref_if_exact::<PyList>(vm) {
        Some(list) => vm.ctx.new_list(list.borrow_vec().to_vec()).into(),
        None => iterable.to_owned(),
    })
}
