//! What a script is given or lacks: input, arguments, replies and modules.

use photofinish_report::world::{Contents, World};
use photofinish_report::{Report, Verdict};

use crate::{check, replay, within};

fn given(source: &str, supply: impl FnOnce(&mut World)) -> Report {
    let mut options = within(2_000);
    supply(&mut options.world);
    check(source, &options)
}

#[track_caller]
fn assert_safe(report: &Report) {
    assert_eq!(report.verdict, Verdict::Safe, "{report:#?}");
}

#[track_caller]
fn assert_error(report: &Report, words: &[&str]) {
    let Some(error) = &report.error else {
        panic!("no error with {words:?}: {report:#?}");
    };
    for word in words {
        assert!(error.message.contains(word), "{word}: {}", error.message);
    }
}

fn has_note(report: &Report, words: &str) -> bool {
    report.notes.iter().any(|note| note.contains(words))
}

#[test]
fn input_is_read_from_its_start_in_every_run() {
    let source = "
import sys, threading
names = []
other = threading.Thread(target=lambda: names.append(input('name? ')))
other.start()
names.append(sys.stdin.readline().rstrip('\\n'))
other.join()
assert sorted(names) == ['ann', 'bob'] and list(sys.stdin) == ['last']
";
    let report = given(source, |world| world.input = "ann\r\nbob\nlast".into());
    assert_safe(&report);
    assert!(!has_note(&report, "--input"));
}

#[test]
fn a_failure_for_want_of_input_says_how_to_give_it() {
    for source in ["int(input())", "while input() != 'quit': pass"] {
        assert_error(&given(source, |_| ()), &["--input"]);
    }
    let short = given("input(); input()", |world| world.input = "one".into());
    assert_error(&short, &["more input", "--input"]);
}

#[test]
fn waiting_for_enter_excuses_no_failure() {
    let report = given("input('Press Enter')\nassert False", |_| ());
    assert_eq!(report.verdict, Verdict::Fails);
    assert!(has_note(&report, "empty line"));
}

#[test]
fn a_script_that_needs_an_argument_asks_for_it_and_then_runs() {
    for source in [
        "import sys\nassert int(sys.argv[1]) == 3",
        "from sys import argv, exit\nif len(argv) < 2: exit('usage: count')",
        "import argparse\np = argparse.ArgumentParser()\np.add_argument('count')\np.parse_args()",
        "import argparse\np = argparse.ArgumentParser()\np.add_argument('n', nargs='?')\nint(p.parse_args().n)",
    ] {
        assert_error(&given(source, |_| ()), &["argument", "script.py -- 3"]);
        assert_safe(&given(source, |world| world.arguments = vec!["3".into()]));
    }
}

#[test]
fn both_stand_ins_give_the_replies_that_were_set() {
    let replies = r#"[
        {"url": "*/users/*", "method": "post", "status": 201, "headers": {"location": "/9"}},
        {"url": "*/users/*", "json": {"name": "Zoë"}},
        {"url": "https://a.test/slow", "text": "late", "seconds": 30},
        {"url": "https://a.test/gone", "status": 404, "text": "no"}
    ]"#;
    let source = r#"
import json, requests, time, unittest, urllib.error, urllib.request
from urllib.request import urlopen
raises = unittest.TestCase().assertRaisesRegex
found = requests.get("https://a.test/users/1", params={"full": "a b"})
assert (found.json(), found.url) == ({"name": "Zoë"}, "https://a.test/users/1?full=a+b")
made = requests.Session().post("https://a.test/users/", json=[1])
assert (made.status_code, made.headers["Location"], made.request.body) == (201, "/9", b"[1]")
assert json.load(urlopen("https://a.test/users/1")) == {"name": "Zoë"}
began = time.time()
with raises(requests.Timeout, "timed out"):
    requests.get("https://a.test/slow?page=2", timeout=(1, 5))
assert urlopen("https://a.test/slow").read() == b"late" and round(time.time() - began) == 35
with raises(requests.HTTPError, "404 Client Error: Not Found"):
    requests.get("https://a.test/gone").raise_for_status()
with raises(urllib.error.HTTPError, "404"):
    urlopen("https://a.test/gone")
with raises(json.JSONDecodeError, "Expecting value"):
    requests.get("https://a.test/gone").json()
with raises(requests.exceptions.MissingSchema, "No scheme"):
    requests.get("a.test")
"#;
    let report = given(source, |world| world.replies = replies.into());
    assert_safe(&report);
    assert!(
        report
            .assumes
            .iter()
            .any(|it| it.contains("No request was sent"))
    );
}

#[test]
fn a_failure_for_want_of_a_reply_says_how_to_give_one() {
    let fetch = "import requests\nreply = requests.get('https://a.test/user')\n";
    for (rest, is_blamed) in [
        ("try: reply.json()['name']\nexcept Exception: pass", false),
        ("int(reply.text)", false),
        ("assert reply.status_code != 200", true),
    ] {
        let report = given(&format!("{fetch}{rest}"), |_| ());
        if is_blamed {
            assert_eq!(report.verdict, Verdict::Fails);
        } else {
            assert_error(&report, &["--replies", "https://a.test/user"]);
        }
    }
}

#[test]
fn one_error_lists_every_obstacle_with_a_way_to_stub_it() {
    let source = "\
import os, socket, sqlite3
import numpy as np
from multiprocessing import Process
try:
    import colorama
except ImportError:
    pass
def work():
    os.system('ls')
    Process(target=socket.socket)
";
    let report = given(source, |_| ());
    assert_error(
        &report,
        &[
            "put a socket.py",
            "3 more obstacles",
            "Line 2: The module numpy",
            "Line 9: os.system()",
            "patch(\"os.system\")",
            "Line 10: multiprocessing.Process()",
        ],
    );
    assert_eq!(report.error.unwrap().line, Some(1));
}

#[test]
fn a_missing_standard_module_only_stops_what_uses_it() {
    let package = "
from socket import AF_INET, socket, timeout
import ssl
class Secure(socket):
    family = AF_INET
def is_ready(link=None):
    try:
        return not isinstance(link, socket)
    except (ssl.SSLError, timeout):
        return False
";
    let with_package = |world: &mut World| {
        let text = Contents::Text(package.into());
        world.files.insert("links.py".into(), text);
    };
    assert_safe(&given(
        "import links\nassert links.is_ready()",
        with_package,
    ));
    for usage in ["links.Secure()", "links.AF_INET == 2", "str(links.AF_INET)"] {
        let report = given(&format!("import links\n{usage}"), with_package);
        assert_error(&report, &["The module socket"]);
    }
}

#[test]
fn an_obstacle_can_be_patched() {
    let source = "
import os, subprocess
from unittest import mock
with mock.patch('subprocess.run', return_value=7), mock.patch('os.system', return_value=0):
    assert subprocess.run(['ls'], stdout=subprocess.PIPE) + os.system('ls') == 7
";
    assert_safe(&given(source, |_| ()));
    let unpatched = given(&format!("{source}subprocess.run([])"), |_| ());
    assert_error(&unpatched, &["subprocess"]);
}

#[test]
fn a_removed_idiom_is_told_with_its_version_and_its_replacement() {
    for (source, words) in [
        ("import asyncio; asyncio.coroutine", ["3.11", "async def"]),
        ("import asyncio; asyncio.Queue(loop=None)", ["3.10", "loop"]),
        (
            "import asyncio; asyncio.Task.all_tasks()",
            ["3.9", "asyncio.all_tasks"],
        ),
        (
            "import threading; threading.Thread().isAlive()",
            ["3.9", "is_alive"],
        ),
        (
            "from collections import Mapping",
            ["3.10", "collections.abc"],
        ),
        ("import Queue", ["3.0", "queue"]),
    ] {
        assert_error(&given(source, |_| ()), &words);
    }
}

#[test]
fn an_event_loop_is_made_only_where_older_pythons_made_one() {
    let old = "import asyncio\nasyncio.get_event_loop().run_until_complete(asyncio.sleep(1))";
    let report = given(old, |_| ());
    assert_safe(&report);
    assert!(has_note(&report, "3.14"));
    let late = "import asyncio\nasyncio.run(asyncio.sleep(0))\nasyncio.get_event_loop()";
    assert_eq!(given(late, |_| ()).verdict, Verdict::Fails);
    let new =
        "import asyncio\ntry: asyncio.get_event_loop()\nexcept RuntimeError: pass\nelse: 1 / 0";
    assert_safe(&given(new, |_| ()));
}

#[test]
fn only_a_sleep_inside_a_task_gets_a_note() {
    for (call, is_noted) in [
        ("time.sleep(1)", true),
        ("await asyncio.to_thread(time.sleep, 1)", false),
    ] {
        let source = format!("import asyncio, time\nasync def main(): {call}\nasyncio.run(main())");
        assert_eq!(has_note(&given(&source, |_| ()), "asyncio.sleep"), is_noted);
    }
}

#[test]
fn a_schedule_says_when_its_jobs_drew_values_of_their_own() {
    let source = "
import concurrent.futures, random
with concurrent.futures.ThreadPoolExecutor() as pool:
    assert pool.submit(random.random).result() > 0.001
";
    let report = given(source, |_| ());
    let schedule = &report.findings[0].schedule;
    assert!(schedule.starts_with("pf3_"), "{schedule}");
    assert_eq!(replay(source, schedule).verdict, Verdict::Fails);
}
