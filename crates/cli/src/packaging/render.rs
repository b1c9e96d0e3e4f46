//! `photofinish render`: the text of a report that was made earlier, so that one search gives both.

use std::io;
use std::process::ExitCode;

use photofinish_explain::view::{self, Layout, Level, View};
use photofinish_report::Report;
use serde::Deserialize;

/// Leaves room for the margin that pytest adds.
const WIDTH: usize = 96;

#[derive(Deserialize)]
struct Request {
    report: Report,
    source: String,
    file: String,
}

pub fn run() -> Result<ExitCode, String> {
    let request: Request = serde_json::from_reader(io::stdin().lock())
        .map_err(|_| "This subcommand is Photofinish's own. Use `photofinish check`.")?;
    let layout = Layout {
        options: &[],
        view: View::Columns,
        level: Level::Normal,
        width: WIDTH,
        source: &photofinish_explain::mask_source(&request.source),
        file: &request.file,
    };
    let page = view::report(&request.report, &layout);
    Ok(crate::finish(&page.plain()))
}
