//! A script that has been tidied and loaded.

use std::cell::RefCell;
use std::rc::Rc;

use photofinish_explain as explain;
use photofinish_report::options::Options;
use photofinish_report::recording::Recording;
use photofinish_report::source::Source;
use photofinish_report::{Error, Report};
use photofinish_runtime::{Detail, Script, with_interpreter};
use photofinish_search::{Program, Replay, Witness};
use photofinish_syntax::{SourceError, paste, source_facts};

use crate::stored;

/// A longer run is recorded with values only near its switches.
const FULLY_RECORDED: u64 = 5_000;
/// How many of its first switches, and of its last, that applies to.
const RECORDED_SWITCHES: usize = 20;
/// The most bytes of an outcome that are shown.
const SHOWN_OUTPUT: usize = 1_000_000;

pub struct Subject<'a, 'i> {
    pub script: Script<'i>,
    /// As it is run, after tidying.
    pub source: &'a str,
    pub source_facts: Source,
    pub options: &'a Options,
    tidying: &'a [String],
}

pub fn with_subject<R: Send>(
    pasted: &str,
    options: &Options,
    using: impl FnOnce(&mut Subject<'_, '_>) -> Result<R, Error> + Send,
) -> Result<R, Error> {
    let tidied = paste::tidy(pasted).map_err(source_error)?;
    with_interpreter(|interpreter| {
        using(&mut Subject {
            script: interpreter.load(&tidied.source).map_err(source_error)?,
            source: &tidied.source,
            source_facts: source_facts(&tidied.source),
            options,
            tidying: &tidied.notes,
        })
    })
}

pub fn report_on(
    pasted: &str,
    options: &Options,
    making: impl FnOnce(&mut Subject<'_, '_>) -> Result<Report, Error> + Send,
) -> Report {
    with_subject(pasted, options, making).unwrap_or_else(|error| {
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
        internal: false,
    }
}

pub fn error(message: impl Into<String>, line: Option<u32>) -> Error {
    Error {
        message: message.into(),
        line,
        ..Error::default()
    }
}

pub fn shown_output(outcome: &str) -> String {
    let shown = &outcome[..outcome.floor_char_boundary(SHOWN_OUTPUT)];
    match outcome.len() - shown.len() {
        0 => shown.to_owned(),
        cut => format!("{shown}\n[{cut} more bytes, past the limit of 1 MB]"),
    }
}

impl Subject<'_, '_> {
    pub fn schedule(&mut self, witness: &Witness) -> String {
        stored::write(witness, self.script.threads())
    }

    /// Makes a run again, with names and values. `None` if it ends in another way this time.
    pub fn record(&mut self, witness: &Witness) -> Option<Recording> {
        if witness.run.length <= FULLY_RECORDED {
            return self.record_in(witness, Detail::Everywhere);
        }
        let mut taken = 0;
        let ends = witness.turns.iter().map(|turn| {
            taken += turn.steps;
            taken
        });
        let mut ends: Vec<_> = ends.collect();
        if ends.len() > 2 * RECORDED_SWITCHES {
            ends.drain(RECORDED_SWITCHES..ends.len() - RECORDED_SWITCHES);
        }
        self.record_in(witness, Detail::Near(ends))
    }

    fn record_in(&mut self, witness: &Witness, detail: Detail) -> Option<Recording> {
        let replay = Rc::new(RefCell::new(Replay::of(witness)));
        let (run, recording) = self.script.record(&witness.setup, replay, detail);
        let same = run.ending == witness.run.ending && run.outcome == witness.run.outcome;
        same.then_some(recording)
    }

    /// Every report passes through here last.
    pub fn finish(&self, mut report: Report) -> Report {
        report.notes.splice(0..0, self.tidying.iter().cloned());
        explain::conclude(&mut report);
        if !self.options.show_secrets {
            explain::mask_secrets(&mut report, self.source);
        }
        report
    }
}
