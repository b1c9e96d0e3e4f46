//! The diagnosis of threads that keep moving, and come back to where they were.

use photofinish_report::Pattern;
use photofinish_report::recording::Op;

use super::waiting::{Reason, Stuck};
use crate::diagnose::cause::Cause;
use crate::diagnose::diagnosis::{Diagnosis, Key, Note};
use crate::diagnose::remedy::Remedy;
use crate::diagnose::timeline::Timeline;

const MOST_SHOWN: usize = 24;

/// `from` is how many steps came before the cycle.
pub fn livelock(run: &Timeline<'_>, stuck: &[Stuck], from: u32) -> Option<Diagnosis> {
    let loops = stuck
        .iter()
        .filter(|one| matches!(one.reason, Reason::Spin { .. }));
    let cycle = run.events.partition_point(|event| event.step <= from)..run.events.len();
    let is_telling = |&at: &usize| match run.events[at].op {
        Op::Acquire | Op::GiveUp | Op::Release | Op::Signal | Op::Take => run.line(at) > 0,
        Op::Read | Op::Write => {
            !run.events[at].library && (run.contended(at) || run.events[at].tested)
        }
        Op::Print | Op::Sleep => true,
        _ => false,
    };
    let shown: Vec<usize> = cycle.filter(is_telling).collect();
    let (&first, &last) = shown.first().zip(shown.last())?;
    let backs_off = shown.iter().any(|&at| run.events[at].op == Op::GiveUp);
    let start = shown[..shown.len() - 1].iter().take(MOST_SHOWN - 1);
    let mut keys: Vec<Key> = start.copied().map(Key::plain).collect();
    keys.push(Key::citing(last, Note::RoundAgain, first));
    let loop_heads: Vec<_> = loops.clone().map(Stuck::site).collect();
    let tested = shown
        .iter()
        .rfind(|&&at| run.events[at].tested && run.reads(at));
    let remedy = match (&loop_heads[..], tested) {
        (&[spin], Some(&read)) => Remedy::AlwaysChange {
            place: run.path(read),
            spin,
        },
        (&[spin], None) => Remedy::LeaveLoop { spin },
        _ => Remedy::BreakTie {
            loop_heads,
            backs_off,
        },
    };
    Some(Diagnosis {
        pattern: Some(Pattern::Livelock),
        remedy: Some(remedy),
        keys,
        ..Diagnosis::of(Cause::Livelock {
            loops: loops.map(|one| (one.thread, one.line())).collect(),
            backs_off,
        })
    })
}
