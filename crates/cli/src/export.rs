//! `photofinish export`

use std::process::ExitCode;

use photofinish_explain::has_secret;
use photofinish_protocol::{Exported, Request};
use photofinish_report::Error;
use photofinish_report::options::Options;

use crate::script::Script;
use crate::{arguments, error_of, finish, refuse, supervise, terminal};

pub fn run(arguments: &arguments::Export) -> ExitCode {
    file(arguments).map_or_else(|error| refuse(&error), |text| finish(&text))
}

fn file(arguments: &arguments::Export) -> Result<String, Error> {
    let script = Script::load(&arguments.file, &arguments.given)?;
    let holds_secret = has_secret(&script.source) || script.world.texts().any(has_secret);
    let options = Options {
        world: script.world,
        show_secrets: arguments.show_secrets,
        ..arguments.search.options()
    };
    let run = match arguments.schedule.clone().or(script.schedule) {
        Some(schedule) => Exported::Schedule(schedule),
        None => first_finding(&script.source, options.clone(), arguments.search.jobs())?,
    };
    let request = Request::Export {
        source: script.source,
        run,
        as_test: arguments.pytest,
        options,
    };
    let text = supervise::text(&request).map_err(error_of)?;
    if holds_secret && !arguments.show_secrets {
        terminal::warn(
            "Strings that are named like secrets are masked. --show-secrets keeps them.",
        );
    }
    Ok(text)
}

fn first_finding(source: &str, options: Options, jobs: usize) -> Result<Exported, Error> {
    let report =
        supervise::run_with_progress(&Request::for_report(source.into(), None, options), jobs);
    match (report.findings.into_iter().next(), report.error) {
        (Some(finding), _) => Ok(Exported::Finding(finding.into())),
        (None, Some(error)) => Err(error),
        (None, None) => Err(error_of(format!(
            "There is no finding to export: the verdict is {}. To force a run all the same, give \
             --schedule.",
            report.verdict.name()
        ))),
    }
}
