//! Takes the script out of a saved Jupyter notebook.
//!
//! That changes the lines, so it is done as a file is opened, and what comes out is the text that
//! the user sees. Its notes travel with it as comments, which come last so that they move no line.

use serde::Deserialize;

use super::reading::{Reading, is_code};
use super::{check_size, error, magics, repairs};
use crate::SourceError;

const CELLS_NOTE: &str =
    "The notebook's code cells were read in order, and line numbers count their lines.";
const MAGICS_NOTE: &str =
    "Magics and shell commands were ignored, and any code that they time is run once.";

/// Outputs, which are most of a file, are skipped without being stored.
#[derive(Deserialize)]
struct Notebook {
    #[serde(default)]
    cells: Vec<Cell>,
    /// Format 3 keeps its cells here.
    #[serde(default)]
    worksheets: Vec<Worksheet>,
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Deserialize)]
struct Worksheet {
    cells: Vec<Cell>,
}

#[derive(Default, Deserialize)]
struct Metadata {
    kernelspec: Option<Kernel>,
    language_info: Option<Language>,
}

#[derive(Deserialize)]
struct Kernel {
    language: Option<String>,
}

#[derive(Deserialize)]
struct Language {
    name: Option<String>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(alias = "input")]
    source: Text,
    language: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a cell's source is not text")]
enum Text {
    Whole(String),
    Lines(Vec<String>),
}

/// Whether the text is a notebook or the start of one. Many would parse as a Python dict.
pub fn is_notebook(text: &str) -> bool {
    let json = after_comments(text);
    let inside = json.trim_start_matches(|c: char| c.is_whitespace() || "{[".contains(c));
    json.starts_with(['{', '['])
        && inside.starts_with(['"', '\''])
        && ["cells", "cell_type", "nbformat"]
            .iter()
            .any(|key| json.contains(&format!("\"{key}\"")) || json.contains(&format!("'{key}'")))
}

pub fn script(text: &str) -> Result<String, SourceError> {
    let json = after_comments(text);
    let comments = &text[..text.len() - json.len()];
    let (mut script, mut had_magics, mut broken) = (String::new(), false, None);
    for (number, cell) in (1..).zip(code_cells(json, comments.matches('\n').count())?) {
        check_size(&cell)?;
        let plain = magics::remove(&cell);
        had_magics |= plain != cell;
        // IPython ignores the margin of each cell.
        let plain = repairs::margin(&plain, &Reading::of(&plain)).map_or(plain, |(text, _)| text);
        if Reading::of(&plain).first_error.is_some() {
            broken.get_or_insert(number);
        }
        if !plain.is_empty() {
            script = script + &plain + "\n";
        }
        check_size(&script)?;
    }
    if !script.lines().any(is_code) {
        return Err(error("This notebook has no Python in its code cells."));
    }
    // Any other syntax error is better shown on its line.
    if let Some(number) = broken.filter(|_| Reading::of(&script).first_error.is_none()) {
        return Err(error(format!(
            "Code cell {number} of this notebook is not valid Python on its own."
        )));
    }
    script += &format!("\n{comments}# {CELLS_NOTE}\n");
    if had_magics {
        script += &format!("# {MAGICS_NOTE}\n");
    }
    Ok(script)
}

/// The notes that [`script`] left in this text, if it made it.
pub fn notes(source: &str) -> Vec<String> {
    let comments = source.lines().filter_map(|line| line.strip_prefix("# "));
    let notes = comments.filter(|comment| [CELLS_NOTE, MAGICS_NOTE].contains(comment));
    notes.map(str::to_owned).collect()
}

fn after_comments(text: &str) -> &str {
    let comments = text.split_inclusive('\n').take_while(|line| !is_code(line));
    text[comments.map(str::len).sum()..].trim_start()
}

fn code_cells(json: &str, lines_before: usize) -> Result<Vec<String>, SourceError> {
    // Blank lines make the parser's line numbers those of the file.
    let json = "\n".repeat(lines_before) + json;
    let notebook: Notebook = serde_json::from_str(&json).map_err(|fault| {
        error(if fault.is_eof() {
            "This notebook is cut short. Save it again, or give only its code.".to_owned()
        } else {
            format!("This notebook is damaged: {fault}. Save it again, or give only its code.")
        })
    })?;
    let older = notebook.worksheets.into_iter();
    let mut cells = notebook.cells;
    cells.extend(older.flat_map(|sheet| sheet.cells));
    cells.retain(|cell| cell.cell_type == "code");

    let metadata = notebook.metadata;
    let stated = [
        metadata.kernelspec.and_then(|kernel| kernel.language),
        metadata.language_info.and_then(|language| language.name),
    ];
    let other = (stated.iter().chain(cells.iter().map(|cell| &cell.language)))
        .flatten()
        .find(|name| !name.is_empty() && !name.to_lowercase().contains("python"));
    if let Some(other) = other {
        return Err(error(format!(
            "This notebook is in {other}, and Photofinish runs Python."
        )));
    }
    let code = |cell: Cell| {
        let text = match cell.source {
            Text::Whole(text) => text,
            // The oldest files leave the line ends out.
            Text::Lines(lines) if !lines.iter().any(|line| line.contains('\n')) => lines.join("\n"),
            Text::Lines(lines) => lines.concat(),
        };
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        text.trim_end().to_owned()
    };
    Ok(cells.into_iter().map(code).collect())
}
