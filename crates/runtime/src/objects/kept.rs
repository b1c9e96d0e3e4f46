//! The objects that a trial left, which runs of the script start with.
//!
//! There are two layers: what importing ahead left, and above that what the preamble did. A kept
//! object enters a run's table when that first meets it.

use std::mem;

use photofinish_program::ObjectId;
use rustc_hash::FxHashMap;
use rustpython_vm::{AsObject, PyObject, VirtualMachine};

use super::{Entry, Journal, Known, journal, labels, table};

#[derive(Default)]
pub struct Kept {
    imports: Layer,
    /// How many numbers the main thread had given out after those.
    serial: u32,
    preamble: Option<Layer>,
}

#[derive(Default)]
pub struct Layer {
    /// By address.
    entries: FxHashMap<usize, Entry>,
    labels: labels::Assigned,
    /// What the trial did to older objects.
    journal: Journal,
}

lend!(fn kept -> Kept = SCRIPT.kept);

impl Layer {
    /// Makes the current run's changes outlast it, with the objects that `keep` takes.
    fn of_run(keep: impl Fn(Known) -> Option<Known>) -> Self {
        let keep = |(&address, entry): (&usize, &Entry)| {
            let known = Known {
                is_kept: true,
                ..keep(entry.known)?
            };
            Some((
                address,
                Entry {
                    known,
                    ..entry.clone()
                },
            ))
        };
        Self {
            entries: table(|table| table.entries.iter().filter_map(keep).collect()),
            labels: table(|table| table.labels.clone()),
            journal: journal::replace(Journal::default()),
        }
    }
}

fn undo(changes: Journal, vm: &VirtualMachine) {
    drop(journal::replace(changes));
    journal::restore(vm);
}

pub fn keep_imports(serial: u32) {
    let layer = Layer::of_run(|known| {
        known.born.then_some(Known {
            born: false,
            cover: None,
            ..known
        })
    });
    let _none = kept(|kept| {
        kept.serial = serial;
        mem::replace(&mut kept.imports, layer)
    });
}

/// Undoes the imports. Says whether there were any.
pub fn release_kept(vm: &VirtualMachine) -> bool {
    undo(kept(|kept| mem::take(&mut kept.imports.journal)), vm);
    !kept(mem::take).imports.entries.is_empty()
}

/// Where the main thread's numbers go on from.
pub fn kept_serial() -> u32 {
    kept(|kept| kept.serial)
}

/// Its objects stay as they were, born or found, since a run must not differ from one that made them.
/// Those numbered from `end` on are the trial's own.
pub fn keep_preamble(end: u32) {
    let is_early = |it: &Known| matches!(it.id, ObjectId::Made { serial, .. } if serial < end);
    let layer = Layer::of_run(|known| Some(known).filter(is_early));
    let _none = kept(|kept| kept.preamble.replace(layer));
}

pub fn has_kept_preamble() -> bool {
    kept(|kept| kept.preamble.is_some())
}

/// Until now the run has been numbering what the trial did before the preamble, in the same order.
pub fn resume_preamble() {
    let labels = kept(|kept| Some(kept.preamble.as_ref()?.labels.clone()));
    let _earlier = table(|table| {
        table.has_resumed = true;
        mem::replace(&mut table.labels, labels.unwrap_or_default())
    });
}

/// Undoes the preamble. The result holds its objects.
pub fn release_preamble(vm: &VirtualMachine) -> Option<Layer> {
    // Its entries go last, as the keys that it added have their hashes from those.
    let changes = kept(|kept| Some(mem::take(&mut kept.preamble.as_mut()?.journal)))?;
    undo(changes, vm);
    kept(|kept| kept.preamble.take())
}

pub(super) fn label_of(object: &PyObject) -> Option<u64> {
    kept(|kept| {
        let of_preamble = || kept.preamble.as_ref()?.entries.get(&object.get_id());
        let of_preamble = of_preamble().filter(|entry| entry.known.born);
        let entry = of_preamble.or_else(|| kept.imports.entries.get(&object.get_id()));
        entry.map(|entry| entry.label)
    })
}

/// Enters a kept object in the run's table, under the number that it had in its trial.
pub(super) fn adopt(object: &PyObject) -> Option<Known> {
    let has_resumed = table(|table| table.has_resumed);
    let (known, label, arranged) = kept(|kept| {
        let preamble = kept.preamble.as_ref().filter(|_| has_resumed);
        let mut layers = preamble.into_iter().chain([&kept.imports]);
        let entry = layers.find_map(|layer| layer.entries.get(&object.get_id()))?;
        Some((entry.known, entry.label, entry.arranged))
    })?;
    Some(table(|table| {
        let known = table.insert(object, known, label);
        (table.entries.entry(known.address)).and_modify(|entry| entry.arranged = arranged);
        known
    }))
}
