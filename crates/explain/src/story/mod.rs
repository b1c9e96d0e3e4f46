//! Chooses the events that tell a finding, and makes numbered steps of them.

mod chapters;
mod diff;
mod plan;
mod switch;
mod weights;

use photofinish_report::recording::{self, ThreadIndex};
use photofinish_report::{Access, Column, Conflict, Op, Step, Story, Switch};

use rustc_hash::FxHashSet;

use crate::diagnosis::Diagnosis;
use crate::run::Run;
use crate::stuck::{Reason, Stuck};
use crate::{backtrace, failure, phrases};
pub use chapters::chapters;
pub use diff::diff;
use plan::Part;

/// A step shows no more accesses than this.
const MOST_ACCESSES: usize = 4;

#[derive(Clone, Copy)]
pub struct Teller<'a> {
    pub run: &'a Run<'a>,
    pub diagnosis: &'a Diagnosis,
    pub stuck: &'a [Stuck],
    pub max_frames: Option<usize>,
}

impl Teller<'_> {
    /// The steps that matter.
    pub fn story(&self) -> Story {
        self.tell(&plan::story(self.run, self.diagnosis), true)
    }

    /// Every step.
    pub fn trace(&self) -> Story {
        self.tell(&plan::trace(self.run, self.diagnosis), false)
    }

    fn tell(&self, parts: &[Part], brief: bool) -> Story {
        let run = self.run;
        let number_of = |event: usize| {
            let holds =
                |part: &Part| matches!(part, Part::Events(events) if events.contains(&event));
            parts.iter().position(holds).map(|index| index as u32 + 1)
        };
        let mut told: Vec<(ThreadIndex, Step)> = Vec::new();
        let mut unowned = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let mixed = matches!(part, Part::Fold { mixed: true, .. });
            let is_own = |part: &&Part| !matches!(part, Part::Fold { mixed: true, .. });
            let host = parts[index..]
                .iter()
                .find(is_own)
                .or(parts[..index].iter().rfind(is_own));
            let thread = run.events[host.unwrap_or(part).first()].thread;
            unowned.push(mixed);
            let mut step = match part {
                Part::Events(events) => self.step(events, brief, number_of),
                Part::Fold { first, text, .. } => {
                    let event = &run.events[*first];
                    Step {
                        op: Op::Fold,
                        code: text.clone(),
                        line: run.line(*first),
                        span: event.span,
                        time: event.time,
                        ..Step::default()
                    }
                }
            };
            let next = parts.get(index + 1).map_or(run.events.len(), Part::first);
            if !mixed {
                step.switch = switch::after(run, part.last(), next);
            }
            told.push((thread, step));
        }
        self.add_failure(parts, &mut told, brief);
        self.add_waits(&mut told, brief);
        self.add_pending(&mut told);

        let mut threads: Vec<ThreadIndex> = Vec::new();
        for (index, (thread, step)) in told.iter_mut().enumerate() {
            if !threads.contains(thread) {
                threads.push(*thread);
            }
            step.number = index as u32 + 1;
            step.column = threads
                .iter()
                .position(|other| other == thread)
                .unwrap_or(0);
            if unowned.get(index) != Some(&true) {
                step.thread = run.full_name(*thread).into();
            }
        }
        let conflict = self.diagnosis.pair.as_ref().and_then(|pair| {
            let (from, to) = (number_of(pair.earlier)?, number_of(pair.later)?);
            Some(Conflict {
                from,
                to,
                text: format!("step {to} {} step {from} {}", pair.verb, pair.rest),
            })
        });
        Story {
            threads: threads
                .into_iter()
                .map(|thread| self.column(thread))
                .collect(),
            steps: told.into_iter().map(|(_, step)| step).collect(),
            conflict,
        }
    }

    fn step(
        &self,
        events: &[usize],
        brief: bool,
        number_of: impl Fn(usize) -> Option<u32>,
    ) -> Step {
        let run = self.run;
        let keys = || {
            self.diagnosis
                .keys
                .iter()
                .filter(|key| events.contains(&key.at))
        };
        let is_key = |at: usize| keys().any(|key| key.at == at);
        let is_paired = |at: usize| {
            self.diagnosis
                .pair
                .as_ref()
                .is_some_and(|pair| pair.earlier == at || pair.later == at)
        };
        let chief = events
            .iter()
            .copied()
            .max_by_key(|&at| (is_paired(at), is_key(at), run.changes(at)))
            .unwrap_or(events[0]);
        let mut spare =
            MOST_ACCESSES.saturating_sub(events.iter().filter(|&&at| is_key(at)).count());
        let mut shown: Vec<Access> = Vec::new();
        for &at in events {
            let access = Access {
                marked: is_paired(at),
                ..access(run, at)
            };
            let repeats = shown.last().is_some_and(|last| last.text == access.text);
            // Waiting on a condition releases its lock and takes it back, which goes without saying.
            let implied = brief
                && events.len() > 1
                && matches!(access.op, Op::Acquire | Op::Release)
                && run.call(at).starts_with("wait");
            if is_key(at) || spare > 0 && !repeats && !implied {
                spare = spare.saturating_sub(usize::from(!is_key(at)));
                shown.push(access);
            }
        }
        let note = keys().find_map(|key| key.note.as_ref()).map(|note| {
            match note.step_of.and_then(&number_of) {
                Some(number) => format!("{} step {number}", note.text),
                None => note.text.clone(),
            }
        });
        let event = &run.events[chief];
        let Access {
            op, target, value, ..
        } = access(run, chief);
        Step {
            line: run.line(chief),
            op,
            target,
            value,
            span: event.span,
            code: run.source.statement(event.span.line),
            accesses: shown,
            marked: keys().next().is_some(),
            note,
            time: event.time,
            backtrace: if brief {
                backtrace::folded(&run.source, &event.stack, self.max_frames)
            } else {
                Vec::new()
            },
            ..Step::default()
        }
    }

    fn add_failure(&self, parts: &[Part], told: &mut Vec<(ThreadIndex, Step)>, brief: bool) {
        let run = self.run;
        let Some(failed) = &run.recording.failure else {
            return;
        };
        let span = failure::frame(failed)
            .map(|frame| frame.span)
            .unwrap_or_default();
        let text = format!("raises {}", failed.exception.class);
        let raise = Access {
            op: Op::Raise,
            value: Some(failed.exception.class.clone()),
            span,
            text,
            ..Access::default()
        };
        let origin = failure::origin(run, failed);
        let own = parts.iter().rposition(|part| {
            matches!(part, Part::Events(_))
                && origin.statement.contains(&part.last())
                && run.line(part.last()) == run.first_line(span.line)
        });
        match own.filter(|&own| {
            brief
                && parts[own + 1..]
                    .iter()
                    .all(|part| part.first() >= origin.after)
        }) {
            Some(own) => {
                let step = &mut told[own].1;
                if !step.marked {
                    (step.op, step.target, step.value) = (Op::Raise, None, raise.value.clone());
                }
                step.switch = None;
                step.accesses.push(raise);
            }
            None => told.push((
                origin.thread,
                self.last_step(raise, &failed.exception.stack, brief),
            )),
        }
    }

    fn add_waits(&self, told: &mut Vec<(ThreadIndex, Step)>, brief: bool) {
        let run = self.run;
        let shown = self
            .stuck
            .iter()
            .filter(|stuck| !(brief && stuck.bystander));
        let mut waits = FxHashSet::default();
        // One of the threads that wait on the same line for the same thing stands for them all.
        let shown = shown.filter(|stuck| waits.insert((stuck.line(), stuck.text(run))) || !brief);
        for stuck in shown
            .filter(|stuck| !matches!(stuck.reason, Reason::Spin { .. }))
            .take(plan::MOST_KEYS)
        {
            let last = told
                .iter_mut()
                .rfind(|(thread, _)| *thread == stuck.thread)
                .map(|(_, step)| step);
            let enrolled = |step: &&mut Step| {
                step.line == run.first_line(stuck.line())
                    && step.accesses.last().is_some_and(|last| last.op == Op::Wait)
            };
            if let Some(step) = last.filter(enrolled) {
                step.switch = Some(Switch {
                    text: "never woken".into(),
                    ..Switch::default()
                });
                continue;
            }
            let block = Access {
                op: Op::Block,
                target: Some(stuck.target(run)),
                span: stuck.span.unwrap_or_default(),
                text: stuck.text(run),
                ..Access::default()
            };
            told.push((
                stuck.thread,
                self.last_step(block, &run.thread(stuck.thread).stack, brief),
            ));
        }
    }

    fn add_pending(&self, told: &mut Vec<(ThreadIndex, Step)>) {
        let Some((thread, line)) = self.diagnosis.pending else {
            return;
        };
        let (source, column) = (&self.run.source, self.run.source.margin(line));
        let end_column = column + source.code(line).chars().count() as u32;
        let access = Access {
            op: Op::Pending,
            span: recording::Span {
                line,
                column,
                end_line: line,
                end_column,
            },
            text: "has not run yet".into(),
            ..Access::default()
        };
        told.push((thread, self.last_step(access, &[], false)));
    }

    /// A step that no event stands for.
    fn last_step(&self, access: Access, stack: &[recording::Frame], brief: bool) -> Step {
        let run = self.run;
        Step {
            line: run.first_line(access.span.line),
            op: access.op,
            target: access.target.clone(),
            value: access.value.clone(),
            span: access.span,
            code: run.source.statement(access.span.line),
            marked: matches!(access.op, Op::Block | Op::Pending),
            accesses: vec![access],
            time: run.events.last().map_or(0.0, |event| event.time),
            backtrace: if brief {
                backtrace::folded(&run.source, stack, self.max_frames)
            } else {
                Vec::new()
            },
            ..Step::default()
        }
    }

    fn column(&self, thread: ThreadIndex) -> Column {
        let recorded = self.run.thread(thread);
        Column {
            name: self.run.full_name(thread).into(),
            short_name: self.run.name(thread).into(),
            is_task: recorded.is_task,
            started: backtrace::folded(&self.run.source, &recorded.started_at, self.max_frames),
        }
    }
}

pub fn access(run: &Run<'_>, at: usize) -> Access {
    let event = &run.events[at];
    let (op, thread) = match event.op {
        recording::Op::Read => (Op::Read, None),
        recording::Op::Write => (Op::Write, None),
        recording::Op::Iterate => (Op::Iterate, None),
        recording::Op::Acquire => (Op::Acquire, None),
        recording::Op::Release => (Op::Release, None),
        recording::Op::GiveUp => (Op::GiveUp, None),
        recording::Op::Wait => (Op::Wait, None),
        recording::Op::Wake => (Op::Wake, None),
        recording::Op::Signal => (Op::Signal, None),
        recording::Op::Take => (Op::Take, None),
        recording::Op::Start(child) => (Op::Start, Some(child)),
        recording::Op::Join(child) => (Op::Join, Some(child)),
        recording::Op::Begin => (Op::Begin, None),
        recording::Op::End => (Op::End, None),
        recording::Op::Sleep => (Op::Sleep, None),
        recording::Op::Suspend => (Op::Suspend, None),
        recording::Op::Print => (Op::Print, None),
    };
    Access {
        op,
        target: thread
            .map(|thread| run.name(thread))
            .or(event.place.map(|_| run.what(at)))
            .map(Into::into),
        value: event
            .value
            .as_deref()
            .map(|value| crate::words::clip_value(value, 200)),
        span: event.span,
        text: phrases::access(run, at),
        marked: false,
    }
}
