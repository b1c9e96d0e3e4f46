//! What `photofinish fix` prints, and what it does to the file.

mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::{BUDGET, Ran, command, finish, run};

const RACY: &str = "\
import threading

total = 0  # caf\u{e9}


def add():
    global total
    total += 1


threads = [threading.Thread(target=add) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert total == 2
";

const TWICE_WRONG: &str = "\
import threading
lock = threading.Lock()
with lock:
    with lock:
        assert False
";

fn fixed() -> String {
    RACY.replace("\u{e9}\n", "\u{e9}\ntotal_lock = threading.Lock()\n")
        .replace("    total += 1", "    with total_lock:\n        total += 1")
}

fn fix(file: impl AsRef<Path>, options: &[&str]) -> Ran {
    run(&[
        &["fix", file.as_ref().to_str().unwrap()],
        &BUDGET[..],
        options,
    ]
    .concat())
}

/// In a folder of its own.
fn saved(test: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("fix")
        .join(test);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("script.py"), bytes).unwrap();
    folder.join("script.py")
}

#[test]
fn the_diff_is_all_that_goes_to_standard_output() {
    let ran = fix("classic/bank_withdraw.py", &[]);
    assert_eq!(ran.status, 0);
    insta::assert_snapshot!(format!("{}---- standard error{}", ran.out, ran.err));
}

#[test]
fn the_json_has_the_whole_script_and_its_verdict() {
    let file = saved("json", RACY);
    let json = fix(&file, &["--json"]).json();
    assert_eq!(
        (&json["format"], &json["verdict"]),
        (&1.into(), &"fails".into())
    );
    let best = json["fixes"][0].as_object().unwrap();
    assert_eq!(
        (&best["source"], &best["verdict"]),
        (&fixed().into(), &"safe".into())
    );
    assert!(best.keys().eq([
        "advice", "assumes", "coverage", "diff", "source", "title", "verdict"
    ]));
    assert_eq!(fs::read_to_string(file).unwrap(), RACY);
}

#[test]
fn the_exit_status_says_what_came_of_it() {
    let unproved = run(&[
        "fix",
        "classic/counter_unlocked.py",
        "--strategy",
        "random",
        "--executions",
        "200",
    ]);
    let cases = [
        (
            fix("field/account_transfers_fixed.py", &[]),
            0,
            "Nothing was found to fix.",
        ),
        (
            fix("classic/flags_set_then_wait.py", &[]),
            1,
            "No patch is known",
        ),
        (
            fix(saved("twice", TWICE_WRONG), &[]),
            1,
            "check did not pass",
        ),
        (fix("no/such/file.py", &[]), 2, "cannot be read"),
        (fix(saved("syntax", "def f(:\n"), &[]), 2, "line 1"),
        (unproved, 3, "Tested, not proved"),
    ];
    for (ran, status, said) in cases {
        assert!(
            ran.status == status && ran.err.contains(said),
            "{said}: {} {}",
            ran.status,
            ran.err
        );
        assert_eq!(ran.out.is_empty(), status != 3);
    }
}

#[test]
fn write_keeps_the_encoding_and_the_line_endings() {
    type Saver = fn(&str) -> Vec<u8>;
    let savers: [(&str, Saver); 6] = [
        ("plain", |text| text.into()),
        ("windows", |text| text.replace('\n', "\r\n").into()),
        ("marked", |text| format!("\u{feff}{text}").into()),
        ("unended", |text| text.trim_end().into()),
        ("utf-16", |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        }),
        ("latin-1", |text| {
            format!("# coding: latin-1\n{text}")
                .chars()
                .map(|it| it as u8)
                .collect()
        }),
    ];
    for (name, save) in savers {
        let file = saved(name, save(RACY));
        assert_eq!(fix(&file, &["--write"]).status, 0, "{name}");
        assert_eq!(fs::read(&file).unwrap(), save(&fixed()), "{name}");
        assert_eq!(fs::read_dir(file.parent().unwrap()).unwrap().count(), 1);
    }
}

#[cfg(unix)]
#[test]
fn write_keeps_permissions_and_symbolic_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let file = saved("linked", RACY);
    let link = file.with_file_name("link.py");
    symlink(&file, &link).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o444)).unwrap();
    assert!(fix(&link, &["--write"]).err.contains("it is read-only"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o751)).unwrap();
    assert_eq!(fix(&link, &["--write"]).status, 0);
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&file).unwrap(), fixed());
    assert_eq!(
        fs::metadata(&file).unwrap().permissions().mode() & 0o777,
        0o751
    );
}

#[test]
fn write_refuses_what_is_no_script_of_its_own() {
    let cell = serde_json::json!({ "cell_type": "code", "source": RACY });
    let notebook = serde_json::json!({ "nbformat": 4, "cells": [cell] }).to_string();
    let file = saved("notebook", &notebook);
    let piped = finish(&mut command(&["fix", "-", "--write"]), RACY.as_bytes());
    for ran in [fix(&file, &["--write"]), piped] {
        assert!(
            ran.status == 2 && ran.err.contains("a file of its own"),
            "{}",
            ran.err
        );
    }
    assert_eq!(fs::read_to_string(file).unwrap(), notebook);
}

/// The file is edited while the command is stopped, once its engine has started.
#[cfg(target_os = "linux")]
#[test]
fn write_refuses_a_file_that_has_changed_meanwhile() {
    use std::process::{Command, Stdio};
    let file = saved("changed", RACY);
    let arguments = [
        "fix",
        file.to_str().unwrap(),
        "--write",
        "--strategy",
        "random",
        "--executions",
        "20000",
    ];
    let child = command(&arguments)
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let id = child.id().to_string();
    while fs::read(format!("/proc/{id}/task/{id}/children"))
        .unwrap()
        .is_empty()
    {
        std::thread::yield_now();
    }
    let signal = |name| {
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {id}")])
            .status()
            .unwrap()
    };
    signal("STOP");
    fs::write(&file, "mine").unwrap();
    signal("CONT");
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("it changed while"));
    assert_eq!(fs::read_to_string(&file).unwrap(), "mine");
}
