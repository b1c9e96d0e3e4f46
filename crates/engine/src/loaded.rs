//! A script that has been tidied and loaded.

use std::cell::RefCell;
use std::rc::Rc;

use photofinish_explain as explain;
use photofinish_report::lines;
use photofinish_report::options::Options;
use photofinish_report::recording::Recording;
use photofinish_report::source::Source;
use photofinish_report::{Doubt, Error, Outcome, Report};
use photofinish_runtime::{Detail, Script, with_interpreter};
use photofinish_search::{Ending, Program, Replay, ThreadId, Witness};
use photofinish_syntax::{SourceError, paste, source_facts};

use crate::notes;
use crate::schedules::stored::{self, Stored};

/// A longer run is recorded with values only near its switches.
const FULLY_RECORDED: u64 = 5_000;
/// How many of its first switches, and of its last, that applies to.
const RECORDED_SWITCHES: usize = 20;
/// The most bytes of an outcome that are shown.
const SHOWN_OUTPUT: usize = 1_000_000;

pub struct Loaded<'a, 'i> {
    pub script: Script<'i>,
    /// As it is run, after tidying.
    pub source: &'a str,
    pub source_facts: Source,
    pub options: &'a Options,
    tidying: &'a [String],
}

pub fn start_interpreter() {
    with_interpreter(|_| ());
}

pub fn with_loaded<R: Send>(
    pasted: &str,
    options: &Options,
    using: impl FnOnce(&mut Loaded<'_, '_>) -> Result<R, Error> + Send,
) -> Result<R, Error> {
    let tidied = paste::tidy(pasted).map_err(source_error)?;
    let world = &options.world;
    world
        .check()
        .map_err(|fault| error(fault.to_string(), None))?;
    with_interpreter(|interpreter| {
        lines::name_modules(world.modules().map(|(name, _)| name));
        using(&mut Loaded {
            script: interpreter
                .load_in(&tidied.source, world)
                .map_err(source_error)?,
            source: &tidied.source,
            source_facts: source_facts(&tidied.source),
            options,
            tidying: &tidied.notes,
        })
        .map_err(lines::locate)
    })
}

pub fn report_on(
    pasted: &str,
    options: &Options,
    making: impl FnOnce(&mut Loaded<'_, '_>) -> Result<Report, Error> + Send,
) -> Report {
    with_loaded(pasted, options, making).unwrap_or_else(|error| {
        let mut report = Report::of_error(options.seed, error);
        explain::conclude(&mut report);
        report
    })
}

fn source_error(error: SourceError) -> Error {
    Error {
        message: error.message,
        line: error.line,
        column: error.column,
        ..Error::default()
    }
}

pub fn error(message: impl Into<String>, line: Option<u32>) -> Error {
    Error {
        message: message.into(),
        line,
        ..Error::default()
    }
}

fn shown_output(outcome: &str) -> String {
    let shown = &outcome[..outcome.floor_char_boundary(SHOWN_OUTPUT)];
    match outcome.len() - shown.len() {
        0 => shown.to_owned(),
        cut => format!("{shown}\n[{cut} more bytes, past the limit of 1 MB]"),
    }
}

impl Loaded<'_, '_> {
    pub fn schedule(&mut self, witness: &Witness) -> String {
        stored::write(witness, self.script.threads())
    }

    /// A row of the table of outcomes.
    pub fn outcome(&mut self, witness: &Witness, runs: u64) -> Outcome {
        Outcome {
            output: shown_output(&witness.run.outcome.output),
            standard_error: shown_output(&witness.run.outcome.standard_error),
            files: shown_output(&witness.run.outcome.files),
            schedule: self.schedule(witness),
            runs,
            length: witness.stints.iter().map(|it| u64::from(it.steps)).sum(),
            story: None,
        }
    }

    pub fn read_schedule(&mut self, text: &str) -> Result<Stored, Error> {
        stored::read(text, self.script.threads()).map_err(|fault| error(fault.to_string(), None))
    }

    /// Makes a run again, with names and values. `None` if it ends in another way this time.
    pub fn record(&mut self, witness: &Witness) -> Option<Recording> {
        if witness.run.length <= FULLY_RECORDED {
            return self.record_in(witness, Detail::Everywhere);
        }
        let mut taken = 0;
        let ends = witness.stints.iter().map(|stint| {
            taken += stint.steps;
            taken
        });
        let mut ends: Vec<_> = ends.collect();
        if ends.len() > 2 * RECORDED_SWITCHES {
            ends.drain(RECORDED_SWITCHES..ends.len() - RECORDED_SWITCHES);
        }
        self.record_in(witness, Detail::Near(ends))
    }

    /// The recording, and the id of each of its threads that is no task.
    pub fn record_threads(
        &mut self,
        witness: &Witness,
    ) -> Result<(Recording, Vec<Option<ThreadId>>), Error> {
        if let Ending::Error { message, line } = &witness.run.ending {
            return Err(error(message, *line));
        }
        let diverged = || {
            error(
                format!("The run cannot be shown, as {}.", Doubt::Diverged),
                None,
            )
        };
        let recording = self.record(witness).ok_or_else(diverged)?;
        let threads = self.script.threads();
        let ids = recording.threads.iter();
        let ids = ids.map(|thread| (!thread.is_task).then(|| threads.find(&thread.path)));
        let ids = ids.collect();
        Ok((recording, ids))
    }

    pub fn record_in(&mut self, witness: &Witness, detail: Detail) -> Option<Recording> {
        let replay = Rc::new(RefCell::new(Replay::of(witness)));
        let (run, recording) = self.script.record(&witness.setup, replay, detail);
        self.read_modules();
        // It takes a trace to tell a lost update, and a recorded run keeps none.
        let is_cut = matches!(
            (&witness.run.ending, &run.ending),
            (Ending::Lost(_), Ending::Limit(_))
        );
        let same =
            (is_cut || run.ending == witness.run.ending) && run.outcome == witness.run.outcome;
        same.then_some(recording)
    }

    /// Works out the facts of the modules that runs have imported. A package can have hundreds more.
    fn read_modules(&mut self) {
        let mut wanted = self.script.imported_sources();
        wanted.retain(|source| !self.source_facts.modules.contains_key(source));
        for ((_, text), source) in self.options.world.modules().zip(1..) {
            if wanted.contains(&source) {
                let facts = source_facts(&paste::as_module(text));
                self.source_facts.add_module(source, facts);
            }
        }
    }

    /// Every report passes through here last.
    pub fn finish(&self, mut report: Report, doubts: &[Doubt]) -> Report {
        report.judge(doubts);
        report.notes.splice(0..0, self.tidying.iter().cloned());
        report
            .notes
            .extend(notes::on_hidden_modules(&self.options.world));
        report.comparison = self.options.world.output;
        explain::conclude(&mut report);
        if !self.options.show_secrets {
            let mut texts = vec![self.source];
            texts.extend(
                self.source_facts
                    .modules
                    .values()
                    .flatten()
                    .map(|line| line.text.as_str()),
            );
            explain::mask_secrets(&mut report, &texts.join("\n"));
        }
        lines::locate(report)
    }
}
