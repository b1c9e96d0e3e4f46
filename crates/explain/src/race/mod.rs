//! Names the race behind a symptom, if there is one. A wrong name is worse than none.

mod advice;
mod chain;
mod flow;
mod interrupted;
mod reordered;
mod reordering;
mod shapes;

pub use advice::lock_class;
pub use chain::{Chain, Symptom};
pub use flow::names;
pub use shapes::Kind;

use crate::diagnosis::Diagnosis;
use crate::run::Run;
use reordering::{Comparison, Reordering};
use shapes::Interruption;

/// `breaks` says that the symptom is an exception or a hang, and not only another output.
pub fn diagnose(
    run: &Run<'_>,
    passing: Option<&Run<'_>>,
    chain: &Chain,
    breaks: bool,
) -> Option<Diagnosis> {
    let comparison = Comparison {
        run,
        passing,
        chain,
    };
    // With no passing run to show that order matters, only the symptom's own state can be blamed.
    let credible = |found: &Interruption| match passing {
        Some(passing) => !also_in(run, passing, found),
        None => chain.is_direct(run, found.then),
    };
    let best = |found: Vec<Interruption>| {
        let rank = |found: &Interruption| {
            let raised = run.events[found.then].raised && chain.statement.contains(&found.then);
            let unnamed = run.place_of(found.read).is_some_and(|place| !place.named);
            (
                !raised,
                found.kind >= Kind::Reread,
                !chain.is_direct(run, found.read),
                found.kind,
                unnamed,
            )
        };
        found.into_iter().filter(credible).min_by_key(rank)
    };
    let describe = |found| interrupted::describe(run, found);
    let reordered = |found| reordered::describe(run, found, breaks);

    let returning = best(shapes::returning(run, chain));
    if let Some(found) = returning.filter(|found| found.kind < Kind::Reread) {
        return Some(describe(found));
    }
    let misplaced = comparison.misplaced();
    if let Some(Reordering::Early { read, .. }) = misplaced
        && breaks
        && reordered::is_absent(run, read)
    {
        return misplaced.map(reordered);
    }
    let leaving = best(shapes::leaving(run, chain));
    (leaving
        .filter(|found| run.is_data(found.then) && run.changes(found.then))
        .map(describe))
    .or_else(|| passing.and(comparison.torn()).map(reordered))
    .or_else(|| returning.or(leaving).map(describe))
    .or_else(|| misplaced.map(reordered))
}

/// A lost update that leads to the symptom, for a thread that is stuck.
pub fn lost_update(run: &Run<'_>, passing: Option<&Run<'_>>, chain: &Chain) -> Option<Diagnosis> {
    let mut found = shapes::returning(run, chain).into_iter();
    let found = found.find(|found| {
        found.kind == Kind::LostUpdate
            && passing.map_or(chain.is_direct(run, found.then), |passing| {
                !also_in(run, passing, found)
            })
    });
    found.map(|found| interrupted::describe(run, found))
}

/// The passing run has the same three events in the same order, so they are not what went wrong.
fn also_in(run: &Run<'_>, passing: &Run<'_>, found: &Interruption) -> bool {
    let twin = |at| run.twin_in(passing, at);
    let same = |here: usize, there: usize| {
        let (here, there) = (&run.events[here], &passing.events[there]);
        (&here.value, here.raised) == (&there.value, there.raised)
    };
    matches!(
        (twin(found.read), twin(found.change), twin(found.then)),
        (Some(read), Some(change), Some(then)) if read < change && change < then && same(found.then, then)
    )
}
