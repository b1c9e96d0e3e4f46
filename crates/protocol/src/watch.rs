//! Follows the replies to a request for a report, and salvages one if the engine is lost.

use photofinish_report::options::{Options, Progress};
use photofinish_report::{Doubt, Error, Report};

use crate::messages::{Loss, Reply, Request};

#[derive(Debug)]
pub struct Watch {
    options: Options,
    progress: Progress,
    started: Option<f64>,
    partial: Option<Report>,
}

/// What a reply gives the supervisor to show.
#[derive(Debug, PartialEq)]
pub enum Watched {
    Nothing,
    Searching(Progress),
    Partial(Report),
    /// The engine's own last word.
    Finished(Report),
    /// What it had found before it was lost, or why there is nothing.
    Salvaged(Report),
}

impl Watch {
    pub fn new(request: &Request) -> Self {
        Self {
            options: request.options(),
            progress: Progress::default(),
            started: None,
            partial: None,
        }
    }

    /// `now` is in seconds since any fixed moment.
    pub fn hear(&mut self, reply: Reply, now: f64) -> Watched {
        match reply {
            Reply::Started => {
                self.started = Some(now);
                Watched::Searching(self.progress)
            }
            Reply::Progress(progress) => {
                self.progress = progress;
                Watched::Searching(progress)
            }
            Reply::Partial(report) => Watched::Partial(self.partial.insert(*report).clone()),
            Reply::Fallback(report) => {
                self.partial = Some(*report);
                Watched::Nothing
            }
            Reply::Report(report) => Watched::Finished(*report),
            Reply::Lost(loss) => Watched::Salvaged(self.salvage(&loss, now)),
            _ => Watched::Nothing,
        }
    }

    /// Whether some run has gone wrong or lost an update, though that may not have been explained yet.
    pub fn has_lead(&self) -> bool {
        self.partial.as_ref().is_some_and(|report| {
            report.findings.iter().any(|finding| !finding.orderly)
                || report.guards.iter().any(|guard| guard.loses_update)
        })
    }

    fn salvage(&mut self, loss: &Loss, now: f64) -> Report {
        let mut report = (self.partial.take()).unwrap_or_else(|| Report::new(self.options.seed));
        let search = &mut report.search;
        search.executions = search.executions.max(self.progress.executions);
        search.abandoned = search.abandoned.max(self.progress.abandoned);
        search.states = search.states.max(self.progress.states);
        // A search that was taken up again began before this request did.
        let waited = self.started.map_or(0.0, |started| now - started);
        search.seconds = waited.max(self.progress.seconds);
        let limit = self.options.seconds.unwrap_or_default();
        let doubt = match loss {
            Loss::Overran if search.executions == 0 => Doubt::LongOperation(limit),
            Loss::Overran => Doubt::TimeLimit(limit),
            Loss::Stopped => Doubt::StoppedByUser,
            Loss::Memory => Doubt::OutOfMemory,
            Loss::Stack => Doubt::OutOfStack,
            Loss::Crash(_) | Loss::Download(_) => Doubt::EngineLost,
        };
        match error_of(loss) {
            Some(error) if !report.findings.is_empty() => {
                let note = format!("The search ended early. {}", error.message);
                report.notes.push(note);
            }
            error => report.error = error,
        }
        report.judge(&[doubt]);
        photofinish_explain::conclude(&mut report);
        report
    }
}

pub(crate) fn error_of(loss: &Loss) -> Option<Error> {
    let (message, internal) = match loss {
        Loss::Overran | Loss::Stopped => return None,
        Loss::Memory => (
            "The script passed the limit of 1 GiB of memory.".into(),
            false,
        ),
        Loss::Stack => (loss.describe(), false),
        Loss::Download(_) => (loss.describe(), true),
        Loss::Crash(said) => (
            format!(
                "Photofinish crashed. That is its own fault, and says nothing about your script. \
                 Please report it, with the script and these details: {said}"
            ),
            true,
        ),
    };
    Some(Error {
        message,
        internal,
        ..Error::default()
    })
}
