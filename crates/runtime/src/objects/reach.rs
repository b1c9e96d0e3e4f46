//! What an object leads to, short of the library.

use rustc_hash::FxHashSet;
use rustpython_vm::builtins::{PyDict, PyModule, PyStr, PyType};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, VirtualMachine};

use crate::{ahead, record};

/// The roots, and all that they lead to. The library's modules and classes are left out.
pub fn reach(roots: Vec<PyObjectRef>, vm: &VirtualMachine) -> Vec<PyObjectRef> {
    let mut seen: FxHashSet<usize> = roots.iter().map(|root| root.get_id()).collect();
    let (mut reached, mut next) = (roots, 0);
    while let Some(object) = reached.get(next) {
        let mut inner = object.gc_get_referents();
        inner.extend(object.dict().map(PyObjectRef::from));
        inner.retain(|it| seen.insert(it.get_id()) && !is_librarys(it, vm));
        reached.extend(inner);
        next += 1;
    }
    reached
}

fn is_librarys(object: &PyObject, vm: &VirtualMachine) -> bool {
    let is_foreign = |globals: &Py<PyDict>| {
        let name = globals.get_item_opt("__name__", vm).ok().flatten();
        let name = name
            .as_ref()
            .and_then(|it| it.downcast_ref::<PyStr>()?.to_str());
        globals.contains_key("__spec__", vm)
            && !name.is_some_and(|name| name == "__main__" || ahead::is_own_module(name, vm))
    };
    if let Some(class) = object.downcast_ref::<PyType>() {
        !record::is_scripts_own(class, vm)
    } else if let Some(module) = object.downcast_ref::<PyModule>() {
        is_foreign(&module.dict())
    } else {
        object
            .downcast_ref_if_exact::<PyDict>(vm)
            .is_some_and(is_foreign)
    }
}
