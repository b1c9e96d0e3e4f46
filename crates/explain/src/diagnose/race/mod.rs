//! Names the race behind a symptom, if there is one. A wrong name is worse than none.
//!
//! There are two ways to find one. An *interruption* shows in the failing run alone: a thread, the
//! *victim*, reads, another changes that, and the victim goes on. A *reordering* shows only beside
//! the passing run: a read fell on the other side of a change.
//!
//! A race is blamed only if it lies on the causal chain to the symptom, and the passing run does
//! not have it too. A lost update of `hits` is passed over when it is an assert on `total` that
//! fails and the passing run loses the same update. So is one that an [experiment](super::experiment)
//! has cleared.

mod chain;
mod comparison;
mod early;
mod file_objects;
mod files;
mod flow;
mod handmade;
mod interrupted;
mod made_twice;
mod patching;
mod reordered;
mod shapes;
mod unvarying;

pub use chain::{Chain, Symptom};
pub use flow::{Flow, flow};

use photofinish_report::recording::{Op, Path};
use photofinish_report::source::StatementKind;

use super::diagnosis::Diagnosis;
use super::input::{Effect, Facts, Overlap};
use super::timeline::Timeline;
use comparison::{Comparison, Reordering};
use shapes::{Interruption, Kind};

/// The part of a case that a race is found in.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub run: &'a Timeline<'a>,
    pub passing: Option<&'a Timeline<'a>>,
    pub facts: &'a Facts,
}

/// `breaks` says that the symptom is an exception or a hang, and not only another output.
pub fn diagnose(case: Evidence<'_>, chain: &Chain, breaks: bool) -> Option<Diagnosis> {
    let (run, passing) = (case.run, case.passing);
    let found =
        files::diagnose(run, passing, chain).or_else(|| match of_any_state(case, chain, breaks) {
            Some(found) if found.pattern.is_some() => Some(found),
            vague => passing
                .and_then(|it| file_objects::shared(run, it))
                .or(vague),
        });
    // Either is the earlier race, of which what was found is only a consequence.
    let patched = || {
        let patched = patching::diagnose(run, passing, |it| is_cleared(case, it));
        patched.filter(|it| {
            found
                .as_ref()
                .is_none_or(|found| found.pattern.is_none() || found.place == it.place)
        })
    };
    let earlier = handmade::diagnose(run, chain, found.as_ref()).or_else(patched);
    Some(files::with_advice(run, earlier.or(found)?))
}

fn is_cleared(case: Evidence<'_>, overlap: Overlap) -> bool {
    case.facts.effect_of(overlap) == Some(Effect::None)
}

/// Every interruption that could be a cause by itself, the earliest first.
fn interruptions(run: &Timeline<'_>) -> Vec<Interruption> {
    let mut all = shapes::returning(run, &Chain::whole(run));
    all.retain(|it| run.line(it.read) > 0 && run.is_data(it.read) && !run.is_event_loops(it.read));
    // To read twice is seldom the whole of a bug.
    all.sort_by_key(|it| (it.kind >= Kind::DisturbedLoop, it.then));
    all
}

pub fn overlaps(run: &Timeline<'_>) -> Vec<Overlap> {
    interruptions(run)
        .iter()
        .map(Interruption::overlap)
        .collect()
}

/// Whether any thread is broken into at this place.
pub fn is_raced(run: &Timeline<'_>, place: &Path) -> bool {
    let is_there = |it: &Interruption| {
        it.kind < Kind::Reread && run.path(it.read).without_item() == place.without_item()
    };
    interruptions(run).iter().any(is_there) || patching::clashes_at(run, place)
}

/// The race that an experiment has shown to be the cause, if any has.
pub fn shown(case: Evidence<'_>) -> Option<Diagnosis> {
    let &(overlap, _) = case
        .facts
        .experiments
        .iter()
        .find(|(_, it)| *it == Effect::Cures)?;
    let found = interruptions(case.run)
        .into_iter()
        .find(|it| it.overlap() == overlap)?;
    Some(interrupted::describe(case.run, found))
}

fn of_any_state(case: Evidence<'_>, chain: &Chain, breaks: bool) -> Option<Diagnosis> {
    let (run, passing) = (case.run, case.passing);
    let comparison = Comparison {
        run,
        passing,
        chain,
    };
    let usually_lost = passing.map_or(Vec::new(), lost_updates);
    let is_habit = |found: &Interruption| {
        let same = |&at: &usize| {
            passing.is_some_and(|passing| passing.events[at].span == run.events[found.then].span)
        };
        found.kind == Kind::LostUpdate
            && chain.is_direct(run, found.then)
            && usually_lost.iter().any(same)
    };
    // With no passing run to show that order matters, only the symptom's own state can be blamed,
    // or a gap that a sleep or an await holds open in every schedule.
    let credible = |found: &Interruption| match passing {
        Some(passing) => is_habit(found) || !also_in(run, passing, found),
        None => {
            chain.is_direct(run, found.then)
                || found.kind <= Kind::CheckThenAct && pauses_within(run, found)
        }
    };
    let best = |found: Vec<Interruption>| {
        let rank = |found: &Interruption| {
            let raised = run.events[found.then].raised && chain.statement.contains(&found.then);
            // The first lost update is the plainest, but it is the last to act on a check that does harm.
            let position = if found.kind == Kind::CheckThenAct {
                usize::MAX - found.then
            } else {
                found.then
            };
            (
                !raised,
                found.kind >= Kind::Reread,
                !chain.is_direct(run, found.read),
                found.kind,
                !run.is_named(found.read),
                position,
            )
        };
        let is_scripts =
            |found: &Interruption| run.line(found.read) > 0 && !run.is_event_loops(found.read);
        found
            .into_iter()
            .filter(is_scripts)
            .filter(credible)
            .filter(|found| !is_cleared(case, found.overlap()))
            .min_by_key(rank)
    };
    let describe = |found| Diagnosis {
        in_usual_run: is_habit(&found),
        ..interrupted::describe(run, found)
    };
    let reordered = |found| reordered::describe(run, found, breaks);

    let returning = best(shapes::returning(run, chain));
    if let Some(found) = returning.filter(|found| found.kind < Kind::Reread) {
        return Some(describe(found));
    }
    let misplaced = comparison.misplaced();
    if let Some(Reordering::Early { read, .. }) = misplaced
        && (breaks && run.is_absent(read) || run.found_nothing(read) && run.is_cache(read))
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
    .or_else(|| {
        let unvarying = || unvarying::late_bound(run, chain).or(unvarying::taken_down(run, chain));
        passing.is_none().then(unvarying)?.map(reordered)
    })
}

/// The writes with which the run loses an update.
pub fn lost_updates(run: &Timeline<'_>) -> Vec<usize> {
    let found = shapes::returning(run, &Chain::whole(run)).into_iter();
    found
        .filter(|found| found.kind == Kind::LostUpdate && !is_in_place(run, found))
        .map(|found| found.then)
        .chain(files::lost_updates(run))
        .collect()
}

/// `items += [x]` changes the list itself, and then writes back the one that it read.
fn is_in_place(run: &Timeline<'_>, found: &Interruption) -> bool {
    let own = run.between(run.events[found.read].thread, found.read, found.then);
    let is_to_it = |at| run.is_data(at) && run.is_whole(at) && run.path(at) == run.path(found.then);
    run.starts(run.first_line(run.line(found.then)), StatementKind::Update)
        && (own.iter()).any(|&at| at != found.then && run.changes(at) && is_to_it(at))
}

/// The first update that the run loses on a line.
pub fn lost_update_on(run: &Timeline<'_>, line: u32) -> Option<Diagnosis> {
    let found = shapes::returning(run, &Chain::whole(run)).into_iter();
    let lost =
        found.filter(|it| it.kind == Kind::LostUpdate && run.line(it.then) == run.first_line(line));
    Some(interrupted::describe(run, lost.min_by_key(|it| it.then)?))
}

fn pauses_within(run: &Timeline<'_>, found: &Interruption) -> bool {
    let own = run.between(run.events[found.read].thread, found.read, found.then);
    own.iter()
        .any(|&at| matches!(run.events[at].op, Op::Sleep | Op::Suspend | Op::Wait))
}

/// A lost update that leads to the symptom, for a thread that is stuck.
pub fn lost_update(
    run: &Timeline<'_>,
    passing: Option<&Timeline<'_>>,
    chain: &Chain,
) -> Option<Diagnosis> {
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
fn also_in(run: &Timeline<'_>, passing: &Timeline<'_>, found: &Interruption) -> bool {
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
