//! `_own_modules`: what it takes to import the script's own modules. Its stub file says what each
//! part does.

use rustpython_vm::builtins::PyModuleDef;
use rustpython_vm::{Context, pymodule};

pub fn definition(ctx: &Context) -> &'static PyModuleDef {
    _own_modules::module_def(ctx)
}

#[pymodule]
mod _own_modules {
    use photofinish_program::Ending;
    use rustpython_vm::builtins::{PyCode, PyModule, PyUtf8StrRef};
    use rustpython_vm::{AsObject, PyObjectRef, PyRef, PyResult, VirtualMachine};

    use crate::{library, mode, objects, run, sources, switching};

    #[pyfunction]
    fn paths(vm: &VirtualMachine) -> Vec<PyObjectRef> {
        let modules = sources::modules();
        modules
            .iter()
            .map(|it| vm.new_pyobj(it.path.as_str()))
            .collect()
    }

    #[pyfunction]
    fn is_bundled(name: PyUtf8StrRef) -> bool {
        library::is_bundled(name.as_str())
    }

    #[pyfunction]
    fn code(path: PyUtf8StrRef, vm: &VirtualMachine) -> PyResult<Option<PyRef<PyCode>>> {
        let compiled = mode::unobserved(|| sources::module_code(path.as_str(), vm));
        compiled.transpose().map_err(|error| {
            let (message, line) = (error.message, error.line);
            run::with(|run| run.end(Ending::Error { message, line }));
            switching::run_over(vm)
        })
    }

    #[pyfunction]
    fn new_module(name: PyUtf8StrRef, vm: &VirtualMachine) -> PyRef<PyModule> {
        let globals = vm.ctx.new_dict();
        objects::born(globals.as_object());
        vm.new_module(name.as_str(), globals, None)
    }

    #[pyfunction]
    fn alone() -> bool {
        run::with(|run| run.alone())
    }
}
