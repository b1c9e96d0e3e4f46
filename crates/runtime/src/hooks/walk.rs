//! Built-ins that take their argument item by item, so that another thread can come in between.
//!
//! The built-in is given a *walk* in place of the argument: an iterator that takes a step before
//! each item. That step is no yield point, as the GIL does not change hands inside a built-in.
//!
//! Invariant: each step reports the operation's whole footprint. After the first few items the rest
//! share a step, which reports it twice, so a race with those leaves no proof.
//!
//! `sum(d.values())` adds the first value. Another thread inserts a key, and the next step raises
//! `RuntimeError`, as it does on free-threaded CPython.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use photofinish_report::recording::Op;
use rustpython_vm::protocol::{PyIter, PyIterReturn};
use rustpython_vm::types::{IterNext, Iterable, SelfIter};
use rustpython_vm::{Py, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

use super::Telling;
use super::footprint::Footprint;
use super::operation::{self, Done};
use super::usage::{Use, Uses};
use crate::objects::{self, Kind, kind_of};
use crate::{mode, run, switching};

/// How many items have a step each.
const APART: usize = 12;

#[pyclass(module = "_photofinish", name = "iterator")]
#[derive(Debug, PyPayload)]
pub struct Walk {
    uses: Vec<(PyObjectRef, Use)>,
    /// The index in `uses` of what it walks.
    walked: usize,
    iterator: OnceLock<PyObjectRef>,
    taken: AtomicUsize,
}

/// As [`operation::perform`]. `work` is given what stands in for the object of `uses[walked]`.
pub fn perform(
    uses: &Uses<'_>,
    walked: usize,
    callbacks: Use,
    telling: Telling<'_>,
    vm: &VirtualMachine,
    work: impl FnOnce(PyObjectRef) -> PyResult,
) -> Done {
    if !switching::adds_steps() {
        return operation::perform(uses, callbacks, telling, vm, || {
            work(uses[walked].0.to_owned())
        });
    }
    let walk = Walk {
        uses: uses
            .iter()
            .map(|&(object, usage)| (object.to_owned(), usage))
            .collect(),
        walked,
        iterator: OnceLock::new(),
        taken: AtomicUsize::new(0),
    };
    let walk = walk.into_pyobject(vm);
    operation::perform_but(uses, Some(walked), callbacks, telling, vm, || work(walk))
}

#[pyclass(with(IterNext, Iterable), flags(DISALLOW_INSTANTIATION))]
impl Walk {
    fn footprint(&self, iterator: &PyObjectRef, vm: &VirtualMachine) -> Footprint {
        let mut footprint = Footprint::default();
        for (object, usage) in &self.uses {
            footprint.add(object, *usage, vm);
        }
        // What `__iter__` gave is known only now.
        let (source, usage) = &self.uses[self.walked];
        if objects::is_heap(source.class()) && objects::lookup(iterator).is_some() {
            footprint.add(iterator, *usage, vm);
        }
        Footprint {
            takes_no_lock: true,
            ..footprint
        }
    }

    fn before_item(&self, iterator: &PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        let taken = self.taken.fetch_add(1, Relaxed);
        // A list's iterator is an index, so making one is no look at the list.
        let is_list = kind_of(&self.uses[self.walked].0, vm) == Kind::List;
        if taken == 0 && is_list {
            return Ok(());
        }
        if taken >= APART && operation::is_reported() {
            operation::report_again();
            return Ok(());
        }
        let steps = run::with(|run| run.steps);
        switching::added_step(vm)?;
        let footprint = self.footprint(iterator, vm);
        if run::with(|run| run.steps) > steps + 1 {
            let notes = operation::tell(&footprint, Some(Op::Iterate), Telling::default(), vm);
            operation::keep_for_ending(notes);
        }
        operation::go_on_with(footprint);
        if taken >= APART {
            operation::report_again();
        }
        Ok(())
    }
}

impl SelfIter for Walk {}

impl IterNext for Walk {
    fn next(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyIterReturn> {
        let iterator = match zelf.iterator.get() {
            Some(iterator) => iterator,
            None => {
                let made = zelf.uses[zelf.walked].0.get_iter(vm)?;
                zelf.iterator.get_or_init(|| made.into())
            }
        };
        if mode::observed() {
            zelf.before_item(iterator, vm)?;
        }
        PyIter::new(&**iterator).next(vm)
    }
}
