//! `max` and `min` with a `key`. The interpreter takes every item before it calls the key on any,
//! so it would miss a change that another thread makes meanwhile.

use rustpython_vm::function::FuncArgs;
use rustpython_vm::types::PyComparisonOp;
use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};

use crate::switching;

/// Arguments that give the same result, with only the best item left and no key.
pub fn narrowed(
    mut arguments: FuncArgs,
    beats: PyComparisonOp,
    vm: &VirtualMachine,
) -> PyResult<FuncArgs> {
    let key = arguments
        .kwargs
        .get("key")
        .filter(|key| !vm.is_none(key))
        .cloned();
    let (Some(key), [items]) = (key, &arguments.args[..]) else {
        return Ok(arguments);
    };
    if !switching::adds_steps() {
        return Ok(arguments);
    }
    let mut best: Option<(PyObjectRef, PyObjectRef)> = None;
    for item in items.get_iter(vm)?.iter::<PyObjectRef>(vm)? {
        let item = item?;
        let score = key.call((item.clone(),), vm)?;
        match &best {
            Some((_, most)) if !score.rich_compare_bool(most, beats, vm)? => {}
            _ => best = Some((item, score)),
        }
    }
    arguments.take_keyword("key");
    let left = best.into_iter().map(|(item, _)| item).collect();
    arguments.args[0] = vm.ctx.new_tuple(left).into();
    Ok(arguments)
}
