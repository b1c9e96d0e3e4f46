//! Follows a script that replaces a built-in while threads are running, as tests do.
//!
//! A script that mentions `builtins` has hooks on its reads of the *patchable* ones. Other code has
//! none, so the functions that run there are looked through for those names.
//!
//! Invariant: no built-in is both replaced and read with no step, or the run is untracked.

use photofinish_syntax::site::PATCHABLE;
use rustpython_vm::{AsObject, VirtualMachine};

use super::Name;
use crate::{frames, mode, objects, run};

/// Each has a bit for each patchable name.
#[derive(Default)]
pub struct Patches {
    replaced: u8,
    read_unseen: u8,
}

fn bit(name: &[u8]) -> u8 {
    let index = PATCHABLE.iter().position(|it| it.as_bytes() == name);
    index.map_or(0, |index| 1 << index)
}

/// Says whether the run is being followed.
fn change(changing: impl FnOnce(&mut Patches)) -> bool {
    run::with(|run| {
        let is_alone = run.alone();
        let Some(patches) = &mut run.patches else {
            return false;
        };
        if !is_alone {
            changing(patches);
        }
        if patches.replaced & patches.read_unseen != 0 {
            run.untracked("replaces a built-in that the library uses, while threads are running");
        }
        true
    })
}

/// Says whether that is followed.
pub(super) fn note_replacement(name: &str) -> bool {
    let bit = bit(name.as_bytes());
    bit != 0 && change(|patches| patches.replaced |= bit)
}

pub(super) fn note_read(name: Name, vm: &VirtualMachine) {
    if mode::observed() && run::with(|run| run.patches.is_some()) {
        let builtins = objects::identify(vm.builtins.dict().as_object());
        run::with(|run| run.touch(builtins.id, name.part, false));
    }
}

/// The running function has come to a hook.
#[cold]
pub(super) fn note_function() {
    let names = frames::find(|frame| {
        let names = frame.code().code.names.iter();
        let all = names.fold(0, |all, name| all | bit(name.as_bytes()));
        Some(if frames::source(frame.code()) == Some(0) {
            0
        } else {
            all
        })
    });
    change(|patches| patches.read_unseen |= names.unwrap_or(0));
}
