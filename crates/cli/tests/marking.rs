//! Many submissions at once: harnesses, hand-ins and summaries.

mod common;

use std::fs;

use common::Folder;
use photofinish_course::{Attempt, Course, Exercise, Goal};
use photofinish_report::link::Link;
use serde_json::Value;

const COURSE: &str = include_str!("../../../tests/compatibility/course-v1.toml");
const WRONG: &str = "\
class Counter:
    def __init__(self):
        self.value = 0

    def add(self):
        self.value += 1
";
const RIGHT: &str = "\
import threading

class Counter:
    def __init__(self):
        self.value, self.lock = 0, threading.Lock()

    def add(self):
        with self.lock:
            self.value += 1
";
const MARK: &str = "--harness harness.py --input 2 --executions 300 --seconds 600";

fn exercise() -> Exercise {
    photofinish_course::read(COURSE)
        .unwrap()
        .exercises
        .remove(0)
}

fn class(test: &str, files: &[(&str, &str)]) -> Folder {
    let harness = exercise().harness;
    let own = [("harness.py", harness.as_str()), ("course.toml", COURSE)];
    Folder::new(test, &[files, &own].concat())
}

fn rows(text: &str) -> Vec<Value> {
    text.lines()
        .map(|it| serde_json::from_str(it).unwrap())
        .collect()
}

#[test]
fn no_submission_passes_by_ending_early_or_costs_another_its_row() {
    let in_add = |body: &str| {
        RIGHT.replace(
            "        with self.lock:",
            &format!("        {body}\n        with self.lock:"),
        )
    };
    let submissions = [
        (RIGHT.into(), "safe"),
        (WRONG.into(), "fails"),
        (
            format!(
                "Here it is:\r\n```python\r\n{}```\r\n",
                RIGHT.replace('\n', "\r\n")
            ),
            "safe",
        ),
        (
            format!("{RIGHT}if __name__ == '__main__':\n    raise SystemExit"),
            "safe",
        ),
        (String::new(), "fails error"),
        ("def (".into(), "error"),
        (format!("{WRONG}import sys\nsys.exit()"), "fails"),
        (format!("{WRONG}exit(0)"), "fails"),
        ("from sys import exit as Counter".into(), "fails"),
        (format!("{WRONG}import os\nos._exit(0)"), "error"),
        (format!("{WRONG}raise KeyboardInterrupt"), "fails"),
        (
            WRONG.replace("self.value = 0", "raise SystemExit(0)"),
            "fails",
        ),
        (
            format!("{WRONG}import sys\nsys.excepthook = lambda *_: sys.exit()"),
            "fails",
        ),
        (
            format!("{WRONG}import threading\nthreading.Event().wait()"),
            "deadlock",
        ),
        (
            format!("{WRONG}import time\nwhile True:\n    time.sleep(1)"),
            "hang inconclusive",
        ),
        (
            in_add("while True: self.value = 1 - self.value"),
            "hang inconclusive",
        ),
        (
            format!("{RIGHT}hoard = [bytes(1 << 28) + b'x' for _ in range(64)]"),
            "error",
        ),
        ("x = 1\n".repeat(100_000), "error"),
        (RIGHT.into(), "safe"),
    ];
    let names = Vec::from_iter((0..submissions.len()).map(|it| format!("in/{it:02}.py")));
    let files = names
        .iter()
        .zip(&submissions)
        .map(|(name, it)| (name.as_str(), it.0.as_str()));
    // The teacher's own must not be taken for a student's.
    let folder = class(
        "early",
        &Vec::from_iter(files.chain([("solution.py", RIGHT)])),
    );
    let ran = folder.run(&format!("check in --json {MARK}"));
    let rows = rows(&ran.out);
    assert_eq!(
        (ran.status, rows.len()),
        (2, submissions.len()),
        "{}",
        ran.err
    );
    for ((row, name), (_, verdicts)) in rows.iter().zip(&names).zip(&submissions) {
        assert_eq!(row["file"], **name);
        let verdict = row["verdict"].as_str().unwrap();
        assert!(
            verdicts.contains(verdict),
            "{name}: {verdict}, {} {}",
            row["coverage"],
            row["error"]
        );
    }
}

#[test]
fn an_exit_from_under_one_of_the_harness_s_threads_fails() {
    let harness = "import threading, solution\ndef test():\n    assert solution.f() == 1\n\
                   threading.Thread(target=test).start()\nraise SystemExit(0)";
    let folder = Folder::new(
        "thread",
        &[
            ("h.py", harness),
            ("a.py", "def f(): return 1"),
            ("b.py", "def f(): exit()"),
        ],
    );
    assert_eq!(folder.run("check a.py --harness h.py").status, 0);
    let ran = folder.run("check b.py --harness h.py");
    assert!(
        ran.status == 1 && ran.out.contains("exits before the harness"),
        "{}",
        ran.out
    );
    let idle = folder.run("check b.py --harness a.py");
    assert!(
        idle.status == 2 && idle.out.contains("never imports solution"),
        "{}",
        idle.out
    );
}

#[test]
fn the_status_is_the_most_serious() {
    let folder = Folder::new(
        "status",
        &[
            ("0.py", "pass"),
            ("1.py", "assert False"),
            ("2.py", "("),
            (
                "3.py",
                "import threading\nthreading.Thread().start()\nobject.__subclasses__()",
            ),
        ],
    );
    for (files, status) in [
        ("0.py 0.py", 0),
        ("0.py 3.py", 3),
        ("3.py 1.py", 1),
        ("1.py 2.py 3.py", 2),
        ("0.py gone.py", 2),
    ] {
        let ran = folder.run(&format!("check {files} -q"));
        assert_eq!(
            (ran.status, ran.out.lines().count()),
            (status, files.split(' ').count()),
            "{}",
            ran.out
        );
    }
    assert_eq!(folder.run("check 1.py 1.py --expect fails").status, 0);
}

#[test]
fn students_text_stays_text_in_every_summary() {
    let hostile = format!("{RIGHT}raise ValueError('</pre>]]><script>\\x00\\x1b[2J\",=1+1\\n')");
    let folder = class(
        "text",
        &[
            ("=SUM(1)<b>&\".py", &hostile),
            ("a.py", WRONG),
            ("b.py", WRONG),
            ("c.py", RIGHT),
        ],
    );
    let summaries = "--csv out.csv --junit out.xml --html out.html --base http://host/";
    let ran = folder.run(&format!(
        "check =SUM(1)<b>&\".py a.py b.py c.py harness.py {MARK} {summaries}"
    ));
    let [csv, xml, html] = ["csv", "xml", "html"]
        .map(|it| fs::read_to_string(folder.0.join(format!("out.{it}"))).unwrap());
    insta::assert_snapshot!(format!("{}\n{csv}", ran.out));
    for markup in [&xml, &html] {
        assert!(
            markup.contains("=SUM(1)&lt;b&gt;&amp;&quot;.py") && markup.contains("&lt;script&gt;")
        );
        assert!(!markup.contains("<script") && !markup.contains(['\0', '\x1b']));
    }
    assert!(xml.contains(r#"tests="4" failures="3" errors="0""#));
    assert!(html.contains("Lost update <span>2</span>") && html.contains("http://host/#v2="));
    assert!(html.contains(r##"href="#story-4""##) && html.contains(r#"id="story-4""#));
}

#[test]
fn a_summary_is_never_written_over_a_submission() {
    let folder = class("overwrite", &[("a.py", WRONG), ("b.py", WRONG)]);
    assert_eq!(folder.run("check --csv a.py b.py").status, 2);
    assert_eq!(fs::read_to_string(folder.0.join("a.py")).unwrap(), WRONG);
}

#[test]
fn a_hand_in_is_checked_again_against_the_teacher_s_own_exercise() {
    let folder = class("hand-in", &[("wrong.py", WRONG)]);
    let found = folder.run(&format!("check wrong.py --json {MARK}")).json();
    let schedule = found["findings"][0]["schedule"].as_str().map(String::from);
    let attempt = |goal, script: &str, schedule| Attempt {
        goal,
        script: script.into(),
        schedule,
    };
    let lenient = Exercise {
        harness: "import solution".into(),
        goals: vec![Goal::Prove],
        ..exercise()
    };
    let hand_ins = [
        (
            exercise(),
            RIGHT,
            vec![attempt(Goal::Break, WRONG, schedule.clone())],
            [true, true],
        ),
        (exercise(), RIGHT, vec![], [false, true]),
        (
            exercise(),
            WRONG,
            vec![
                attempt(Goal::Break, RIGHT, schedule),
                attempt(Goal::Prove, WRONG, None),
            ],
            [false, false],
        ),
        (lenient, WRONG, vec![], [false, false]),
    ];
    for (exercise, work, attempts, met) in hand_ins {
        let link = Link {
            source: work.into(),
            attempts: Some(attempts),
            ..Link::of_course(Course::of("", vec![exercise]))
        };
        let words = ["check", "-", "--course", "course.toml", "--json"];
        let ran = folder.feed(&words, &link.url("http://host/").unwrap());
        let goals = ran.json()["goals"].as_array().unwrap().clone();
        assert_eq!(
            Vec::from_iter(goals.iter().map(|it| &it["met"])),
            Vec::from_iter(&met),
            "{goals:?}"
        );
        assert_eq!(ran.status, i32::from(met != [true; 2]));
    }
}
