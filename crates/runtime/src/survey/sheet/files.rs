//! The cells of the disk, which it describes for itself.

use photofinish_program::{Access, Effect, ObjectId, Obstacle, Part, Place};

use super::INDESCRIBABLE;
use crate::disk::{LEFT_BEHIND, LOOSE, is_on_disk};
use crate::run::{self, RunState};
use crate::survey::cells::ONLY;
use crate::survey::names::digest;

fn place(object: ObjectId, part: Part) -> Place {
    Place {
        object: digest(object),
        part,
    }
}

/// Says whether the access is to one of them.
pub(super) fn add_disk_access(access: &Access, effect: &mut Effect) -> bool {
    let Access { object, part, .. } = *access;
    if !is_on_disk(object) {
        return false;
    }
    effect.reads.push(place(object, part));
    let cell = place(object, if part == Part::Whole { ONLY } else { part });
    if access.kind.changes() && effect.writes.iter().all(|&(known, _)| known != cell) {
        let value = run::with(|run| run.disk()?.value_at(object, part));
        effect.writes.push((cell, value));
    }
    true
}

fn digest_of_files(run: &mut RunState) -> u64 {
    let left = run.files_left();
    match run.gist_of_files(&left).filter(|_| !run.orders_lines()) {
        _ if left.is_empty() || run.ignores_output() => 0,
        Some(lines) => lines.iter().map(digest).fold(0, u64::wrapping_add),
        None => digest(left),
    }
}

/// The files that are left are a part of the outcome, as if the last step printed them.
///
/// A survey cannot tell when a loose file is dropped. So a script that still has one at its end has
/// no proof by states, and nor has one that takes it into a loop with no way out.
pub(super) fn add_files_left(effect: &mut Effect) -> Result<(), Obstacle> {
    if effect.ends || effect.turns_for_ever {
        effect.reads.push(place(LOOSE, Part::Whole));
        if run::with(|run| run.has_loose_files()) {
            return Err(INDESCRIBABLE);
        }
    }
    if effect.ends {
        effect.reads.push(place(LEFT_BEHIND, Part::Whole));
        effect.output = effect.output.wrapping_add(run::with(digest_of_files));
    }
    Ok(())
}
