//! Finds where a run went wrong, asks for the cause, and says what is known when none is found.

use photofinish_report::Verdict;
use photofinish_report::recording::{Failure, Op, OutputLine};
use rustc_hash::FxHashMap;

use crate::diagnosis::{Diagnosis, Key};
use crate::race::{self, Chain, Symptom};
use crate::run::Run;
use crate::stuck::Standstill;
use crate::words::{self, on_line};
use crate::{Facts, failure};

pub struct Case<'a> {
    pub run: &'a Run<'a>,
    pub passing: Option<&'a Run<'a>>,
    pub standstill: &'a Standstill,
    pub kind: Verdict,
    pub facts: &'a Facts,
}

impl Case<'_> {
    pub fn diagnose(&self) -> Diagnosis {
        match &self.run.recording.failure {
            Some(failed) => self.failed(failed),
            None if self.facts.suspected => self.endless(),
            None => match self.standstill.diagnose(self.run, self.passing) {
                Some(found) => found,
                None if matches!(self.kind, Verdict::Varies | Verdict::Timing) => self.printed(),
                None if self.kind == Verdict::Hang => self.endless(),
                None => Diagnosis {
                    summary: "Every thread that has not ended is waiting, and none can go on."
                        .into(),
                    ..Diagnosis::default()
                },
            },
        }
    }

    fn failed(&self, failed: &Failure) -> Diagnosis {
        let run = self.run;
        let statement = failure::statement(run, failed);
        let after = statement.last().map_or(failed.after, |last| last + 1);
        let chain = Chain::to(
            run,
            Symptom {
                thread: failed.thread,
                after,
            },
        );
        if let Some(found) = race::diagnose(run, self.passing, &chain, true) {
            return found;
        }
        let line = failure::frame(failed).map_or(0, |frame| frame.span.line);
        let (who, class) = (run.name(failed.thread), &failed.exception.class);
        let raised = match class.as_str() {
            "AssertionError" => format!("The assert{} fails", on_line(line)),
            _ => format!("{who} raises {class}{}", on_line(line)),
        };
        let culprit = statement.iter().copied().rfind(|&at| run.contended(at));
        let alone = run.recording.threads.len() == 1;
        let (summary, advice) = if alone {
            (
                format!("{raised}, before any other thread has started, so this is not a race."),
                true,
            )
        } else if self.facts.every_schedule {
            (
                format!("{raised}, whichever way the threads interleave, so this is not a race."),
                true,
            )
        } else if self.passing.is_some() {
            (
                format!("{raised} when the threads take their steps in this order."),
                false,
            )
        } else {
            (
                format!("{raised}, and no schedule that was tried avoids a failure."),
                true,
            )
        };
        let rival = culprit.filter(|_| !advice).and_then(|at| {
            let uses = run.uses(run.cell(at)?).iter().copied();
            uses.rev()
                .find(|&other| other < at && run.concurrent(other, at))
        });
        Diagnosis {
            variable: culprit.map(|at| run.what(at).into()),
            summary,
            advice: match (advice, culprit, rival) {
                (true, ..) if !alone && !self.facts.every_schedule => Some(format!("Check the logic that leads to {} first: it may not be a race at all.", words::lines([line]))),
(true, ..) => Some(format!(
                    "Check the logic that leads to {}. No lock will change this.",
                    words::lines([line])
                )),
                (_, Some(at), Some(rival)) if run.is_data(at) => Some(format!(
                    "Let only one thread at a time use {}: hold one {} around {}.",
                    run.what(at),
                    race::lock_class(run, at),
                    words::lines([run.line(at), run.line(rival)])
                )),
                _ => None,
            },
            keys: culprit.into_iter().chain(rival).map(Key::plain).collect(),
            ..Diagnosis::default()
        }
    }

    /// The output differs from the passing run's.
    fn printed(&self) -> Diagnosis {
        let run = self.run;
        let extra = self
            .passing
            .map_or(Vec::new(), |passing| surplus(run, passing));
        let lacking = self
            .passing
            .map_or(Vec::new(), |passing| surplus(passing, run));
        let print_of = |line: &OutputLine| {
            let own = run
                .between(line.thread, 0, line.after + 1)
                .iter()
                .rev()
                .take(3);
            own.copied().find(|&at| run.events[at].op == Op::Print)
        };
        let mut symptoms: Vec<Symptom> = extra
            .iter()
            .take(3)
            .map(|line| Symptom {
                thread: line.thread,
                after: print_of(line).map_or(line.after, |at| at + 1),
            })
            .collect();
        if let (Some(passing), Some(line)) = (self.passing, lacking.first()) {
            let thread = passing.thread_in(run, line.thread);
            symptoms.extend(thread.map(|thread| Symptom {
                thread,
                after: run.events.len(),
            }));
        }
        let each = symptoms.into_iter().filter_map(|symptom| {
            race::diagnose(run, self.passing, &Chain::to(run, symptom), false)
        });
        let quote = |line: &OutputLine| format!("\"{}\"", words::clip(&line.text, 60));
        let contrast = match (extra.first(), lacking.first()) {
            (Some(extra), Some(lacking)) => format!(
                "This run prints {} where another prints {}.",
                quote(extra),
                quote(lacking)
            ),
            (Some(extra), None) => format!("This run prints an extra line, {}.", quote(extra)),
            (None, Some(lacking)) => format!(
                "This run leaves out a line, {}, that another prints.",
                quote(lacking)
            ),
            (None, None) => "What the script prints depends on the schedule.".into(),
        };
        let mut found = match each.min_by_key(|found| found.pattern.is_none()) {
            Some(mut found) => {
                found.remarks.insert(0, contrast);
                found
            }
            None => Diagnosis {
                summary: contrast,
                ..Diagnosis::default()
            },
        };
        if let Some(print) = extra.first().and_then(|line| print_of(line)) {
            let statement = Chain::to(
                run,
                Symptom {
                    thread: run.events[print].thread,
                    after: print + 1,
                },
            )
            .statement;
            let shown = statement
                .into_iter()
                .rfind(|&at| run.contended(at) && run.is_data(at));
            found
                .keys
                .extend(shown.into_iter().chain([print]).map(Key::plain));
        }
        found
    }

    /// The run was cut off, with no thread certain to be stuck.
    fn endless(&self) -> Diagnosis {
        let run = self.run;
        let last = (0..run.events.len()).rev().find(|&at| run.line(at) > 0);
        let going = last.map_or(String::new(), |at| {
            format!(
                ", with {} still running{}",
                run.who(at),
                on_line(run.line(at))
            )
        });
        let suspicion = format!(
            "This run seems never to end: it was stopped long after other runs had finished{going}."
        );
        // The fault is in what a thread did while the run was still like the others.
        let cause = run.threads().take(8).find_map(|thread| {
            let after = run.events_of(thread).last()? + 1;
            race::diagnose(
                run,
                self.passing,
                &Chain::to(run, Symptom { thread, after }),
                true,
            )
        });
        match cause {
            Some(mut found) => {
                found.remarks.insert(0, suspicion);
                found
            }
            None => Diagnosis {
                summary: suspicion,
                keys: last.map(Key::plain).into_iter().collect(),
                ..Diagnosis::default()
            },
        }
    }
}

/// The lines that `run` prints more often than `other` does.
pub fn surplus<'a>(run: &Run<'a>, other: &Run<'_>) -> Vec<&'a OutputLine> {
    let mut theirs = FxHashMap::<&str, usize>::default();
    for line in other
        .recording
        .output
        .iter()
        .filter(|line| !line.standard_error)
    {
        *theirs.entry(&line.text).or_default() += 1;
    }
    let unmatched = |line: &&OutputLine| match theirs.get_mut(line.text.as_str()) {
        Some(left) if *left > 0 => {
            *left -= 1;
            false
        }
        _ => true,
    };
    run.recording
        .output
        .iter()
        .filter(|line| !line.standard_error)
        .filter(unmatched)
        .collect()
}
