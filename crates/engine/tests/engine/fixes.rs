//! The patch that each script of `fixes.txt` gets. A heading gives its name, and the verdict of its
//! best fix.

use photofinish_engine::{Host, Timeless};
use photofinish_protocol::Mending;
use photofinish_report::Verdict;
use photofinish_report::fix::Fixes;
use photofinish_report::options::Options;

use crate::{COUNTER, check, within};

const RUNS: u64 = 3_000;

fn fix_with(source: &str, host: &mut (dyn Host + Send)) -> Fixes {
    let mending = Mending {
        name: "script.py".into(),
        wanted: 3,
        is_broken: false,
    };
    photofinish_engine::fix(source, &mending, &within(RUNS), host)
}

fn fix(source: &str) -> Fixes {
    fix_with(source, &mut Timeless)
}

/// Each with its name and the verdict that its fix should get.
fn scripts() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    let text = std::fs::read_to_string("tests/engine/fixes.txt")
        .unwrap()
        .leak();
    text.split("=== ").skip(1).map(|part| {
        let (heading, source) = part.split_once('\n').unwrap();
        let (name, verdict) = heading.split_once(": ").unwrap();
        (name, verdict, source)
    })
}

#[test]
fn each_script_gets_its_patch() {
    let mut told = String::new();
    for (name, verdict, source) in scripts() {
        let Fixes { fixes, reason, .. } = fix(source);
        let best = fixes.first();
        assert_eq!(
            best.map_or("none", |it| it.verdict.name()),
            verdict,
            "{name}: {reason}"
        );
        told += &format!("=== {name}\n");
        told += &best.map_or(reason, |best| {
            let changes = best
                .diff
                .lines()
                .skip(2)
                .filter(|line| line.starts_with(['+', '-']));
            format!(
                "{}. {}\n{}",
                best.title,
                best.advice,
                Vec::from_iter(changes).join("\n")
            )
        });
        told += "\n";
        for fix in &fixes {
            assert_eq!(
                check(&fix.source, &within(RUNS)).verdict,
                fix.verdict,
                "{name}"
            );
        }
    }
    insta::assert_snapshot!(told);
}

#[test]
fn a_patched_script_prints_what_the_original_can() {
    let everything = Options {
        all: true,
        ..within(RUNS)
    };
    let mut compared = 0;
    for (name, _, source) in scripts().filter(|(_, _, source)| source.contains("print(")) {
        let before = check(source, &everything).outcomes;
        let Some(best) = fix(source)
            .fixes
            .into_iter()
            .next()
            .filter(|_| !before.is_empty())
        else {
            continue;
        };
        for outcome in best.report.unwrap().outcomes {
            assert!(
                before.iter().any(|it| it.output == outcome.output),
                "{name}: {}",
                outcome.output
            );
            compared += 1;
        }
    }
    assert!(compared >= 5, "{compared}");
}

#[test]
fn a_script_is_patched_as_it_was_pasted() {
    let clean = fix(COUNTER).fixes.remove(0).source;
    let fenced = |code: &str| format!("Here it is:\n\n```python\n{code}```\n");
    assert_eq!(fix(&fenced(COUNTER)).fixes[0].source, fenced(&clean));
    let tabbed = |code: &str| code.replace("    ", "\t").replace('\n', "\r\n");
    assert_eq!(fix(&tabbed(COUNTER)).fixes[0].source, tabbed(&clean));
    // New lines have no margin, so the old ones lose theirs.
    let indented: String = COUNTER
        .lines()
        .map(|line| format!("    {line}\n"))
        .collect();
    assert_eq!(fix(&indented).fixes[0].source, clean);
}

#[test]
fn a_search_that_is_stopped_offers_nothing_unchecked() {
    struct Impatient;
    impl Host for Impatient {
        fn clock(&self) -> fn() -> f64 {
            || 0.0
        }
        fn keep_going(&mut self) -> bool {
            false
        }
    }
    let fixes = fix_with(COUNTER, &mut Impatient);
    assert_eq!((fixes.verdict, fixes.fixes.len()), (Verdict::Fails, 0));
    assert_eq!(fixes.reason, "The search for a fix was stopped.");
}
