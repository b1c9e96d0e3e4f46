//! The Python that scripts see: its language, its library and its walls.

mod explore;
mod lifetimes;
mod modules;
mod preamble;
mod sandbox;
mod semantics;
mod traps;

use std::cell::RefCell;
use std::rc::Rc;

use photofinish_program::{
    Choice, Ending, Run, Scheduler, Setup, SharedScheduler, ThreadId, ValuesSeed,
};
use photofinish_report::recording::Recording;
use photofinish_runtime::{Detail, Script, with_interpreter};

const SETUP: Setup = Setup::plain(ValuesSeed(0), 5_000_000);

/// Switches threads as often as it can, which is when the interpreter's traps are sprung.
struct RoundRobin;

impl Scheduler for RoundRobin {
    fn choose(&mut self, choice: &Choice<'_>) -> Option<ThreadId> {
        let last = choice
            .ready
            .iter()
            .position(|&thread| thread == choice.last);
        Some(choice.ready[last.map_or(0, |at| (at + 1) % choice.ready.len())])
    }
}

fn round_robin() -> SharedScheduler {
    Rc::new(RefCell::new(RoundRobin))
}

/// What one run did.
#[derive(Debug, Clone, PartialEq)]
struct Seen {
    /// Standard output, in order.
    output: String,
    /// The uncaught exception, as `Class: message`.
    raised: Option<String>,
    run: Run,
}

impl Seen {
    fn of(script: &mut Script<'_>) -> Self {
        let (run, recording): (Run, Recording) =
            script.record(&SETUP, round_robin(), Detail::Near(Vec::new()));
        let lines = recording.output.iter().filter(|line| !line.standard_error);
        let raised = recording.failure.map(|failure| failure.exception);
        Self {
            output: lines.map(|line| format!("{}\n", line.text)).collect(),
            raised: raised.map(|raised| format!("{}: {}", raised.class, raised.message)),
            run,
        }
    }

    #[track_caller]
    fn finished(&self) -> &str {
        assert_eq!(self.run.ending, Ending::Finished, "{self:#?}");
        self.output.trim_end()
    }
}

/// Runs each script twice, in one interpreter, and requires that the second run repeats the first.
fn run_each<S: AsRef<str> + Sync>(sources: &[S]) -> Vec<Seen> {
    with_interpreter(|interpreter| {
        let run_twice = |source: &S| {
            let source = source.as_ref();
            let mut script = interpreter
                .load(source)
                .unwrap_or_else(|error| panic!("{error}"));
            let first = Seen::of(&mut script);
            assert_eq!(
                Seen::of(&mut script),
                first,
                "the second run differs for:\n{source}"
            );
            first
        };
        sources.iter().map(run_twice).collect()
    })
}

fn run(source: &str) -> Seen {
    run_each(&[source]).remove(0)
}
