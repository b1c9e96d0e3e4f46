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
use photofinish_syntax::site::Grain;
use rustpython_vm::{PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::footprint::{Footprint, matters};
use super::manners::{self, Manner};
use super::usage::{Use, Uses};
use super::{Telling, pause};
use crate::frames::{self, FrameKey};
use crate::mode::{self, Mode};
use crate::objects::{self, Kind, kind_of};
use crate::record::{self, Label, Note};
use crate::run::{self, RunState};
use crate::switching;

/// Built-in code that a thread is inside.
pub struct Operation {
    /// The frame that called it.
    frame: FrameKey,
    grain: Grain,
    footprint: Footprint,
    /// The thread's count of steps when the footprint was last reported, and whether twice.
    reported: (u64, bool),
    /// What it does with the values that Python gives back to it.
    callbacks: Use,
    given: Vec<PyObjectRef>,
    /// Events of its later steps.
    notes: Vec<(Note, PyObjectRef)>,
}

/// What an operation did.
pub struct Done {
    pub result: PyResult,
    pub footprint: Footprint,
    /// The iterators that Python gave back to it.
    pub given: Vec<PyObjectRef>,
    notes: Vec<(Note, PyObjectRef)>,
}

impl From<PyResult> for Done {
    fn from(result: PyResult) -> Self {
        Self {
            result,
            footprint: Footprint::default(),
            given: Vec::new(),
            notes: Vec::new(),
        }
    }
}

/// Takes a step for an access to `touched`, unless other built-in code called this within its own.
#[inline]
pub fn begin<'a>(
    touched: impl IntoIterator<Item = &'a PyObject>,
    vm: &VirtualMachine,
) -> PyResult<()> {
    let is_nested = run::with(|run| {
        let outer = run.thread().operations.last();
        outer.is_some_and(|it| it.frame == frames::current() && !it.footprint.touches.is_empty())
    });
    if !is_nested {
        return pause::before(touched, vm);
    }
    if !is_reported() {
        switching::added_step(vm)?;
        report_in_new_step();
    }
    run::with(|run| (run.step.follows_values, run.step.coarse) = (true, true));
    Ok(())
}

/// Whether the running frame has called built-in code, which is what is running.
pub fn is_under_way() -> bool {
    run::with(|run| {
        (run.thread().operations.last()).is_some_and(|it| it.frame == frames::current())
    })
}

/// Whether the innermost operation has reported its footprint in the current step.
pub fn is_reported() -> bool {
    run::with(|run| {
        let thread = run.thread();
        (thread.operations.last()).is_some_and(|it| it.reported.0 == thread.steps)
    })
}

/// Reports the innermost operation's footprint, after `edit`.
fn report(run: &mut RunState, edit: impl FnOnce(&mut Operation)) {
    if let Some(mut operation) = run.thread().operations.pop() {
        operation.reported = (run.thread().steps, false);
        edit(&mut operation);
        operation.footprint.report(run);
        run.thread().operations.push(operation);
    }
}

pub fn report_in_new_step() {
    run::with(|run| report(run, |_| {}));
}

/// The innermost operation goes on in a new step, and touches this.
pub fn go_on_with(footprint: Footprint) {
    run::with(|run| report(run, |operation| operation.footprint = footprint));
}

/// It makes its accesses more than once in the current step.
pub fn report_again() {
    run::with(|run| {
        if (run.thread().operations.last()).is_some_and(|it| !it.reported.1) {
            report(run, |operation| operation.reported.1 = true);
            run.step.coarse = true;
        }
    });
}

pub fn keep_for_ending(notes: Vec<(Note, PyObjectRef)>) {
    let _earlier = run::with(|run| {
        let operation = run.thread().operations.last_mut()?;
        Some(std::mem::replace(&mut operation.notes, notes))
    });
}

/// Begins a step if any of `uses` could touch anything, and says what they do touch. `manner` says
/// how each is made.
pub fn measure(
    uses: &Uses<'_>,
    manner: impl Fn(usize) -> Manner,
    vm: &VirtualMachine,
) -> PyResult<Footprint> {
    let mut footprint = Footprint::default();
    if !uses
        .iter()
        .any(|&(object, usage)| matters(object, usage, vm))
    {
        return Ok(footprint);
    }
    begin(uses.iter().map(|&(object, _)| object), vm)?;
    // CPython locks two containers together, and no more.
    footprint.is_coarse = uses.len() > 2;
    for (index, &(object, usage)) in uses.iter().enumerate() {
        let first = footprint.touches.len();
        footprint.add(object, usage, vm);
        if footprint.touches.len() > first {
            footprint.make_from(first, manner(index));
        }
    }
    Ok(footprint)
}

/// Runs `work` within the step that has been begun for `footprint`.
#[inline]
pub fn carry_out(footprint: Footprint, callbacks: Use, work: impl FnOnce() -> PyResult) -> Done {
    let locks = footprint.locks;
    run::with(|run| {
        footprint.report(run);
        let thread = run.thread();
        thread.operations.push(Operation {
            frame: frames::current(),
            grain: thread.grain,
            footprint,
            reported: (thread.steps, false),
            callbacks,
            given: Vec::new(),
            notes: Vec::new(),
        });
    });
    let result = if locks { without_pauses(work) } else { work() };
    let Operation {
        footprint,
        given,
        notes,
        ..
    } = run::with(|run| {
        let operation = (run.thread().operations.pop()).expect("the operation that was pushed");
        // It may have gone on after a step of the code that it called.
        if run.thread().steps != operation.reported.0 && !operation.footprint.touches.is_empty() {
            operation.footprint.report(run);
            run.step.coarse = true;
        }
        operation
    });
    Done {
        result,
        footprint,
        given,
        notes,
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
    perform_but(uses, None, callbacks, telling, vm, work)
}

/// The same, where `work` takes a step for each item of `uses[walked]`.
pub fn perform_but(
    uses: &Uses<'_>,
    walked: Option<usize>,
    callbacks: Use,
    telling: Telling<'_>,
    vm: &VirtualMachine,
    work: impl FnOnce() -> PyResult,
) -> Done {
    if !mode::observed() {
        return work().into();
    }
    let manner = |index| match walked {
        Some(walked) if walked == index => Manner::AtOnce,
        _ => manners::manner(uses, index, telling.call, vm),
    };
    let footprint = match measure(uses, manner, vm) {
        Ok(footprint) => Footprint {
            takes_no_lock: walked.is_some(),
            ..footprint
        },
        Err(over) => return Err(over).into(),
    };
    if let (Some(&(set, _)), Some("list" | "tuple" | "iter" | "enumerate")) =
        (uses.first(), telling.call)
        && kind_of(set, vm) == Kind::Set
    {
        objects::arrange_set(set, true, vm);
    }
    let subject = uses
        .first()
        .filter(|_| footprint.writes())
        .map(|&(subject, _)| subject);
    let size = subject.and_then(|subject| size_of(subject, vm));
    let notes = tell(&footprint, None, telling, vm);
    if walked.is_some() {
        // Others may have changed it by the end.
        conclude(&notes, &Ok(vm.ctx.none()), vm);
    }
    let done = carry_out(footprint, callbacks, work);
    // A `pop` from an empty container is a failed try, not a change.
    let failed =
        done.result.is_err() && size == Some(0) && subject.and_then(|it| size_of(it, vm)) == size;
    if !failed {
        run::with(|run| done.footprint.mark_changed(run));
    }
    if let Some(set) =
        subject.filter(|it| kind_of(it, vm) == Kind::Set && telling.call != Some("pop"))
    {
        objects::disarrange(set);
    }
    if done.notes.is_empty() {
        conclude(&notes, &done.result, vm);
    } else {
        conclude(&done.notes, &done.result, vm);
    }
    done
}

/// A step for what the interpreter is about to do by itself. Says whether one was needed.
#[inline]
pub fn announce(uses: &Uses<'_>, telling: Telling<'_>, vm: &VirtualMachine) -> PyResult<bool> {
    announce_as(uses, false, telling, vm)
}

/// `loosely` says that it may make each use more than once, or in a later step.
#[inline]
pub fn announce_as(
    uses: &Uses<'_>,
    loosely: bool,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> PyResult<bool> {
    if !mode::observed()
        || !uses
            .iter()
            .any(|&(object, usage)| matters(object, usage, vm))
    {
        return Ok(false);
    }
    let manner = if loosely {
        Manner::Piecemeal
    } else {
        Manner::AtOnce
    };
    let mut footprint = measure(uses, |_| manner, vm)?;
    footprint.takes_no_lock = uses.iter().all(|&(_, usage)| usage == Use::Look);
    run::with(|run| {
        footprint.report(run);
        footprint.mark_changed(run);
    });
    let notes = tell(&footprint, None, telling, vm);
    conclude(&notes, &Ok(vm.ctx.none()), vm);
    record::announced(&notes);
    Ok(true)
}

/// For what the step under way has found among a container's items, and goes on to use.
pub fn add_to_step(uses: &Uses<'_>, vm: &VirtualMachine) {
    if !mode::observed() {
        return;
    }
    let mut footprint = Footprint::default();
    for &(object, usage) in uses {
        footprint.add(object, usage, vm);
    }
    (footprint.follows_values, footprint.is_coarse) = (true, !footprint.touches.is_empty());
    run::with(|run| footprint.report(run));
}

fn size_of(object: &PyObject, vm: &VirtualMachine) -> Option<usize> {
    let plain = kind_of(object, vm).is_container() && !objects::is_heap(object.class());
    plain
        .then(|| mode::unobserved(|| object.length(vm)).ok())
        .flatten()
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
    let own = run::with(|run| run.thread().grain);
    if (own, innermost_caller(|operation| operation.grain)) == (Grain::Usual, Some(Grain::Usual)) {
        switching::step(vm)?;
    } else if is_reported() && innermost_caller(|it| it.given.is_empty()) == Some(true) {
        return Ok(());
    } else {
        switching::added_step(vm)?;
    }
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
        for value in &given {
            let first = footprint.touches.len();
            footprint.add(value, usage, vm);
            footprint.is_coarse |= first > 0;
            if kind_of(value, vm) == Kind::Iterator {
                footprint.make_from(first, Manner::Piecemeal);
            }
        }
        go_on_with(footprint);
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
