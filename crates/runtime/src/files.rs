//! Makes calls on the disk for the running thread, and sees to the files that the script never closes.
//!
//! A file is *loose* if it has data to write, and no `with` is going to close it. CPython flushes one
//! as soon as nothing refers to it, or else at its exit.
//!
//! Invariant: while there is a loose file, the table of objects keeps nothing dead alive past the end
//! of a step. So the thread that lets go of the file is the one that flushes it, in its next step.
//!
//! A worker runs `with lock: out = open("total", "w"); out.write(text)`, and returns. It releases the
//! lock in one step, and the text reaches the file in a later one. A reader can come between them.

use photofinish_program::Ending;
use rustpython_vm::VirtualMachine;

use crate::disk::{Descriptor, Errno, FULL, SystemCall};
use crate::{frames, objects, record, run};

/// Within the current step. A full disk ends the run.
pub fn call<R>(
    vm: &VirtualMachine,
    calling: impl FnOnce(&mut SystemCall<'_>) -> Result<R, Errno>,
) -> Result<R, Errno> {
    let (result, told) = run::with(|run| run.call_disk(record::is_on(), calling));
    told.into_iter().for_each(|it| record::on_disk(it, vm));
    if matches!(result, Err(Errno::NoSpace)) {
        let (message, line) = (FULL.to_owned(), frames::script_line());
        run::with(|run| run.end(Ending::Error { message, line }));
    }
    result
}

/// The files that the running thread has let go of, and has yet to flush. Comes at a step's end.
#[inline]
pub fn dropped() -> Vec<Descriptor> {
    if run::with(|run| run.has_loose_files()) && objects::are_few() {
        objects::sweep_all();
    }
    run::with(run::RunState::take_dropped_files)
}

/// With many objects, the dead are only looked for before a call that could see a loose file.
pub fn look_for_dropped() {
    if run::with(|run| run.has_loose_files()) && !objects::are_few() {
        objects::sweep_all();
    }
}

pub fn let_go(descriptor: Descriptor) {
    let has_data = |run: &mut run::RunState| run.disk().is_some_and(|it| it.has_dropped_streams());
    let (is_own, _) = run::with(|run| run.call_disk(false, |call| call.let_go(descriptor)));
    if run::with(has_data) && !(is_own && objects::are_few()) {
        let clause = "leaves a file to be closed by whichever thread lets go of it last";
        run::with(|run| run.untracked_if_concurrent(clause));
    }
}

pub fn close_dropped(descriptor: Descriptor, vm: &VirtualMachine) {
    // CPython ignores an error here too.
    let _ = call(vm, |call| {
        call.flush(descriptor, usize::MAX)?;
        call.close(descriptor)
    });
}

/// Within the script's last step.
pub fn flush_at_exit(vm: &VirtualMachine) {
    if run::with(|run| run.has_loose_files()) {
        // A survey keeps every object alive, so it cannot tell whether these were dropped long ago.
        run::with(|run| run.trail.is_obscure = true);
        let _ = call(vm, |call| call.flush_loose());
    }
}
