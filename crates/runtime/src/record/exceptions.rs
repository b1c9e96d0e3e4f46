//! The uncaught exception of a recording.

use photofinish_report::recording::{
    Event, Exception, ExceptionKind, Failure, Frame, Op, Stack, ThreadIndex,
};
use rustpython_vm::builtins::{PyBaseExceptionRef, PyTuple};
use rustpython_vm::bytecode::Instruction;
use rustpython_vm::frame::FrameObjectRef;
use rustpython_vm::{AsObject, VirtualMachine};

use super::{is_on, learn_globals, names, stacks, with};
use crate::mode::{self, Mode};
use crate::{frames, run};

/// Causes and contexts that are followed from one exception.
const LONGEST_CHAIN: usize = 10;
/// Exceptions of one failure, with its groups and chains.
const MOST_EXCEPTIONS: usize = 100;
const LONGEST_MESSAGE: usize = 2_000;
/// Calls and turns after which a `__str__` is taken never to return.
const MESSAGE_FUEL: u32 = 100_000;

/// Outermost first, each with its instruction.
fn traceback(error: &PyBaseExceptionRef) -> Vec<(FrameObjectRef, usize)> {
    let entries = std::iter::successors(error.__traceback__(), |entry| entry.next.lock().clone());
    entries
        .map(|entry| (entry.frame.clone(), entry.lasti.max(0) as usize / 2))
        .collect()
}

/// The lines of the script that an exception passed through, outermost first.
pub fn script_lines(error: &PyBaseExceptionRef) -> Vec<u32> {
    let entries = traceback(error)
        .into_iter()
        .filter(|(frame, _)| frames::in_script(frame.iframe().code()));
    entries
        .map(|(frame, instruction)| frames::line(frame.iframe().code(), instruction))
        .collect()
}

pub fn came_from_raise(error: &PyBaseExceptionRef) -> bool {
    traceback(error).last().is_some_and(|(frame, instruction)| {
        let unit = frame.iframe().code().code.instructions.get(*instruction);
        unit.is_some_and(|unit| {
            matches!(
                unit.op,
                Instruction::RaiseVarargs { .. } | Instruction::Reraise { .. }
            )
        })
    })
}

pub fn failure(
    error: &PyBaseExceptionRef,
    unread: bool,
    actor: Option<usize>,
    vm: &VirtualMachine,
) {
    if !is_on() {
        return;
    }
    let actor = actor.unwrap_or_else(|| run::with(|run| run.thread().speaker()));
    learn_globals(vm);
    let mut innermost_first = traceback(error);
    innermost_first.reverse();
    let edges = names::from_locals(stacks::variables_of(&innermost_first, vm), actor, vm);
    let mut exception = describe(error, 0, &mut Vec::new(), vm);
    with(|recorder| {
        recorder.names.learn(edges);
        let thread = ThreadIndex(actor as u32);
        // What comes after the raise is the unwinding of `with` blocks, and a future being told.
        let before = |event: &Event| {
            event.thread == thread
                && event.span.line != 0
                && (event.raised || !matches!(event.op, Op::Release | Op::End))
        };
        let after = recorder
            .recording
            .events
            .iter()
            .rposition(before)
            .map_or(recorder.recording.events.len(), |at| at + 1);
        if let Some(stack) = as_when_raised(&exception.stack, &recorder.recording.events, thread) {
            exception.stack = stack;
        }
        recorder.recording.failure = Some(Failure {
            thread,
            after,
            unread,
            exception,
        });
    });
}

/// `stack` with the values of the last event on its lines, if other threads have written since, as
/// they can while a `finally` runs.
fn as_when_raised(stack: &[Frame], events: &[Event], thread: ThreadIndex) -> Option<Stack> {
    let is_same = |(then, now): (&Frame, &Frame)| {
        (&then.function, then.span.line) == (&now.function, now.span.line)
    };
    let last = events.iter().rposition(|event| {
        event.thread == thread
            && event.op != Op::Release
            && (1..=stack.len()).contains(&event.stack.len())
            && event
                .stack
                .iter()
                .rev()
                .zip(stack.iter().rev())
                .all(is_same)
    })?;
    let interferes = |event: &Event| event.thread != thread && event.op == Op::Write;
    events[last..].iter().any(interferes).then(|| {
        let seen = &events[last].stack;
        let (inner, outer) = stack.split_at(stack.len() - seen.len());
        let restored = seen.iter().zip(outer).map(|(then, now)| Frame {
            span: now.span,
            ..then.clone()
        });
        inner.iter().cloned().chain(restored).collect()
    })
}

fn describe(
    error: &PyBaseExceptionRef,
    depth: usize,
    seen: &mut Vec<usize>,
    vm: &VirtualMachine,
) -> Exception {
    seen.push(error.get_id());
    let mut follow = |next: Option<PyBaseExceptionRef>, depth: usize| {
        let next = next.filter(|next| {
            depth <= LONGEST_CHAIN && seen.len() < MOST_EXCEPTIONS && !seen.contains(&next.get_id())
        })?;
        Some(describe(&next, depth, seen, vm))
    };
    let member = |name: &'static str| {
        error
            .as_object()
            .generic_getattr(vm.ctx.intern_str(name), vm)
            .ok()
    };
    let hidden = member("__suppress_context__").is_some_and(|hidden| hidden.is(&vm.ctx.true_value));
    let cause = follow(error.__cause__(), depth + 1).map(Box::new);
    let context = follow(error.__context__().filter(|_| !hidden), depth + 1).map(Box::new);
    let group = error
        .fast_isinstance(vm.ctx.exceptions.base_exception_group)
        .then(|| member("exceptions"))
        .flatten();
    let group = group
        .as_ref()
        .and_then(|group| group.downcast_ref::<PyTuple>())
        .map_or(&[][..], |group| group.as_slice());
    let members = group
        .iter()
        .filter_map(|each| follow(each.clone().downcast().ok(), depth + 1))
        .collect();
    let mut stack = traceback(error);
    stack.reverse();
    // The run is over by now, or this one exception decides it, so its `__str__` can do no harm.
    run::with(|run| run.fuel = Some(MESSAGE_FUEL));
    let message = mode::within(Mode::Unobserved, || error.as_object().str(vm));
    run::with(|run| run.fuel = None);
    let message = message.map_or("<exception str() failed>".into(), |text| {
        text.to_string_lossy()
            .chars()
            .take(LONGEST_MESSAGE)
            .collect()
    });
    let class = error.class().name().to_owned();
    Exception {
        kind: match class.as_str() {
            "AssertionError" => ExceptionKind::Assertion,
            "BrokenBarrierError" => ExceptionKind::BrokenBarrier,
            "RuntimeError" => ExceptionKind::Runtime,
            "TimeoutError" => ExceptionKind::Timeout,
            "TypeError" => ExceptionKind::Type,
            "ValueError" => ExceptionKind::Value,
            _ => ExceptionKind::Other,
        },
        class,
        message,
        stack: stacks::describe(&stack, vm),
        cause,
        context,
        members,
    }
}
