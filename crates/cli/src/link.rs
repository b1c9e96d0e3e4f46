//! `photofinish link`

use std::process::ExitCode;

use photofinish_explain::view::inert;
use photofinish_protocol::Request;
use photofinish_report::link::Link;
use photofinish_report::options::Options;
use photofinish_report::{Error, Report};
use photofinish_syntax::paste;

use crate::{arguments, supervise, terminal};

pub fn run(arguments: &arguments::Link) -> ExitCode {
    match address(arguments) {
        Ok(address) => crate::finish(&format!("{}\n", inert(&address))),
        Err(error) => crate::refuse(&error),
    }
}

/// The link that replays the report's first finding.
pub fn to_finding(source: &str, report: &Report, base: &str) -> Option<String> {
    let schedule = report
        .findings
        .first()
        .map(|finding| finding.schedule.clone());
    Link {
        schedule,
        ..Link::of_source(source)
    }
    .url(base)
    .ok()
}

/// The run that the page would show for this script.
fn found(source: &str) -> Option<String> {
    let request = Request::for_report(source.into(), None, Options::default());
    let report = supervise::run_with_progress(&request);
    Some(report.findings.into_iter().next()?.schedule)
}

fn address(arguments: &arguments::Link) -> Result<String, Error> {
    let source = terminal::read_script(&arguments.file)?;
    paste::check_size(&source).map_err(terminal::from_source_error)?;
    let refusal = |error: &dyn std::error::Error| Error {
        message: error.to_string(),
        ..Error::default()
    };
    if let Some(schedule) = arguments
        .schedule
        .as_ref()
        .filter(|text| text.trim_start().starts_with("pf"))
    {
        schedule
            .parse::<photofinish_report::schedule::Schedule>()
            .map_err(|error| refusal(&error))?;
    }
    if photofinish_explain::has_secret(&source) {
        terminal::warn(
            "The script seems to contain a secret, and anyone with the link can read it.",
        );
    }
    let link = Link {
        schedule: arguments.schedule.clone().or_else(|| found(&source)),
        view: arguments.view.map(|view| view.name().into()),
        step: arguments.step,
        ..Link::of_source(source)
    };
    link.url(&arguments.base).map_err(|error| refusal(&error))
}
