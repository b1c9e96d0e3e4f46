//! `photofinish check` on many submissions: a row for each, and summaries of them all.
//!
//! Each has engines of its own, in processes of their own, so it can cost no other its row.

mod html;
mod row;
mod submission;
mod summaries;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, mpsc};
use std::thread;

use photofinish_course::{Course, Exercise};
use photofinish_explain::view::Level;
use photofinish_report::Error;

use crate::arguments::{Check, Format};
use crate::script::{Found, read_harness};
use crate::terminal::{self, ProgressLine};
use crate::{ERROR, INCONCLUSIVE, error_of, refuse};
use row::Row;
use submission::Marker;

/// What a submission in a folder may be: a script, a notebook, or a link in a text file.
const SUFFIXES: [&str; 3] = ["py", "ipynb", "txt"];
/// As the main thread has. Parsing a script recurses.
const STACK_BYTES: usize = 8 << 20;

#[derive(Debug, clap::Args)]
#[group(id = "marking")]
#[command(next_help_heading = "Homework")]
pub struct Arguments {
    /// Judge the goals of an exercise in this course, which is a file or a link
    #[arg(long, value_name = "FILE", conflicts_with = "harness")]
    course: Option<PathBuf>,
    /// Which of its exercises, from 1 [default: the only one, or that of each hand-in]
    #[arg(long, value_name = "N", requires = "course")]
    exercise: Option<usize>,
    /// Also write the rows to this file, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write them as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write a page that groups them by mistake, with each one's story
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

type Summary = fn(&[Row]) -> String;

impl Arguments {
    pub fn is_asked_for(&self) -> bool {
        self.course.is_some() || self.summaries().next().is_some()
    }

    fn summaries(&self) -> impl Iterator<Item = (&Path, Summary)> {
        let all: [(_, Summary); 3] = [
            (&self.csv, summaries::csv),
            (&self.junit, summaries::junit),
            (&self.html, html::page),
        ];
        (all.into_iter()).filter_map(|(path, summary)| Some((path.as_deref()?, summary)))
    }

    /// Those that a submission may be for.
    fn exercises(&self) -> Result<Vec<Exercise>, Error> {
        let Some(path) = &self.course else {
            return Ok(Vec::new());
        };
        let all = read_course(path)?.exercises;
        let Some(number) = self.exercise else {
            return Ok(all);
        };
        let chosen = all.get(number.wrapping_sub(1)).cloned();
        let why = || error_of(format!("The course's exercises are 1 to {}.", all.len()));
        Ok(vec![chosen.ok_or_else(why)?])
    }
}

fn read_course(path: &Path) -> Result<Course, Error> {
    if let Some(course) = Found::in_file(path).ok().and_then(|it| it.link.course) {
        return Ok(course);
    }
    let text = photofinish_world::read_text(path).map_err(error_of)?;
    photofinish_course::read(&text).map_err(error_of)
}

/// `first` is what the only file holds, if that has been read: it may be standard input.
pub fn run(arguments: &Check, first: Option<Found>) -> ExitCode {
    mark_all(arguments, first).map_or_else(|error| refuse(&error), ExitCode::from)
}

fn mark_all(arguments: &Check, first: Option<Found>) -> Result<u8, Error> {
    let output = &arguments.output;
    if !matches!(output.format(), Format::Text | Format::Json) {
        return Err(error_of(
            "That format is for one script. Use --html for several.",
        ));
    }
    arguments
        .given
        .harness
        .as_deref()
        .map(read_harness)
        .transpose()?;
    let marker = Marker {
        arguments,
        exercises: arguments.marking.exercises()?,
    };
    let files = submissions(arguments)?;
    for (path, _) in arguments.marking.summaries() {
        check_place(path, arguments, &files)?;
    }
    let width = files
        .iter()
        .map(|it| row::name_of(it).chars().count())
        .max();
    let (mut rows, mut is_written) = (Vec::new(), true);
    in_order(&marker, &files, first, |mut row| {
        is_written &= terminal::write(&match output.format() {
            Format::Json => std::mem::take(&mut row.json),
            _ => row.line(width.unwrap_or(0), output.level()),
        });
        rows.push(row);
    });
    if output.format() == Format::Text && output.level() != Level::Quiet {
        is_written &= terminal::write(&format!("\n{}\n", summaries::tally(&rows)));
    }
    for (path, summary) in arguments.marking.summaries() {
        fs::write(path, summary(&rows)).map_err(|error| unwritable(path, &error))?;
    }
    let has = |status: &u8| rows.iter().any(|it| it.status == *status);
    Ok(match output.expect {
        _ if !is_written => ERROR,
        Some(expected) => u8::from(rows.iter().any(|it| it.verdict != expected)),
        None => [ERROR, 1, INCONCLUSIVE].into_iter().find(has).unwrap_or(0),
    })
}

/// Marks on every core, and gives each row as soon as those before it have been given.
fn in_order(
    marker: &Marker<'_>,
    files: &[PathBuf],
    first: Option<Found>,
    mut take: impl FnMut(Row),
) {
    let waiting = Mutex::new((files.iter().enumerate(), first));
    let next = || {
        let (files, first) = &mut *waiting.lock().ok()?;
        files.next().map(|file| (file, first.take()))
    };
    let (sender, marked) = mpsc::channel();
    thread::scope(|scope| {
        for sender in vec![sender; marker.arguments.search.jobs().min(files.len())] {
            let work = move || {
                while let Some(((index, file), found)) = next() {
                    let _ = sender.send((index, marker.mark(file, found)));
                }
            };
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder
                .spawn_scoped(scope, work)
                .expect("a thread can be started");
        }
        let (mut early, mut given) = (BTreeMap::new(), 0);
        for done in 0.. {
            let mut progress = ProgressLine::default();
            progress.say(&format!("Checked {done} of {}", files.len()));
            let Ok((index, row)) = marked.recv() else {
                return;
            };
            drop(progress);
            early.insert(index, row);
            while let Some(row) = early.remove(&given) {
                take(row);
                given += 1;
            }
        }
    });
}

/// A folder stands for the files in it. The harness is no submission, though `*.py` may name it.
fn submissions(arguments: &Check) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for path in &arguments.scripts {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let unreadable = |error| error_of(format!("{} cannot be read: {error}.", path.display()));
        let entries = fs::read_dir(path).map_err(unreadable)?.flatten();
        let mut inside = Vec::from_iter(entries.map(|it| it.path()));
        inside.retain(|it| {
            !it.file_name()
                .is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
        });
        inside.sort();
        for file in inside {
            let suffix = file.extension().unwrap_or_default();
            if file.is_file() && SUFFIXES.iter().any(|it| suffix.eq_ignore_ascii_case(it)) {
                files.push(file);
            } else if !file.ends_with("__pycache__") {
                terminal::warn(&format!(
                    "{} is not a .py, .ipynb or .txt file, and has no row.",
                    file.display()
                ));
            }
        }
    }
    files.retain(|file| !(arguments.given.harness.iter()).any(|it| is_same(it, file)));
    match files.is_empty() {
        true => Err(error_of("There is no submission to check.")),
        false => Ok(files),
    }
}

fn is_same(one: &Path, other: &Path) -> bool {
    (one.canonicalize().ok()).is_some_and(|it| Some(it) == other.canonicalize().ok())
}

/// Before any time is spent. `--csv *.py` would write over the first student's work.
fn check_place(path: &Path, arguments: &Check, files: &[PathBuf]) -> Result<(), Error> {
    let inputs = arguments
        .given
        .harness
        .iter()
        .chain(&arguments.marking.course);
    let is_script = path.exists()
        && SUFFIXES
            .iter()
            .any(|it| path.extension() == Some(it.as_ref()));
    if is_script || inputs.chain(files).any(|it| is_same(it, path)) {
        return Err(unwritable(path, &"it may be a submission or an exercise"));
    }
    let opened = fs::OpenOptions::new().append(true).create(true).open(path);
    opened.map(drop).map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, why: &dyn std::fmt::Display) -> Error {
    error_of(format!("{} cannot be written: {why}.", path.display()))
}
