//! The `photofinish` command.

mod arguments;
mod child;
mod link;
mod packaging;
mod supervise;
mod terminal;
mod xref;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use photofinish_explain::export;
use photofinish_explain::view::{self, Layout};
use photofinish_protocol::Request;
use photofinish_report::options::Options;
use photofinish_report::{Error, Report, Verdict};

use arguments::{Arguments, Command, Format, Output};

const ERROR: u8 = 2;

fn main() -> ExitCode {
    match Arguments::parse().command {
        Command::Check(check) => judge(&check.file, None, check.options(), &check.output),
        Command::Replay(replay) => judge(
            &replay.file,
            Some(replay.schedule.clone()),
            replay.options(),
            &replay.output,
        ),
        Command::Xref(arguments) => xref::run(&arguments),
        Command::Link(arguments) => link::run(&arguments),
        Command::Packaging(command) => packaging::run(&command),
        Command::Engine => child::serve(),
    }
}

fn judge(file: &Path, schedule: Option<String>, options: Options, output: &Output) -> ExitCode {
    let (report, source) = match terminal::read_script(file) {
        Ok(source) => {
            let request = Request::for_report(source.clone(), schedule, options);
            (supervise::run_with_progress(&request), source)
        }
        Err(error) => (Report::of_error(options.seed, error), String::new()),
    };
    if !terminal::write(&present(&report, &source, file, output)) {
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
        (None, Verdict::Safe) => 0,
        (None, Verdict::Error) => ERROR,
        (None, Verdict::Inconclusive) => 3,
        (None, _) => 1,
    })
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

fn present(report: &Report, source: &str, file: &Path, output: &Output) -> String {
    let masked = photofinish_explain::mask_source(source);
    let source = if output.show_secrets { source } else { &masked };
    let layout = Layout {
        options: &[],
        view: output.view,
        level: output.level(),
        width: terminal::width(),
        source,
        file: &file.to_string_lossy(),
    };
    match output.format() {
        Format::Json => export::json(report),
        Format::Markdown => {
            let link = output
                .base
                .as_ref()
                .and_then(|base| link::to_finding(source, report, base));
            export::markdown(report, &layout, link.as_deref())
        }
        Format::Svg => export::svg(report, &layout),
        Format::Text if terminal::wants_colour(output.no_color) => {
            view::report(report, &layout).ansi()
        }
        Format::Text => view::report(report, &layout).plain(),
    }
}
