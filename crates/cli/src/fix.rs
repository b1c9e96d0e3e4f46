//! `photofinish fix`: prints a patch that has been checked, or writes it to the script's file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fmt, fs};

use photofinish_explain::view;
use photofinish_protocol::{Mending, Request};
use photofinish_report::fix::{Fix, Fixes};
use photofinish_report::options::Options;
use photofinish_report::world::SCRIPT;
use photofinish_report::{Error, Verdict};
use photofinish_syntax::paste;
use tempfile::NamedTempFile;

use crate::script::Script;
use crate::{ERROR, arguments, error_of, refuse, supervise, terminal};

/// How many fixes the JSON lists at most.
const MOST_LISTED: usize = 3;

pub fn run(arguments: &arguments::Fix) -> ExitCode {
    let mut fixes = find_and_write(arguments).unwrap_or_else(Fixes::of_error);
    fixes.fixes.iter_mut().for_each(|fix| fix.report = None);
    let best = fixes.fixes.first();
    let written = match (&fixes.error, best) {
        _ if arguments.json => {
            let json = serde_json::to_string_pretty(&fixes).expect("fixes are plain data");
            terminal::write(&format!("{json}\n"))
        }
        (Some(error), _) => return refuse(error),
        (None, Some(best)) => present(best, arguments),
        (None, None) => terminal::tell(&view::paragraphs([&fixes.reason], terminal::width())),
    };
    ExitCode::from(match best {
        _ if !written || fixes.error.is_some() => ERROR,
        Some(best) if best.is_proved() => 0,
        Some(_) => 3,
        None if fixes.needed => 1,
        None if fixes.verdict == Verdict::Inconclusive => 3,
        None => 0,
    })
}

fn find_and_write(arguments: &arguments::Fix) -> Result<Fixes, Error> {
    let script = Script::load(&arguments.file, &arguments.given)?;
    if script.world.harness {
        return Err(error_of(
            "Only a script is patched, and this one is a harness. Use check.",
        ));
    }
    let target = (arguments.write).then(|| Target::of(&arguments.file, &script.source));
    let target = target.transpose()?;
    let fixes = supervise::fix(&Request::Fix {
        source: script.source,
        mending: Mending {
            name: if arguments.file.is_file() {
                script.name
            } else {
                SCRIPT.into()
            },
            wanted: if arguments.json { MOST_LISTED } else { 1 },
            is_broken: false,
        },
        options: Options {
            world: script.world,
            show_secrets: arguments.show_secrets,
            ..arguments.search.options()
        },
    });
    if let Some((target, best)) = target.zip(fixes.fixes.first()) {
        target.replace(&best.source)?;
    }
    Ok(fixes)
}

/// Only the diff goes to standard output, so that it can be piped to `patch`.
fn present(fix: &Fix, arguments: &arguments::Fix) -> bool {
    let assumes = fix.assumes.iter().map(|it| format!("Assumes: {it}"));
    let written = (arguments.write).then(|| format!("Written to {}.", arguments.file.display()));
    let words = [
        format!("{}. {}", fix.title, fix.advice),
        format!("{}: {}", fix.standing(), fix.coverage),
    ];
    let words = words.into_iter().chain(assumes).chain(written);
    let shown = match terminal::is_shown() {
        true if terminal::wants_colour(arguments.no_color) => view::patch(&fix.diff).ansi(),
        true => view::patch(&fix.diff).plain(),
        false => fix.diff.clone(),
    };
    terminal::write(&shown)
        && terminal::tell(&format!("\n{}", view::paragraphs(words, terminal::width())))
}

/// The file to replace, and what it held when the script was read.
struct Target {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Target {
    fn of(file: &Path, source: &str) -> Result<Self, Error> {
        let no_script = || {
            error_of(
                "--write needs a script in a file of its own, and not a link, a notebook or standard input.",
            )
        };
        // A symbolic link stays one.
        let path = file
            .canonicalize()
            .ok()
            .filter(|it| file != "-" && it.is_file());
        let path = path.ok_or_else(no_script)?;
        let bytes = terminal::read(&path)?;
        let is_same = paste::encode_like(&bytes, source).is_some_and(|again| again == bytes);
        is_same
            .then_some(Self { path, bytes })
            .ok_or_else(no_script)
    }

    fn replace(&self, source: &str) -> Result<(), Error> {
        let unwritten = |why: &dyn fmt::Display| {
            error_of(format!("{} was left as it is: {why}.", self.path.display()))
        };
        let bytes = paste::encode_like(&self.bytes, source)
            .ok_or_else(|| unwritten(&"its encoding cannot hold the patch"))?;
        self.swap_in(&bytes).map_err(|error| unwritten(&error))
    }

    fn swap_in(&self, bytes: &[u8]) -> io::Result<()> {
        let permissions = fs::metadata(&self.path)?.permissions();
        if permissions.readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        let mut new = NamedTempFile::new_in(self.path.parent().unwrap_or(&self.path))?;
        new.write_all(bytes)?;
        new.as_file().set_permissions(permissions)?;
        new.as_file().sync_all()?;
        if fs::read(&self.path)? != self.bytes {
            return Err(io::Error::other(
                "it changed while the fix was being sought",
            ));
        }
        new.persist(&self.path)?;
        Ok(())
    }
}
