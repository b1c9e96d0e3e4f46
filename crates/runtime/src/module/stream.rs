//! `sys.stdout` and `sys.stderr`.

use rustpython_vm::builtins::{PyStr, PyStrRef};
use rustpython_vm::function::ArgIterable;
use rustpython_vm::{Py, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

use crate::{record, run};

#[pyclass(module = "_photofinish", name = "TextIOWrapper")]
#[derive(Debug, PyPayload)]
pub struct Stream {
    pub(super) standard_error: bool,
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
        let mut lines = Vec::new();
        run::with(|run| {
            if run.ending.is_none() {
                let keep = |line: &str| lines.extend(record::is_on().then(|| line.to_owned()));
                run.write(&text.to_string_lossy(), zelf.standard_error, keep);
            }
        });
        lines
            .into_iter()
            .for_each(|line| record::printed(line, zelf.standard_error, vm));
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
