//! The reductions against trying every schedule.

use std::collections::BTreeSet;

use fastrand::Rng;
use photofinish_search::{Config, Reduction, Runner, Search, Strategy, Symptom};

use crate::toy::{Op, Op::*, Toy};
use crate::{cases, generate, search, statement};

/// Gives the reduction that proved it, if any did.
fn compare(toy: &mut Toy, seed: u64) -> Option<Reduction> {
    let search = search(toy, Strategy::Reductions, false, u64::MAX);
    let results = search.results();
    let found = BTreeSet::from_iter(
        results
            .outcomes
            .iter()
            .map(|it| it.simplest.run.outcome.output.clone()),
    );
    // A reduction covers delays of any length, which is as if nothing slept.
    let is_timed = toy.code.concat().iter().any(|op| matches!(op, Sleep(_)));
    for op in toy
        .code
        .iter_mut()
        .flatten()
        .filter(|op| matches!(op, Sleep(_)))
    {
        *op = Sleep(0);
    }
    let expected = toy.every_result();
    match search.reduction() {
        Some(_) => assert_eq!(found, expected, "seed {seed}: {toy:?}"),
        None if is_timed => {}
        None => {
            let is_real = |symptom| match symptom {
                Symptom::Fails(_) => expected.contains("fails"),
                Symptom::Deadlock(_) => expected.contains("stuck"),
                _ => false,
            };
            let has_bug = results.bugs.iter().any(|bug| is_real(bug.symptom));
            assert!(has_bug, "seed {seed}: {toy:?}");
        }
    }
    search.reduction()
}

#[test]
fn the_states_have_every_result_that_any_schedule_has() {
    let mut proved = 0;
    for seed in cases(400) {
        let mut toy = generate(seed, 14);
        for code in &mut toy.code {
            let with_pause = |&op: &Op| {
                [op].into_iter()
                    .chain(matches!(op, Sleep(_)).then_some(Read(2)))
            };
            *code = code.iter().flat_map(with_pause).collect();
        }
        if seed % 5 < 2 {
            toy.daemon = Some(1);
            toy.code[0].retain(|&op| op != Join(1));
        }
        if seed % 4 == 0 {
            toy.code[1].insert(
                1,
                [Print(0), AssertAtLeast(1, 0), AssertAtLeast(2, 1)][seed as usize % 3],
            );
        }
        toy.opaque_lines = (2..12)
            .filter(|line| (seed >> (line / 2)) & 3 == 3)
            .collect();
        proved += u64::from(compare(&mut toy, seed) == Some(Reduction::States));
    }
    assert!(proved > 120, "{proved}");
}

/// Mostly sections that commute, with now and then something that may not.
fn section(rng: &mut Rng) -> Vec<Op> {
    let (x, other) = (rng.u32(0..2), rng.u32(0..2));
    match rng.u32(0..24) {
        0 => statement(rng, 13, 2),
        1 => vec![Acquire(other), Addend(x), Sum(x), Release(other)],
        2 => vec![
            Acquire(x),
            Addend(x),
            Release(x),
            Acquire(x),
            Sum(x),
            Release(x),
        ],
        3 => vec![Acquire(x), Addend(x), Sum(x), Print(x), Release(x)],
        4 => vec![
            Acquire(x),
            Acquire(1 - x),
            Addend(x),
            Sum(x),
            Release(1 - x),
            Release(x),
        ],
        5 => vec![Addend(x), Sum(x)],
        6 => vec![Acquire(x), Addend(x), Sum(other), Release(x)],
        7..10 => vec![Read(2)],
        _ => vec![Acquire(x), Addend(x), Sum(x), Release(x)],
    }
}

#[test]
fn sections_are_only_said_to_commute_if_every_schedule_ends_alike() {
    let mut reductions = Vec::new();
    for seed in cases(400) {
        let mut rng = Rng::with_seed(seed);
        let workers = rng.usize(2..=3);
        let mut body = || (0..5 - workers).flat_map(|_| section(&mut rng)).collect();
        let code = (0..workers).map(|_| body()).collect();
        reductions.push(compare(
            &mut Toy::new(code, &[], &[Print(0), Print(1)]),
            seed,
        ));
    }
    let times = |reduction| reductions.iter().filter(|&&it| it == reduction).count();
    assert!(times(Some(Reduction::Commuting)) > 50 && times(Some(Reduction::States)) > 50);
}

fn locked_counter() -> Toy {
    let work = [Acquire(0), Read(0), Write(0), Release(0)].repeat(10);
    Toy::new(vec![work; 2], &[], &[AssertAtLeast(0, 20)])
}

#[test]
fn ten_locked_turns_each_are_proved_in_few_states() {
    let search = search(&mut locked_counter(), Strategy::Auto, false, 2_000);
    assert_eq!(
        (search.unproved(), search.reduction()),
        (None, Some(Reduction::States))
    );
    assert!(search.states() < 1_000, "{}", search.states());
}

#[test]
fn a_full_table_is_no_proof() {
    let mut search = Search::new(Config {
        most_bytes: 40_000,
        ..Config::new(Strategy::Reductions, 0)
    });
    let (mut toy, mut runner) = (locked_counter(), Runner::default());
    while !search.is_over() {
        search.advance(&mut runner, &mut toy);
    }
    assert!(search.reduction().is_none() && search.unproved().is_some());
}

#[test]
fn state_that_no_step_reports_is_no_proof() {
    let mut toy = Toy::new(vec![vec![Read(0), Write(0), Write(1)]; 2], &[], &[Print(0)]);
    toy.hidden = Some(0);
    assert!(
        search(&mut toy, Strategy::Reductions, false, u64::MAX)
            .unproved()
            .is_some()
    );
}

#[test]
fn one_unlocked_turn_in_a_thousand_is_found_at_once() {
    let turns = [Acquire(0), Read(0), Write(0), Release(0)].repeat(500);
    let work = [&turns[..], &[Read(0), Write(0)], &turns].concat();
    let mut toy = Toy::new(vec![work, turns], &[], &[AssertAtLeast(0, 1_501)]);
    let search = search(&mut toy, Strategy::Auto, false, 20);
    assert!(matches!(
        search.results().bugs[0].symptom,
        Symptom::Fails(_)
    ));
}
