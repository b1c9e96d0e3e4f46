//! The events of calls on the disk.

use rustpython_vm::VirtualMachine;

use super::{Label, add, with};
use crate::disk::Told;
use crate::hooks::Telling;

pub fn on_disk(told: Told, vm: &VirtualMachine) {
    let place = with(|recorder| {
        if !told.call.is_on_open_file() {
            let label = Label::File(told.name.as_str().into());
            return Some(recorder.names.place(told.object, label));
        }
        // An open file stays one place, though it is renamed or closed.
        if !told.name.is_empty() && !recorder.open_files.contains_key(&told.object) {
            let label = Label::File(told.name.as_str().into());
            let place = recorder.names.place(told.object, label);
            recorder.open_files.insert(told.object, place);
        }
        recorder.open_files.get(&told.object).copied()
    });
    let place = place.flatten();
    if let Some(note) = place.and_then(|_| add(told.op, place, Telling::default(), vm)) {
        note.edit(|event| {
            event.call = Some(told.call);
            (event.value, event.raised) = (told.value.map(Box::new), told.failed);
        });
    }
}
