//! Makes numbered steps of the events that the plan has chosen.

use photofinish_report::recording::{Call, ThreadIndex};
use photofinish_report::{Access, Column, Conflict, Op, Step, Story};

use super::access::access;
use super::ending::Ending;
use super::plan::{self, Part};
use super::switch;
use crate::diagnose::{Diagnosis, Stuck};
use crate::tell::named::Named;
use crate::tell::{backtrace, notes};

/// A step shows no more accesses than this.
const MOST_ACCESSES: usize = 4;

#[derive(Clone, Copy)]
pub struct Teller<'a> {
    pub run: &'a Named<'a>,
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
        let ending = Ending {
            run,
            max_frames: self.max_frames,
        };
        ending.add_failure(parts, &mut told, brief);
        ending.add_waits(self.stuck, &mut told, brief);
        if let Some(pending) = self.diagnosis.pending {
            ending.add_pending(pending, &mut told);
        }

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
        let conflict = self.diagnosis.pair.and_then(|pair| {
            let (from, to) = (number_of(pair.earlier)?, number_of(pair.later)?);
            Some(Conflict {
                from,
                to,
                text: notes::conflict(run, pair, &format!("step {to}"), &format!("step {from}")),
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
                && run.calls(at, Call::Wait);
            if is_key(at) || spare > 0 && !repeats && !implied {
                spare = spare.saturating_sub(usize::from(!is_key(at)));
                shown.push(access);
            }
        }
        let note = keys().find_map(|key| {
            let note = notes::note(run, key.note.as_ref()?);
            Some(match key.cites.and_then(&number_of) {
                Some(number) => format!("{note} step {number}"),
                None => note,
            })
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
            code: run.listing.statement(event.span.line),
            accesses: shown,
            marked: keys().next().is_some(),
            note,
            time: event.time,
            backtrace: if brief {
                backtrace::folded(run.listing, &event.stack, self.max_frames)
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
            started: backtrace::folded(self.run.listing, &recorded.started_at, self.max_frames),
        }
    }
}
