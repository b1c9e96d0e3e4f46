//! Two threads that each replace something shared for a while, and mean to put it back.
//!
//! A *patch* is a thread's read of the old value, its write of another, and a later write that
//! *restores* the first. `with redirect_stdout(...)` and `mock.patch` make one, and so does
//! `old = x; x = new; ...; x = old`. One thread's patch must not begin within another's.

use photofinish_report::Pattern;
use photofinish_report::recording::{Call, Op, Path, PlaceKind};
use photofinish_report::source::StatementKind;

use super::flow::{Flow, flow};
use crate::diagnose::cause::{Cause, Race};
use crate::diagnose::diagnosis::{Clash, Diagnosis, Key, Note, Pair};
use crate::diagnose::input::Overlap;
use crate::diagnose::prescribe::exclude;
use crate::diagnose::remedy::{Alternative, Extent, Remedy};
use crate::diagnose::timeline::Timeline;

const MOST_PATCHES: usize = 200;

#[derive(Clone, Copy)]
struct Patch {
    saved: usize,
    written: usize,
    /// The run may end before it.
    restored: Option<usize>,
}

impl Patch {
    fn overlap(self) -> Overlap {
        Overlap {
            first: self.saved,
            last: self.restored.unwrap_or(self.written),
        }
    }
}

/// `is_cleared` says that an overlap is known not to be the cause.
pub fn diagnose(
    run: &Timeline<'_>,
    passing: Option<&Timeline<'_>>,
    is_cleared: impl Fn(Overlap) -> bool,
) -> Option<Diagnosis> {
    // If runs pass with such a clash too, it shows nothing.
    let of_kind = |run: &Timeline<'_>, crossed: bool| {
        let mut all = clashes(run);
        all.retain(|&(own, other)| !crossed || !is_nested(run, own, other));
        all
    };
    let (own, other) = [true, false].into_iter().find_map(|crossed| {
        let all = of_kind(run, crossed);
        let is_telling = passing.is_none_or(|it| of_kind(it, crossed).len() < all.len());
        (all.into_iter()).find(|(own, _)| is_telling && !is_cleared(own.overlap()))
    })?;
    let Overlap { first, last } = own.overlap();
    let mut keys = vec![
        Key::plain(own.written),
        Key::citing(other.written, Note::PatchesToo, own.written),
    ];
    for (patch, theirs) in [(own, other), (other, own)] {
        let is_wrong = run.last_change(patch.saved) == Some(theirs.written);
        keys.extend(patch.restored.map(|at| match is_wrong {
            true => Key::citing(at, Note::RestoresPatch, theirs.written),
            false => Key::plain(at),
        }));
    }
    let exclusion = exclude(run, first, last, &[other.written], Extent::PatchToRestore);
    let race = Race::PatchedTwice {
        overlap: own.overlap(),
        patches: [own.written, other.written],
    };
    Some(Diagnosis {
        pattern: Some(Pattern::StaleRead),
        place: run.events[own.written].place,
        remedy: Some(Remedy::GuardOr(exclusion, Alternative::PatchOnce)),
        keys,
        pair: Some(Pair::new(
            other.written,
            Clash::Follows,
            own.written,
            own.written,
        )),
        ..Diagnosis::of(Cause::Race(race))
    })
}

/// Whether two patches of the place overlap.
pub fn clashes_at(run: &Timeline<'_>, place: &Path) -> bool {
    (clashes(run).iter()).any(|(own, _)| run.path(own.written) == *place)
}

/// The inner patch came and went within the outer, so that all is put back as it was.
fn is_nested(run: &Timeline<'_>, outer: Patch, inner: Patch) -> bool {
    outer.written < inner.saved
        && (inner.restored).is_some_and(|end| {
            outer.restored.is_none_or(|last| end < last) && !run.events[end].raised
        })
}

/// Each pair has a patch, and one that was written in the course of it.
fn clashes(run: &Timeline<'_>) -> Vec<(Patch, Patch)> {
    let all: Vec<Patch> = (0..run.events.len())
        .filter_map(|at| patch(run, at))
        .take(MOST_PATCHES)
        .collect();
    let clash = |&own: &Patch| {
        let within = |other: &&Patch| {
            run.overlap(own.written, other.written)
                && run.concurrent(own.written, other.written)
                && own.saved < other.written
                && own.restored.is_none_or(|end| other.written < end)
        };
        Some((own, *all.iter().find(within)?))
    };
    all.iter().filter_map(clash).collect()
}

fn patch(run: &Timeline<'_>, written: usize) -> Option<Patch> {
    let event = &run.events[written];
    let is_slot = matches!(
        run.place_kind(written),
        Some(PlaceKind::Attribute | PlaceKind::Variable | PlaceKind::Item)
    );
    let stores = event.op == Op::Write && !run.call(written).is_some_and(Call::takes_down);
    (is_slot
        && stores
        && event.value.is_some()
        && run.contended(written)
        && !run.is_event_loops(written))
    .then_some(())?;
    let uses = run.uses(run.cell(written)?);
    let (earlier, later) = uses.split_at(uses.partition_point(|&at| at < written));
    let is_own =
        |at: usize| run.events[at].thread == event.thread && run.events[at].place == event.place;
    let saved = (earlier.iter().rev().copied().take(MOST_PATCHES))
        .find(|&at| is_own(at))
        .filter(|&at| run.reads(at) && (run.events[at].library || !run.events[at].tested))?;
    let later = later[1..].iter().copied();
    let restored = later
        .take(MOST_PATCHES)
        .find(|&at| is_own(at) && run.events[at].op == Op::Write);
    let is_patch = match run.starts(run.line(written), StatementKind::With) && event.library {
        true => {
            run.value_kind(written).is_some_and(|it| it.is_opaque())
                && restored.is_none_or(|at| run.line(at) == run.line(written))
        }
        false => restored.is_some_and(|at| {
            run.events[at].value == run.events[saved].value
                && event.value != run.events[saved].value
                && run.line(saved) != run.line(written)
                && flow(run, saved, written) == Flow::Unrelated
                && flow(run, saved, at) == Flow::Feeds
        }),
    };
    is_patch.then_some(Patch {
        saved,
        written,
        restored,
    })
}
