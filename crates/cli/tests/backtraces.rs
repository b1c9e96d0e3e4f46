mod common;

use std::process::Command;

use common::{check, check_source, finish};
use serde_json::Value;

/// Each way for `f{n}` to reach `NEXT`, and the frames that it leaves, outermost first.
const LINKS: [(&str, &[&str]); 10] = [
    ("def f{n}(): NEXT()", &["f{n}"]),
    ("f{n} = lambda: NEXT()", &["<lambda>"]),
    (
        "class C{n}:\n  def m(self): NEXT()\nf{n} = C{n}().m",
        &["C{n}.m"],
    ),
    (
        "class C{n}:\n  @property\n  def p(self): NEXT()\ndef f{n}(): C{n}().p",
        &["f{n}", "C{n}.p"],
    ),
    (
        "def d{n}(g):\n  def wrap(): g()\n  return wrap\n@d{n}\ndef f{n}(): NEXT()",
        &["d{n}.<locals>.wrap", "f{n}"],
    ),
    (
        "def g{n}(): yield NEXT()\ndef f{n}(): list(g{n}())",
        &["f{n}", "g{n}"],
    ),
    (
        "async def c{n}(): NEXT()\ndef f{n}(): c{n}().send(None)",
        &["f{n}", "c{n}"],
    ),
    (
        "def f{n}(k=2): f{n}(k - 1) if k else NEXT()",
        &["f{n}", "f{n}", "f{n}"],
    ),
    (
        "def f{n}(): sum(NEXT() for _ in 'a')",
        &["f{n}", "f{n}.<locals>.<genexpr>"],
    ),
    (
        "def f{n}(): sorted('a', key=lambda _: NEXT())",
        &["f{n}", "f{n}.<locals>.<lambda>"],
    ),
];

/// A script that fails at the end of a chain of calls, and the frames, innermost first.
fn chain(random: &mut fastrand::Rng, in_thread: bool) -> (String, Vec<String>) {
    let length = random.usize(1..7);
    let mut source = format!("import threading\ndef f{length}(): raise ValueError\n");
    let mut frames = if in_thread {
        vec![]
    } else {
        vec!["<module>".to_owned()]
    };
    for n in 0..length {
        let (text, names) = random.choice(LINKS).unwrap();
        let fill = |text: &str| {
            text.replace("{n}", &n.to_string())
                .replace("NEXT", &format!("f{}", n + 1))
        };
        source += &(fill(text) + "\n");
        frames.extend(names.iter().map(|name| fill(name)));
    }
    source += if in_thread {
        "threading.Thread(target=f0).start()\n"
    } else {
        "f0()\n"
    };
    frames.push(format!("f{length}"));
    frames.reverse();
    (source, frames)
}

fn own_frames(source: &str) -> Vec<Value> {
    let report = check_source(source, &["--json"]).json();
    let frames = report["findings"][0]["backtrace"]
        .as_array()
        .unwrap_or_else(|| panic!("{report}"));
    assert!(
        frames
            .iter()
            .enumerate()
            .all(|(index, frame)| frame["number"] == index)
    );
    frames
        .iter()
        .filter(|frame| frame["library"] != true)
        .cloned()
        .collect()
}

#[test]
fn a_chain_of_calls_gives_exactly_its_frames() {
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..40 {
        let (source, wanted) = chain(&mut random, round % 2 == 1);
        let frames = own_frames(&source);
        let functions: Vec<&str> = frames
            .iter()
            .map(|frame| frame["function"].as_str().unwrap())
            .collect();
        assert_eq!(functions, wanted, "{source}");
    }
}

#[test]
fn frames_and_lines_agree_with_cpython() {
    const TRACE: &str = "import sys, traceback
try: exec(sys.stdin.read(), {})
except ValueError as error:
    for frame, line in list(traceback.walk_tb(error.__traceback__))[:0:-1]: print(frame.f_code.co_name, line)";
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..10 {
        let (source, _) = chain(&mut random, false);
        let describe = |frame: &Value| {
            let name = frame["function"]
                .as_str()
                .unwrap()
                .rsplit('.')
                .next()
                .unwrap();
            format!("{name} {}\n", frame["line"])
        };
        let real = finish(
            Command::new("python3").args(["-c", TRACE]),
            source.as_bytes(),
        );
        assert_eq!(
            own_frames(&source).iter().map(describe).collect::<String>(),
            real.out,
            "{source}"
        );
    }
}

#[test]
fn max_frames_keeps_a_prefix_and_counts_the_rest() {
    let finding =
        |options: &[&str]| check("story/deep_victim.py", options).json()["findings"][0].take();
    let (whole, cut) = (
        finding(&["--json"]),
        finding(&["--json", "--max-frames", "2"]),
    );
    let all = whole["backtrace"].as_array().unwrap();
    assert_eq!(cut["backtrace"].as_array().unwrap(), &all[..2]);
    assert_eq!(cut["frames_omitted"], all.len() - 2);
}

#[test]
fn repeats_chains_groups_and_futures_are_shown() {
    for (name, source) in [
        (
            "cycle",
            "def even(n):\n    return odd(n - 1) if n else 1 / 0\ndef odd(n):\n    return even(n - 1)\neven(40)\n",
        ),
        (
            "chain",
            "def load():\n    try:\n        {}['a']\n    except KeyError:\n        int('x')\ntry:\n    load()\nexcept ValueError as error:\n    raise RuntimeError('no') from error\n",
        ),
        (
            "circular_chain",
            "a, b = KeyError('a'), OSError('b')\na.__cause__, b.__cause__ = b, a\nraise a\n",
        ),
        (
            "group",
            "def caught(f):\n    try:\n        f()\n    except Exception as error:\n        return error\nraise ExceptionGroup('two', [caught(lambda: 1 / 0), caught(lambda: [][0])])\n",
        ),
        (
            "future",
            "from concurrent.futures import ThreadPoolExecutor\ndef job(n):\n    return 1 / n\nwith ThreadPoolExecutor() as pool:\n    pool.submit(job, 0).result()\n",
        ),
    ] {
        insta::assert_snapshot!(name, check_source(source, &[]).out);
    }
}

#[test]
fn a_failures_arguments_are_as_they_were_when_it_was_raised() {
    let source = "\
import threading
box = []
worker = threading.Thread(target=box.append, args=(1,))
def first(items):
    return items[0]
try:
    first(box)
finally:
    worker.start()
    worker.join()
";
    let report = check_source(source, &["--json"]).json();
    let frame = &report["findings"][0]["backtrace"][0];
    assert_eq!(frame["arguments"][0]["value"], "[]", "{frame}");
}

#[test]
fn secrets_are_masked_unless_asked_for() {
    let source = "\
API_KEY = 'k-123456789'
def send(key, user): raise ValueError('refused ' + key)
def log_in(password, user): send(API_KEY, user)
log_in('hun' + 'ter22', 'ada')
";
    for format in ["text", "json", "markdown", "svg"] {
        let masked = check_source(source, &["--format", format]).out;
        assert!(
            masked.contains("ada")
                && !masked.contains("k-123456789")
                && !masked.contains("hunter22"),
            "{masked}"
        );
        let shown = check_source(source, &["--format", format, "--show-secrets"]).out;
        assert!(
            shown.contains("k-123456789") && shown.contains("hunter22"),
            "{shown}"
        );
    }
}
