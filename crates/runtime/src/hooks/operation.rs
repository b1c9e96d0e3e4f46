//! One call of built-in code: a step, and another each time that Python returns into it.
//!
//! An *operation* is such a call while it is under way. A *callback* is Python code that it runs,
//! which takes steps of its own, so other threads can run in the middle of the operation.
//!
//! Invariant: every step in which the built-in goes on reports the operation's whole footprint.
//!
//! `max(items, key=score)` reads `items` in its first step. `score` then takes its steps, and another
//! thread appends to `items`. Returning into `max` is a step that reads `items` again, and so
//! conflicts with the append.

use photofinish_report::recording::Op;
use rustpython_vm::{PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::Telling;
use super::footprint::{Footprint, matters};
use super::usage::Use;
use crate::frames::{self, FrameKey};
use crate::mode::{self, Mode};
use crate::objects::{self, Kind, kind_of};
use crate::record::{self, Label, Note};
use crate::{run, switching};

pub type Uses<'a> = [(&'a PyObject, Use)];

/// Built-in code that a thread is inside.
pub struct Operation {
    /// The frame that called it.
    frame: FrameKey,
    footprint: Footprint,
    /// What it does with the values that Python gives back to it.
    callbacks: Use,
    given: Vec<PyObjectRef>,
}

/// What an operation did.
pub struct Done {
    pub result: PyResult,
    pub footprint: Footprint,
    /// The iterators that Python gave back to it.
    pub given: Vec<PyObjectRef>,
}

/// Takes a step, unless other built-in code called this and has just taken one.
#[inline]
pub fn begin(vm: &VirtualMachine) -> PyResult<()> {
    let nested = run::with(|run| {
        let outer = run.thread().operations.last();
        let nested = outer.is_some_and(|outer| {
            outer.frame == frames::current() && !outer.footprint.touches.is_empty()
        });
        run.step.follows_values |= nested;
        nested
    });
    if nested { Ok(()) } else { switching::step(vm) }
}

/// Begins a step if any of `uses` could touch anything, and says what they do touch.
pub fn measure(uses: &Uses<'_>, vm: &VirtualMachine) -> PyResult<Footprint> {
    let mut footprint = Footprint::default();
    if uses
        .iter()
        .any(|&(object, usage)| matters(object, usage, vm))
    {
        begin(vm)?;
        uses.iter()
            .for_each(|&(object, usage)| footprint.add(object, usage, vm));
    }
    Ok(footprint)
}

/// Runs `work` within the step that has been begun for `footprint`.
#[inline]
pub fn carry_out(footprint: Footprint, callbacks: Use, work: impl FnOnce() -> PyResult) -> Done {
    let locks = footprint.locks;
    let steps = run::with(|run| {
        footprint.report(run);
        let operation = Operation {
            frame: frames::current(),
            footprint,
            callbacks,
            given: Vec::new(),
        };
        run.thread().operations.push(operation);
        run.thread().steps
    });
    let result = if locks { without_pauses(work) } else { work() };
    let Operation {
        footprint, given, ..
    } = run::with(|run| {
        let operation = run
            .thread()
            .operations
            .pop()
            .expect("the operation that was pushed");
        // It may have gone on after a step of the code that it called.
        if run.thread().steps != steps {
            operation.footprint.report(run);
        }
        operation
    });
    Done {
        result,
        footprint,
        given,
    }
}

fn without_pauses(work: impl FnOnce() -> PyResult) -> PyResult {
    let before = run::with(|run| std::mem::take(&mut run.step.follows_values));
    let result = mode::within(Mode::Atomic, work);
    run::with(|run| {
        // Only a step that was passed over sets this.
        run.step.coarse |= run.step.follows_values;
        run.step.follows_values |= before;
    });
    result
}

/// The whole of an operation that makes `uses`.
pub fn perform(
    uses: &Uses<'_>,
    callbacks: Use,
    telling: Telling<'_>,
    vm: &VirtualMachine,
    work: impl FnOnce() -> PyResult,
) -> Done {
    if !mode::observed() {
        return Done {
            result: work(),
            footprint: Footprint::default(),
            given: Vec::new(),
        };
    }
    let footprint = match measure(uses, vm) {
        Ok(footprint) => footprint,
        Err(over) => {
            return Done {
                result: Err(over),
                footprint: Footprint::default(),
                given: Vec::new(),
            };
        }
    };
    let subject = uses
        .first()
        .filter(|_| footprint.writes())
        .map(|&(subject, _)| subject);
    let size = subject.and_then(|subject| size_of(subject, vm));
    let notes = tell(&footprint, None, telling, vm);
    let done = carry_out(footprint, callbacks, work);
    // A `pop` from an empty container is a failed try, not a change.
    let failed =
        done.result.is_err() && size == Some(0) && subject.and_then(|it| size_of(it, vm)) == size;
    if !failed {
        run::with(|run| done.footprint.mark_changed(run));
    }
    conclude(&notes, &done.result, vm);
    done
}

/// A step for what the interpreter is about to do by itself. Says whether one was needed.
#[inline]
pub fn announce(uses: &Uses<'_>, telling: Telling<'_>, vm: &VirtualMachine) -> PyResult<bool> {
    if !mode::observed()
        || !uses
            .iter()
            .any(|&(object, usage)| matters(object, usage, vm))
    {
        return Ok(false);
    }
    let footprint = measure(uses, vm)?;
    run::with(|run| {
        footprint.report(run);
        footprint.mark_changed(run);
    });
    let notes = tell(&footprint, None, telling, vm);
    conclude(&notes, &Ok(vm.ctx.none()), vm);
    record::announced(&notes);
    Ok(true)
}

fn size_of(object: &PyObject, vm: &VirtualMachine) -> Option<usize> {
    let plain = kind_of(object, vm).is_container() && !objects::is_heap(object.class());
    plain.then(|| object.length(vm).ok()).flatten()
}

/// The most objects of one operation that a story is told of.
const MOST_TOLD: usize = 12;

/// Records an event for each object touched. `reading` replaces [`Op::Read`].
pub fn tell(
    footprint: &Footprint,
    reading: Option<Op>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> Vec<(Note, PyObjectRef)> {
    if !record::is_on() {
        return Vec::new();
    }
    let touches = footprint.touches.iter().filter_map(|touch| {
        let object = objects::object_at(touch.known.address)?;
        (kind_of(&object, vm) != Kind::Instance
            || object.dict().is_none() && !object.class().is_subtype(vm.ctx.types.type_type))
        .then_some((touch, object))
    });
    let notes = touches.take(MOST_TOLD).filter_map(|(touch, object)| {
        let op = if touch.write {
            Op::Write
        } else {
            reading.unwrap_or(Op::Read)
        };
        let note = match touch.known.cover {
            Some(gate) => record::gate_event(op, gate, telling, vm),
            None => record::event(op, touch.known.id, || Label::Whole, telling, vm),
        };
        Some((note?, object))
    });
    notes.collect()
}

pub fn conclude(notes: &[(Note, PyObjectRef)], result: &PyResult, vm: &VirtualMachine) {
    for (note, object) in notes {
        note.value(object, vm);
        note.result(result, vm);
    }
}

/// Notes a value that Python is giving back, in case built-in code called it.
#[inline]
pub fn hand_back(value: &PyObject, vm: &VirtualMachine) {
    let Some(usage) = innermost_caller(|operation| operation.callbacks) else {
        return;
    };
    let is_iterator = matches!(
        kind_of(value, vm),
        Kind::Iterator | Kind::Generator | Kind::Opaque
    );
    if (is_iterator && usage.draws_on())
        || (usage.reaches_inside_or_changes() && matters(value, usage, vm))
    {
        innermost_caller(|operation| operation.given.push(value.to_owned()));
    }
}

/// Takes the step of returning into built-in code, if that is where this frame returns to.
#[inline]
pub fn return_into(vm: &VirtualMachine) -> PyResult<()> {
    let busy = |operation: &mut Operation| {
        !operation.footprint.touches.is_empty() || !operation.given.is_empty()
    };
    if innermost_caller(busy) != Some(true) {
        return Ok(());
    }
    switching::step(vm)?;
    let taken = |operation: &mut Operation| {
        // Code that only keeps an iterator, as `enumerate` does, is told of it at the end.
        let given = if operation.callbacks.advances() {
            std::mem::take(&mut operation.given)
        } else {
            Vec::new()
        };
        (
            std::mem::take(&mut operation.footprint),
            given,
            operation.callbacks,
        )
    };
    if let Some((mut footprint, given, usage)) = innermost_caller(taken) {
        given
            .iter()
            .for_each(|value| footprint.add(value, usage, vm));
        run::with(|run| footprint.report(run));
        innermost_caller(|operation| operation.footprint = footprint);
    }
    Ok(())
}

#[inline]
fn innermost_caller<R>(using: impl FnOnce(&mut Operation) -> R) -> Option<R> {
    if !mode::observed() {
        return None;
    }
    run::with(|run| {
        let operation = run.thread().operations.last_mut()?;
        (Some(operation.frame) == frames::caller()).then(|| using(operation))
    })
}
