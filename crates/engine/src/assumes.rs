//! What a search took on trust, as a report has it.

use photofinish_search::{Assumption, SEARCHED_DEADLINES, ValueSets};

pub fn of_search(search: &ValueSets) -> Vec<String> {
    let all = search.assumes();
    let is_implied =
        |assumption| assumption == Assumption::OneHoldUp && all.has(Assumption::HoldUpLengths);
    let sets = search
        .searches()
        .filter(|it| it.results().executions > 0)
        .count();
    let is_timed = all.has(Assumption::OneHoldUp) || all.has(Assumption::HoldUpLengths);
    let told = all.iter().filter(|&assumption| !is_implied(assumption));
    told.map(|assumption| sentence(assumption, sets, is_timed))
        .collect()
}

fn sentence(assumption: Assumption, sets: usize, is_timed: bool) -> String {
    match assumption {
        Assumption::RandomValues if sets == 1 => {
            "Other random values go like the one set that was tried.".into()
        }
        Assumption::RandomValues if is_timed => format!(
            "Other random values go like the {sets} sets that were tried. Hold-ups were only sampled \
             under all but the first."
        ),
        Assumption::RandomValues => {
            format!("Other random values go like the {sets} sets that were tried.")
        }
        Assumption::LongTimeouts => {
            "No timeout of over 2 s runs out early because a thread is slow.".into()
        }
        Assumption::OneHoldUp => {
            "A busy machine holds up only one thread or event loop, once.".into()
        }
        Assumption::HoldUpLengths => format!(
            "A busy machine holds up only one thread or event loop, once, and for no more than \
             {SEARCHED_DEADLINES} sleeps or timeouts in a row. Longer hold-ups were only sampled."
        ),
        Assumption::ClockOrder => {
            "It does not matter which of two threads reads the clock first.".into()
        }
        Assumption::SetOrder => {
            "The order of a set does not matter. CPython's can change from one run to the next."
                .into()
        }
        Assumption::Idents => {
            "No thread is given the ident of one that has ended, though CPython can do that.".into()
        }
        Assumption::Durations => {
            "It does not matter how long the threads are measured to take.".into()
        }
        Assumption::Replies => "Servers answer as the stand-in did. No request was sent.".into(),
        Assumption::Imports => "An import adds one finished module to sys.modules. CPython adds it half made, and those that it needs too.".into(),
        Assumption::IdleWorkers => {
            "A pool knows which of its workers are idle, though CPython's count can lag.".into()
        }
    }
}
