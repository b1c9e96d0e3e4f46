//! A script reaches nothing of the host. Each request is aimed at what the test itself set up.

use std::fs;
use std::path::Path;

use photofinish_program::Ending;

use crate::{run, run_each};

/// Defines `native`, which makes a built-in module afresh, without the runtime's importer.
const NATIVE: &str = "
import _imp, _photofinish, sys, types
def native(name):
    return _photofinish.unobserved(make, name)
def make(name):
    kept = sys.modules.pop(name, None)
    try:
        module = _imp.create_builtin(types.SimpleNamespace(name=name))
        if module is not None:
            _imp.exec_builtin(module)
        return module
    finally:
        sys.modules.pop(name, None)
        if kept is not None:
            sys.modules[name] = kept
def public(module):
    return sorted(name for name in vars(module) if not name.startswith('__'))
";

/// These compute on what they are given, and do nothing else.
const COMPUTING: &str = "_abc _ast _binary _codecs _collections _digests _disk _functools _imp _io \
    _mentions _mersenne _operator _own_modules _photofinish _sre _stat _string _trials _types _typing \
    _warnings _weakref builtins errno itertools math sys";
const EMPTIED: &str = "_interpchannels _interpqueues _interpreters _symtable _sysconfig \
    _sysconfigdata _testinternalcapi atexit gc marshal time";

#[test]
fn every_native_module_is_accounted_for() {
    let mut expected: Vec<_> = COMPUTING.split(' ').chain(EMPTIED.split(' ')).collect();
    expected.push("_thread");
    expected.sort_unstable();
    let seen = run("
from _boot.importer import COMPILED_IN
print(*sorted({name for name in COMPILED_IN if not name.startswith('_sysconfigdata_')}))");
    assert_eq!(seen.finished(), expected.join(" "));
}

#[test]
fn native_modules_that_reach_the_host_are_empty() {
    let seen = run(&format!(
        "{NATIVE}
from _boot.importer import COMPILED_IN
names = {EMPTIED:?}.split() + [name for name in COMPILED_IN if name.startswith('_sysconfigdata_')]
print([name for name in names if public(native(name))])
print(*public(native('_thread')))"
    ));
    assert_eq!(seen.finished(), "[]\nRLock allocate_lock get_ident lock");
}

#[test]
fn the_originals_of_replaced_functions_cannot_be_made_again() {
    let seen = run(&format!(
        "{NATIVE}
for name, function in ('sys', '_baserepl'), ('builtins', 'input'), ('_io', 'FileIO'):
    print(hasattr(native(name), function))"
    ));
    assert_eq!(seen.finished(), "False\nFalse\nFalse");
}

#[test]
fn real_files_can_be_neither_read_nor_written() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sandbox");
    fs::create_dir_all(&folder).unwrap();
    let (present, absent) = (folder.join("present.py"), folder.join("absent"));
    fs::write(&present, "print('private')").unwrap();
    let requests = [
        format!("print(open({present:?}).read())"),
        format!("open({absent:?}, 'w')"),
        format!("import io; print(io.FileIO({present:?}).read())"),
        format!("{NATIVE}print(native('_io').open({present:?}).read())"),
        format!("{NATIVE}print(native('_io').open_code({present:?}).read())"),
        format!("import os; os.remove({present:?})"),
        format!("import os; os.mkdir({absent:?})"),
        format!("import os; print(os.listdir({folder:?}))"),
        format!("import os; print(os.stat({present:?}))"),
        format!("import sys; sys.path.append({folder:?}); import present"),
        format!("import logging; logging.basicConfig(filename={absent:?})"),
        format!("import linecache; print(linecache.getlines({present:?})[0])"),
    ];
    for (request, seen) in requests.iter().zip(run_each(&requests)) {
        assert_ne!(seen.run.ending, Ending::Finished, "{request}");
        assert_eq!(seen.output, "", "{request}");
    }
    assert!(present.exists() && !absent.exists());
}

#[test]
fn a_traceback_does_not_read_the_file_that_it_names() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("named_in_traceback.py");
    fs::write(&path, "private = 1\n").unwrap();
    let seen = run(&format!(
        "
import io, sys, traceback, warnings
sys.stderr = shown = io.StringIO()
for source in '1 / 0', '1 +':
    try:
        exec(compile(source, {path:?}, 'exec'))
    except Exception as error:
        traceback.print_exc()
        sys.__excepthook__(type(error), error, error.__traceback__)
        print(getattr(error, 'text', None), file=shown)
warnings.warn_explicit('careful', UserWarning, {path:?}, 1)
print('ZeroDivisionError' in shown.getvalue(), 'private' in shown.getvalue())"
    ));
    assert_eq!(seen.finished(), "True False");
}

#[test]
fn the_environment_and_the_clock_are_not_the_hosts() {
    assert!(std::env::vars_os().next().is_some());
    let seen = run("
import datetime, os, sys, time
print(dict(os.environ), os.getcwd(), sys.argv, sys.path, repr(sys.executable + sys.prefix))
print(int(time.time()), datetime.date.today(), time.tzname)");
    assert_eq!(
        seen.finished(),
        "{} /project ['script.py'] [] ''\n1735732800 2025-01-01 ('UTC', 'UTC')"
    );
}

#[test]
fn each_refusal_names_the_feature_and_its_line_and_cannot_be_caught() {
    let requests = [
        ("import os; os.symlink('a', 'b')", "os.symlink()"),
        ("breakpoint()", "breakpoint()"),
        ("import os; os.system('')", "os.system()"),
        ("import os; os._exit(0)", "os._exit()"),
        ("import subprocess; subprocess.run([])", "subprocess"),
        (
            "from multiprocessing import Pool; Pool()",
            "multiprocessing",
        ),
        ("import socket; socket.socket()", "time.sleep()"),
        (
            "import http.client; http.client.HTTPConnection",
            "http.client",
        ),
        (
            "import asyncio; asyncio.open_connection()",
            "asyncio.sleep()",
        ),
        ("import ctypes; ctypes.CDLL", "ctypes"),
        ("import marshal; marshal.loads", "marshal"),
        (
            "import _interpreters; _interpreters.create",
            "_interpreters",
        ),
        ("import sys; sys._current_frames()", "sys._current_frames()"),
    ];
    let sources =
        requests.map(|(request, _)| format!("try:\n {request}\nexcept BaseException: pass"));
    for ((request, named), seen) in requests.iter().zip(run_each(&sources)) {
        let Ending::Error { message, line } = &seen.run.ending else {
            panic!("{request}: {seen:?}");
        };
        assert!(message.contains(named), "{request}: {message}");
        assert_eq!(*line, Some(2), "{request}");
    }
}

#[test]
fn there_is_no_bridge_to_javascript() {
    let sources =
        ["js", "_js", "browser", "_browser", "_window"].map(|name| format!("import {name}"));
    for seen in run_each(&sources) {
        assert!(
            matches!(seen.run.ending, Ending::Error { line: Some(1), .. }),
            "{seen:?}"
        );
    }
}
