//! The cells that belong to no object: the streams, the script's end and the list of threads.

use photofinish_program::{Access, Effect, ObjectId, Obstacle, Part, Place};

use super::INDESCRIBABLE;
use crate::run::{self, END, REGISTRY, STREAMS};
use crate::survey::cells::ONLY;

/// Each is named by its place here, from 1.
const OBJECTS: [ObjectId; 4] = [STREAMS[0], STREAMS[1], END, REGISTRY];
const END_NAME: u64 = 3;

/// Says whether the access is to one of them.
pub(super) fn add_pseudo_access(access: &Access, effect: &mut Effect) -> bool {
    let Some(number) = OBJECTS.iter().position(|&it| it == access.object) else {
        return false;
    };
    let object = number as u64 + 1;
    let (read, written) = match access.object {
        REGISTRY => (access.part, access.part),
        _ => (Part::Whole, ONLY),
    };
    effect.reads.push(Place { object, part: read });
    if access.kind.changes() {
        let value = run::with(|run| match access.object {
            END => 1,
            REGISTRY => 1 + u64::from(access.part == Part::Key(run.thread().signature)),
            _ => run.unfinished_line(number).unwrap_or(1),
        });
        effect.writes.push((
            Place {
                object,
                part: written,
            },
            Some(value),
        ));
    }
    true
}

/// A daemon's step comes before the script's end or not at all. Unless it prints or starts a thread,
/// that only shows through the cells that it writes.
pub(super) fn settle_end(effect: &mut Effect) {
    let end = Place {
        object: END_NAME,
        part: Part::Whole,
    };
    let could_be_cut = effect.reads.contains(&end);
    effect.reads.retain(|&place| place != end);
    let shows = effect.ends || effect.output != 0 || !effect.started.is_empty();
    effect.reads.extend((could_be_cut && shows).then_some(end));
}

pub(super) fn add_unfinished_lines(effect: &mut Effect) -> Result<(), Obstacle> {
    run::with(|run| {
        for number in 0..STREAMS.len() {
            effect.reads.push(Place {
                object: number as u64 + 1,
                part: Part::Whole,
            });
            effect.output = effect
                .output
                .wrapping_add(run.unfinished_line(number).unwrap_or(0));
        }
        let mut held = run.threads.iter().flat_map(|thread| &thread.held_output);
        held.all(String::is_empty)
            .then_some(())
            .ok_or(INDESCRIBABLE)
    })
}
