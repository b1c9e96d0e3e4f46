mod reductions;
mod toy;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use photofinish_search::{
    Bug, Config, Enumeration, Goal, Group, Held, HoldUp, Outcome, Passing, Point, Position,
    Results, Runner, SamplerSeed, Search, Setup, Strategy, Symptom, ThreadId, Threads, Unproved,
    ValueSets, ValuesSeed, Witness, closest_passing, happens_at_yield_points, shrink,
};
use toy::{Op, Op::*, Toy, Values};

const SETUP: Setup = Setup::plain(ValuesSeed(0), 10_000);
const SEED: SamplerSeed = SamplerSeed(0);

/// Set `CASES` for a longer soak.
fn cases(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("CASES").map_or(usual, |cases| cases.parse().unwrap())
}

/// The first nine sorts of statement touch the same places in every order, and the rest may not.
fn statement(rng: &mut Rng, sorts: u32, workers: u32) -> Vec<Op> {
    let (x, y, lock) = (rng.u32(0..3), rng.u32(0..2), rng.u32(0..2));
    match rng.u32(0..sorts) {
        0 => vec![Read(x)],
        1 => vec![Write(x)],
        2 => vec![SkipIfSet(y, 1), Write(x)],
        3 => vec![Read(y), WriteIndirect],
        4 => vec![Acquire(lock), Write(x), Release(lock)],
        5 => vec![
            Acquire(lock),
            Acquire(1 - lock),
            Release(1 - lock),
            Release(lock),
        ],
        6 => vec![[Acquire(lock), Release(lock), Watch(lock)][x as usize]],
        7 => vec![TryAcquire(lock, 2), Read(x), Release(lock)],
        8 => vec![Read(y), Write(y)],
        9 => vec![Follow(x)],
        10 => vec![SetDefault(y)],
        11 => vec![[Remove(y), Size, Size][x as usize]],
        12 => vec![[Peek(lock), IsAlive(rng.u32(1..=workers))][y as usize]],
        _ => vec![Sleep(1 + y)],
    }
}

fn generate(seed: u64, sorts: u32) -> Toy {
    let mut rng = Rng::with_seed(seed);
    let workers = rng.u32(2..=4);
    let mut body = |most| -> Vec<Op> {
        let count = rng.u32(1..=most);
        (0..count)
            .flat_map(|_| statement(&mut rng, sorts, workers))
            .collect()
    };
    let code = (0..workers).map(|_| body(6 - workers)).collect();
    let middle = if seed.is_multiple_of(3) {
        body(1)
    } else {
        vec![]
    };
    Toy::new(code, &middle, &[Print(0), Print(1)])
}

fn search(toy: &mut Toy, strategy: Strategy, all: bool, most_runs: u64) -> Search {
    let mut search = Search::new(Config {
        strategy,
        sampler: SEED,
        values: SETUP.values,
        all,
        ..Config::new(Strategy::Auto, 0)
    });
    let mut runner = Runner::default();
    while !search.is_over() && search.results().executions < most_runs {
        search.advance(&mut runner, toy);
    }
    search
}

fn ordinary_classes(toy: &mut Toy) -> (Vec<(u64, Values)>, u64) {
    let mut search = Search::new(Config {
        strategy: Strategy::Dpor,
        sampler: SEED,
        values: SETUP.values,
        all: true,
        ..Config::new(Strategy::Auto, 0)
    });
    let mut runner = Runner::default();
    while !search.covered_ordinary() {
        assert_eq!(search.unproved(), Some(Unproved::Unfinished), "{toy:?}");
        let before = toy.ends.len();
        search.advance(&mut runner, toy);
        // Any further runs are replays, made to tell one finding from another.
        toy.ends.truncate(before + 1);
    }
    (std::mem::take(&mut toy.ends), search.results().abandoned)
}

fn first_bug(toy: &mut Toy) -> Witness {
    let search = search(toy, Strategy::Auto, false, 5_000);
    search.results().bugs[0].group.simplest.clone()
}

fn counter(workers: usize, rounds: usize, least: u32) -> Toy {
    let work = [Read(0), Write(0)].repeat(rounds);
    Toy::new(vec![work; workers], &[], &[AssertAtLeast(0, least)])
}

#[test]
fn dpor_makes_exactly_one_run_for_each_class() {
    for seed in cases(120) {
        let mut toy = generate(seed, 9);
        let (mut classes, abandoned) = ordinary_classes(&mut toy);
        classes.sort_unstable();
        // What a step that never gets through its gate would touch can only be guessed.
        let bugs = search(&mut toy, Strategy::Dpor, true, u64::MAX)
            .results()
            .bugs
            .clone();
        if bugs.iter().all(|bug| bug.symptom == Symptom::Differs) {
            assert_eq!(abandoned, 0, "seed {seed}: {toy:?}");
        }
        let expected = Vec::from_iter(toy.every_end(None));
        assert_eq!(classes.len(), expected.len(), "seed {seed}: {toy:?}");
        assert!(classes == expected, "seed {seed}: {toy:?}");
    }
}

#[test]
fn dpor_misses_no_class_with_guessed_footprints_sleeps_and_daemons() {
    for seed in cases(300) {
        let mut toy = generate(seed, 14);
        toy.found_objects = seed % 2 == 0;
        if seed % 5 < 2 {
            toy.daemon = Some(1);
            toy.code[0].retain(|&op| op != Join(1));
        }
        let classes = BTreeSet::from_iter(ordinary_classes(&mut toy).0);
        let expected = toy.every_end(None);
        assert_eq!(classes.len(), expected.len(), "seed {seed}: {toy:?}");
        assert!(classes == expected, "seed {seed}: {toy:?}");
    }
}

#[test]
fn the_hold_ups_that_are_tried_show_all_that_any_hold_up_could() {
    for seed in cases(200) {
        let mut rng = Rng::with_seed(seed);
        let mut body = || {
            let mut statements = [
                statement(&mut rng, 14, 2),
                statement(&mut rng, 13, 2),
                vec![Sleep(rng.u32(1..4))],
            ];
            rng.shuffle(&mut statements);
            statements.concat()
        };
        let mut toy = Toy::new(vec![body(), body()], &[Sleep(2), Read(0)], &[]);
        if seed % 3 == 0 {
            toy.daemon = Some(1);
            toy.code[0].retain(|&op| op != Join(1));
        }
        assert_eq!(
            search(&mut toy, Strategy::Dpor, true, u64::MAX).unproved(),
            None,
            "seed {seed}"
        );
        let mut expected = toy.every_end(None);
        for (thread, code) in (0..).zip(&toy.code) {
            for (line, deadline) in (1..=code.len() as u32).flat_map(|line| [(line, 0), (line, 1)])
            {
                let point = Point {
                    position: Position { line, column: 0 },
                    occurrence: 0,
                };
                let (thread, what) = (ThreadId(thread), Held::Step(point));
                expected.extend(toy.every_end(Some(HoldUp {
                    thread,
                    what,
                    deadline,
                })));
            }
        }
        let found = BTreeSet::from_iter(toy.ends.iter().map(|end| &end.1));
        assert_eq!(
            found,
            BTreeSet::from_iter(expected.iter().map(|end| &end.1)),
            "seed {seed}: {:?}",
            toy.code
        );
    }
}

#[test]
fn two_threads_of_three_increments_take_328_runs() {
    let search = search(&mut counter(2, 3, 0), Strategy::Dpor, false, u64::MAX);
    assert_eq!(
        (search.results().executions, search.unproved()),
        (328, None)
    );
}

#[test]
fn sampling_finds_a_bug_among_many_threads_and_proves_nothing() {
    for strategy in [Strategy::Auto, Strategy::Pct, Strategy::Random] {
        let search = search(&mut counter(30, 1, 30), strategy, false, 30);
        assert!(matches!(
            search.results().bugs[0].symptom,
            Symptom::Fails(_)
        ));
    }
    let search = search(&mut counter(2, 1, 0), Strategy::Pct, false, 200);
    assert_eq!(search.unproved(), Some(Unproved::Sampled));
}

#[test]
fn shrinking_reaches_the_fewest_preemptions_and_the_result_replays() {
    let mut shrunk_runs = 0;
    for seed in cases(150) {
        let mut toy = generate(seed, 13);
        let search = search(&mut toy, Strategy::Random, true, 20);
        for group in &search.results().outcomes {
            let (mut runner, goal) = (Runner::default(), Goal::of(&group.simplest));
            let shrunk = shrink(&mut runner, &mut toy, group.simplest.clone(), goal, SEED);
            let witness = &shrunk.witness;
            let again = runner.replay(&mut toy, &witness.setup, &witness.switches);
            assert!(goal.is_met_by(&again.run), "seed {seed}");
            assert_eq!(again.stints, witness.stints, "seed {seed}");
            if shrunk.minimal && witness.preemptions > 0 {
                shrunk_runs += 1;
                let mut fewer = Enumeration::new(witness.preemptions - 1);
                while let Some(other) = fewer.next(&mut runner, &mut toy, &SETUP) {
                    assert!(!goal.is_met_by(&other.run), "seed {seed}");
                }
            }
        }
    }
    assert!(shrunk_runs > 10);
}

#[test]
fn a_lost_update_among_many_threads_shrinks_to_one_preemption() {
    let mut toy = counter(30, 2, 60);
    let search = search(&mut toy, Strategy::Random, false, 30);
    let failing = &search.results().bugs[0].group.simplest;
    assert!(failing.preemptions > 1);
    let shrunk = shrink(
        &mut Runner::default(),
        &mut toy,
        failing.clone(),
        Goal::of(failing),
        SEED,
    );
    assert_eq!(shrunk.witness.preemptions, 1);
}

#[test]
fn the_search_at_yield_points_agrees_with_trying_every_schedule_that_they_allow() {
    let mut answers = BTreeSet::new();
    for seed in cases(150) {
        let mut toy = generate(seed, 13);
        if toy.code.len() > 3 || toy.code.concat().len() > 21 {
            continue;
        }
        toy.yield_lines = Some(vec![2, 3 + seed as u32 % 4]);
        let (mut runner, mut every) = (Runner::default(), Enumeration::new(u32::MAX));
        let mut allowed = BTreeSet::new();
        while let Some(witness) = every.next(&mut runner, &mut toy, &SETUP) {
            if !witness.off_yield_points && Goal::Finishes.is_met_by(&witness.run) {
                allowed.insert(witness.run.outcome);
            }
        }
        for group in &search(&mut toy, Strategy::Dpor, true, u64::MAX)
            .results()
            .outcomes
        {
            let witness = Witness {
                off_yield_points: true,
                ..group.simplest.clone()
            };
            let answer =
                happens_at_yield_points(&mut runner, &mut toy, &witness, Goal::of(&witness), SEED);
            assert_eq!(
                answer,
                Some(allowed.contains(&witness.run.outcome)),
                "seed {seed}"
            );
            answers.insert(answer);
        }
    }
    assert_eq!(answers.len(), 2);
}

#[test]
fn a_sleep_that_stands_in_for_a_join_needs_a_hold_up_to_fail() {
    let worker = vec![vec![Sleep(1), Write(0)]];
    let mut toy = Toy::new(worker.clone(), &[Sleep(2), AssertAtLeast(0, 1)], &[]);
    let failing = first_bug(&mut toy);
    assert!(failing.setup.hold_up.is_some());
    let passing = closest_passing(
        &mut Runner::default(),
        &mut toy,
        &failing,
        Goal::Finishes,
        None,
        SEED,
    );
    assert!(matches!(passing, Passing::Found(run) if run.setup.hold_up.is_none()));

    let mut joined = Toy::new(worker, &[Sleep(2)], &[AssertAtLeast(0, 1)]);
    let search = search(&mut joined, Strategy::Auto, false, u64::MAX);
    assert!(search.results().bugs.is_empty());
    assert_eq!(search.unproved(), None);
}

#[test]
fn a_wrong_assert_has_no_passing_run() {
    let mut toy = counter(2, 1, 3);
    let failing = first_bug(&mut toy);
    let passing = closest_passing(
        &mut Runner::default(),
        &mut toy,
        &failing,
        Goal::Finishes,
        None,
        SEED,
    );
    assert!(matches!(passing, Passing::Impossible));
}

fn sample(toy: &mut Toy, sampler: u64, runs: u64) -> Search {
    let mut search = Search::new(Config {
        strategy: Strategy::Random,
        sampler: SamplerSeed(sampler),
        values: ValuesSeed(7),
        all: true,
        ..Config::new(Strategy::Auto, 0)
    });
    let mut runner = Runner::default();
    (0..runs).for_each(|_| search.advance(&mut runner, toy));
    search
}

/// The main thread's children, numbered in this order.
fn children(order: impl IntoIterator<Item = u32>) -> Threads {
    let mut threads = Threads::default();
    for nth in order {
        threads.find(&[nth]);
    }
    threads
}

fn runs_by_outcome(results: &Results) -> BTreeMap<Outcome, u64> {
    let entry = |group: &Group| (group.simplest.run.outcome.clone(), group.runs);
    results.outcomes.iter().map(entry).collect()
}

fn printing_counter() -> Toy {
    Toy::new(vec![[Read(0), Write(0)].repeat(2); 3], &[], &[Print(0)])
}

#[test]
fn the_samplers_seed_changes_the_schedules_and_not_the_values() {
    let [first, again, other] = [1, 1, 2].map(|seed| {
        let search = sample(&mut printing_counter(), seed, 60);
        let mut groups = search.results().outcomes.iter();
        assert!(groups.all(|group| group.simplest.setup.values == ValuesSeed(7)));
        runs_by_outcome(search.results())
    });
    assert!(first == again && first != other);
}

#[test]
fn a_search_that_is_split_adds_up_and_its_runs_replay() {
    for seed in cases(60) {
        let mut toy = generate(seed, 13);
        let (mut whole, other) = (sample(&mut toy, 1, 15), sample(&mut toy, 2, 25));
        let halves = [whole.results().clone(), other.results().clone()];
        let (mut ours, theirs) = (children(1..=4), children(1..=4));
        whole.absorb(&mut ours, other.results().clone(), &theirs);

        let (merged, mut expected) = (whole.results(), BTreeMap::new());
        for (outcome, runs) in halves.iter().flat_map(runs_by_outcome) {
            *expected.entry(outcome).or_default() += runs;
        }
        assert_eq!(runs_by_outcome(merged), expected, "seed {seed}");
        assert_eq!(merged.executions, 40, "seed {seed}");
        let bad_runs = |results: &Results| -> u64 {
            let stuck = results
                .bugs
                .iter()
                .filter(|it| it.symptom != Symptom::Differs);
            stuck.map(|bug| bug.group.runs).sum()
        };
        assert_eq!(bad_runs(merged), halves.iter().map(bad_runs).sum());
        let differs = |bug: &Bug| bug.symptom == Symptom::Differs;
        assert_eq!(merged.bugs.iter().any(differs), expected.len() > 1);
        assert_eq!(whole.unproved(), Some(Unproved::Sampled));
        for Bug { group, .. } in &merged.bugs {
            let Witness {
                setup, switches, ..
            } = &group.simplest;
            let again = Runner::default().replay(&mut toy, setup, switches);
            assert_eq!(again.run, group.simplest.run, "seed {seed}");
        }
    }
}

#[test]
fn two_shares_that_each_saw_one_outcome_differ_together() {
    let printing = |code| sample(&mut Toy::new(vec![code; 2], &[], &[Print(0)]), 0, 3);
    let (mut whole, other) = (printing(vec![]), printing(vec![Write(1), Write(0)]));
    assert!(whole.results().bugs.is_empty() && other.results().bugs.is_empty());
    whole.absorb(
        &mut children([1, 2]),
        other.results().clone(),
        &children([2, 1]),
    );

    let [bug] = &whole.results().bugs[..] else {
        panic!("{:?}", whole.results().bugs);
    };
    let Group { found_on, runs, .. } = bug.group;
    assert_eq!((bug.symptom, found_on, runs), (Symptom::Differs, 4, 3));
    let order = |group: &Group| Vec::from_iter(group.simplest.stints.iter().map(|it| it.thread.0));
    let theirs = order(&other.results().outcomes[0]);
    let renumbered = Vec::from_iter(theirs.iter().map(|&id| [0, 2, 1][id as usize]));
    assert!(order(&bug.group) == renumbered && renumbered != theirs);
}

#[test]
fn a_proof_goes_on_from_where_it_stopped() {
    let mut toy = counter(2, 3, 0);
    let mut resumed = search(&mut toy, Strategy::Dpor, false, 100);
    assert_eq!(resumed.unproved(), Some(Unproved::Unfinished));
    let mut runner = Runner::default();
    while !resumed.is_over() {
        resumed.advance(&mut runner, &mut toy);
    }
    assert_eq!(
        (resumed.results().executions, resumed.unproved()),
        (328, None)
    );
}

#[test]
fn what_another_share_could_not_track_undoes_a_proof() {
    let mut proved = search(&mut counter(2, 1, 0), Strategy::Dpor, false, u64::MAX);
    assert_eq!(proved.unproved(), None);
    let mut doubtful = Results::default();
    doubtful.untracked = Some("hides".into());
    proved.absorb(&mut children([1, 2]), doubtful, &Threads::default());
    assert_eq!(proved.unproved(), Some(Unproved::Untracked("hides".into())));
}

#[test]
fn a_proof_is_checked_and_an_unreported_access_undoes_it() {
    let honest = search(&mut counter(2, 1, 0), Strategy::Dpor, false, u64::MAX);
    assert!(honest.unproved().is_none() && honest.checks() > 0);

    for mut toy in [counter(2, 1, 2), printing_counter()] {
        toy.hidden = Some(0);
        let search = search(&mut toy, Strategy::Dpor, false, u64::MAX);
        assert_eq!(search.unproved(), Some(Unproved::Contradicted));
        assert_eq!(
            (search.results().executions, search.results().bugs.len()),
            (2, 1)
        );
    }
}

#[test]
fn a_coarse_step_is_as_good_as_a_whole_one_until_two_of_its_accesses_race() {
    let unproved = |writer| {
        let mut toy = Toy::new(vec![vec![Follow(0)], writer], &[], &[]);
        toy.coarse = true;
        search(&mut toy, Strategy::Dpor, false, u64::MAX).unproved()
    };
    assert_eq!(unproved(vec![Write(1), Write(1)]), None);
    assert_eq!(
        unproved(vec![Write(1), Write(0)]),
        Some(Unproved::Coarse(2))
    );
}

fn under_every_set(toy: &mut Toy) -> ValueSets {
    let mut sets = ValueSets::new(Config {
        strategy: Strategy::Auto,
        sampler: SEED,
        values: SETUP.values,
        all: false,
        ..Config::new(Strategy::Auto, 0)
    });
    let mut runner = Runner::default();
    while !sets.is_over() {
        sets.advance(&mut runner, toy);
    }
    sets
}

#[test]
fn outcomes_are_compared_only_under_the_same_values() {
    let sets = under_every_set(&mut Toy::new(vec![vec![Draw, Write(0)]], &[], &[Print(0)]));
    assert!(sets.searches().count() > 6 && sets.bugs().is_empty() && sets.unproved().is_none());
    assert_eq!(under_every_set(&mut counter(2, 1, 0)).searches().count(), 1);
}

#[test]
fn a_race_that_only_other_values_reach_is_found() {
    let workers = vec![vec![Draw, WriteIndirect], vec![Read(2), Write(1)]];
    let sets = under_every_set(&mut Toy::new(workers, &[], &[Print(1)]));
    let found = sets.bugs()[0];
    assert_eq!(found.bug.symptom, Symptom::Differs);
    assert_eq!(found.bug.group.simplest.setup.value_set, 1);
}
