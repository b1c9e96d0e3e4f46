//! One test program, as each has to link the interpreter.

mod causes;
mod compatibility;
mod corpus;
mod exercises;
mod files;
mod fixes;
mod modules;
mod named;
mod reach;
mod recordings;
mod references;
mod schedules;
mod size;
mod soundness;
mod stepping;
mod supplies;
mod trust;
mod verdicts;

use photofinish_engine::Timeless;
use photofinish_report::Report;
use photofinish_report::options::Options;

const COUNTER: &str = "\
import threading
counter = 0
def work():
    global counter
    seen = counter  # photofinish: read
    counter = seen + 1  # photofinish: write
threads = [threading.Thread(target=work) for _ in range(2)]
for t in threads:
    t.start()
for t in threads:
    t.join()
assert counter == 2
";

/// Limited by runs alone, so that no test depends on the speed of the machine.
fn within(runs: u64) -> Options {
    Options {
        seconds: None,
        executions: Some(runs),
        ..Options::default()
    }
}

fn check(source: &str, options: &Options) -> Report {
    photofinish_engine::check(source, options, &mut Timeless)
}

fn replay(source: &str, schedule: &str) -> Report {
    photofinish_engine::replay(source, schedule, &within(1), &mut Timeless)
}
