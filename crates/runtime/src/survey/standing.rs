//! A digest of all that a paused thread keeps to itself.
//!
//! That is its frames, and whatever native code lies between and beneath them. Native code has state
//! that cannot be read, so there is only a digest if the thread has *just entered* one native call,
//! and each frame was called straight from the one before.
//!
//! Invariant: where there is no digest the thread is known by its history, which costs states and
//! never a false proof.
//!
//! A thread paused before `counter += 1` reads has just entered that hook. One paused inside the
//! `key` of `sorted` has no digest, and has one again at its next statement after the sort.

use rustpython_vm::builtins::PyDict;
use rustpython_vm::bytecode::CodeFlags;
use rustpython_vm::frame::InterpreterFrame;
use rustpython_vm::{AsObject, PyObjectRef, VirtualMachine};

use super::describe::Description;
use super::names::Names;
use crate::frames;
use crate::run::{self, MAIN, RunState};

/// The call that the running thread has just entered.
struct Entered {
    is_hook: bool,
    operands: Vec<PyObjectRef>,
    detail: u64,
}

pub fn digest(names: &mut Names, vm: &VirtualMachine) -> Option<u64> {
    let entered = run::with(just_entered).filter(|_| vm.current_exception().is_none())?;
    let mut description = Description::new(names, vm);
    description.fact(entered.detail);
    description.all(&entered.operands);
    let mut callee: Option<(CodeFlags, &'static str)> = None;
    let obscure = frames::find(|frame| {
        let code = &frame.code().code;
        let is_direct = callee.is_none_or(|callee| is_called_directly(frame, callee));
        let needs_call = callee.is_some() || !entered.is_hook;
        callee = Some((code.flags, code.obj_name.to_str().unwrap_or_default()));
        let described = is_direct && describe_frame(&mut description, frame, needs_call).is_some();
        (!described || !description.is_clear).then_some(())
    });
    if obscure.is_some() {
        return None;
    }
    describe_thread(&mut description)?;
    description.is_clear.then(|| description.digest())
}

fn just_entered(run: &mut RunState) -> Option<Entered> {
    let now = (run.thread().steps, run.accesses().0.len());
    let thread = run.thread();
    let [native] = &thread.natives[..] else {
        return None;
    };
    let is_fresh = native.began == now && native.frame == frames::current();
    (is_fresh && !native.is_nested).then(|| Entered {
        is_hook: native.is_hook,
        operands: native.operands.clone(),
        detail: native.detail,
    })
}

/// Hooked code has its calls of native code noted. The runtime's own only reaches Python through
/// native code by resuming a generator, or by a special method.
fn is_called_directly(caller: &InterpreterFrame, (flags, name): (CodeFlags, &str)) -> bool {
    let resumes = CodeFlags::GENERATOR | CodeFlags::COROUTINE | CodeFlags::ASYNC_GENERATOR;
    let is_special =
        name.starts_with("__") && name.ends_with("__") && !matches!(name, "__enter__" | "__exit__");
    let is_runtimes = frames::path(caller.code()).starts_with("<runtime>");
    !(flags.intersects(resumes) || (is_runtimes && is_special))
}

fn describe_frame(
    description: &mut Description<'_>,
    frame: &InterpreterFrame,
    needs_call: bool,
) -> Option<()> {
    let code = frame.code();
    let name = description.names.of_code(code)?;
    let groundwork = &mut description.names.groundwork;
    let liveness = groundwork.liveness_of(name, code)?;
    let (instruction, is_call) = liveness.instruction(frames::instruction(frame))?;
    if needs_call && !is_call {
        return None;
    }
    let contents = frames::contents(frame, &groundwork.spare_frame);
    description.fact((name, instruction));
    description.value(frame.globals().as_object());
    let is_live = liveness.during(instruction);
    for (at, variable) in contents
        .variables
        .iter()
        .enumerate()
        .filter(|(at, _)| is_live(*at))
    {
        description.fact(at);
        description.all(variable);
    }
    description.all(&contents.rest);
    Some(())
}

/// What the runtime keeps for the running thread.
fn describe_thread(description: &mut Description<'_>) -> Option<()> {
    let (state, kept, held) = run::with(|run| {
        let thread = &run.threads[run.current];
        description.fact((
            &thread.held_output,
            thread.printing,
            thread.readings,
            thread.is_at_added_step,
            thread.opened_loops,
        ));
        // Its last step writes to its own handle, whose name depends on how it was started.
        let mut kept: Vec<_> = thread.stash.iter().chain(&thread.owner).cloned().collect();
        kept.extend(thread.subjects.iter().map(|(_, subject)| subject.clone()));
        for child in thread.children.iter().map(|&child| &run.threads[child]) {
            description.fact(child.daemon);
            kept.extend(child.owner.clone());
        }
        if run.current == MAIN {
            let joined = run.threads.iter().filter(|thread| thread.joined);
            description.fact(joined.fold(0, |all, thread| all ^ thread.signature));
        }
        (thread.state.clone(), kept, Vec::from_iter(run.held_locks()))
    });
    description.all(&kept);
    // The runtime changes these with no access, which a shared object's cells would miss.
    let locals = state.iter().flat_map(|state| state.values_vec());
    let mut dicts = locals.filter(|it| it.downcastable::<PyDict>());
    if dicts.any(|dict| description.names.of(&dict).is_some()) {
        return None;
    }
    description.all(
        &state
            .filter(|state| !state.is_empty())
            .map(PyObjectRef::from),
    );
    let names = &description.names;
    let named = |(id, depth)| Some((names.of(&*names.object(id)?)?, depth));
    let mut held: Vec<_> = held.into_iter().filter_map(named).collect();
    held.sort_unstable();
    description.fact(held);
    Some(())
}
