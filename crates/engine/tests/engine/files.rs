//! Scripts that use the disk in memory. `tests/corpus/files` has their verdicts.

use photofinish_report::options::Options;
use photofinish_report::world::{Comparison, Contents};
use photofinish_report::{Finding, Report, Verdict};

use crate::{check, within};

fn given(files: &[(&str, &[u8])]) -> Options {
    let mut options = within(3_000);
    let contents = |&(name, bytes): &(&str, &[u8])| (name.into(), Contents::of_bytes(bytes.into()));
    options.world.files.extend(files.iter().map(contents));
    options
}

fn corpus(name: &str, options: &Options) -> Report {
    let path = format!("../../tests/corpus/files/{name}.py");
    check(&std::fs::read_to_string(path).unwrap(), options)
}

fn finding(name: &str) -> Finding {
    corpus(name, &given(&[])).findings.remove(0)
}

#[test]
fn given_files_are_there_as_they_were_given_in_every_run() {
    let script = r#"
import os, threading
assert sorted(os.listdir()) == ["data", "script.py"]
assert open("data/blob", "rb").read() == b"\xff\x00"
assert open("/project/data/rows.txt", encoding="utf-8-sig").readlines() == ["a\n", "b\n"]
os.remove("data/blob")
threading.Thread(target=lambda: open("data/rows.txt", "a").write("c\n")).start()
assert open("data/rows.txt").read().count("c") <= 1
"#;
    let files: [(_, &[u8]); 2] = [
        ("data/blob", b"\xff\x00"),
        ("data/rows.txt", b"\xef\xbb\xbfa\r\nb\r\n"),
    ];
    let report = check(script, &given(&files));
    assert_eq!(report.verdict, Verdict::Safe, "{report:?}");
    assert!(report.search.executions > 1);
}

#[test]
fn giving_the_missing_file_ends_the_error() {
    let report = corpus("never_given", &given(&[("words.txt", b"four")]));
    assert_eq!(report.verdict, Verdict::Safe);
    assert_eq!(report.outcomes[0].output, "0 4\n1 4");
}

#[test]
fn a_script_that_does_without_a_file_is_told_how_to_give_it() {
    let script = "try:\n    open('extra.ini')\nexcept FileNotFoundError:\n    print('defaults')\n";
    let is_told = |options| {
        let report = check(script, &options);
        assert_eq!(report.verdict, Verdict::Safe);
        (report.notes.iter()).any(|note| note.contains("extra.ini") && note.contains("--file"))
    };
    assert!(is_told(given(&[])));
    assert!(!is_told(given(&[("extra.ini", b"")])));
}

#[test]
fn what_a_module_does_to_the_disk_as_it_is_imported_is_done_in_every_run() {
    let module = b"import os\nos.mkdir('cache')\n";
    let script = "import os, threading, store\n\
                  threading.Thread(target=os.listdir, args=('cache',)).start()\n\
                  os.mkdir('cache/new')\n";
    let report = check(script, &given(&[("store.py", module)]));
    assert_eq!(report.verdict, Verdict::Safe, "{report:?}");
}

#[test]
fn the_files_left_are_compared_as_output_is() {
    let verdict = |name, comparison| {
        let mut options = given(&[]);
        options.world.output = comparison;
        corpus(name, &options).verdict
    };
    assert_eq!(verdict("appended_lines", Comparison::Sorted), Verdict::Safe);
    assert_eq!(
        verdict("appended_lines", Comparison::Ordered),
        Verdict::Varies
    );
    assert_eq!(
        verdict("scores_replaced_whole", Comparison::Ignored),
        Verdict::Safe
    );
}

#[test]
fn a_story_names_the_file_and_shows_what_it_holds() {
    let found = finding("scores_replaced_whole");
    assert!(
        found.summary.contains("both read scores.json ('{}')"),
        "{}",
        found.summary
    );
    let accesses = found.story.steps.iter().flat_map(|step| &step.accesses);
    let texts: Vec<_> = accesses.map(|access| access.text.as_str()).collect();
    assert!(
        texts.contains(&r#"W scores.json = '{"player 0": 10}'"#),
        "{texts:?}"
    );
    assert_eq!(found.files["scores.json"].matches("player").count(), 1);
}

#[test]
fn each_race_on_a_file_has_its_own_words() {
    for (name, title, advice) in [
        (
            "status_read_while_written",
            "Half-written file",
            "os.replace",
        ),
        (
            "tally_read_while_empty",
            "Half-written file",
            "has been closed",
        ),
        (
            "folder_checked_then_made",
            "Check, then act",
            "exist_ok=True",
        ),
        (
            "spool_listed_then_deleted",
            "Check, then act",
            "catch FileNotFoundError",
        ),
        (
            "one_draft_for_all",
            "File taken away",
            "a file name of its own",
        ),
        (
            "closed_before_the_join",
            "Closed too early",
            "inside the with block",
        ),
        (
            "tally_flushed_after_the_lock",
            "Half-written file",
            "before lock is released",
        ),
        (
            "header_written_twice",
            "Check, then act",
            "from the check on line 8",
        ),
        (
            "shared_log_printed",
            "Shared file object",
            "one call of write",
        ),
        ("shared_position", "Shared file object", "in each thread"),
        ("shared_reader", "Shared file object", "in each thread"),
        ("daemon_cut_off_mid_write", "Daemon cut off", "join it"),
        (
            "waits_for_a_file_for_ever",
            "Never signalled",
            "finished.txt",
        ),
    ] {
        let found = finding(name);
        assert_eq!(found.title, title, "{name}");
        let given = found.advice.unwrap();
        assert!(given.contains(advice), "{name}: {given}");
    }
}
