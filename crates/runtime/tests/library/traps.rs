//! Things that crash RustPython, or go wrong in it, when its threads are fibers.

use std::cell::RefCell;
use std::rc::Rc;

use photofinish_program::{Choice, Ending, Program, Scheduler, ThreadId};
use photofinish_runtime::with_interpreter;

use crate::{SETUP, Seen, run};

/// `pause` lets the other thread in, and `both` runs a function in two threads.
const PRELUDE: &str = "
import threading
turns = 0
def pause():
    global turns
    turns += 1
def both(work):
    threads = [threading.Thread(target=work) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
";

fn with_threads(source: &str) -> Seen {
    run(&format!("{PRELUDE}{source}"))
}

#[test]
fn runaway_recursion_through_built_ins_does_not_overflow_a_stack() {
    for runaway in [
        "class C:\n def __getattr__(self, name): return getattr(self, name + 'x')\ngo = lambda: C().a",
        "class C:\n def __repr__(self): return repr(C())\ngo = lambda: repr(C())",
        "def go(_=0): return sorted([1], key=go)",
        "def go(*args, **kwargs): return go(*args, **kwargs)",
        "a, b = [], []\na.append(a)\nb.append(b)\ngo = lambda: a == b",
        "def go(): return go()",
    ] {
        let source = format!("{PRELUDE}{runaway}\nboth(go)");
        let seen =
            with_interpreter(|interpreter| Seen::of(&mut interpreter.load(&source).unwrap()));
        let refused = matches!(&seen.run.ending, Ending::Error { message, .. } if ["ecurs", "nest more deeply"].iter().any(|it| message.contains(it)));
        let raised = seen
            .raised
            .as_ref()
            .is_some_and(|raised| raised.starts_with("RecursionError"));
        assert!(refused || raised, "{runaway}: {seen:?}");
    }
}

#[test]
fn nine_hundred_plain_calls_fit_in_a_thread() {
    let seen = with_threads(
        "
def deep(n): return deep(n - 1) + 1 if n else 0
both(lambda: print(deep(900)))",
    );
    assert_eq!(seen.finished(), "900\n900");
}

#[test]
fn deeply_nested_source_compiles_from_a_thread() {
    let seen = with_threads("both(lambda: print(eval('(' * 90 + '1' + ',)[0]' * 90)))");
    assert_eq!(seen.finished(), "1\n1");
}

#[test]
fn an_rlock_excludes_other_threads() {
    let seen = with_threads(
        "
lock = threading.RLock()
def work():
    with lock, lock:
        pause()
both(work)
print(turns)",
    );
    assert_eq!(seen.finished(), "2");
}

#[test]
fn threads_have_their_own_identity_locals_and_context() {
    let seen = with_threads(
        "
import contextvars
local, variable, seen = threading.local(), contextvars.ContextVar('v'), []
def work():
    assert not hasattr(local, 'me') and variable.get(None) is None
    local.me = threading.get_ident()
    variable.set(local.me)
    pause()
    assert local.me == variable.get() == threading.get_ident()
    seen.append(local.me)
both(work)
both(work)
print(len(set(seen)))",
    );
    assert_eq!(seen.finished(), "4");
}

#[test]
fn concurrent_reprs_of_a_dataclass_are_not_taken_for_recursion() {
    let seen = with_threads(
        "
import dataclasses
@dataclasses.dataclass
class Point:
    x: int = 1
    y: int = 2
point = Point()
both(lambda: print(repr(point)))",
    );
    assert_eq!(seen.finished(), "Point(x=1, y=2)\nPoint(x=1, y=2)");
}

#[test]
fn concurrent_reprs_of_a_list_are_not_taken_for_recursion() {
    let seen = with_threads(
        "
class Item:
    def __repr__(self):
        pause()
        return 'item'
items = [Item()]
both(lambda: print(repr(items)))",
    );
    assert_eq!(seen.finished(), "[item]\n[item]");
}

#[test]
fn an_empty_simple_queue_blocks_and_times_out() {
    let seen = with_threads(
        "
import queue
jobs = queue.SimpleQueue()
try:
    jobs.get(timeout=60)
except queue.Empty:
    threading.Timer(60, jobs.put, ['late']).start()
print(jobs.get())",
    );
    assert_eq!(seen.finished(), "late");
}

#[test]
fn a_context_variable_is_not_cached_across_contexts() {
    let seen = run("
import contextvars
variable = contextvars.ContextVar('v', default='unset')
for n in range(50):
    contextvars.Context().run(lambda: (variable.set(n), variable.get()))
    assert contextvars.Context().run(variable.get) == 'unset'");
    seen.finished();
}

#[test]
fn a_reused_thread_has_the_usual_recursion_limit() {
    let seen = with_threads(
        "
import sys
both(lambda: print(sys.getrecursionlimit()))
both(lambda: sys.setrecursionlimit(200))",
    );
    assert_eq!(seen.finished(), "1000\n1000");
}

#[test]
fn a_finaliser_that_touches_shared_state_forbids_safe() {
    for noisy in [
        "class noisy:\n def __del__(self): pause()",
        "def steps():\n try: yield\n finally: pause()\ndef noisy():\n made = steps()\n next(made)\n return made",
    ] {
        let seen = with_threads(&format!(
            "{noisy}\nslots = [noisy()]\ndef work():\n slots[0] = noisy()\n slots[0] = 1\nboth(work)"
        ));
        seen.finished();
        assert!(seen.run.untracked.is_some(), "{noisy}");
    }
}

#[test]
fn pausing_while_the_interpreter_holds_a_lock_does_not_block_it() {
    let indexed = "
class Indexed:
    def __len__(self): return 4
    def __getitem__(self, index):
        pause()
        return range(4)[index]
";
    for source in [
        format!("{indexed}shared = iter(Indexed())\nboth(lambda: next(shared))"),
        format!("{indexed}shared = reversed(Indexed())\nboth(lambda: next(shared))"),
        format!("{indexed}error = ValueError()\ndef work(): error.args = Indexed()\nboth(work)"),
        "
import itertools
class Number(float):
    def __add__(self, other):
        pause()
        return Number(1)
shared = itertools.count(Number(0))
both(lambda: next(shared))"
            .to_owned(),
    ] {
        with_threads(&source).finished();
    }
}

#[test]
fn a_cache_survives_eviction_while_its_function_is_paused() {
    let seen = with_threads(
        "
import functools
@functools.lru_cache(maxsize=1)
def double(n):
    pause()
    return n * 2
both(lambda: print([double(n % 2) for n in range(4)]))",
    );
    assert_eq!(seen.finished(), "[0, 2, 0, 2]\n[0, 2, 0, 2]");
}

#[test]
fn printing_a_value_that_pauses_is_not_reentrant() {
    let seen = with_threads(
        "
class Slow:
    def __str__(self):
        pause()
        return 'slow'
both(lambda: print('a', Slow(), 'line'))",
    );
    assert_eq!(seen.finished(), "a slow line\na slow line");
}

#[test]
fn clocks_and_the_collector_stay_off_the_host() {
    let seen = with_threads("
import datetime, gc, time
def work():
    started = time.monotonic(), time.perf_counter(), time.time_ns() / 1e9
    time.sleep(3600)
    for _ in range(3000):
        cycle = []
        cycle.append(cycle)
    ended = time.monotonic(), time.perf_counter(), time.time_ns() / 1e9
    print(gc.collect(), datetime.datetime.now().hour, {round(b - a) for a, b in zip(started, ended)})
both(work)");
    assert_eq!(seen.finished(), "0 13 {3600}\n0 13 {3600}");
}

struct StoppingAfter(u32);

impl Scheduler for StoppingAfter {
    fn choose(&mut self, choice: &Choice<'_>) -> Option<ThreadId> {
        self.0 = self.0.checked_sub(1)?;
        Some(choice.ready[self.0 as usize % choice.ready.len()])
    }
}

#[test]
fn a_run_can_be_stopped_anywhere_and_leaves_nothing_behind() {
    let source = "
import asyncio, logging, threading
from concurrent.futures import ThreadPoolExecutor
done = False
def stubborn():
    while True:
        try:
            logging.warning('working')
            return done
        except BaseException:
            pass
async def main():
    async with asyncio.TaskGroup() as group:
        group.create_task(asyncio.to_thread(stubborn))
        group.create_task(asyncio.sleep(1))
with ThreadPoolExecutor(2) as pool:
    results = pool.map(lambda _: stubborn(), 'ab')
    asyncio.run(main())
    print(list(results), len(logging.root.handlers))
";
    with_interpreter(|interpreter| {
        let mut script = interpreter.load(source).unwrap();
        let whole = Seen::of(&mut script);
        assert_eq!(whole.finished(), "[False, False] 1");
        for steps in (0..1000).step_by(37) {
            let stopped = script.run(&SETUP, Rc::new(RefCell::new(StoppingAfter(steps))));
            assert_eq!(stopped.ending, Ending::Stopped, "after {steps} steps");
            assert_eq!(Seen::of(&mut script), whole, "after {steps} steps");
        }
    });
}

#[test]
fn identities_do_not_depend_on_addresses() {
    let source = format!(
        "{PRELUDE}
class Thing: pass
both(lambda: print(id(Thing()), hash(Thing()), Thing(), object(), lambda: 0, threading.Lock()))"
    );
    assert_eq!(run(&source).finished(), run(&source).finished());
}

#[test]
fn the_library_forgets_each_run() {
    let seen = run(include_str!(
        "../../../../tests/corpus/library/state_is_fresh.py"
    ));
    assert!(seen.finished().ends_with("\nonce"));
}
