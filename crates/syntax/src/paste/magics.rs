//! Turns IPython's commands in a notebook's cell into comments.
//!
//! Only those known to run none of the user's Python go. Any other, such as `%run`, may be what
//! starts the threads, so it stays, to be refused on its line.

use super::reading::{Reading, indentation};

/// Each runs the code that follows it.
const WRAPPERS: [&str; 4] = ["time", "timeit", "prun", "capture"];
const MARKUP: [&str; 6] = ["html", "javascript", "js", "latex", "markdown", "svg"];
const SHELLS: [&str; 3] = ["bash", "sh", "shell"];
const HARMLESS: &str = "autoreload cat cd clear conda config history load_ext ls lsmagic mamba \
    matplotlib mkdir pinfo pip precision pwd reload_ext watermark who whos xmode";

pub fn remove(cell: &str) -> String {
    let reading = Reading::of(cell);
    if reading.first_error.is_none() {
        return cell.to_owned();
    }
    let magic = cell.trim_start().strip_prefix("%%").unwrap_or_default();
    let (name, body) = first_word(magic);
    let mut continued = false;
    let is_foreign =
        MARKUP.contains(&&*name.to_lowercase()) || SHELLS.contains(&name) && !runs_python(body);
    let plain = |(line, in_string): (&str, bool)| {
        let (margin, command) = (indentation(line), line.trim());
        if is_foreign || continued || !in_string && can_go(command) {
            // It may be all that its block holds.
            let needs_pass = !is_foreign && !continued && !margin.is_empty();
            continued = command.ends_with('\\');
            let filler = if needs_pass { "pass  " } else { "" };
            return format!("{margin}{filler}# {command}");
        }
        match timed(command).filter(|_| !in_string) {
            Some(statement) => format!("{margin}{statement}"),
            None => line.to_owned(),
        }
    };
    let lines: Vec<_> = reading.lines(cell).into_iter().map(plain).collect();
    lines.join("\n")
}

fn can_go(command: &str) -> bool {
    if let Some(magic) = command.strip_prefix("%%") {
        let (name, rest) = first_word(magic);
        // After `%%timeit` may come code that sets the stage.
        WRAPPERS.contains(&name) && (name == "capture" || after_options(rest).is_empty())
    } else if let Some(magic) = command.strip_prefix('%') {
        let (name, rest) = first_word(magic);
        HARMLESS.split(' ').any(|known| known == name) || name == "time" && rest.is_empty()
    } else if let Some(shell) = command.strip_prefix('!') {
        !shell.starts_with('=') && !runs_python(shell)
    } else {
        let name = command.trim_matches('?');
        let in_name = |c: char| c.is_alphanumeric() || "._".contains(c);
        let asks_for_help = name != command && name.chars().all(in_name);
        asks_for_help || command.starts_with("pip install ")
    }
}

/// The statement of `%time statement` and its like.
fn timed(command: &str) -> Option<&str> {
    let (name, rest) = first_word(command.strip_prefix('%')?);
    let statement = after_options(rest);
    (WRAPPERS.contains(&name) && !statement.is_empty()).then_some(statement)
}

fn after_options(mut text: &str) -> &str {
    while text.starts_with('-') {
        let (option, rest) = first_word(text);
        let takes_value = ["-n", "-r", "-p", "-l", "-s"].contains(&option);
        text = if takes_value {
            first_word(rest).1
        } else {
            rest
        };
    }
    text
}

fn runs_python(shell: &str) -> bool {
    shell.split(['\n', ';', '&', '|']).any(|command| {
        let words: Vec<_> = command.split_whitespace().collect();
        let is_setup = |word: &&str| ["install", "pip", "--version", "-V", "which"].contains(word);
        let is_python = |word: &&str| {
            let program = word.rsplit('/').next().unwrap_or(word);
            program.contains("python") || program == "pytest" || program.ends_with(".py")
        };
        words.iter().any(is_python) && !words.iter().any(is_setup)
    })
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}
