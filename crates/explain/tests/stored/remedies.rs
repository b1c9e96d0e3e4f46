//! A remedy has what a patch needs. A script's own lines are numbered from 7, after the prelude.

use std::ops::RangeInclusive;

use photofinish_explain::diagnose::Site;
use photofinish_explain::diagnose::remedy::{
    Alternative, Exclusion, Extent, Lapse, Lock, Means, Motive, Region, Remedy, Shortfall,
};
use photofinish_report::recording::{Flavour, Part, Path};

use crate::{Stored, broken};

fn remedy(name: &str) -> Remedy {
    Stored::named(name).diagnosis().remedy.unwrap()
}

fn guard(name: &str) -> Exclusion {
    match remedy(name) {
        Remedy::Guard(exclusion) => exclusion,
        other => panic!("{other:?}"),
    }
}

fn statements(region: Region) -> RangeInclusive<u32> {
    let span = region.statements.unwrap();
    span.line..=span.end_line
}

fn lines(sites: &[Site]) -> Vec<u32> {
    sites.iter().map(|site| site.line).collect()
}

#[test]
fn a_lost_update_gets_a_new_lock_over_whole_statements() {
    let found = guard("lost_update");
    assert_eq!(found.place, Path::of("counter"));
    assert_eq!(found.lock, Lock::New(Flavour::Threading, Shortfall::NoLock));
    assert_eq!(
        (found.extent, statements(found.region)),
        (Extent::ReadToWrite, 10..=13)
    );
    assert_eq!(found.elsewhere, []);
}

#[test]
fn a_region_is_in_the_call_that_has_both_ends_and_takes_in_a_whole_if() {
    let found = guard("checked_across_calls");
    let account = Path::of("accounts").then(Part::Item("0".into()));
    assert_eq!(found.place, account.then(Part::Attribute("balance".into())));
    assert_eq!(lines(&[found.region.first, found.region.last]), [10, 12]);
    assert_eq!(statements(found.region), 16..=18);
}

#[test]
fn tasks_get_asyncios_lock_across_the_await() {
    let found = guard("lost_update_in_tasks");
    assert_eq!(found.lock, Lock::New(Flavour::Asyncio, Shortfall::NoLock));
    assert_eq!(statements(found.region), 10..=12);
}

#[test]
fn a_lock_that_is_there_is_widened_or_used_where_it_was_forgotten() {
    let split = guard("lock_released_between");
    assert_eq!(
        split.lock,
        Lock::Existing(Path::of("lock"), Lapse::ReleasedBetween)
    );
    assert_eq!(
        (statements(split.region), split.elsewhere),
        (10..=13, Vec::new())
    );

    let forgotten = guard("lock_forgotten");
    assert_eq!(
        forgotten.lock,
        Lock::Existing(Path::of("lock"), Lapse::RivalsSkipIt)
    );
    assert_eq!(lines(&forgotten.elsewhere), [14]);
}

#[test]
fn two_different_locks_give_way_to_one() {
    let found = guard("two_locks");
    let Lock::New(_, Shortfall::DifferentLocks(held)) = found.lock else {
        panic!("{found:?}");
    };
    assert_eq!(held.map(|(_, lock)| lock), ["left", "right"].map(Path::of));
    assert!(lines(&found.elsewhere).iter().all(|&line| line == 15) && !found.elsewhere.is_empty());
}

#[test]
fn a_torn_read_guards_the_update_as_well() {
    let found = guard("torn_read");
    let Extent::ReadsAndUpdate(update) = found.extent else {
        panic!("{found:?}");
    };
    assert_eq!(
        (statements(found.region), statements(update)),
        (13..=13, 10..=11)
    );
}

#[test]
fn a_loop_is_guarded_with_its_body() {
    let Remedy::GuardOr(found, Alternative::LoopOverCopy) = remedy("changed_during_loop") else {
        panic!("no copy is offered");
    };
    assert_eq!(
        (statements(found.region), lines(&found.elsewhere)),
        (9..=10, vec![12])
    );
}

#[test]
fn a_sleep_gives_way_to_a_join() {
    let Remedy::ReplaceSleep { sleep, with } = remedy("sleep_for_order") else {
        panic!("the sleep stays");
    };
    let Remedy::Order(precedence, Motive::Unready) = *with else {
        panic!("{with:?}");
    };
    assert_eq!(
        lines(&[sleep, precedence.after, precedence.before]),
        [12, 10, 13]
    );
    assert_eq!(precedence.means, Means::Join(None));

    let Remedy::Order(precedence, _) = remedy("not_joined") else {
        panic!("nothing is put in order");
    };
    assert_eq!(precedence.means, Means::Join(Some(Path::of("worker"))));
}

#[test]
fn a_cycle_gets_one_order_for_every_site_that_takes_its_locks() {
    let Remedy::OrderLocks {
        locks,
        sites,
        picked_at_run_time: false,
    } = remedy("lock_cycle")
    else {
        panic!("no order is given");
    };
    let mut lines = lines(&sites);
    lines.sort_unstable();
    assert_eq!(
        (locks, lines),
        (
            ["first", "second"].map(Path::of).into(),
            vec![9, 10, 12, 13]
        )
    );
}

#[test]
fn a_leaked_lock_is_spelt_as_its_own_line_has_it() {
    let Remedy::UseWith {
        spelling, taken, ..
    } = remedy("never_released")
    else {
        panic!("no with is offered");
    };
    assert_eq!((spelling.as_deref(), taken.line), (Some("self.lock"), 10));
}

#[test]
fn the_sites_of_a_conditions_remedy_are_the_code_to_change() {
    let stored = Stored::named("passed_over");
    let Some(Remedy::NotifyAll { notifies }) = stored.diagnosis().remedy else {
        panic!("notify stays");
    };
    assert_eq!(
        stored.source.text(notifies[0].span).unwrap(),
        "changed.notify()"
    );

    let Remedy::WaitInLoop { place, check, wait } = remedy("if_around_wait") else {
        panic!("the if stays");
    };
    assert_eq!(
        (place, lines(&[check, wait])),
        (Path::of("items"), vec![10, 11])
    );
}

#[test]
fn every_key_and_pair_is_an_event_of_the_run() {
    for (script, stored) in broken() {
        let found = stored.diagnosis();
        let is_key = |at: usize| found.keys.iter().any(|key| key.at == at);
        let events = stored.recording.events.len();
        assert!(
            found
                .keys
                .iter()
                .all(|key| key.at < events && key.cites.is_none_or(is_key)),
            "{}",
            script.name
        );
        assert!(
            found
                .pair
                .is_none_or(|pair| is_key(pair.earlier) && is_key(pair.later)),
            "{}",
            script.name
        );
    }
}
