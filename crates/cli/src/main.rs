//! The `photofinish` command.

mod arguments;
mod child;
mod export;
mod fix;
mod given;
mod link;
mod marking;
mod packaging;
mod script;
mod supervise;
mod terminal;
mod xref;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use photofinish_explain::export as formats;
use photofinish_explain::view::{self, Layout};
use photofinish_protocol::Request;
use photofinish_report::options::Options;
use photofinish_report::{Error, Report, Verdict};

use arguments::{Arguments, Check, Command, Format, Output, Replay};
use script::{Found, Script};

const ERROR: u8 = 2;
const INCONCLUSIVE: u8 = 3;
const NO_SCHEDULE: &str = "There is no run to replay. Give --schedule and the schedule from a \
                           report, or a link that holds one.";

fn main() -> ExitCode {
    match Arguments::parse().command {
        Command::Check(arguments) => check(&arguments),
        Command::Replay(arguments) => replay(&arguments),
        Command::Fix(arguments) => fix::run(&arguments),
        Command::Export(arguments) => export::run(&arguments),
        Command::Xref(arguments) => xref::run(&arguments),
        Command::Link(arguments) => link::run(&arguments),
        Command::Packaging(command) => packaging::run(&command),
        Command::Engine => child::serve(),
    }
}

fn check(arguments: &Check) -> ExitCode {
    let found = match &arguments.scripts[..] {
        [file] if !file.is_dir() && !arguments.marking.is_asked_for() => Found::in_file(file),
        _ => return marking::run(arguments, None),
    };
    match found {
        Ok(hand_in) if hand_in.link.attempts.is_some() => marking::run(arguments, Some(hand_in)),
        found => {
            let script = found.and_then(|it| it.own_script(&arguments.given, Path::new("")));
            let jobs = arguments.search.jobs();
            judge(script, None, arguments.options(), jobs, &arguments.output)
        }
    }
}

fn replay(arguments: &Replay) -> ExitCode {
    let script = Script::load(&arguments.file, &arguments.given);
    let linked = script.as_ref().ok().and_then(|it| it.schedule.clone());
    let schedule = arguments.schedule.clone().or(linked);
    if script.is_ok() && schedule.is_none() {
        return refuse(&error_of(NO_SCHEDULE));
    }
    judge(script, schedule, arguments.options(), 1, &arguments.output)
}

fn judge(
    script: Result<Script, Error>,
    schedule: Option<String>,
    mut options: Options,
    jobs: usize,
    output: &Output,
) -> ExitCode {
    let (report, script) = match script {
        Ok(script) => {
            options.world = script.world.clone();
            let request = Request::for_report(script.source.clone(), schedule, options);
            (supervise::run_with_progress(&request, jobs), script)
        }
        Err(error) => (Report::of_error(options.seed, error), Script::default()),
    };
    if !terminal::write(&present(&report, script, output)) {
        return ExitCode::from(ERROR);
    }
    ExitCode::from(match (output.expect, report.verdict) {
        (Some(expected), verdict) if expected == verdict => 0,
        (Some(expected), verdict) => {
            let (expected, verdict) = (expected.name(), verdict.name());
            terminal::complain(&format!(
                "The verdict is {verdict}, but {expected} was expected."
            ));
            1
        }
        (None, verdict) => status_of(verdict),
    })
}

fn status_of(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Safe => 0,
        Verdict::Error => ERROR,
        Verdict::Inconclusive => INCONCLUSIVE,
        _ => 1,
    }
}

fn error_of(message: impl ToString) -> Error {
    Error {
        message: message.to_string(),
        ..Error::default()
    }
}

/// For a command that has no report to put the error in.
fn refuse(error: &Error) -> ExitCode {
    let place = error
        .line
        .map_or(String::new(), |line| format!("line {line}: "));
    terminal::complain(&format!("{place}{}", error.message));
    ExitCode::from(ERROR)
}

fn finish(text: &str) -> ExitCode {
    ExitCode::from(if terminal::write(text) { 0 } else { ERROR })
}

fn present(report: &Report, mut script: Script, output: &Output) -> String {
    // Masking a large package takes a while, and only these show any of its text.
    let quotes_module = report.error.as_ref().is_some_and(|it| it.file.is_some());
    if !quotes_module && output.format() != Format::Markdown {
        script.world.files.clear();
    }
    if !output.show_secrets {
        script.mask();
    }
    let layout = Layout {
        view: output.view,
        level: output.level(),
        width: terminal::width(),
        source: &script.source,
        world: Some(&script.world),
        file: &script.name,
        options: &script.options,
    };
    match output.format() {
        Format::Json => formats::json(report),
        Format::Markdown => {
            let link = output
                .base
                .as_ref()
                .and_then(|base| link::to_finding(&script, report, base));
            formats::markdown(report, &layout, link.as_deref())
        }
        Format::Svg => formats::svg(report, &layout),
        Format::Text if terminal::wants_colour(output.no_color) => {
            view::report(report, &layout).ansi()
        }
        Format::Text => view::report(report, &layout).plain(),
    }
}
