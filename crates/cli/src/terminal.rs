//! Standard input and output: reading the script, colour, width and the progress line.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use photofinish_explain::view::inert;
use photofinish_report::Error;
use photofinish_report::options::Progress;
use photofinish_syntax::paste;

const USUAL_WIDTH: usize = 100;

/// Of a script's file, or of standard input.
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    // Enough for the decoder to see that a file is too long.
    let most = paste::FILE_LIMIT as u64 + 1;
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        io::stdin().take(most).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes))
    };
    read.map_err(|error| Error {
        message: format!("{} cannot be read: {error}.", path.display()),
        ..Error::default()
    })?;
    Ok(bytes)
}

pub fn from_source_error(error: photofinish_syntax::SourceError) -> Error {
    Error {
        message: error.message,
        line: error.line,
        column: error.column,
        ..Error::default()
    }
}

/// `COLUMNS`, or else the terminal's width.
pub fn width() -> usize {
    let asked = std::env::var("COLUMNS")
        .ok()
        .and_then(|columns| columns.parse().ok());
    let measured =
        || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
    asked
        .filter(|&columns| columns > 0)
        .or_else(measured)
        .unwrap_or(USUAL_WIDTH)
}

pub fn wants_colour(no_color: bool) -> bool {
    !no_color && AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// False if the text was lost. A reader that stops early, as `head` does, has lost nothing.
pub fn write(text: &str) -> bool {
    let mut stream = AutoStream::always(io::stdout().lock());
    match stream
        .write_all(text.as_bytes())
        .and_then(|()| stream.flush())
    {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            complain(&format!("The output cannot be written: {error}."));
            false
        }
        _ => true,
    }
}

/// Whether standard output goes to a person, and not to a file or a program.
pub fn is_shown() -> bool {
    io::stdout().is_terminal()
}

/// Writes to standard error what is meant for a person. False if it was lost.
pub fn tell(text: &str) -> bool {
    io::stderr().write_all(text.as_bytes()).is_ok()
}

pub fn complain(message: &str) {
    let _ = writeln!(io::stderr(), "error: {}", inert(message));
}

pub fn warn(message: &str) {
    let _ = writeln!(io::stderr(), "warning: {}", inert(message));
}

/// One line on standard error, rewritten while a long search runs and wiped when dropped.
#[derive(Default)]
pub struct ProgressLine {
    length: usize,
}

impl ProgressLine {
    pub fn show(&mut self, progress: Progress) {
        if progress.seconds >= 0.5 {
            let states = match progress.states {
                0 => String::new(),
                states => format!("{states} states, "),
            };
            self.say(&format!(
                "Searching: {} runs, {states}{:.0} s",
                progress.executions, progress.seconds
            ));
        }
    }

    pub fn say(&mut self, text: &str) {
        if io::stderr().is_terminal() {
            self.length = self.length.max(text.len());
            let _ = write!(io::stderr(), "\r{text}");
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if self.length > 0 {
            let _ = write!(io::stderr(), "\r{}\r", " ".repeat(self.length));
        }
    }
}
