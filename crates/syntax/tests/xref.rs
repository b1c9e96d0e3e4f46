use std::collections::BTreeSet;

use photofinish_report::xref::{Use, Uses};
use photofinish_syntax::xref::xref;

fn calls(source: &str) -> Vec<String> {
    let calls = xref(source).unwrap().calls.into_iter();
    calls
        .map(|call| format!("{} {} > {}", call.line, call.caller, call.callee))
        .collect()
}

fn references(source: &str) -> Vec<String> {
    let references = xref(source).unwrap().references.into_iter();
    references
        .map(|one| {
            format!(
                "{} {} {:?} {}",
                one.line, one.function, one.access, one.variable
            )
        })
        .collect()
}

#[test]
fn shadows_comments_and_strings_are_not_uses() {
    let source = "\
n = 0
def local():
    n = 1  # n
    return n, 'n', [n for n in ()]
def parameter(n): return n
def real():
    global n
    n += 1
    return f'{n}'
class C:
    n = 2
    def method(self): return n
";
    assert_eq!(
        references(source),
        [
            "1 <module> Write n",
            "8 real Read n",
            "8 real Write n",
            "9 real Read n",
            "11 C Write C.n",
            "12 C.method Read n"
        ]
    );
}

#[test]
fn a_closure_variable_is_named_by_its_function() {
    let source = "def outer():\n    n = m = 0\n    def inner():\n        nonlocal n\n        n = 1\n    inner()\n";
    assert_eq!(
        references(source),
        [
            "2 outer Write outer.<locals>.n",
            "5 outer.<locals>.inner Write outer.<locals>.n"
        ]
    );
    assert_eq!(calls(source), ["6 outer > outer.<locals>.inner"]);
}

#[test]
fn methods_properties_and_libraries_are_resolved() {
    let source = "\
import time as clock
from threading import Lock
class Base:
    def __init__(self): self.lock = Lock()
    def work(self): self.lock.acquire()
    @property
    def level(self): return 1
class Child(Base):
    def work(self): super().work()
child = Child()
child.work()
clock.sleep(child.level)
";
    assert_eq!(
        calls(source),
        [
            "4 Base.__init__ > threading.Lock",
            "5 Base.work > threading.Lock.acquire",
            "6 Base > property",
            "9 Child.work > super",
            "9 Child.work > Base.work",
            "10 <module> > Child",
            "10 <module> > Base.__init__",
            "11 <module> > Child.work",
            "12 <module> > time.sleep",
            "12 <module> > Base.level",
        ]
    );
}

#[test]
fn a_function_given_to_a_thread_is_called() {
    let source = "\
import threading
from concurrent.futures import ThreadPoolExecutor
def a(): pass
def b(): pass
class Worker(threading.Thread):
    def run(self): pass
threads = [threading.Thread(target=f) for f in (a, b)]
threading.Timer(1, a)
with ThreadPoolExecutor() as pool: pool.submit(b)
Worker().start()
";
    let handed = xref(source)
        .unwrap()
        .calls
        .into_iter()
        .filter(|call| call.in_thread);
    let handed: Vec<String> = handed
        .map(|call| format!("{} {}", call.line, call.callee))
        .collect();
    assert_eq!(handed, ["7 a", "7 b", "8 a", "9 b", "10 Worker.run"]);
}

#[test]
fn a_call_through_a_parameter_is_listed_as_unresolved() {
    let found = xref("def f(): pass\ndef g(f, x):\n    f()\n    x.y()\n").unwrap();
    let unresolved: Vec<_> = found
        .unresolved
        .iter()
        .map(|call| (call.line, call.callee.as_str()))
        .collect();
    assert_eq!(
        (found.calls.len(), unresolved),
        (0, vec![(3, "f"), (4, "x.y")])
    );
}

#[test]
fn picking_an_attribute_lists_unknown_objects_but_not_other_classes() {
    let source = "\
class A:
    def set(self): self.x = 1
class B:
    def set(self): self.x = 2
def peek(thing): return thing.x
";
    let found = xref(source).unwrap();
    let Some(Uses::Accesses {
        variable,
        references,
    }) = found.at(2, 24)
    else {
        panic!()
    };
    assert_eq!(
        (
            variable,
            references.iter().map(|one| one.line).collect::<Vec<_>>()
        ),
        ("A.x", vec![2, 5])
    );
}

#[test]
fn changing_a_container_reads_its_variable_and_is_marked() {
    let found = xref("d = {}\nd['a'] = 1\nd.clear()\nd.get(1)\ndel d[1][2]\n").unwrap();
    let uses: Vec<_> = found
        .references
        .iter()
        .skip(1)
        .map(|one| (one.access, one.mutates))
        .collect();
    assert_eq!(
        uses,
        [
            (Use::Read, true),
            (Use::Read, true),
            (Use::Read, false),
            (Use::Read, true)
        ]
    );
}

#[test]
fn cycles_and_odd_corners_end() {
    for source in [
        "a = b\nb = a\na()\n",
        "class A(B): pass\nclass B(A): pass\nA().f()\n",
        "x = [x]\nfor x in x: x()\n",
        "def f[T](a: (lambda: T) = lambda: 1) -> [q for q in T]:\n    return T\ntype U = lambda: 1\n",
        "class C[T]:\n    x: (lambda: 1)\n    y: [i for i in T] = 2\nC().x()\n",
    ] {
        assert!(
            xref(source)
                .unwrap()
                .calls
                .iter()
                .all(|call| call.caller == "<module>"),
            "{source}"
        );
    }
    assert_eq!(xref("x = 1\ndef f(:\n").unwrap_err().line, Some(2));
}

#[test]
fn generated_programs_give_exactly_their_calls_and_references() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..300 {
        let functions = random.usize(1..6);
        let mut lines = vec!["g0 = g1 = g2 = 0".to_owned()];
        let (mut want_calls, mut want_references) = (BTreeSet::new(), BTreeSet::new());
        want_references.extend((0..3).map(|global| format!("1 <module> Write g{global}")));
        for own in 0..functions {
            let (hidden_function, hidden_global) =
                (random.usize(..functions + 2), random.usize(..5));
            lines.push(format!("def f{own}(f{hidden_function}, g{hidden_global}):"));
            let declared: Vec<_> = (0..3)
                .filter(|&global| global != hidden_global)
                .map(|global| format!("g{global}"))
                .collect();
            lines.push(format!("    global {}", declared.join(", ")));
            for _ in 0..random.usize(1..8) {
                let (callee, global, line) = (
                    random.usize(..functions),
                    random.usize(..3),
                    lines.len() + 1,
                );
                let (f, g) = (format!("f{callee}"), format!("g{global}"));
                let (text, inner, call, access) = match random.usize(..8) {
                    0 => (format!("{f}()"), "", true, None),
                    1 => (
                        format!("{g} = '{f}()'  # {f}({g})"),
                        "",
                        false,
                        Some("Write"),
                    ),
                    2 => (
                        format!("lambda: {f}({g})"),
                        ".<locals>.<lambda>",
                        true,
                        Some("Read"),
                    ),
                    3 => (format!("lambda {f}, {g}: {f}({g})"), "", false, None),
                    4 => (format!("[{f}({g}) for _ in ()]"), "", true, Some("Read")),
                    5 => (format!("[{f}({g}) for {f}, {g} in ()]"), "", false, None),
                    6 => (
                        format!("({f}({g}) for _ in ())"),
                        ".<locals>.<genexpr>",
                        true,
                        Some("Read"),
                    ),
                    _ => (format!("for {g} in (): pass"), "", false, Some("Write")),
                };
                lines.push(format!("    {text}"));
                if call && callee != hidden_function {
                    want_calls.insert(format!("{line} f{own}{inner} > {f}"));
                }
                if let Some(access) = access.filter(|_| global != hidden_global) {
                    want_references.insert(format!("{line} f{own}{inner} {access} {g}"));
                }
            }
        }
        let source = lines.join("\n");
        assert_eq!(BTreeSet::from_iter(calls(&source)), want_calls, "{source}");
        let globals = references(&source)
            .into_iter()
            .filter(|one| !one.contains("<locals>.g") && !one.contains("<locals>.f"));
        assert_eq!(BTreeSet::from_iter(globals), want_references, "{source}");
    }
}
