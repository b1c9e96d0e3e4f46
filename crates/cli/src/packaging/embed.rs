//! `photofinish embed`

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use super::snippet::{Settings, Snippet};
use crate::script::Script;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The script, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    settings: Settings,
    /// For the Python package: take the settings as a fence has them, and write JSON.
    #[arg(long, hide = true, conflicts_with = "Settings")]
    fence: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let fenced = arguments.fence.as_deref().map(Settings::of_words);
    let fenced = fenced.transpose()?;
    let settings = fenced.as_ref().unwrap_or(&arguments.settings);
    let script = Script::load(&arguments.file, &settings.given).map_err(|error| error.message)?;
    let snippet = Snippet::check(script, settings);
    if let Some(objection) = snippet.objection() {
        eprint!("error: {objection}");
        return Ok(ExitCode::FAILURE);
    }
    let html = snippet.html();
    let output = match fenced {
        Some(_) => {
            let (text, script) = (snippet.text(), &snippet.script);
            let has_files = snippet.has_files();
            json!({ "html": html, "text": text, "script": script, "has_files": has_files })
                .to_string()
        }
        None => html,
    };
    Ok(crate::finish(&(output + "\n")))
}
