//! Runs the real command.

#![allow(dead_code, reason = "each test file uses a part")]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// A budget in runs, so that the output is the same on any machine.
pub const BUDGET: [&str; 4] = ["--executions", "2000", "--seconds", "600"];

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.out, self.err))
    }
}

pub fn corpus() -> PathBuf {
    PathBuf::from("../../tests/corpus")
}

/// In the corpus's folder, 80 columns wide.
pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_photofinish"));
    command
        .args(arguments)
        .current_dir(corpus())
        .env("COLUMNS", "80");
    for name in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
        command.env_remove(name);
    }
    command
}

pub fn finish(command: &mut Command, input: &[u8]) -> Ran {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The command may refuse the input without reading all of it.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

pub fn run(arguments: &[&str]) -> Ran {
    finish(&mut command(arguments), b"")
}

pub fn check(script: &str, options: &[&str]) -> Ran {
    run(&[&["check", script], &BUDGET[..], options].concat())
}

pub fn check_source(source: &str, options: &[&str]) -> Ran {
    finish(
        &mut command(&[&["check", "-"], &BUDGET[..], options].concat()),
        source.as_bytes(),
    )
}

pub struct Folder(pub PathBuf);

impl Folder {
    pub fn new(test: &str, files: &[(&str, &str)]) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join(env!("CARGO_CRATE_NAME"))
            .join(test);
        let _ = fs::remove_dir_all(&root);
        for (name, text) in files {
            fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            fs::write(root.join(name), text).unwrap();
        }
        Self(root)
    }

    pub fn feed(&self, words: &[&str], input: &str) -> Ran {
        finish(command(words).current_dir(&self.0), input.as_bytes())
    }

    pub fn run(&self, words: &str) -> Ran {
        self.feed(&Vec::from_iter(words.split(' ')), "")
    }
}
