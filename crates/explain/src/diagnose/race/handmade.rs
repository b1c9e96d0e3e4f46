//! A lock made of plain variables, which let two threads in at once.
//!
//! A *gate* is a `while` that tests *flags*: variables that the threads also write, with no lock held.
//! A thread is *inside* from its last test at the gate until it next writes a flag after using other
//! shared data. The lock is broken if two threads come through one gate, and each uses the same data
//! while the other is inside.
//!
//! With `while busy: pass`, `busy = True`, `count += 1` and `busy = False`, both threads can read
//! `busy` before either sets it, and then both are inside at `count += 1`.

use photofinish_report::recording::{Op, Path, Span};
use rustc_hash::FxHashSet;

use super::chain::Chain;
use crate::diagnose::cause::{Cause, Race};
use crate::diagnose::diagnosis::{Diagnosis, Key, Note};
use crate::diagnose::prescribe::{isolate, region};
use crate::diagnose::remedy::{Exclusion, Extent, Remedy};
use crate::diagnose::timeline::{Cell, Timeline};

/// How many events of a thread are looked through on either side of a gate.
const REACH: usize = 30;

/// One thread's way through a gate.
struct Passage {
    /// Its writes of flags on the way in.
    claims: Vec<usize>,
    test: usize,
    /// Its uses of other shared data.
    inside: Vec<usize>,
    /// The write with which it left, if it has.
    left: Option<usize>,
}

/// `found` is what would be told otherwise, which is only the consequence.
pub fn diagnose(run: &Timeline<'_>, chain: &Chain, found: Option<&Diagnosis>) -> Option<Diagnosis> {
    let matters = |at: usize| {
        chain.is_direct(run, at) || found.is_some_and(|it| it.place == run.events[at].place)
    };
    let mut gates = run.source.statements.iter().filter(|it| it.repeats);
    let (one, other, data) = gates.find_map(|gate| {
        let mut all = passages(run, run.source.whole(gate.span.line)?);
        let (first, second, data) = (1..all.len()).find_map(|second| {
            let (first, data) = (second.saturating_sub(8)..second).find_map(|first| {
                Some((
                    first,
                    meeting(run, &all[first], &all[second]).filter(|&at| matters(at))?,
                ))
            })?;
            Some((first, second, data))
        })?;
        let other = all.swap_remove(second);
        Some((all.swap_remove(first), other, data))
    })?;
    let claims = || one.claims.iter().chain(&other.claims).copied();
    let mut flags: Vec<Path> = claims().map(|at| run.path(at).without_item()).collect();
    flags.sort_unstable();
    flags.dedup();
    let longer = [&one, &other]
        .into_iter()
        .max_by_key(|it| (it.left.is_some(), it.inside.len()))?;
    let (first, last) = (longer.inside[0], *longer.inside.last()?);
    let mut keys: Vec<Key> = claims()
        .chain([one.test, one.inside[0], data])
        .map(Key::plain)
        .collect();
    keys.push(Key::citing(other.test, Note::PassesToo, one.test));
    let race = Race::BrokenLock {
        tests: [one.test, other.test],
        data,
        flags: flags.clone(),
    };
    // Its own keys are kept where they show the harm that was done.
    let harm = found.filter(|it| matches!(it.cause, Cause::Race(Race::LostUpdate { .. })));
    keys.extend(harm.iter().flat_map(|it| it.keys.clone()));
    Some(Diagnosis {
        pattern: harm.and_then(|it| it.pattern),
        place: run.events[data].place,
        remedy: Some(Remedy::UseRealLock {
            flags,
            gate: run.site(other.test),
            exclusion: Exclusion {
                region: region(run, first, last),
                ..isolate(run, data, &[], Extent::Use)
            },
        }),
        keys,
        pair: harm.and_then(|it| it.pair),
        ..Diagnosis::of(Cause::Race(race))
    })
}

fn passages(run: &Timeline<'_>, gate: Span) -> Vec<Passage> {
    let is_test = |&at: &usize| {
        let event = &run.events[at];
        event.tested
            && !event.library
            && run.line(at) == gate.line
            && run.is_data(at)
            && run.contended(at)
    };
    let tests: Vec<usize> = (0..run.events.len()).filter(is_test).take(2_000).collect();
    let mut flags: FxHashSet<Cell> = tests.iter().filter_map(|&at| run.cell(at)).collect();
    // One thread may never test a flag that only matters when both want to come in.
    let head = run
        .source
        .statement(gate.line)
        .into_iter()
        .flat_map(|it| it.variables());
    let named: Vec<&str> = head.map(|(name, _)| name).collect();
    let is_flag =
        |flags: &FxHashSet<Cell>, at: usize| run.cell(at).is_some_and(|it| flags.contains(&it));
    for &test in &tests {
        let near = run.recent(run.events[test].thread, test).take(REACH);
        let written = near.filter(|&at| {
            let path = run.path(at);
            run.changes(at)
                && run.contended(at)
                && path.parts.is_empty()
                && named.contains(&&*path.root)
        });
        flags.extend(written.filter_map(|at| run.cell(at)).collect::<Vec<_>>());
    }
    let passage = |&test: &usize| {
        let thread = run.events[test].thread;
        let is_shared = |&at: &usize| run.is_data(at) && run.contended(at) && run.is_named(at);
        let after = run.between(thread, test + 1, usize::MAX).iter().copied();
        let after: Vec<usize> = after.filter(is_shared).take(REACH).collect();
        let in_loop = |at: usize| (gate.line..=gate.end_line).contains(&run.line(at));
        let sets = |&at: &usize| is_flag(&flags, at) && run.events[at].op == Op::Write;
        let entered = after.iter().position(|&at| !is_flag(&flags, at))?;
        if after[..=entered].iter().any(|&at| in_loop(at)) || run.is_locked(test) {
            return None;
        }
        let left = after[entered..].iter().copied().find(sets);
        let inside = after[entered..]
            .iter()
            .copied()
            .filter(|&at| !is_flag(&flags, at));
        let earlier = run.recent(thread, test).filter(is_shared).take(REACH);
        let earlier =
            earlier.take_while(|&at| is_flag(&flags, at) && run.line(at) <= gate.end_line);
        let claims: Vec<usize> = earlier
            .chain(after[..entered].iter().copied())
            .filter(sets)
            .take(3)
            .collect();
        (!claims.is_empty()).then(|| Passage {
            claims,
            test,
            inside: inside
                .take_while(|&at| left.is_none_or(|left| at < left))
                .collect(),
            left,
        })
    };
    tests.iter().filter_map(passage).collect()
}

/// A use by one of them of what the other, being still inside, has used.
fn meeting(run: &Timeline<'_>, one: &Passage, other: &Passage) -> Option<usize> {
    let met = |earlier: &Passage, later: &Passage| {
        later.inside.iter().copied().find(|&at| {
            let conflicts = |&own: &usize| {
                own < at
                    && run.overlap(own, at)
                    && run.concurrent(own, at)
                    && (run.changes(own) || run.changes(at))
            };
            earlier.left.is_none_or(|left| at < left) && earlier.inside.iter().any(conflicts)
        })
    };
    met(one, other).or_else(|| met(other, one))
}
