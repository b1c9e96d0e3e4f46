//! Empty modules in place of the built-in ones that reach the host or can crash the interpreter.
//!
//! Hiding them from `import` would not do, as `_imp.create_builtin` makes any of them on request.

use rustpython_vm::builtins::PyModuleDef;
use rustpython_vm::{Context, pymodule};

macro_rules! blanks {
    ($($name:ident)*) => {
        $(#[pymodule] mod $name {})*

        pub fn definitions(ctx: &Context) -> Vec<&'static PyModuleDef> {
            vec![_thread::module_def(ctx), $($name::module_def(ctx)),*]
        }
    };
}

blanks! {
    _interpchannels _interpqueues _interpreters _symtable _sysconfig _sysconfigdata
    _testinternalcapi atexit gc marshal time
}

/// All that `importlib` needs. Threads never switch during an import, so its locks do nothing.
#[pymodule]
mod _thread {
    use rustpython_vm::function::FuncArgs;
    use rustpython_vm::{Py, PyPayload, pyclass};

    #[pyattr]
    #[pyclass(name = "lock")]
    #[derive(Debug, PyPayload)]
    struct ImportLock;

    #[pyclass]
    impl ImportLock {
        #[pymethod]
        #[pymethod(name = "__enter__")]
        fn acquire(_zelf: &Py<Self>, _args: FuncArgs) -> bool {
            true
        }

        #[pymethod]
        #[pymethod(name = "__exit__")]
        fn release(_zelf: &Py<Self>, _args: FuncArgs) {}
    }

    #[pyfunction]
    #[pyfunction(name = "RLock")]
    fn allocate_lock() -> ImportLock {
        ImportLock
    }

    #[pyfunction]
    fn get_ident() -> u32 {
        1
    }
}
