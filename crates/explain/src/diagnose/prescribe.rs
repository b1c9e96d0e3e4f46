//! Works out the two remedies that most races share: keeping threads apart, and putting them in
//! order.
//!
//! The *victim* is the thread whose region was broken into, and its *rivals* are the accesses that
//! broke in. A lock that the script already has is preferred to a new one, unless both sides held
//! a lock and still met.
//!
//! Say the victim reads `total` inside `with lock:` and writes it inside a second `with lock:`, and
//! its rival holds `lock` too. No section spans both ends, so the remedy is the existing `lock`,
//! with the lapse [`Lapse::ReleasedBetween`] and nothing to guard elsewhere.

use photofinish_report::recording::{Flavour, Op, SyncKind, ThreadIndex};

use super::remedy::{Exclusion, Extent, Lapse, Lock, Means, Precedence, Region, Shortfall};
use super::site::{Site, own_frames};
use super::timeline::{Section, Timeline};

/// From one event of a thread to a later one.
pub fn region(run: &Timeline<'_>, first: usize, last: usize) -> Region {
    let mut shared = run.common_calls(first, last).into_iter().rev();
    let in_call = shared.find_map(|(one, other)| {
        one.library
            .is_none()
            .then(|| run.source.enclosing(one.span, other.span))?
    });
    let by_sites = region_between(run, run.site(first), run.site(last));
    Region {
        statements: in_call.or(by_sites.statements),
        ..by_sites
    }
}

/// For ends that are not both events of one thread in this run.
pub fn region_between(run: &Timeline<'_>, first: Site, last: Site) -> Region {
    Region {
        first,
        last,
        statements: run.source.enclosing(first.span, last.span),
    }
}

/// A new lock around one event and its rivals, whatever locks they hold.
pub fn isolate(run: &Timeline<'_>, at: usize, rivals: &[usize], extent: Extent) -> Exclusion {
    Exclusion {
        place: run.path(at),
        lock: Lock::New(run.flavour(run.events[at].thread), Shortfall::NoLock),
        region: region(run, at, at),
        extent,
        elsewhere: rivals.iter().map(|&rival| run.site(rival)).collect(),
    }
}

/// How to keep `rivals` out from between `first` and `last`.
pub fn exclude(
    run: &Timeline<'_>,
    first: usize,
    last: usize,
    rivals: &[usize],
    extent: Extent,
) -> Exclusion {
    let (at_first, at_last) = (scripts_locks(run, first), scripts_locks(run, last));
    let theirs = rivals
        .first()
        .map_or(Vec::new(), |&rival| scripts_locks(run, rival));
    let throughout = at_first
        .iter()
        .find(|section| section.released.is_none_or(|end| end > last));
    let mut stretch = region(run, first, last);
    let mut elsewhere: Vec<Site> = rivals.iter().map(|&rival| run.site(rival)).collect();
    // A rival that runs the same statements will hold the lock already.
    let within = stretch.statements;
    let is_covered = |&&rival: &&usize| {
        own_frames(&run.events[rival].stack)
            .any(|frame| within.is_some_and(|it| it.covers(frame.span)))
    };
    let covered = Vec::from_iter(rivals.iter().filter(is_covered).map(|&it| run.site(it)));
    let apart = |site: &Site| {
        ![0, run.line(first), run.line(last)].contains(&site.line) && !covered.contains(site)
    };
    let new = |why| Lock::New(run.flavour(run.events[first].thread), why);
    let existing =
        |section: &Section, why| Lock::Existing(run.place(section.lock).path.clone(), why);

    let lock = match (
        throughout,
        at_last.first().or(at_first.first()),
        theirs.first(),
    ) {
        (Some(own), _, None) => {
            let taken_by_caller = depth(run, own.taken) < depth(run, first);
            for (site, &rival) in elsewhere.iter_mut().zip(rivals).filter(|_| taken_by_caller) {
                *site = outside(run, rival, first).unwrap_or(*site);
            }
            existing(own, Lapse::RivalsSkipIt)
        }
        // Only a semaphore lets both in. Any other lock was let go of somewhere in the region.
        (Some(own), _, Some(other))
            if own.lock == other.lock && !run.is_on(own.taken, SyncKind::Semaphore) =>
        {
            elsewhere.clear();
            existing(own, Lapse::ReleasedBetween)
        }
        (Some(own), _, Some(other)) => {
            elsewhere.retain(apart);
            new(shortfall(run, own, other))
        }
        (None, Some(own), _) => {
            let rivals_hold_it = theirs.iter().any(|other| other.lock == own.lock);
            elsewhere.retain(|site| apart(site) && !rivals_hold_it);
            let lapse = match (at_first.is_empty(), at_last.is_empty()) {
                _ if run.is_on(own.taken, SyncKind::Lock)
                    && is_taken_by_callee(run, own, first, last) =>
                {
                    Lapse::TakenByCallees
                }
                (true, _) => Lapse::TakenAfter(run.site(first)),
                (_, true) => Lapse::ReleasedBefore(run.site(last)),
                _ => Lapse::ReleasedBetween,
            };
            existing(own, lapse)
        }
        (None, None, Some(other)) => {
            elsewhere.clear();
            let rival = rivals[0];
            let taken_by_caller = depth(run, other.taken) < depth(run, rival);
            if let Some(call) = outside(run, first, rival).filter(|_| taken_by_caller) {
                stretch = region_between(run, call, call);
            }
            existing(other, Lapse::VictimSkipsIt)
        }
        (None, None, None) => {
            elsewhere.retain(apart);
            let locked =
                run.is_locked(first) || rivals.first().is_some_and(|&at| run.is_locked(at));
            new(if locked {
                Shortfall::OnlyLibraryLocks
            } else {
                Shortfall::NoLock
            })
        }
    };
    Exclusion {
        place: run.path(first),
        lock,
        region: stretch,
        extent,
        elsewhere,
    }
}

fn depth(run: &Timeline<'_>, at: usize) -> usize {
    own_frames(&run.events[at].stack).count()
}

/// If both events are in one helper, the call by which the first got there. The helper itself cannot
/// take a lock that the second's caller holds.
fn outside(run: &Timeline<'_>, at: usize, other: usize) -> Option<Site> {
    let pairs = own_frames(&run.events[at].stack).zip(own_frames(&run.events[other].stack));
    let shared = pairs
        .take_while(|(own, theirs)| own.function == theirs.function)
        .count();
    let call = own_frames(&run.events[at].stack)
        .nth(shared)
        .filter(|_| shared > 0)?;
    Some(run.site_of(call.span))
}

fn is_taken_by_callee(run: &Timeline<'_>, section: &Section, first: usize, last: usize) -> bool {
    let common = run.common_calls(first, last).into_iter();
    let common = common.filter(|(it, _)| it.library.is_none()).count();
    common > 0 && depth(run, section.taken) > common
}

/// The locks held at the event that the script could take itself.
fn scripts_locks(run: &Timeline<'_>, at: usize) -> Vec<Section> {
    let held = run.locks.held(run.events[at].thread, at).copied();
    held.filter(|section| run.place(section.lock).named || !run.events[section.taken].library)
        .collect()
}

fn shortfall(run: &Timeline<'_>, own: &Section, other: &Section) -> Shortfall {
    let path = |section: &Section| run.place(section.lock).path.clone();
    if own.lock == other.lock {
        Shortfall::AdmitsSeveral(path(own))
    } else if !run.place(own.lock).named {
        Shortfall::MadeEachTime(run.site(own.taken))
    } else if path(own) == path(other) {
        Shortfall::Namesakes(path(own))
    } else {
        Shortfall::DifferentLocks([own, other].map(|section| (section.thread, path(section))))
    }
}

/// Whether the code that starts a thread starts others too, so that no name stays with the thread.
fn starts_several(run: &Timeline<'_>, start: usize) -> bool {
    let (own, start) = (run.events_of(run.events[start].thread), &run.events[start]);
    let alike = |&&at: &&usize| {
        matches!(run.events[at].op, Op::Start(_)) && run.events[at].span == start.span
    };
    own.iter().filter(alike).count() > 1
}

/// How to make the thread `first` run `after` before the event happens.
pub fn precede(
    run: &Timeline<'_>,
    first: Option<ThreadIndex>,
    after: Site,
    event: usize,
) -> Precedence {
    let (waiter, before) = (run.events[event].thread, run.site(event));
    let flavour = run.flavour(waiter);
    let start = first
        .filter(|&first| !run.thread(first).daemon)
        .and_then(|first| run.start_by(waiter, first));
    let means = match start.filter(|&start| start < event) {
        Some(_) if flavour == Flavour::Asyncio => Means::AwaitTask,
        Some(start) if run.events[start].library => Means::FutureResult,
        Some(start) if starts_several(run, start) => Means::JoinEach(run.site(start)),
        Some(start) => Means::Join(run.is_named(start).then(|| run.path(start))),
        None if after.line == before.line || after.line == 0 || before.line == 0 => {
            Means::StartLater
        }
        None => Means::Event(flavour),
    };
    Precedence {
        first,
        after,
        waiter,
        before,
        means,
    }
}
