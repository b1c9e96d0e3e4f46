mod common;

use common::{BUDGET, check, check_source, command, corpus, finish, run};
use photofinish_report::link::Link;
use unicode_width::UnicodeWidthStr;

const RACY: &str = "classic/counter_unlocked.py";
const SAFE: &str = "classic/counter_locked.py";

#[test]
fn the_exit_status_follows_the_verdict() {
    for (arguments, status, verdict) in [
        (&[SAFE][..], 0, "safe"),
        (&[RACY], 1, "fails"),
        (&["classic/bank_transfer.py"], 1, "deadlock"),
        (&["edge/syntax_error.py"], 2, "error"),
        (&["no/such/file.py"], 2, "error"),
        (&[SAFE, "--strategy", "random"], 3, "inconclusive"),
        (&[RACY, "--expect", "fails"], 0, "fails"),
        (&[SAFE, "--expect", "fails"], 1, "safe"),
        (&["edge/syntax_error.py", "--expect", "error"], 0, "error"),
    ] {
        let ran = run(&[&["check", "--json", "--executions", "500"], arguments].concat());
        assert_eq!(
            (ran.status, ran.json()["verdict"].as_str()),
            (status, Some(verdict)),
            "{arguments:?}"
        );
    }
}

#[test]
fn bad_usage_is_refused() {
    for arguments in [
        &["check"][..],
        &["check", RACY, "--seconds", "0"],
        &["check", RACY, "--seconds", "nan"],
        &["check", RACY, "--seconds", "inf"],
        &["check", RACY, "--executions", "0"],
        &["check", RACY, "--view", "tree"],
        &["check", RACY, "-q", "-v"],
        &["replay", RACY],
        &["link", RACY, "--schedule", "pf1_cut"],
        &["xref", "edge/syntax_error.py"],
    ] {
        let ran = run(arguments);
        assert!(
            ran.status == 2 && ran.out.is_empty() && ran.err.starts_with("error"),
            "{arguments:?}: {}",
            ran.err
        );
    }
}

#[test]
fn the_same_budget_gives_the_same_report() {
    let [one, other] = [(); 2].map(|()| {
        let mut report = check(RACY, &["--json", "--all", "--seed", "7"]).json();
        assert!(report["search"]["seconds"].take().as_f64() > Some(0.0));
        report
    });
    assert_eq!((&one, &one["seed"]), (&other, &7.into()));
}

#[test]
fn the_printed_command_replays_the_finding() {
    let found = check(RACY, &[]).out;
    let line = found
        .lines()
        .find_map(|line| line.strip_prefix("Reproduce: photofinish "))
        .unwrap();
    let again = run(&line.split(' ').collect::<Vec<_>>());
    let story = |text: &str| text.split("\nFix:").next().unwrap().to_owned();
    assert_eq!((again.status, story(&again.out)), (1, story(&found)));
}

#[test]
fn colour_is_used_only_when_wanted() {
    let coloured = |options: &[&str], variables: &[&str]| {
        let mut command = command(&[&["check", RACY], options].concat());
        finish(command.envs(variables.iter().map(|name| (name, "1"))), b"")
            .out
            .contains('\x1b')
    };
    assert!(coloured(&[], &["CLICOLOR_FORCE"]));
    assert!(!coloured(&[], &[]));
    assert!(!coloured(&["--no-color"], &["CLICOLOR_FORCE"]));
    assert!(!coloured(&["--json"], &["CLICOLOR_FORCE"]));
    assert!(!coloured(&[], &["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn every_view_fits_any_width() {
    for script in ["edge/markup_in_values.py", "classic/philosophers_5.py"] {
        for view in ["lines", "columns", "chapters", "diff", "schedule"] {
            for width in [30, 47, 80] {
                let mut command =
                    command(&[&["check", script, "--view", view], &BUDGET[..]].concat());
                let ran = finish(command.env("COLUMNS", width.to_string()), b"");
                let wide = ran
                    .out
                    .lines()
                    // A command is not wrapped, so that it can be copied.
                    .find(|line| line.width() > width && !line.contains(": photofinish "));
                assert_eq!((ran.status, wide), (1, None), "{script} {view} {width}");
            }
        }
    }
}

const HOSTILE: &str = r#"
import threading
n = 0  # ``` </text>
def work():
    global n
    n += 1  # <script>
    print("\x1b[2J\x07\r\x9b\u202e")
threads = [threading.Thread(target=work, name="\x1b]0;x\x07<b>[a](b)") for _ in "ab"]
for t in threads: t.start()
for t in threads: t.join()
assert n == 2, "\x1b[31m\n<script>"
"#;

#[test]
fn text_from_the_script_stays_text() {
    for format in ["text", "json", "markdown", "svg"] {
        for level in [&[][..], &["-v"], &["--view", "diff"]] {
            let ran = check_source(HOSTILE, &[&["--format", format], level].concat());
            let unruly = ran
                .out
                .chars()
                .find(|&c| c.is_control() && c != '\n' || c == '\u{202e}');
            assert_eq!((ran.status, unruly), (1, None), "{format} {level:?}");
        }
    }
    let svg = check_source(HOSTILE, &["--format", "svg"]).out;
    assert!(svg.contains("&lt;script&gt;") && !svg.contains("<script") && !svg.contains("<b>"));
    let markdown = check_source(HOSTILE, &["--format", "markdown"]).out;
    assert!(
        markdown.lines().next().unwrap().contains(r"\<b\>\[a\](b)")
            && markdown.contains("````python")
    );
}

#[test]
fn an_operation_that_never_returns_is_cut_off() {
    let ran = finish(
        &mut command(&["check", "-", "--seconds", "0.2", "--json"]),
        b"pow(7, 7**99_999, 11**99_999)",
    );
    let report = ran.json();
    assert_eq!(
        (ran.status, report["verdict"].as_str()),
        (3, Some("inconclusive"))
    );
    assert!(
        report["coverage"]
            .as_str()
            .unwrap()
            .contains("time limit of 0.2 s")
    );
}

#[test]
fn the_limit_on_recursion_is_named() {
    let error = &check("trust/deep_recursion.py", &["--json"]).json()["error"];
    assert!(
        error["message"]
            .as_str()
            .unwrap()
            .contains("nest more deeply")
            && error["internal"] == false,
        "{error}"
    );
}

#[test]
fn the_memory_limit_is_named() {
    let error = &check("edge/fills_memory.py", &["--json"]).json()["error"];
    assert!(
        error["message"].as_str().unwrap().contains("1 GiB") && error["internal"] == false,
        "{error}"
    );
}

#[test]
fn a_script_past_the_size_limit_is_refused() {
    for size in [200 * 1024 + 1, 5_000_000] {
        let ran = check_source(&"#".repeat(size), &[]);
        assert!(ran.status == 2 && ran.out.contains("200 KB"), "{}", ran.out);
    }
}

#[test]
fn a_link_holds_the_script_and_the_run() {
    let report = check(RACY, &["--json"]).json();
    let schedule = report["findings"][0]["schedule"].as_str().unwrap();
    let ran = run(&[
        "link",
        RACY,
        "--base",
        "https://example.org/p/",
        "--schedule",
        schedule,
        "--view",
        "diff",
    ]);
    let link = Link::from_fragment(
        ran.out
            .trim()
            .strip_prefix("https://example.org/p/")
            .unwrap(),
    );
    let source = std::fs::read_to_string(corpus().join(RACY)).unwrap();
    let wanted = Link {
        schedule: Some(schedule.into()),
        view: Some("diff".into()),
        ..Link::of_source(source)
    };
    assert_eq!((link, ran.err.as_str()), (Ok(Some(wanted)), ""));
    assert!(
        finish(&mut command(&["link", "-"]), b"api_key = 'abc'")
            .err
            .contains("secret")
    );
}
