//! Each script of `tests/corpus` against the answers in its headers.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use photofinish_engine::{Timeless, replay};
use photofinish_report::options::{Options, Strategy};
use photofinish_report::world::World;
use photofinish_report::{Finding, Report, Verdict};
use photofinish_syntax::paste::decode;
use serde_json::json;

use crate::{check, within};

const RUNS: u64 = 30_000;
/// For scripts with long runs, or more schedules than any budget covers.
const FEWER_RUNS: [(&str, u64); 12] = [
    ("appended_then_printed", 100),
    ("global_counter_loop", 12),
    ("heavy_private_work", 4),
    ("hundred_threads", 100),
    ("late_sleeper", 1_000),
    ("near_first_use_in_a_pool", 40),
    ("near_two_locks_one_counter", 20),
    ("pool_rate_limited", 200),
    ("pool_tasks_keep_a_local", 200),
    ("row_import_queue_fixed", 1_000),
    ("runs_for_ever", 30),
    ("smokers_both_at_once", 1_000),
];
/// Correct scripts that are not proved within their budget. They must still show no bug.
const UNPROVED: [&str; 2] = ["row_import_queue_fixed", "smokers_both_at_once"];
/// These need a process of their own, so the command's tests have them.
const NEED_KILLING: [&str; 3] = ["deep_recursion", "fills_memory", "huge_power"];

fn headers(source: &str) -> BTreeMap<&str, &str> {
    let comments = source.lines().filter_map(|line| line.split_once("# "));
    let pairs = comments.filter_map(|(_, comment)| comment.split_once(": "));
    pairs.map(|(key, value)| (key, value.trim())).collect()
}

fn is_among(answer: &str, choices: &str) -> bool {
    choices.split('|').any(|choice| choice.trim() == answer)
}

fn word(value: serde_json::Value) -> String {
    value.as_str().unwrap_or("none").to_owned()
}

/// What the report says in place of a header's value, unless it agrees.
fn disagreement(key: &str, wanted: &str, report: &Report) -> Option<String> {
    let nothing = Finding::default();
    let finding = report.findings.first().unwrap_or(&nothing);
    let error = report.error.clone().unwrap_or_default();
    let (said, agrees): (String, fn(&str, &str) -> bool) = match key {
        "raises" => (word(json!(finding.exception)), is_among),
        "pattern" => (word(json!(finding.pattern)), is_among),
        "orderly" => (finding.orderly.to_string(), is_among),
        "gil" => (word(json!(finding.gil)), is_among),
        "preemptions" => (finding.preemptions.to_string(), is_among),
        "line" => (json!(error.line).to_string(), is_among),
        "classes" => (
            (report.search.executions + report.search.abandoned).to_string(),
            is_among,
        ),
        "variable" => (word(json!(finding.variable)), |said, wanted| {
            said.contains(wanted)
        }),
        "says" => (error.message, |said, wanted| {
            said.to_lowercase().contains(&wanted.to_lowercase())
        }),
        "tells" => (
            [
                &*report.coverage,
                &report.assumes.join(" "),
                &report.notes.join(" "),
            ]
            .join(" "),
            |said, wanted| said.contains(wanted),
        ),
        "steps" => (finding.story.steps.len().to_string(), |said, most| {
            (1..=most.parse().unwrap()).contains(&said.parse::<u32>().unwrap())
        }),
        "frames" => {
            let own = finding.backtrace.iter().filter(|frame| !frame.library);
            (
                Vec::from_iter(own.map(|frame| &*frame.function)).join(", "),
                is_among,
            )
        }
        "outcomes" => {
            let outputs = report.outcomes.iter().map(|outcome| &outcome.output);
            (
                json!(Vec::from_iter(outputs)).to_string(),
                |said, wanted| {
                    let sorted = |text| {
                        let mut outputs: Vec<String> = serde_json::from_str(text).unwrap();
                        outputs.sort();
                        outputs
                    };
                    sorted(said) == sorted(wanted)
                },
            )
        }
        _ => return None,
    };
    (!agrees(&said, wanted)).then_some(said)
}

fn misses(name: &str, source: &str) -> Vec<String> {
    let headers = headers(source);
    let fewer = FEWER_RUNS.iter().find(|(script, _)| *script == name);
    let counted = headers.contains_key("classes");
    let options = Options {
        strategy: if counted {
            Strategy::Dpor
        } else {
            Strategy::Auto
        },
        world: World {
            output: serde_json::from_value(json!(headers.get("output").unwrap_or(&"sorted")))
                .unwrap(),
            ..World::default()
        },
        ..within(fewer.map_or(RUNS, |(_, runs)| *runs))
    };
    let report = check(source, &options);
    let expected = if UNPROVED.contains(&name) {
        "safe | inconclusive"
    } else {
        headers["expect"]
    };
    if !is_among(report.verdict.name(), expected) {
        let why = (&report.search.stopped, &report.error);
        return vec![format!(
            "{name}: {} and not {expected}: {why:?}",
            report.verdict.name()
        )];
    }
    let mut misses = Vec::new();
    // A corrected script keeps the name of the variable that was at fault.
    let applies = |(key, _): &(&str, &str)| *key != "variable" || !expected.starts_with("safe");
    for (key, wanted) in headers.into_iter().filter(applies) {
        let said = disagreement(key, wanted, &report);
        misses.extend(said.map(|said| format!("{name}: {key} is {said} and not {wanted}")));
    }
    if let Some(finding) = report.findings.first() {
        let again = replay(source, &finding.schedule, &options, &mut Timeless).verdict;
        misses.extend((again != report.verdict).then(|| format!("{name}: replays as {again:?}")));
    }
    assert!(report.verdict != Verdict::Safe || report.search.exhaustive);
    misses
}

fn scripts_of(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new("../../tests/corpus").join(folder);
    let mut paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "py"));
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

fn grade(folder: &str) {
    let mut all = Vec::new();
    for path in scripts_of(folder) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        if !NEED_KILLING.contains(&name) {
            all.extend(misses(name, &decode(&fs::read(&path).unwrap()).unwrap()));
        }
    }
    assert!(all.is_empty(), "\n{}", all.join("\n"));
}

/// Ordinary runs soon find these bugs, and so would hide a false proof.
#[test]
fn the_reductions_alone_prove_no_broken_script() {
    let options = Options {
        strategy: Strategy::Reductions,
        ..within(2_000)
    };
    let mut broken = 0;
    for path in scripts_of("reductions") {
        let source = fs::read_to_string(&path).unwrap();
        if !is_among("safe", headers(&source)["expect"]) {
            assert_ne!(check(&source, &options).verdict, Verdict::Safe, "{path:?}");
            broken += 1;
        }
    }
    assert!(broken > 20);
}

macro_rules! folders {
    ($($folder:ident),*) => {$(
        #[test]
        fn $folder() {
            grade(stringify!($folder));
        }
    )*};
}

folders!(
    cause, classic, counts, deep, edge, field, language, library, output, pasted, reductions, size,
    story, trust
);
