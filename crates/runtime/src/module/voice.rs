//! Finds out which parts of what the running thread writes are incidental.

use rustpython_vm::builtins::{PyFloat, PyInt, PyStr};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use crate::record::stacks;
use crate::run::{self, MAIN, Voice};
use crate::{frames, sources};

pub fn voice(vm: &VirtualMachine) -> Voice {
    let is_refrain = is_refrain(vm);
    let (own, others) = run::with(|run| {
        let own = (run.current != MAIN).then(|| (run.thread().owner.clone(), run.thread().ident()));
        let others = run
            .threads
            .iter()
            .filter(|it| it.is_worker && !run.threads[run.current].is_worker);
        (
            own,
            others.filter_map(|it| it.owner.clone()).collect::<Vec<_>>(),
        )
    });
    let own = own.into_iter().flat_map(|(thread, ident)| {
        let name = thread.and_then(|thread| name_of(&thread, vm));
        name.into_iter().chain([ident.to_string()])
    });
    Voice {
        own: own.collect(),
        workers: others.iter().filter_map(|it| name_of(it, vm)).collect(),
        is_refrain,
    }
}

/// A name that is only a number could not be told from a result.
fn name_of(thread: &PyObject, vm: &VirtualMachine) -> Option<String> {
    let name = thread.dict()?.get_item_opt("_name", vm).ok()??;
    let name = name.downcast_ref::<PyStr>()?.to_str()?;
    (name.contains(char::is_alphabetic) && !name.contains('\n')).then(|| name.into())
}

fn is_refrain(vm: &VirtualMachine) -> bool {
    let Some(parameters) = frames::script_line().and_then(sources::refrain_on) else {
        return false;
    };
    let variables = (!parameters.is_empty()).then(|| stacks::script_variables(vm));
    let is_steady = |value: &PyObjectRef| {
        let is_plain = value.downcastable::<PyStr>()
            || value.downcastable::<PyInt>()
            || value.downcastable::<PyFloat>();
        vm.is_none(value) || (is_plain && !crate::objects::is_heap(value.class()))
    };
    parameters.iter().all(|parameter| {
        let found = variables
            .iter()
            .flatten()
            .find(|(_, name, _)| name == parameter);
        found.is_some_and(|(_, _, value)| is_steady(value))
    })
}
