//! The events of calls on the disk.

use photofinish_report::recording::{Call, Event, PlaceIndex};
use rustpython_vm::VirtualMachine;

use super::{Label, add, with};
use crate::disk::Told;
use crate::hooks::Telling;
use crate::run;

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
    // One use of a file object can be several calls on the disk.
    let (speaker, step) = run::with(|run| (run.thread().speaker(), run.steps));
    let is_repeat = |place: &PlaceIndex| {
        let is_same = |event: &Event| event.place == Some(*place) && !event.raised;
        told.call == Call::ReadAhead
            && with(|recorder| {
                let latest = recorder.recording.events.iter().rev().take(2);
                let is_now = |it: &&Event| (it.thread.0 as usize, it.step) == (speaker, step);
                latest.filter(is_now).any(is_same)
            }) == Some(true)
    };
    let place = place.flatten().filter(|place| !is_repeat(place));
    if let Some(note) = place.and_then(|_| add(told.op, place, Telling::default(), vm)) {
        note.edit(|event| {
            event.call = Some(told.call);
            (event.value, event.raised) = (told.value.map(Box::new), told.failed);
        });
    }
}
