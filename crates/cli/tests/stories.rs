//! What a user reads: every script of the corpus, every view, and the manual's examples.

mod common;

use std::fs;
use std::path::PathBuf;

use common::{check, corpus, run};

/// Scripts whose runs are so long that a few must do.
const LONG: [&str; 3] = ["global_counter_loop", "long_l", "hundred_threads"];
/// These only show a limit, and take seconds to reach it.
const UNBOUNDED: [&str; 4] = [
    "counts_for_ever",
    "endless_threads",
    "fills_memory",
    "huge_power",
];

fn files(folder: PathBuf, extension: &str) -> Vec<PathBuf> {
    let all = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut wanted: Vec<_> = all
        .filter(|path| path.extension().is_some_and(|it| it == extension))
        .collect();
    wanted.sort();
    assert!(!wanted.is_empty());
    wanted
}

fn snapshot(name: &str, text: &str) {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true, snapshot_path => "stories" }, {
        insta::assert_snapshot!(name, text);
    });
}

fn snapshot_each(folder: &str) {
    for path in files(corpus().join(folder), "py") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        if UNBOUNDED.contains(&name) {
            continue;
        }
        let is_long = LONG.iter().any(|long| name.starts_with(long));
        let runs = if is_long { "8" } else { "300" };
        let script = format!("{folder}/{name}.py");
        let ran = run(&["check", &script, "--executions", runs, "--seconds", "600"]);
        snapshot(&format!("{folder}-{name}"), &ran.out);
    }
}

macro_rules! folders {
    ($($folder:ident),*) => {$(
        #[test]
        fn $folder() {
            snapshot_each(stringify!($folder));
        }
    )*};
}

folders!(cause, classic, edge, field, language, library, story);

#[test]
fn every_view_level_and_format() {
    for name in ["bank_withdraw", "bank_transfer"] {
        for options in [
            "--view=lines",
            "--view=chapters",
            "--view=diff",
            "--view=schedule",
            "-q",
            "-v",
            "--format=markdown",
            "--format=svg",
        ] {
            let word = options.rsplit(['=', '-']).next().unwrap();
            let ran = check(&format!("classic/{name}.py"), &[options]);
            snapshot(&format!("view-{name}-{word}"), &ran.out);
        }
    }
}

/// An example is a `console` block: a command on a script of the corpus, then a part of its output.
#[test]
fn the_manuals_examples_are_what_the_command_prints() {
    let mut examples = 0;
    for page in files(corpus().join("../../docs"), "md") {
        let text = fs::read_to_string(&page).unwrap();
        for block in text.split("```console\n$ photofinish ").skip(1) {
            let (command, shown) = block.split("```").next().unwrap().split_once('\n').unwrap();
            let arguments: Vec<_> = command.split(' ').collect();
            if corpus().join(arguments[1]).exists() {
                let printed = run(&arguments).out;
                assert!(
                    printed.contains(shown),
                    "{page:?}: {command} prints\n{printed}"
                );
                examples += 1;
            }
        }
    }
    assert!(examples >= 18, "{examples}");
}
