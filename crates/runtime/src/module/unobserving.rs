//! A function that is always called unobserved. It adds no frame, as `typing` counts those.

use rustpython_vm::function::FuncArgs;
use rustpython_vm::types::Callable;
use rustpython_vm::{Py, PyObjectRef, PyPayload, PyResult, Traverse, VirtualMachine, pyclass};

use crate::mode;

#[pyclass(module = "_photofinish", name = "unobserving", traverse)]
#[derive(Debug, PyPayload)]
pub struct Unobserving {
    pub(super) function: PyObjectRef,
}

#[pyclass(with(Callable), flags(DISALLOW_INSTANTIATION))]
impl Unobserving {}

impl Callable for Unobserving {
    type Args = FuncArgs;

    fn call(zelf: &Py<Self>, arguments: FuncArgs, vm: &VirtualMachine) -> PyResult {
        mode::unobserved(|| zelf.function.call(arguments, vm))
    }
}
