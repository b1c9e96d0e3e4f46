//! The diagnosis of a thread that was interrupted between a read and what it did next.

use photofinish_report::Pattern;
use photofinish_report::recording::{Call, Op, SyncKind};
use photofinish_report::source::StatementKind;

use super::made_twice::made_twice;
use super::shapes::{Interruption, Kind};
use crate::diagnose::cause::{Cause, Overtaken, Race};
use crate::diagnose::diagnosis::{Clash, Diagnosis, Key, Note, Pair, Remark};
use crate::diagnose::prescribe::{exclude, isolate, region_between};
use crate::diagnose::remedy::{Alternative, Exclusion, Extent, Remedy};
use crate::diagnose::timeline::Timeline;

pub fn describe(run: &Timeline<'_>, found: Interruption) -> Diagnosis {
    let Interruption {
        kind,
        read,
        change,
        then,
    } = found;
    let exclusion = |extent| exclude(run, read, then, &[change], extent);
    let named = |pattern, race, remedy, key, pair| Diagnosis {
        pattern: Some(pattern),
        remedy: Some(remedy),
        keys: vec![key],
        pair: Some(pair),
        ..Diagnosis::of(Cause::Race(race))
    };
    let mut diagnosis = match kind {
        Kind::LostUpdate => lost_update(run, read, change, then),
        Kind::CheckThenAct | Kind::CheckThenOther => check_then_act(run, read, change, then),
        Kind::Wipe => named(
            Pattern::LostUpdate,
            Race::Wiped {
                read,
                change,
                reset: then,
            },
            Remedy::Guard(exclusion(Extent::ReadToReset)),
            Key::citing(then, Note::WipesOut, change),
            Pair::new(then, Clash::WipesOut, change, then),
        ),
        Kind::StaleUse | Kind::StaleOther => named(
            Pattern::StaleRead,
            Race::StaleRead {
                read,
                change,
                used: then,
            },
            Remedy::Guard(exclusion(Extent::ReadToLastUse)),
            Key::citing(then, Note::UsesOldValue, read),
            Pair::new(change, Clash::ReplacesRead, read, read),
        ),
        Kind::Reread => named(
            Pattern::TornRead,
            Race::Reread {
                first: read,
                change,
                second: then,
            },
            Remedy::GuardOr(exclusion(Extent::FirstToLastRead), Alternative::ReadOnce),
            Key::citing(then, Note::Disagrees, read),
            Pair::new(then, Clash::SeesChange, change, read),
        ),
        Kind::BrokenLoop | Kind::DisturbedLoop => named(
            Pattern::ChangedDuringIteration,
            Race::DisturbedLoop { change, turn: then },
            match run.events[then].library {
                // The loop is not the script's to change.
                true => Remedy::Guard(isolate(run, then, &[change], Extent::Use)),
                false => Remedy::GuardOr(
                    Exclusion {
                        elsewhere: vec![run.site(change)],
                        ..exclude(run, then, then, &[change], Extent::Loop)
                    },
                    Alternative::LoopOverCopy,
                ),
            },
            Key::citing(then, Note::MeetsChange, change),
            Pair::new(then, Clash::LoopsOverChanged, change, then),
        ),
    };
    diagnosis.place = run.events[read].place;
    diagnosis.keys.extend([read, change, then].map(Key::plain));
    if is_atomic_call(run, read)
        && is_atomic_call(run, then)
        && run.overlap(read, then)
        && kind != Kind::BrokenLoop
    {
        diagnosis.remarks.push(Remark::SeparatelyAtomic);
    }
    diagnosis
}

/// The script calls something that its author may well know to be thread-safe.
fn is_atomic_call(run: &Timeline<'_>, at: usize) -> bool {
    !run.events[at].library
        && !run.is_cache(at)
        && !run.call(at).is_some_and(Call::is_attribute_access)
        && (run.call(at).is_some() || !run.is_data(at))
}

fn lost_update(run: &Timeline<'_>, read: usize, change: usize, write: usize) -> Diagnosis {
    let uses = run
        .cell(write)
        .map_or(&[][..], |cell| run.uses(cell))
        .iter();
    let lost: Vec<usize> = uses
        .copied()
        .filter(|&at| read < at && at < write && run.changes(at) && run.overlap(at, write))
        .collect();
    let first = lost.first().copied().unwrap_or(change);
    let their_read = run
        .recent(run.events[first].thread, first)
        .take(50)
        .find(|&at| run.overlap(at, write))
        .filter(|&at| run.reads(at));
    let same_read = their_read.filter(|&at| run.last_change(at) == run.last_change(read));
    let rivals: Vec<usize> = [change].into_iter().chain(their_read).collect();
    let mut keys = vec![Key::citing(write, Note::Overwrites, change)];
    keys.extend(same_read.map(Key::plain));
    Diagnosis {
        pattern: Some(Pattern::LostUpdate),
        remedy: Some(Remedy::Guard(match deciding_read(run, read) {
            Some(check) if run.events[check].tested => {
                exclude(run, check, write, &rivals, Extent::CheckToAction)
            }
            Some(first) => exclude(run, first, write, &rivals, Extent::ReadToWrite),
            None => exclude(run, read, write, &rivals, Extent::ReadToWrite),
        })),
        keys,
        pair: Some(Pair::new(write, Clash::Overwrites, change, write)),
        ..Diagnosis::of(Cause::Race(Race::LostUpdate {
            read,
            change,
            write,
            lost,
            both_read: same_read.is_some(),
        }))
    }
}

/// The first of the reads that led up to the update in the same call, if one is tested or kept. A lock
/// around the update alone would leave those to go stale.
fn deciding_read(run: &Timeline<'_>, read: usize) -> Option<usize> {
    let previous = |&later: &usize| {
        let earlier =
            (run.recent(run.events[later].thread, later)).find(|&at| run.overlap(at, later))?;
        let (own, other) = (&run.events[earlier], &run.events[later]);
        let is_near = own.stack.len() == other.stack.len()
            && run.line(earlier) < run.line(later)
            && run.source.enclosing(own.span, other.span).is_some();
        (own.reads() && !own.library && is_near).then_some(earlier)
    };
    let mut reads = std::iter::successors(previous(&read), previous);
    reads.clone().last().filter(|_| {
        reads.any(|at| run.events[at].tested || run.starts(run.line(at), StatementKind::Assignment))
    })
}

fn check_then_act(run: &Timeline<'_>, check: usize, change: usize, act: usize) -> Diagnosis {
    let mut own = run
        .between(run.events[check].thread, check, act)
        .iter()
        .copied();
    let waited =
        own.find(|&at| run.events[at].op == Op::Wait && run.is_on(at, SyncKind::Condition));
    let theirs = run.recent(run.events[change].thread, change).find(|&at| {
        run.events[at].span == run.events[check].span
            && run.reads(at)
            && run.overlap(at, check)
            && run.last_change(at) == run.last_change(check)
    });
    let stores = run.changes(act) && run.line(act) == run.line(change);
    let how = match (waited, theirs) {
        (Some(_), _) => Overtaken::WhileWaiting,
        (_, Some(theirs)) if stores && run.found_nothing(check) => {
            return made_twice(run, [check, theirs], &[change, act], run.site(act));
        }
        (_, Some(_)) => Overtaken::AfterSameCheck,
        _ => Overtaken::Plainly,
    };
    let remedy = match waited {
        Some(wait) => Remedy::WaitInLoop {
            place: run.path(check),
            check: run.site(check),
            wait: run.site(wait),
        },
        None => {
            let mut exclusion = exclude(run, check, act, &[change], Extent::CheckToAction);
            // The victim is on its way to make the same change, which is what the check was for.
            let further = region_between(run, run.site(check), run.site(change));
            if theirs.is_some() && run.line(change) > run.line(act) && further.statements.is_some()
            {
                exclusion.region = further;
                exclusion.elsewhere.clear();
            }
            Remedy::Guard(exclusion)
        }
    };
    let mut keys = vec![Key::citing(act, Note::ReliesOnCheck, check)];
    keys.extend(theirs.map(Key::plain));
    Diagnosis {
        pattern: Some(Pattern::CheckThenAct),
        remedy: Some(remedy),
        keys,
        pair: Some(Pair::new(change, Clash::ChangesChecked, check, check)),
        ..Diagnosis::of(Cause::Race(Race::CheckThenAct {
            check,
            change,
            act,
            how,
        }))
    }
}
