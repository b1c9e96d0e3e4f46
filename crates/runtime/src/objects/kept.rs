//! The objects that importing ahead left, which every run of the script starts with.

use rustc_hash::FxHashMap;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use super::{Journal, Known, journal, table};

#[derive(Default)]
pub struct Kept {
    /// By address, each with its label.
    entries: FxHashMap<usize, (PyObjectRef, Known, u64)>,
    /// How many numbers the main thread had given out.
    serial: u32,
    /// What the imports did to the library.
    journal: Journal,
}

lend!(fn kept -> Kept = SCRIPT.kept);

/// Makes the current run's objects and changes outlast it.
pub fn keep_all(serial: u32) {
    let entries = table(|table| {
        let born = table.entries.iter().filter(|(_, entry)| entry.known.born);
        born.map(|(&address, entry)| {
            let known = Known {
                born: false,
                cover: None,
                ..entry.known
            };
            (address, (entry.object.clone(), known, entry.label))
        })
        .collect()
    });
    let journal = journal::replace(Journal::default());
    let _none = kept(|kept| {
        std::mem::replace(
            kept,
            Kept {
                entries,
                serial,
                journal,
            },
        )
    });
}

/// Undoes the imports. Says whether there were any.
pub fn release_kept(vm: &VirtualMachine) -> bool {
    let Kept {
        entries, journal, ..
    } = kept(std::mem::take);
    drop(journal::replace(journal));
    journal::restore(vm);
    !entries.is_empty()
}

/// Where the main thread's numbers go on from.
pub fn kept_serial() -> u32 {
    kept(|kept| kept.serial)
}

pub(super) fn label_of(object: &PyObject) -> Option<u64> {
    kept(|kept| Some(kept.entries.get(&object.get_id())?.2))
}

/// Enters a kept object in the run's table, under the number that it was born with.
pub(super) fn adopt(object: &PyObject) -> Option<Known> {
    let (known, label) = kept(|kept| kept.entries.get(&object.get_id()).map(|it| (it.1, it.2)))?;
    Some(table(|table| table.insert(object, known, label)))
}
