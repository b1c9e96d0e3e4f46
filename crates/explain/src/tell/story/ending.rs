//! The steps that close a story, which no event stands for: a raise, a wait, a line not yet run.

use photofinish_report::recording::{self, ThreadIndex};
use photofinish_report::{Access, Op, Step, Switch};
use rustc_hash::FxHashSet;

use super::plan::Part;
use super::weights::MOST_KEYS;
use crate::diagnose::{Reason, Stuck, innermost_frame, origin};
use crate::tell::named::Named;
use crate::tell::{backtrace, waits};

pub struct Ending<'a> {
    pub run: &'a Named<'a>,
    pub max_frames: Option<usize>,
}

impl Ending<'_> {
    pub fn add_failure(&self, parts: &[Part], told: &mut Vec<(ThreadIndex, Step)>, brief: bool) {
        let run = self.run;
        let Some(failed) = &run.recording.failure else {
            return;
        };
        let span = innermost_frame(failed)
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
        let origin = origin(run, failed);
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

    pub fn add_waits(&self, stuck: &[Stuck], told: &mut Vec<(ThreadIndex, Step)>, brief: bool) {
        let run = self.run;
        let shown = stuck.iter().filter(|stuck| !(brief && stuck.bystander));
        let mut waits = FxHashSet::default();
        // One of the threads that wait on the same line for the same thing stands for them all.
        let shown =
            shown.filter(|stuck| waits.insert((stuck.line(), waits::text(run, stuck))) || !brief);
        for stuck in shown
            .filter(|stuck| !matches!(stuck.reason, Reason::Spin { .. }))
            .take(MOST_KEYS)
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
                target: Some(waits::target(run, stuck).into()),
                span: stuck.span.unwrap_or_default(),
                text: waits::text(run, stuck),
                ..Access::default()
            };
            told.push((
                stuck.thread,
                self.last_step(block, &run.thread(stuck.thread).stack, brief),
            ));
        }
    }

    pub fn add_pending(
        &self,
        (thread, line): (ThreadIndex, u32),
        told: &mut Vec<(ThreadIndex, Step)>,
    ) {
        let column = self.run.listing.margin(line);
        let end_column = column + self.run.listing.code(line).chars().count() as u32;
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

    fn last_step(&self, access: Access, stack: &[recording::Frame], brief: bool) -> Step {
        let run = self.run;
        Step {
            line: run.first_line(access.span.line),
            op: access.op,
            target: access.target.clone(),
            value: access.value.clone(),
            span: access.span,
            code: run.listing.statement(access.span.line),
            marked: matches!(access.op, Op::Block | Op::Pending),
            accesses: vec![access],
            time: run.events.last().map_or(0.0, |event| event.time),
            backtrace: if brief {
                backtrace::folded(run.listing, stack, self.max_frames)
            } else {
                Vec::new()
            },
            ..Step::default()
        }
    }
}
