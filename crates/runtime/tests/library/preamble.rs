//! A run that skips the script's preamble against one that does not.

use std::cell::RefCell;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use photofinish_program::{Choice, Program, Run, Scheduler, Setup, Step, ThreadId};
use photofinish_runtime::{Detail, Script, with_interpreter};

use crate::{SETUP, round_robin, run};

const SHORT: Setup = Setup {
    step_bound: 3_000,
    ..SETUP
};

struct Shuffle(fastrand::Rng, Vec<String>);

impl Scheduler for Shuffle {
    fn choose(&mut self, choice: &Choice<'_>) -> Option<ThreadId> {
        self.1.push(choice.at_yield_point.to_string());
        self.0.choice(choice.ready.iter().copied())
    }

    fn stepped(&mut self, step: &Step<'_>) {
        self.1.push(format!("{step:?}"));
    }
}

fn shuffled(script: &mut Script<'_>, seed: u64) -> (Run, Vec<String>) {
    let scheduler = Rc::new(RefCell::new(Shuffle(
        fastrand::Rng::with_seed(seed),
        Vec::new(),
    )));
    let run = script.run(&SHORT, scheduler.clone());
    (run, std::mem::take(&mut scheduler.borrow_mut().1))
}

/// How many statements are shared, having made sure that it changes no run.
fn shared(source: &str) -> usize {
    with_interpreter(|interpreter| {
        let Ok(mut script) = interpreter.load(source) else {
            return 0;
        };
        // The first may import what later ones find there.
        shuffled(&mut script, 0);
        let whole = Vec::from_iter((0..5).map(|seed| shuffled(&mut script, seed)));
        let statements = script.share_preamble(&SHORT, 0);
        for round in 0..2 {
            for (seed, whole) in (0..).zip(&whole) {
                let resumed = shuffled(&mut script, seed);
                assert_eq!(resumed.0, whole.0, "round {round} of:\n{source}");
                assert!(resumed.1 == whole.1, "other steps in:\n{source}");
            }
            script.record(&SHORT, round_robin(), Detail::Near(Vec::new()));
        }
        statements
    })
}

/// The preamble, and a function that two threads run before the script prints `shown`.
fn script(preamble: &str, work: &str, shown: &str) -> String {
    format!(
        "import threading\n{preamble}\ndef work():\n    {work}\n\
         threads = [threading.Thread(target=work) for _ in 'ab']\n\
         for t in threads: t.start()\nfor t in threads: t.join()\nprint({shown})\n"
    )
}

#[test]
fn whatever_a_run_does_to_shared_objects_is_undone() {
    for (preamble, work, shown) in [
        ("n = 0", "global n, m; n += 1; m = 1", "n, list(globals())"),
        ("a = 0; b = 1", "globals().pop('a', 0)", "list(globals())"),
        ("a = [3, 1]", "a.append(0); a.sort(); a[0] += 1", "a"),
        (
            "d = {1: 0, 2: 0}",
            "d[1] += 1; d[1.0] += 1; d[3, 4] = 1",
            "d",
        ),
        ("d = {'a': 1, 'b': 2}", "d['a'] = d.pop('a', 0) + 1", "d"),
        ("class K: pass\nd = {K(): 0}", "d[K()] = 1", "len(d), d"),
        ("s = {9, 2, 1, 17}", "s.add(len(s)); list(s)", "s"),
        ("s = {15, 7, 0, 8}", "print(list(s))", "s"),
        (
            "class C: n = 0",
            "C.n += 1; C.m = hasattr(C, 'm')",
            "C.n, C.m",
        ),
        (
            "class C: __slots__ = 'n'\nc = C()",
            "c.n = getattr(c, 'n', 0) + 1",
            "c.n, c",
        ),
        (
            "class A: pass\nclass B: pass\na = A()",
            "print(type(a)); a.__class__ = B; a.__dict__ = {'n': len(vars(a))}",
            "vars(a)",
        ),
        (
            "def f(seen=[]): seen.append(1); return len(seen)",
            "print(f()); f.__defaults__ = ([0],); f.calls = getattr(f, 'calls', 0) + 1",
            "f.calls",
        ),
        (
            "def make(n=0):\n    def add():\n        nonlocal n\n        n += 1\n        return n\n    return add\nadd = make()",
            "add()",
            "add()",
        ),
        (
            "import collections as c\no = c.OrderedDict(a=1, b=2); d = c.defaultdict(list); q = c.deque('ab', 3)",
            "o.move_to_end(next(iter(o))); o['c'] = 1; d[len(d)].append(1); q.append(1)",
            "o, d, q",
        ),
        (
            "import heapq, bisect, random\nh = [1, 5]",
            "heapq.heappush(h, 0); bisect.insort(h, 3); random.shuffle(h)",
            "h",
        ),
        (
            "class A: pass\nclass B: pass\nclass C(A): pass",
            "print(C.__name__, C.__doc__, C.__mro__); C.__name__ = C.__doc__ = 'D'; C.__bases__ = (B,)",
            "C",
        ),
        (
            "class N: a = 0\nn = N(); b = [[0], {'k': [0]}]",
            "setattr(n, 'a', n.a + 1); vars(n).update(b=len(vars(n))); b[0] += [1]; b[1]['k'] *= 2",
            "n, b",
        ),
        (
            "import operator as o, json\nclass C: pass\nc = C(); a = [0]; d = {}; s = {1}",
            "object.__setattr__(c, 'n', len(vars(c))); o.setitem(a, 0, a[0] + 1); d.setdefault(len(d), 1); s.__ior__({len(s) + 1}); list(map(a.append, 'x'))",
            "c.n, a, d, s",
        ),
        (
            "import dataclasses as d\n@d.dataclass\nclass P:\n    xs: list[int] = d.field(default_factory=list)\np = P()",
            "p.xs.append(P())",
            "p",
        ),
        (
            "import enum\nclass F(enum.Flag): A = 1; B = 2\nf = F.A",
            "global f; f ^= F.A | F.B",
            "f",
        ),
        (
            "import abc\nclass A(abc.ABC): pass\nclass B: pass",
            "print(issubclass(B, A))",
            "issubclass(B, A), A.register(B)",
        ),
        (
            "lock = threading.Lock()",
            "print(lock.acquire(False))",
            "lock.locked()",
        ),
    ] {
        let source = script(preamble, work, shown);
        let statements = shared(&source);
        let at_least = 2 + preamble
            .lines()
            .filter(|it| !it.starts_with([' ', '@']))
            .count();
        assert!(statements >= at_least, "{statements} of:\n{source}");
    }
}

#[test]
fn the_preamble_ends_before_what_cannot_be_undone() {
    for (first, work) in [
        ("b = bytearray(1)", "b[0] += 1; print(b)"),
        ("it = iter(range(9))", "print(next(it))"),
        ("g = (n for n in 'abc')", "print(next(g))"),
        (
            "q = __import__('queue').Queue()",
            "q.put(1); print(q.qsize())",
        ),
        ("e = ValueError()", "print(e.__traceback__)"),
        ("n = __import__('random').random()", "print(n)"),
        ("t = __import__('time').time()", "pass"),
        ("f = __import__('functools').cache(print)", "f(1)"),
        ("print('hello')", "pass"),
        ("open('log', 'w').close()", "pass"),
        ("held = threading.Lock().acquire()", "pass"),
    ] {
        assert_eq!(shared(&script(first, work, "0")), 1, "{first}");
    }
}

#[test]
fn a_script_that_can_tell_when_objects_die_shares_nothing() {
    let work = "class C:\n        def __del__(self): pass";
    assert_eq!(shared(&script("box = []", work, "0")), 0);
    assert_eq!(shared(&script("import gc", "pass", "0")), 0);
}

#[test]
fn no_run_of_the_corpus_changes() {
    let corpus = Path::new("../../tests/corpus");
    let folders = ["classic", "field", "language", "size"].map(|it| corpus.join(it));
    let files = folders.iter().flat_map(|it| fs::read_dir(it).unwrap());
    let sources = files.filter_map(|it| fs::read_to_string(it.unwrap().path()).ok());
    let counts = Vec::from_iter(sources.map(|source| shared(&source)));
    let sharing = counts.iter().filter(|&&it| it > 0).count();
    assert!(
        10 * sharing > 8 * counts.len(),
        "{sharing} of {}",
        counts.len()
    );
}

#[test]
fn a_long_script_is_one_module_though_it_is_compiled_in_pieces() {
    let filler = "'not the docstring'\nn += 1\n".repeat(400);
    let seen = run(&format!(
        "'The docstring.'\nfrom __future__ import annotations\nn = 0\n{filler}\
         def f(a: missing): pass\nprint(__doc__, n, f.__annotations__)"
    ));
    assert_eq!(seen.finished(), "The docstring. 400 {'a': 'missing'}");
    let awaits = format!("import asyncio\nn = await asyncio.sleep(0, 1)\n{filler}print(n)");
    assert_eq!(run(&awaits).finished(), "401");
}
