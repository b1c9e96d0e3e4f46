//! Looks among the outcomes for one that a race explains.
//!
//! The simplest run that prints something else often only has the threads in another order. An outcome
//! with other words in it, and not just the same words on other lines, is likelier to show a race.

use photofinish_report::Pattern;
use photofinish_search::{Group, Outcome, Results, Runner, SamplerSeed, Symptom};
use rustc_hash::FxHashSet;

use crate::case::{Case, Inquiry};
use crate::loaded::Loaded;

const MOST_TRIED: usize = 3;
/// Each try makes the run many times.
const LONGEST_RUN: u64 = 5_000;

/// Whether the difference is put down to more than the order in which threads came.
pub fn shows_race(case: &Case, loaded: &Loaded<'_, '_>) -> bool {
    (case.finding(loaded).pattern).is_some_and(|pattern| pattern != Pattern::OrderViolation)
}

pub fn find_race(
    loaded: &mut Loaded<'_, '_>,
    runner: &mut Runner,
    sampler: SamplerSeed,
    results: &Results,
) -> Option<Case> {
    let (usual, others) = results.outcomes.split_first()?;
    let usual = &usual.simplest;
    let known: FxHashSet<_> = lines(&usual.run.outcome).collect();
    let distance = |group: &&Group| {
        let new = lines(&group.simplest.run.outcome).filter(|line| !known.contains(line));
        (new.count(), group.simplest.preemptions)
    };
    let mut others: Vec<_> = others.iter().collect();
    others.sort_by_cached_key(distance);
    let mut wordings = FxHashSet::from_iter([usual.run.outcome.wording()]);
    let witnesses = others.into_iter().map(|group| &group.simplest);
    let promising = witnesses
        .filter(|it| it.run.length <= LONGEST_RUN && wordings.insert(it.run.outcome.wording()));
    promising.take(MOST_TRIED).find_map(|witness| {
        let mut inquiry = Inquiry {
            loaded,
            runner,
            sampler,
            symptom: Symptom::Differs,
            usual: Some(usual),
        };
        let shrunk = inquiry.simplify_outcome(witness);
        inquiry
            .prepare(shrunk)
            .filter(|case| shows_race(case, loaded))
    })
}

fn lines(outcome: &Outcome) -> impl Iterator<Item = &str> {
    outcome.gist_texts().into_iter().flat_map(str::lines)
}
