//! What to try before a race is blamed, and what came of it.
//!
//! An *overlap* is a stretch of one thread's events that another thread broke into. To *forbid* it is
//! to make the same run again with that stretch in one piece. If the race is the cause, that cures
//! the run. An overlap that was forbidden in vain is never blamed, and stays forbidden in the
//! experiments that follow, so that of two races that would each do, the second is found.
//!
//! A lost update of `hits` and one of `total` both lie before a failing `assert total == 2`. Forbidding
//! the first changes nothing, so the second is tried, which cures the run, and is told.

use photofinish_report::recording::Recording;

use super::case::Case;
use super::input::{Input, Overlap};
use super::race;
use super::symptom::diagnose_case;
use super::timeline::Timeline;

/// The overlap to forbid next, if any: that of the diagnosis, or else the earliest in the run.
pub fn suspect(input: &Input<'_>) -> Option<Overlap> {
    let case = Case::of(input);
    let diagnosis = diagnose_case(&case);
    let is_new = |&overlap: &Overlap| {
        !case.run.by_task(overlap.first) && case.facts.effect_of(overlap).is_none()
    };
    match diagnosis.overlap() {
        Some(overlap) => Some(overlap).filter(is_new),
        None if diagnosis.may_be_a_symptom() => race::overlaps(&case.run).into_iter().find(is_new),
        None => None,
    }
}

/// Whether the run of an experiment has a race at the same place as the overlap that it forbade. If
/// so it clears nothing: the threads may only have changed roles.
pub fn recurs(input: &Input<'_>, overlap: Overlap, made: &Recording) -> bool {
    let place = input.recording.events[overlap.first].place;
    place.is_some_and(|place| {
        let path = &input.recording.places[place.0 as usize].path;
        race::is_raced(&Timeline::new(input.source, made), path)
    })
}
