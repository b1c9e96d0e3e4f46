//! Finds interruptions in one run: the victim reads, another thread changes that, and the victim
//! goes on.
//!
//! The three events are in that order, and the change is concurrent with both of the victim's. The
//! kind depends on what the victim does next, and on how its read flows into that. With
//! `if key not in cache: cache[key] = make()`, the read is tested and the victim comes back to
//! write, so another thread's store in between makes it [`Kind::CheckThenAct`].

use photofinish_report::recording::{Call, Op, ThreadIndex, ValueKind};
use rustc_hash::FxHashMap;

use super::chain::Chain;
use super::flow::{Flow, flow};
use crate::diagnose::input::Overlap;
use crate::diagnose::timeline::{Cell, Timeline};

/// Ordered by how much each explains, most first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The loop raised an exception.
    BrokenLoop,
    LostUpdate,
    CheckThenAct,
    /// The victim takes what is there, and later empties or resets it.
    Wipe,
    /// The victim acts on the same state again, from what it read.
    StaleUse,
    DisturbedLoop,
    /// The victim reads the same state again.
    Reread,
    /// The victim tests, and acts on something else.
    CheckThenOther,
    /// The victim reads, and uses the value on something else.
    StaleOther,
}

/// The victim reads, the other thread changes that, and the victim goes on.
#[derive(Debug, Clone, Copy)]
pub struct Interruption {
    pub kind: Kind,
    pub read: usize,
    pub change: usize,
    pub then: usize,
}

impl Interruption {
    pub fn overlap(&self) -> Overlap {
        Overlap {
            first: self.read,
            last: self.then,
        }
    }
}

/// How many of a thread's earlier uses of a cell are remembered.
const HISTORY: usize = 6;
/// A long run repeats itself, so only this many interruptions from each end are judged.
const MOST_JUDGED: usize = 200;

/// The victim comes back to the state that was changed.
pub fn returning(run: &Timeline<'_>, chain: &Chain) -> Vec<Interruption> {
    let mut histories = FxHashMap::<(ThreadIndex, Cell), Vec<usize>>::default();
    let mut candidates = Vec::new();
    for then in (0..run.events.len()).filter(|&at| run.contended(at)) {
        let (thread, Some(cell)) = (run.events[then].thread, run.cell(then)) else {
            continue;
        };
        let history = histories.entry((thread, cell)).or_default();
        let previous = history.iter().rfind(|&&own| run.overlap(own, then));
        if let Some(&previous) = previous
            && let Some(change) = run.last_change(then).filter(|&change| change > previous)
            && run.concurrent(previous, change)
            && run.concurrent(change, then)
            && chain.includes(run, then)
        {
            if candidates.len() == 2 * MOST_JUDGED {
                candidates.remove(MOST_JUDGED);
            }
            candidates.push((history.clone(), change, then));
        }
        if history.len() == HISTORY {
            history.remove(0);
        }
        history.push(then);
    }
    candidates
        .into_iter()
        .filter_map(|(history, change, then)| judge(run, &history, change, then))
        .collect()
}

fn judge(
    run: &Timeline<'_>,
    history: &[usize],
    change: usize,
    then: usize,
) -> Option<Interruption> {
    let mut earlier = history
        .iter()
        .rev()
        .copied()
        .filter(|&own| run.overlap(own, then));
    let previous = earlier.clone().next()?;
    let found = |kind, read| {
        Some(Interruption {
            kind,
            read,
            change,
            then,
        })
    };
    let (event, before) = (&run.events[then], &run.events[previous]);

    if event.op == Op::Iterate && before.op == Op::Iterate && before.span == event.span
        || event.op == Op::Iterate && event.raised && before.span.line == event.span.line
    {
        return match event.raised {
            true => found(Kind::BrokenLoop, previous),
            false if run.is_whole(change) => found(Kind::DisturbedLoop, previous),
            false => None,
        };
    }
    if matches!(event.op, Op::Acquire | Op::Release | Op::Wait | Op::Wake) && !run.reads(previous) {
        return None;
    }
    // To open a file and then to read it is one look at it.
    if run.is_file(then) && run.reads(then) && !event.raised {
        return None;
    }
    // Testing again is the cure, and not the bug.
    if run.reads(then) && event.tested && !event.raised {
        return None;
    }
    let overwrites = event.op == Op::Write
        && !event.raised
        && matches!(run.call(then), None | Some(Call::SetAttr));
    if !run.reads(previous) {
        let mut tests = earlier
            .clone()
            .filter(|&own| event.raised && run.reads(own));
        if let Some(test) = tests.find(|&own| flow(run, own, then) == Flow::Tests) {
            return found(Kind::CheckThenAct, test);
        }
        let read = earlier.find(|&own| run.reads(own))?;
        let restores = overwrites
            && run.line(read) != run.line(previous)
            && flow(run, read, then) == Flow::Feeds;
        return found(Kind::StaleUse, read).filter(|_| restores);
    }
    let used = flow(run, previous, then);
    if overwrites && matches!(used, Flow::Feeds | Flow::Unknown) {
        return found(Kind::LostUpdate, previous);
    }
    let mut reads = earlier.take_while(|&own| run.reads(own));
    if let Some(test) = reads.find(|&read| flow(run, read, then) == Flow::Tests) {
        return found(Kind::CheckThenAct, test);
    }
    let resets = event.op == Op::Write
        && !event.raised
        && (overwrites || matches!(run.call(then), Some(Call::Clear | Call::Del)))
        && matches!(
            run.value_kind(then),
            Some(ValueKind::EmptyContainer | ValueKind::Integer(0))
        );
    match (used, run.reads(then) && !event.raised) {
        _ if !run.is_data(then) => None,
        _ if resets => found(Kind::Wipe, previous),
        (Flow::Feeds, false) => found(Kind::StaleUse, previous),
        (Flow::Unknown, false) if event.raised => found(Kind::StaleUse, previous),
        (_, true) if before.span != event.span => found(Kind::Reread, previous),
        _ => None,
    }
}

/// The victim reads, is switched out while that is changed, and goes on without looking again.
pub fn leaving(run: &Timeline<'_>, chain: &Chain) -> Vec<Interruption> {
    const LOOK: usize = 12;
    let resumes =
        (1..run.events.len()).filter(|&at| run.events[at].thread != run.events[at - 1].thread);
    let mut found = Vec::new();
    for resume in resumes.take(2 * MOST_JUDGED) {
        let thread = run.events[resume].thread;
        let after = run.between(thread, resume, usize::MAX);
        let after = &after[..after.len().min(4 * LOOK)];
        let before = run.between(thread, 0, resume).iter().rev().take(LOOK);
        for &read in before.filter(|&&read| run.reads(read) && run.contended(read)) {
            let Some(change) = run.next_change(read).filter(|&change| change < resume) else {
                continue;
            };
            if !run.concurrent(read, change) {
                continue;
            }
            let acts = |&at: &usize| {
                let event = &run.events[at];
                let matters = event.op == Op::Print
                    || event.raised
                    || run.changes(at) && run.is_data(at) && run.contended(at);
                matters && run.concurrent(change, at)
            };
            let unaware = after
                .iter()
                .copied()
                .take_while(|&at| !run.overlap(at, read) || run.changes(at));
            let interruption = unaware
                .filter(acts)
                .filter(|&at| chain.includes(run, at))
                .find_map(|then| {
                    let kind = match flow(run, read, then) {
                        Flow::Tests => Kind::CheckThenOther,
                        Flow::Feeds if run.events[then].op != Op::Print => Kind::StaleOther,
                        _ => return None,
                    };
                    Some(Interruption {
                        kind,
                        read,
                        change,
                        then,
                    })
                });
            found.extend(interruption);
        }
    }
    found
}
