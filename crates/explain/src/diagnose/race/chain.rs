//! The causal chain: the events whose effects could have reached the point where things went wrong.
//!
//! It is found in one pass backwards from the symptom. A change joins the chain if a later link
//! uses its cell, and brings all its thread's earlier events with it. So the chain is a prefix of
//! each thread, and may be too wide but never too narrow. Locks carry no data, and link nothing.
//!
//! For a failing `assert counter == 2`, it has each thread up to its last write of `counter`, and
//! not what that thread logged afterwards.

use photofinish_report::recording::{Op, ThreadIndex};
use rustc_hash::FxHashSet;

use crate::diagnose::timeline::{Cell, Timeline};

/// Where a thread failed, printed something different, or got stuck.
#[derive(Debug, Clone, Copy)]
pub struct Symptom {
    pub thread: ThreadIndex,
    /// How many events came before it.
    pub after: usize,
}

pub struct Chain {
    pub symptom: Symptom,
    /// What the symptom's own statement touched.
    pub statement: Vec<usize>,
    direct: FxHashSet<Cell>,
    /// For each thread, how many of the run's events came before its last link.
    until: Vec<usize>,
}

impl Chain {
    pub fn to(run: &Timeline<'_>, symptom: Symptom) -> Self {
        let mut until = vec![0; run.recording.threads.len()];
        until[symptom.thread.0 as usize] = symptom.after;
        let mut wanted = FxHashSet::default();
        for at in (0..symptom.after.min(run.events.len())).rev() {
            let reach = &mut until[run.events[at].thread.0 as usize];
            let cell = run.cell(at);
            let delivers = match run.events[at].op {
                Op::Start(child) => leads_to(run, child, symptom),
                Op::Acquire | Op::Release => false,
                _ => run.changes(at) && cell.is_some_and(|cell| wanted.contains(&cell)),
            };
            if delivers {
                *reach = (*reach).max(at + 1);
            }
            if at < *reach {
                wanted.extend(cell);
            }
        }
        let statement = statement(run, symptom);
        let direct = statement.iter().filter_map(|&at| run.cell(at)).collect();
        Self {
            symptom,
            statement,
            direct,
            until,
        }
    }

    /// Every event of the run.
    pub fn whole(run: &Timeline<'_>) -> Self {
        let after = run.events.len();
        Self {
            symptom: Symptom {
                thread: ThreadIndex(0),
                after,
            },
            statement: Vec::new(),
            direct: FxHashSet::default(),
            until: vec![after; run.recording.threads.len()],
        }
    }

    pub fn includes(&self, run: &Timeline<'_>, at: usize) -> bool {
        at < self.until[run.events[at].thread.0 as usize]
    }

    /// The symptom's own statement touched the same state.
    pub fn is_direct(&self, run: &Timeline<'_>, at: usize) -> bool {
        run.cell(at).is_some_and(|cell| self.direct.contains(&cell))
    }
}

/// Whether the symptom's thread descends from `child`.
fn leads_to(run: &Timeline<'_>, child: ThreadIndex, symptom: Symptom) -> bool {
    std::iter::successors(Some(symptom.thread), |&thread| run.thread(thread).parent)
        .any(|thread| thread == child)
}

/// The thread's last events, as far back as they stay on one line.
fn statement(run: &Timeline<'_>, symptom: Symptom) -> Vec<usize> {
    const MOST: usize = 200;
    let own = run
        .between(symptom.thread, 0, symptom.after)
        .iter()
        .rev()
        .copied();
    let mut own = own
        .filter(|&at| !matches!(run.events[at].op, Op::End | Op::Release))
        .peekable();
    let line = own.peek().map(|&at| run.line(at));
    let mut statement: Vec<usize> = own
        .take(MOST)
        .take_while(|&at| Some(run.line(at)) == line)
        .collect();
    statement.reverse();
    statement
}
