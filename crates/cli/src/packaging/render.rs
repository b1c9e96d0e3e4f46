//! `photofinish render`: the text of a report that was made earlier, so that one search gives both.

use std::collections::BTreeMap;
use std::io;
use std::process::ExitCode;

use photofinish_explain::view::{self, Layout, Level, View};
use photofinish_report::Report;
use photofinish_report::world::Contents;
use serde::Deserialize;

use crate::script::Script;

/// Leaves room for the margin that pytest adds.
const WIDTH: usize = 96;

#[derive(Deserialize)]
struct Request {
    report: Report,
    source: String,
    file: String,
    options: Vec<String>,
    /// Those that the caller has the text of.
    modules: BTreeMap<String, String>,
}

pub fn run() -> Result<ExitCode, String> {
    let request: Request = serde_json::from_reader(io::stdin().lock())
        .map_err(|_| "This subcommand is Photofinish's own. Use `photofinish check`.")?;
    let mut script = Script {
        source: request.source,
        ..Script::default()
    };
    let modules = request.modules.into_iter();
    script.world.files = modules
        .map(|(name, text)| (name, Contents::Text(text)))
        .collect();
    script.mask();
    let layout = Layout {
        view: View::Columns,
        level: Level::Normal,
        width: WIDTH,
        source: &script.source,
        world: Some(&script.world),
        file: &request.file,
        options: &request.options,
    };
    let page = view::report(&request.report, &layout);
    Ok(crate::finish(&page.plain()))
}
