//! Finds where a run went wrong, asks for the cause, and says what is known when none is found.

use photofinish_report::Verdict;
use photofinish_report::recording::{Op, OutputLine};
use rustc_hash::FxHashMap;

use crate::Facts;
use crate::diagnosis::{Diagnosis, Key};
use crate::race::{self, Chain, Symptom};
use crate::run::Run;
use crate::stuck::Standstill;
use crate::words::{self, on_line};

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
            Some(failed) => crate::crash::diagnose(self, failed),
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
            None => self
                .dropped_daemon(&extra, &lacking, &contrast)
                .unwrap_or_else(|| Diagnosis {
                    summary: contrast,
                    ..Diagnosis::default()
                }),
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

    /// The runs differ in how far a daemon got before the script ended.
    fn dropped_daemon(
        &self,
        extra: &[&OutputLine],
        lacking: &[&OutputLine],
        contrast: &str,
    ) -> Option<Diagnosis> {
        let (run, line) = match (extra.first(), lacking.first()) {
            (Some(line), None) => (self.run, line),
            (None, Some(line)) => (self.passing?, line),
            _ => return None,
        };
        let print = run
            .recent(line.thread, line.after + 1)
            .find(|&at| run.events[at].op == Op::Print)?;
        let who = run.name(line.thread);
        run.thread(line.thread).daemon.then(|| Diagnosis {
            title: Some("Daemon cut off"),
            summary: format!("{who} is a daemon thread, so it is dropped when the script ends, whether or not it has printed{}.", on_line(run.line(print))),
            remarks: vec![contrast.into()],
            advice: Some(format!("If the work of {who} matters, join it before the script ends, or do not make it a daemon.")),
            ..Diagnosis::default()
        })
    }

    /// The run was cut off, with no thread certain to be stuck.
    fn endless(&self) -> Diagnosis {
        let run = self.run;
        let last = (0..run.events.len()).rev().find(|&at| run.line(at) > 0);
        let going = last.map_or(String::new(), |at| match run.recording.threads.len() {
            many if many >= 1000 => {
                format!(", having started {}", words::count(many - 1, "thread"))
            }
            _ => format!(
                ", with {} still running{}",
                run.who(at),
                on_line(run.line(at))
            ),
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
