//! Whether a script that is proved still does its exercise's work.
//!
//! A script's *conduct* is what a few of its runs did. The student's is held against that of the
//! *model*: the exercise's answer, or else its starting script. A thread is *busy* if it does anything
//! between its beginning and its end.
//!
//! Invariant: nothing here depends on how a script is written, or on what it calls things.
//!
//! The model starts two threads and then joins both. A student joins the first before starting the
//! second. That is safe, but one busy thread is alive at a time where two were, so it falls short.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use photofinish_report::recording::{Op, Recording, ThreadIndex};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Conduct {
    /// The most busy threads and tasks that were alive at once, the main thread aside.
    overlap: usize,
    /// The first line of each assertion that ran and looked at something.
    assertions: BTreeSet<u32>,
    printed: BTreeSet<String>,
}

impl Conduct {
    /// Takes in one run. `assertions` are the lines of each of the script's.
    pub fn watch(&mut self, run: &Recording, assertions: &[RangeInclusive<u32>]) {
        let is_work = |op| !matches!(op, Op::Begin | Op::End);
        let workers = run
            .events
            .iter()
            .filter(|it| is_work(it.op) && it.span.line > 0);
        let busy: BTreeSet<ThreadIndex> = workers.map(|it| it.thread).collect();
        let mut alive = BTreeSet::new();
        for event in &run.events {
            match event.op {
                Op::Start(thread) if busy.contains(&thread) => drop(alive.insert(thread)),
                Op::End => drop(alive.remove(&event.thread)),
                _ => {}
            }
            self.overlap = self.overlap.max(alive.len());
            let within = assertions.iter().find(|it| it.contains(&event.span.line));
            self.assertions.extend(within.map(|it| *it.start()));
        }
        (self.printed).extend(run.output.iter().map(|it| it.text.clone()));
    }

    /// What a broken script prints is no standard.
    pub fn without_output(self) -> Self {
        Self {
            printed: BTreeSet::new(),
            ..self
        }
    }

    /// A sentence that says how it falls short of the model, if it does.
    pub fn shortfall(&self, model: &Self) -> Option<String> {
        let (overlap, checks) = (self.overlap, self.assertions.len());
        let why = if overlap < model.overlap {
            match (overlap, model.overlap) {
                (0, _) => "no thread or task does any of the work".into(),
                (1, _) => "the threads no longer overlap: each ends before the next starts".into(),
                (now, was) => format!("only {now} threads or tasks work at once, and {was} should"),
            }
        } else if checks < model.assertions.len() {
            match (checks, model.assertions.len()) {
                (0, _) => "no assertion checks anything now".into(),
                (now, was) => format!("it makes only {now} of the exercise's {was} assertions"),
            }
        } else {
            let line = model.printed.difference(&self.printed).next()?;
            format!("it no longer prints \"{line}\"")
        };
        Some(format!("That is safe, but {why}."))
    }
}
