//! On generated scripts, DPOR and the reductions see every outcome that trying every schedule does.

use std::collections::BTreeSet;

use fastrand::Rng;
use photofinish_runtime::{Script, with_interpreter};
use photofinish_search::{
    Config, Ending, Enumeration, HARD_STEP_LIMIT, Runner, Search, Setup, Strategy, ValuesSeed,
};

/// A script with more schedules is tried with at most two preemptions instead.
const MOST_SCHEDULES: usize = 3_000;

/// A kind of shared state, named `s`: how to make it, how to show it, and what a thread can do.
struct Kind {
    setup: String,
    shown: String,
    operations: Vec<String>,
}

/// The file has a paragraph for each kind. `;;` stands for a line break.
fn kinds() -> Vec<Kind> {
    let kind = |paragraph: &str| {
        let lines = paragraph.lines().filter(|line| !line.starts_with('#'));
        let mut lines = lines.map(|line| line.replace(";;", "\n"));
        Kind {
            setup: lines.next().unwrap(),
            shown: lines.next().unwrap(),
            operations: lines.collect(),
        }
    };
    include_str!("shared_state.txt")
        .split("\n\n")
        .map(kind)
        .collect()
}

/// The last body is the main thread's. Default arguments keep the steps few.
fn script(kind: &Kind, bodies: &[Vec<&str>]) -> String {
    let mut text = format!("import threading\nx = 0\n{}\n", kind.setup);
    for (index, body) in bodies.iter().enumerate() {
        text += &format!("def body{index}(s=s, print=print, Exception=Exception):\n    global x\n");
        for (turn, operation) in body.iter().enumerate() {
            let operation = operation.replace('\n', "\n        ");
            text += &format!(
                "    r = None\n    try:\n        {operation}\n    except Exception:\n        \
                 r = 'raised'\n    r{turn} = r\n"
            );
        }
        let results: Vec<_> = (0..body.len()).map(|turn| format!("r{turn}")).collect();
        text += &format!("    print({index}, {})\n", results.join(", "));
    }
    let last = bodies.len() - 1;
    text += &format!("def main(own=body{last}):\n");
    for index in 0..last {
        text += &format!("    t = threading.Thread(target=body{index})\n");
        text += &format!("    start{index}, join{index} = t.start, t.join\n");
    }
    let each =
        |call: &str| String::from_iter((0..last).map(|index| format!("    {call}{index}()\n")));
    text + &format!(
        "{}    own()\n{}main()\nprint({})\n",
        each("start"),
        each("join"),
        kind.shown
    )
}

/// `None` if the search owns that it is no proof.
fn reduced(script: &mut Script<'_>, source: &str, strategy: Strategy) -> Option<BTreeSet<String>> {
    let mut search = Search::new(Config {
        all: true,
        ..Config::new(strategy, 0)
    });
    let mut runner = Runner::default();
    while !search.is_over() && !search.covered_ordinary() {
        search.advance(&mut runner, script);
    }
    let results = search.results();
    assert_eq!(results.error, None, "{source}");
    let outcomes = results
        .outcomes
        .iter()
        .map(|group| group.simplest.run.outcome.output.clone());
    let stuck = results
        .bugs
        .iter()
        .filter_map(|bug| stuck(&bug.group.simplest.run.ending, source));
    search
        .covered_ordinary()
        .then(|| outcomes.chain(stuck).collect())
}

fn stuck(ending: &Ending, source: &str) -> Option<String> {
    match ending {
        Ending::Finished => None,
        Ending::Deadlock(_) | Ending::Hang(_) => Some("stuck".into()),
        other => panic!("{other:?} in\n{source}"),
    }
}

/// The outcomes, and whether they are those of every schedule with so many preemptions.
fn unreduced(script: &mut Script<'_>, source: &str, preemptions: u32) -> (BTreeSet<String>, bool) {
    let setup = Setup::plain(ValuesSeed(0), HARD_STEP_LIMIT);
    let (mut runner, mut every) = (Runner::default(), Enumeration::new(preemptions));
    let mut runs = std::iter::from_fn(|| every.next(&mut runner, script, &setup).map(|it| it.run));
    let first = runs.by_ref().take(MOST_SCHEDULES);
    let outcomes = first
        .filter(|run| run.ending != Ending::Void)
        .map(|run| stuck(&run.ending, source).unwrap_or(run.outcome.output))
        .collect();
    (outcomes, runs.next().is_none())
}

fn compare(sources: Vec<String>) {
    let (mut faults, mut exact, mut by_reduction) = (Vec::new(), 0, 0);
    with_interpreter(|interpreter| {
        for source in &sources {
            let loaded = interpreter.load(source);
            let mut script = loaded.unwrap_or_else(|error| panic!("{error} in\n{source}"));
            let searches = [Strategy::Dpor, Strategy::Reductions]
                .map(|strategy| Some((strategy, reduced(&mut script, source, strategy)?)));
            if searches.iter().all(Option::is_none) {
                continue;
            }
            by_reduction += usize::from(searches[1].is_some());
            let (mut expected, complete) = unreduced(&mut script, source, u32::MAX);
            exact += usize::from(complete);
            if !complete {
                expected.extend(unreduced(&mut script, source, 2).0);
            }
            for (strategy, found) in searches.into_iter().flatten() {
                if !found.is_superset(&expected) || (complete && found != expected) {
                    faults.push(format!(
                        "{source}{strategy:?} saw {found:?}\nand not {expected:?}\n"
                    ));
                }
            }
        }
    });
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults.join("\n")
    );
    assert!(
        by_reduction * 2 > sources.len(),
        "only {by_reduction} of {} were reduced",
        sources.len()
    );
    assert!(
        exact * 2 > sources.len(),
        "only {exact} of {} were compared in full",
        sources.len()
    );
}

/// Without `CAMPAIGN`, a seeded quarter of the pairs of each kind.
#[test]
fn every_pair_of_operations_on_every_kind_of_state() {
    let share = std::env::var("CAMPAIGN").map_or(4, |_| 1);
    let mut all = Vec::new();
    for kind in kinds() {
        let mut sources = Vec::new();
        for (index, first) in kind.operations.iter().enumerate() {
            let pair = |second: &String| script(&kind, &[vec![first], vec![second]]);
            sources.extend(kind.operations[index..].iter().map(pair));
        }
        Rng::with_seed(0).shuffle(&mut sources);
        all.extend(sources.into_iter().step_by(share));
    }
    compare(all);
}

/// Set `CASES` for a longer soak.
#[test]
fn generated_scripts() {
    let kinds = kinds();
    let generate = |seed: usize| {
        let (mut rng, kind) = (Rng::with_seed(seed as u64), &kinds[seed % kinds.len()]);
        let lengths: &[usize] = if rng.u8(..4) == 0 {
            &[1, 1, 1]
        } else {
            &[2, 1 + seed % 2]
        };
        let mut draw = || &*kind.operations[rng.usize(..kind.operations.len())];
        let bodies = lengths
            .iter()
            .map(|&length| (0..length).map(|_| draw()).collect());
        script(kind, &Vec::from_iter(bodies))
    };
    let cases = std::env::var("CASES").map_or(3 * kinds.len(), |cases| cases.parse().unwrap());
    compare((0..cases).map(generate).collect());
}
