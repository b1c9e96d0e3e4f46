//! `sys.stdout` and `sys.stderr`.

use rustpython_vm::builtins::{PyStr, PyStrRef};
use rustpython_vm::function::ArgIterable;
use rustpython_vm::{Py, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

use super::voice::voice;
use crate::{record, run, switching};

#[pyclass(module = "_photofinish", name = "TextIOWrapper")]
#[derive(Debug, PyPayload)]
pub struct Stream {
    pub(super) standard_error: bool,
}

/// Sends what the running thread has written, in a new step unless the current one is for that.
pub fn send(within_step: bool, vm: &VirtualMachine) -> PyResult<()> {
    if !run::with(run::RunState::holds_output) {
        return Ok(());
    } else if !within_step {
        switching::added_step(vm)?;
    }
    let (voice, mut lines) = (voice(vm), Vec::new());
    run::with(|run| {
        run.send_output(&voice, |standard_error, line| {
            lines.extend(record::is_on().then(|| (line.to_owned(), standard_error)));
        });
    });
    for (line, standard_error) in lines {
        record::printed(line, standard_error, vm);
    }
    Ok(())
}

#[pyclass(flags(DISALLOW_INSTANTIATION, HAS_WEAKREF))]
impl Stream {
    #[pymethod]
    fn write(zelf: &Py<Self>, text: PyObjectRef, vm: &VirtualMachine) -> PyResult<usize> {
        let text: PyStrRef = text.downcast::<PyStr>().map_err(|other| {
            vm.new_type_error(format!(
                "write() argument must be str, not {}",
                other.class().name()
            ))
        })?;
        let is_printing = run::with(|run| {
            run.hold_output(&text.to_string_lossy(), zelf.standard_error);
            run.thread().printing > 0
        });
        if !is_printing {
            send(false, vm)?;
        }
        Ok(text.char_len())
    }

    #[pymethod]
    fn writelines(zelf: &Py<Self>, lines: ArgIterable, vm: &VirtualMachine) -> PyResult<()> {
        lines
            .iter(vm)?
            .try_for_each(|line| Self::write(zelf, line?, vm).map(drop))
    }

    #[pymethod]
    fn flush(_zelf: &Py<Self>) {}

    #[pymethod]
    fn reconfigure(_zelf: &Py<Self>, _options: rustpython_vm::function::FuncArgs) {}

    #[pymethod]
    fn isatty(_zelf: &Py<Self>) -> bool {
        false
    }

    #[pymethod]
    fn writable(_zelf: &Py<Self>) -> bool {
        true
    }

    #[pygetset]
    fn closed(_zelf: &Py<Self>) -> bool {
        false
    }

    #[pygetset]
    fn encoding(_zelf: &Py<Self>) -> &'static str {
        "utf-8"
    }

    #[pygetset]
    fn name(zelf: &Py<Self>) -> &'static str {
        if zelf.standard_error {
            "<stderr>"
        } else {
            "<stdout>"
        }
    }
}
