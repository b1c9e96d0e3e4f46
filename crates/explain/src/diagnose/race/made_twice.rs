//! The diagnosis of two threads that each miss a value and make it.

use photofinish_report::Pattern;

use crate::diagnose::cause::{Cause, Race};
use crate::diagnose::diagnosis::{Clash, Diagnosis, Key, Note, Pair};
use crate::diagnose::prescribe::{exclude, isolate, region_between};
use crate::diagnose::remedy::{Alternative, Extent, Remedy};
use crate::diagnose::site::Site;
use crate::diagnose::timeline::Timeline;

/// `stores` has the writes that the run got to, and `store` is their code even if it got to none.
pub fn made_twice(
    run: &Timeline<'_>,
    misses: [usize; 2],
    stores: &[usize],
    store: Site,
) -> Diagnosis {
    let (first, second) = (misses[0].min(misses[1]), misses[0].max(misses[1]));
    let is_firsts = |at: usize| run.events[at].thread == run.events[first].thread;
    let remedy = if run.line(first) == store.line {
        Remedy::GuardOr(
            isolate(run, first, &[], Extent::LookupToStore),
            Alternative::FillBeforeStart,
        )
    } else {
        let own_store = stores.iter().copied().find(|&at| is_firsts(at));
        let extent = match run.is_file(first) {
            true => Extent::CheckToAction,
            false => Extent::LookupToStore,
        };
        let mut exclusion = exclude(run, first, own_store.unwrap_or(first), &[second], extent);
        if exclusion.region.last.line != store.line {
            exclusion.region = region_between(run, run.site(first), store);
        }
        Remedy::Guard(exclusion)
    };
    let (earlier, later) = (stores.iter().copied().min(), stores.iter().copied().max());
    let repeated = later
        .zip(earlier)
        .filter(|(later, earlier)| later != earlier);
    let mut keys = vec![
        Key::plain(first),
        Key::citing(second, Note::MissesToo, first),
    ];
    keys.extend(earlier.map(Key::plain));
    keys.extend(repeated.map(|(later, earlier)| Key::citing(later, Note::RepeatsWork, earlier)));
    Diagnosis {
        pattern: Some(Pattern::CheckThenAct),
        place: run.events[first].place,
        remedy: Some(remedy),
        keys,
        pair: earlier.map(|store| {
            let miss = if is_firsts(store) { second } else { first };
            Pair::new(store, Clash::StoresMissed, miss, first)
        }),
        ..Diagnosis::of(Cause::Race(Race::MadeTwice { first, second }))
    }
}
