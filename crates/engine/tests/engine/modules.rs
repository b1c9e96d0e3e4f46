//! Scripts that are given modules of their own.

use photofinish_engine::{Timeless, replay};
use photofinish_report::options::Options;
use photofinish_report::world::Contents;
use photofinish_report::{Report, Verdict};

use crate::{check, within};

const TALLY: &str = "total = 0\ndef add():\n    global total\n    total += 1\n";

fn given(files: &[(&str, &str)]) -> Options {
    let mut options = within(3_000);
    let files = files
        .iter()
        .map(|&(name, text)| (name.into(), Contents::Text(text.into())));
    options.world.files.extend(files);
    options
}

fn twice(start: &str, target: &str, end: &str) -> String {
    format!(
        "import threading\n{start}\nthreads = [threading.Thread(target={target}) for _ in range(2)]\n\
         for t in threads: t.start()\nfor t in threads: t.join()\n{end}\n"
    )
}

fn verdict(script: &str, files: &[(&str, &str)]) -> Verdict {
    let report = check(script, &given(files));
    assert_eq!(report.error, None);
    report.verdict
}

fn output(report: &Report) -> &str {
    &report
        .outcomes
        .first()
        .unwrap_or_else(|| panic!("{report:?}"))
        .output
}

#[test]
fn a_race_in_a_package_is_told_in_its_file_and_replays() {
    let options = given(&[
        ("shop/__init__.py", "from . import tally\n"),
        ("shop/tally.py", TALLY),
    ]);
    let script = twice(
        "import shop",
        "shop.tally.add",
        "assert shop.tally.total == 2",
    );
    let report = check(&script, &options);
    let finding = &report.findings[0];
    let marked = finding.story.steps.iter().find(|step| step.marked).unwrap();
    assert_eq!(
        (marked.file.as_deref(), marked.line),
        (Some("shop/tally.py"), 4)
    );
    assert_eq!(marked.code, "total += 1");
    let json = serde_json::to_string(&report)
        .unwrap()
        .replace(&finding.schedule, "");
    assert!(
        json.contains("line 4 of shop/tally.py") && !json.contains("20971"),
        "{json}"
    );
    assert_eq!(
        replay(&script, &finding.schedule, &options, &mut Timeless).verdict,
        Verdict::Fails
    );
}

#[test]
fn every_run_starts_from_fresh_modules() {
    let states = [
        ("seen = []", "seen.append(1); return len(seen)"),
        ("class Box: n = 0", "Box.n += 1; return Box.n"),
        (
            "import itertools\nids = itertools.count(1)",
            "return next(ids)",
        ),
        ("ids = (n for n in range(1, 9))", "return next(ids)"),
        ("data = bytearray()", "data.append(1); return len(data)"),
        (
            "import queue\njobs = queue.Queue()",
            "jobs.put(1); return jobs.qsize()",
        ),
        (
            "import collections\nseen = collections.OrderedDict()",
            "seen[len(seen)] = 1; return len(seen)",
        ),
        (
            "def make():\n    n = 0\n    def up():\n        nonlocal n\n        n += 1\n        return n\n    return up\nup = make()",
            "return up()",
        ),
        (
            "def up(seen=[]):\n    seen.append(1)\n    return len(seen)",
            "return up()",
        ),
        (
            "import functools\n@functools.cache\ndef same(n): return n",
            "same(1); return sum(same.cache_info()[:2])",
        ),
        (
            "import random\ndice = random.Random(1)\nfirst = [random.Random(1).random()]",
            "return 1 if dice.random() in first else 2",
        ),
    ];
    for (state, body) in states {
        let module = format!(
            "import threading\nlock = threading.Lock()\n{state}\ndef take():\n    with lock:\n        {body}\n"
        );
        let script = twice("import ids", "lambda: print(ids.take())", "");
        let report = check(&script, &given(&[("ids.py", &module)]));
        assert_eq!(
            (report.verdict, output(&report)),
            (Verdict::Safe, "1\n2"),
            "{state}"
        );
    }
}

#[test]
fn a_module_that_only_defines_things_is_not_imported_in_each_run() {
    // The imports take more steps than a run may have if it is to be recorded for its guards.
    let slow = format!("for n in range(30_000): pass\n{TALLY}");
    let script = twice("import tally", "tally.add", "");
    assert!(
        !check(&script, &given(&[("tally.py", &slow)]))
            .guards
            .is_empty()
    );
    let loud = format!("print('hello')\n{slow}");
    let report = check(&script, &given(&[("tally.py", &loud)]));
    assert_eq!((output(&report), report.guards.len()), ("hello", 0));
}

#[test]
fn what_a_module_does_to_the_library_is_undone_for_the_next_script() {
    let files = [("patch.py", "import threading\nthreading.marked = True\n")];
    assert_eq!(
        verdict("import patch, threading\nassert threading.marked\n", &files),
        Verdict::Safe
    );
    assert_eq!(
        verdict(
            "import threading\nassert not hasattr(threading, 'marked')\n",
            &[]
        ),
        Verdict::Safe
    );
}

#[test]
fn threads_that_import_one_module_wait_for_its_body() {
    let files = [("config.py", "print('loaded')\nfirst = 1\nlast = 2\n")];
    let script = twice(
        "def use():\n    import config\n    assert config.last == 2",
        "use",
        "",
    );
    let report = check(&script, &given(&files));
    assert_eq!((report.verdict, output(&report)), (Verdict::Safe, "loaded"));
}

#[test]
fn threads_that_import_in_a_circle_can_see_a_module_half_made() {
    let script = "import threading\nfor name in 'a', 'b':\n    threading.Thread(target=__import__, args=(name,)).start()\n";
    let harmless = Options {
        executions: Some(20_000),
        ..given(&[("a.py", "import b\n"), ("b.py", "import a\n")])
    };
    assert_eq!(check(script, &harmless).verdict, Verdict::Safe);
    let needy = [
        ("a.py", "import b\nx = b.y\n"),
        ("b.py", "import a\ny = 1\n"),
    ];
    assert_eq!(verdict(script, &needy), Verdict::Fails);
}

#[test]
fn imports_are_found_as_python_finds_them() {
    let files = [
        ("pack/__init__.py", "__all__ = ['inner']\n"),
        (
            "pack/inner.py",
            "from .deep.leaf import name\nfrom . import other\n",
        ),
        ("pack/other.py", "\u{feff}value = 1\r\n"),
        ("pack/deep/leaf.py", "name = __name__\n"),
        ("src/extra.py", "here = __file__\n"),
    ];
    let script = "from pack import *\nimport importlib, sys\nimport pack.deep.leaf as leaf\n\
        assert inner.name == leaf.name == 'pack.deep.leaf' and inner.other.value == 1\n\
        sys.path.insert(0, 'src')\nassert importlib.import_module('extra').here == '/project/src/extra.py'\n\
        try:\n    import pack.absent\nexcept ModuleNotFoundError as error:\n    print(error.name)\n";
    assert_eq!(output(&check(script, &given(&files))), "pack.absent");
}

#[test]
fn a_syntax_error_names_its_file_and_only_matters_if_that_is_imported() {
    let options = given(&[("broken.py", "x = 1\ndef (:\n")]);
    let error = check("import broken\n", &options).error.unwrap();
    assert_eq!(
        (error.file.as_deref(), error.line),
        (Some("broken.py"), Some(2))
    );
    assert_eq!(check("x = 1\n", &options).verdict, Verdict::Safe);
}

#[test]
fn a_module_with_the_name_of_a_standard_one_is_pointed_out() {
    let report = check("import queue\nqueue.Queue()\n", &given(&[("queue.py", "")]));
    assert!(
        report
            .notes
            .iter()
            .any(|note| note.starts_with("queue.py is never imported"))
    );
}
