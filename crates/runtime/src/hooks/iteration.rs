//! Loops, where the interpreter runs through an iterable by itself.

use photofinish_report::recording::Op;
use photofinish_syntax::site::Taker;
use rustpython_vm::builtins::PyStr;
use rustpython_vm::protocol::{PyIter, PyIterReturn};
use rustpython_vm::types::{GetAttr, IterNext, Iterable, SelfIter};
use rustpython_vm::{
    AsObject, Py, PyObject, PyObjectRef, PyPayload, PyResult, Traverse, VirtualMachine, pyclass,
};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::manners::Manner;
use super::usage::Use;
use super::{Place, Telling, calls, control, operation, unpacking};
use crate::objects::{self, Kind, Sources, is_heap, kind_of};
use crate::{mode, record, run, survey, switching};

/// What a loop does with each item.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Targets {
    pub unpack: bool,
    /// If some of them unpack in their turn.
    pub shape: &'static str,
    /// One is a shared variable that has no hook before it.
    pub bind: bool,
}

/// An iterator whose every turn is a step. Only the frame that made it ever holds it.
#[pyclass(module = "_photofinish", name = "iterator", traverse)]
#[derive(Debug, PyPayload)]
pub struct SteppedIterator {
    iterator: PyObjectRef,
    /// What a turn reads or advances, if that could be shared.
    subject: Option<PyObjectRef>,
    #[pytraverse(skip)]
    targets: Targets,
    #[pytraverse(skip)]
    place: Place,
    #[pytraverse(skip)]
    begun: AtomicBool,
    /// The scheduler says when it ends, and `iterator` stays at its start.
    #[pytraverse(skip)]
    is_open: AtomicBool,
}

#[pyclass(with(IterNext, Iterable, GetAttr), flags(DISALLOW_INSTANTIATION))]
impl SteppedIterator {
    /// Its state, besides the objects that it refers to.
    pub fn flags(&self) -> [bool; 2] {
        [self.begun.load(Relaxed), self.is_open.load(Relaxed)]
    }
}

impl SelfIter for SteppedIterator {}

/// `yield from` looks for `send`, `throw` and `close`.
impl GetAttr for SteppedIterator {
    fn getattro(zelf: &Py<Self>, name: &Py<PyStr>, vm: &VirtualMachine) -> PyResult {
        let method = zelf.iterator.get_attr(name, vm)?;
        Ok(calls::prepare(&method, zelf.place, false, vm))
    }
}

impl IterNext for SteppedIterator {
    fn next(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyIterReturn> {
        let advance = || PyIter::new(&*zelf.iterator).next(vm);
        if !mode::observed() {
            switching::go_on_if(run::with(|run| run.fuel.is_none() || run.beat()), vm)?;
            return advance();
        }
        record::route::turn();
        zelf.place.reach();
        let is_first = !zelf.begun.swap(true, Relaxed);
        if is_first {
            let opens = zelf.subject.is_none() && survey::opens_loop(&zelf.iterator, vm);
            zelf.is_open.store(opens, Relaxed);
        } else {
            control::loop_back(vm)?;
        }
        let turn = match &zelf.subject {
            None if zelf.is_open.load(Relaxed) => {
                match is_first || survey::takes_another_turn(vm)? {
                    true => PyIterReturn::Return(vm.ctx.none()),
                    false => PyIterReturn::StopIteration(None),
                }
            }
            None => advance()?,
            Some(subject) => {
                let mut footprint =
                    operation::measure(&[(subject, Use::Items)], |_| Manner::AtOnce, vm)?;
                footprint.takes_no_lock = true;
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
        let PyIterReturn::Return(mut item) = turn else {
            return Ok(turn);
        };
        let Targets {
            unpack,
            shape,
            bind,
        } = zelf.targets;
        if unpack {
            super::pause::set_grain(zelf.place.grain);
            item = unpacking::spread(&item, Taker::Other, zelf.place, false, vm)?;
            item = unpacking::nest(&item, shape, zelf.place, vm)?;
        }
        if bind {
            switching::added_step(vm)?;
        }
        Ok(PyIterReturn::Return(item))
    }
}

pub(super) fn iterate(
    iterable: &PyObject,
    targets: Targets,
    place: Place,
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
            (mode::unobserved(start)?, Some(iterable.to_owned()))
        }
        _ => {
            // An iterator over a dict, a set or a deque notes its size.
            let usage = if kind.is_mutable() {
                Use::Size
            } else {
                Use::Nothing
            };
            let start = || {
                objects::arrange_set(iterable, true, vm);
                start()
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
        targets,
        place,
        begun: AtomicBool::new(false),
        is_open: AtomicBool::new(false),
    }
    .into_pyobject(vm))
}
