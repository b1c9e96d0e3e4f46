//! Code objects: the bundled library, and the hooks that replace placeholders in compiled code.

use std::ops::Range;

use miniz_oxide::inflate::decompress_to_vec;
use photofinish_syntax::site::{self, PLACEHOLDER};
use photofinish_syntax::{Compiled, Origin, SourceError};
use rustpython_compiler_core::bytecode::BasicBag;
use rustpython_compiler_core::marshal;
use rustpython_vm::builtins::{PyCode, PyComplex};
use rustpython_vm::compiler::Mode;
use rustpython_vm::frozen::{FrozenCodeObject, FrozenModule};
use rustpython_vm::{PyObjectRef, PyPayload, PyRef, VirtualMachine};

use crate::fibers;
use crate::hooks::Site;

struct Bundled {
    name: &'static str,
    package: bool,
    /// In the interpreter's own format, which compresses badly. Empty for most modules.
    frozen: Range<usize>,
    /// Its sites, then its code.
    deflated: Range<usize>,
}

static BYTES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/library.bin"));
/// Sorted by name.
static LIBRARY: &[Bundled] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

impl Bundled {
    fn frozen(&self) -> FrozenCodeObject<&'static [u8]> {
        FrozenCodeObject {
            bytes: &BYTES[self.frozen.clone()],
        }
    }
}

pub fn frozen_modules() -> impl Iterator<Item = (&'static str, FrozenModule)> {
    LIBRARY.iter().map(|module| {
        (
            module.name,
            FrozenModule {
                code: module.frozen(),
                package: module.package,
            },
        )
    })
}

/// The code of a bundled module, ready to run.
pub fn bundled(name: &str, vm: &VirtualMachine) -> Option<PyRef<PyCode>> {
    let module = &LIBRARY[LIBRARY
        .binary_search_by_key(&name, |module| module.name)
        .ok()?];
    let whole = decompress_to_vec(&BYTES[module.deflated.clone()]).expect("a module as built");
    let (sites, mut code): (Vec<site::Site>, _) =
        postcard::take_from_bytes(&whole).expect("sites as built");
    let code = marshal::deserialize_code(&mut code, BasicBag).expect("code as built");
    Some(arm(&PyCode::new_ref_from_bytecode(vm, code), &sites, vm))
}

/// The code, ready to run, and the modules that it imports.
pub fn compile(
    source: &str,
    path: &str,
    mode: Mode,
    origin: Origin,
    vm: &VirtualMachine,
) -> Result<(PyRef<PyCode>, Vec<String>), SourceError> {
    let Compiled {
        code,
        sites,
        imports,
    } = fibers::on_large_stack(|| photofinish_syntax::compile(source, path, mode, origin))?;
    Ok((
        arm(&PyCode::new_ref_from_bytecode(vm, code), &sites, vm),
        imports,
    ))
}

fn arm(code: &PyRef<PyCode>, sites: &[site::Site], vm: &VirtualMachine) -> PyRef<PyCode> {
    let hooks: Vec<PyObjectRef> = sites
        .iter()
        .map(|site| Site::new(site, vm).into_pyobject(vm))
        .collect();
    if hooks.is_empty() {
        code.clone()
    } else {
        with_hooks(code, &hooks, vm)
    }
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
