//! What the cells of a shared object are, and what each holds.

use photofinish_program::Part;
use rustpython_vm::builtins::{PyDict, PyList, PySet, PyTuple, PyType};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use super::names::Names;
use crate::module::{self, Gates};
use crate::objects::{self, Kind, kind_of, native_base};
use crate::run;

/// The one cell of an object that is not divided. Gates have their bits in another.
pub const ONLY: Part = Part::Key(0);

pub type Holdings = Vec<(Part, Vec<PyObjectRef>)>;

/// Whether it has a cell for each part that an access can name.
pub fn is_divided(object: &PyObject, vm: &VirtualMachine) -> bool {
    match kind_of(object, vm) {
        Kind::Dict => &*native_base(object.class()).name() != "OrderedDict",
        kind => matches!(kind, Kind::List | Kind::Instance),
    }
}

/// Which of its gates are open, if it has gates.
pub fn open_gates(object: &PyObject) -> Option<u8> {
    let slot = module::gate_slot(object)?;
    Some(run::with(|run| {
        slot.get(run).map_or(run::FREE, |gate| run.gate(gate).open)
    }))
}

/// The cells that are not empty. `None` if they cannot be listed.
pub fn holdings(object: &PyObject, names: &Names, vm: &VirtualMachine) -> Option<Holdings> {
    let only = |values| Some(vec![(ONLY, values)]);
    if object.downcastable::<Gates>() {
        let contents = names.contents(object)?.call((), vm).ok()?;
        return only(contents.downcast_ref::<PyTuple>()?.as_slice().to_vec());
    }
    if let Some(slot) = module::gate_slot(object) {
        // Whoever joins a thread at the script's end goes on to join those that it started.
        let children = run::with(|run| {
            let thread = slot.get(run).and_then(|gate| run.gate(gate).thread);
            let ended = thread.filter(|&index| {
                index != run::MAIN
                    && run.is_open(
                        run.threads[index].handle.expect("it has a handle"),
                        run::NOT_RUNNING,
                    )
            });
            let children = ended
                .into_iter()
                .flat_map(|index| &run.threads[index].children);
            Vec::from_iter(children.filter_map(|&child| run.threads[child].owner.clone()))
        });
        return only(children);
    }
    match kind_of(object, vm) {
        Kind::List => {
            let items = object.downcast_ref::<PyList>()?.borrow_vec().to_vec();
            let length = (Part::Shape, vec![vm.ctx.new_int(items.len()).into()]);
            let items = items.into_iter().zip(0..);
            Some(
                items
                    .map(|(item, at)| (Part::Key(at), vec![item]))
                    .chain([length])
                    .collect(),
            )
        }
        Kind::Dict if is_divided(object, vm) => entries(object.downcast_ref::<PyDict>()?, vm),
        Kind::Instance => entries(object.downcast_ref::<PyType>()?.attributes.as_dict()?, vm),
        Kind::Set => only(object.downcast_ref::<PySet>()?.elements()),
        Kind::Deque => only(objects::deque_items(object, vm)),
        _ if object.class().is(vm.ctx.types.cell_type) => only(object.gc_get_referents()),
        _ => None,
    }
}

/// Keys that have the same part share a cell. One that could equal any other has none.
fn entries(dict: &PyDict, vm: &VirtualMachine) -> Option<Holdings> {
    let entries = dict.items_vec();
    let keys = entries.iter().map(|(key, _)| key.clone());
    let mut found = vec![(Part::Shape, keys.collect())];
    let mut places = rustc_hash::FxHashMap::default();
    for (key, value) in entries {
        let part = Some(objects::part_of_key(&key, vm)).filter(|&part| part != Part::Whole)?;
        let place = *places.entry(part).or_insert(found.len());
        if place == found.len() {
            found.push((part, Vec::new()));
        }
        found[place].1.extend([key, value]);
    }
    Some(found)
}
