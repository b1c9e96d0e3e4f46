//! Compiles code, and puts hooks in the place of its placeholders.

use photofinish_report::world::SCRIPT;
use photofinish_syntax::site::{self, PLACEHOLDER};
use photofinish_syntax::{Compiled, Origin, SourceError, check_nesting};
use rustpython_vm::builtins::{PyCode, PyComplex};
use rustpython_vm::compiler::{self, CompileOpts, Mode};
use rustpython_vm::{PyObjectRef, PyPayload, PyRef, VirtualMachine};

use crate::fibers;
use crate::hooks::Site;

/// The code, ready to run.
pub fn compile(
    source: &str,
    path: &str,
    mode: Mode,
    origin: Origin,
    vm: &VirtualMachine,
) -> Result<PyRef<PyCode>, SourceError> {
    let Compiled { code, sites } =
        fibers::on_large_stack(|| photofinish_syntax::compile(source, path, mode, origin))?;
    Ok(arm(&PyCode::new_ref_from_bytecode(vm, code), &sites, vm))
}

/// For a file that may not be valid Python.
pub fn compile_checked(
    source: &str,
    path: &str,
    origin: Origin,
    vm: &VirtualMachine,
) -> Result<PyRef<PyCode>, SourceError> {
    check(source, path)?;
    compile(source, path, Mode::Exec, origin, vm)
}

/// For a script that has been checked. Each piece has so many of its top-level statements.
pub fn compile_in_pieces(
    source: &str,
    origin: Origin,
    statements: usize,
    vm: &VirtualMachine,
) -> Result<Vec<PyRef<PyCode>>, SourceError> {
    let Compiled { code, sites } = fibers::on_large_stack(|| {
        photofinish_syntax::compile_in_pieces(source, origin, statements)
    })?;
    let hooks = hooks_of(&sites, vm);
    let armed = |piece| with_hooks(&PyCode::new_ref_from_bytecode(vm, piece), &hooks, vm);
    Ok(code.into_iter().map(armed).collect())
}

pub fn check(source: &str, path: &str) -> Result<(), SourceError> {
    check_nesting(source)?;
    fibers::on_large_stack(|| check_syntax(source, path))
}

/// The interpreter's own compiler has CPython's messages.
fn check_syntax(source: &str, path: &str) -> Result<(), SourceError> {
    let options = CompileOpts {
        allow_top_level_await: path == SCRIPT,
        ..CompileOpts::default()
    };
    compiler::compile(source, Mode::Exec, path, options)
        .map(drop)
        .map_err(|error| {
            let (line, column) = error.python_location();
            SourceError {
                message: format!("SyntaxError: {error}"),
                line: (line > 0).then_some(line as u32),
                column: (column > 0).then(|| column as u32 - 1),
            }
        })
}

pub fn arm(code: &PyRef<PyCode>, sites: &[site::Site], vm: &VirtualMachine) -> PyRef<PyCode> {
    match sites {
        [] => code.clone(),
        _ => with_hooks(code, &hooks_of(sites, vm), vm),
    }
}

fn hooks_of(sites: &[site::Site], vm: &VirtualMachine) -> Vec<PyObjectRef> {
    let hook = |site| Site::new(site, vm).into_pyobject(vm);
    sites.iter().map(hook).collect()
}

/// A copy that has never run. The interpreter fits each call to the first function that it meets,
/// and calls any other by a slower way that needs far more stack. Each run makes new functions.
pub fn fresh(code: &PyCode, vm: &VirtualMachine) -> PyRef<PyCode> {
    with_hooks(code, &[], vm)
}

fn with_hooks(code: &PyCode, hooks: &[PyObjectRef], vm: &VirtualMachine) -> PyRef<PyCode> {
    let mut armed = code.code.clone();
    for constant in armed.constants.iter_mut() {
        let value = PyObjectRef::from(constant.clone());
        if let Some(inner) = value.downcast_ref::<PyCode>() {
            *constant = PyObjectRef::from(with_hooks(inner, hooks, vm)).into();
        } else if let Some(number) = value
            .downcast_ref::<PyComplex>()
            .map(|number| number.to_complex())
            && number.re == PLACEHOLDER
            && let Some(hook) = hooks.get(number.im as usize)
        {
            *constant = hook.clone().into();
        }
    }
    PyCode::new_ref_with_bag(vm, armed)
}
