//! `photofinish xref`

use std::process::ExitCode;

use photofinish_explain::{export, view};
use photofinish_protocol::Request;
use photofinish_report::Error;
use photofinish_report::options::Options;
use photofinish_report::xref::Xref;

use crate::script::Script;
use crate::{arguments, supervise, terminal};

/// A short search is enough to see which threads get where.
const RUNS: u64 = 200;
const SECONDS: f64 = 2.0;

pub fn run(arguments: &arguments::Xref) -> ExitCode {
    match gather(arguments) {
        Ok(xref) if arguments.json => crate::finish(&export::json(&xref)),
        Ok(xref) => {
            let page = view::xref(&xref, terminal::width());
            crate::finish(&if terminal::wants_colour(arguments.no_color) {
                page.ansi()
            } else {
                page.plain()
            })
        }
        Err(error) if arguments.json => {
            terminal::write(&export::json(
                &serde_json::json!({ "calls": [], "references": [], "error": error }),
            ));
            ExitCode::from(crate::ERROR)
        }
        Err(error) => crate::refuse(&error),
    }
}

fn gather(arguments: &arguments::Xref) -> Result<Xref, Error> {
    let Script { source, world, .. } = Script::load(&arguments.file, &arguments.given)?;
    let mut xref = photofinish_syntax::xref::xref_with(&source, &world)
        .map_err(terminal::from_source_error)?;
    if !arguments.no_run {
        let options = Options {
            executions: Some(RUNS),
            seconds: Some(SECONDS),
            world,
            ..Options::default()
        };
        let report = supervise::run(&Request::Check { source, options }, 1, |_| {});
        if let Some(error) = report.error {
            terminal::warn(&format!(
                "Threads and locks are not shown, as the script cannot be run. {}",
                error.message
            ));
        }
        xref.add(&report.observed);
    }
    Ok(xref)
}
