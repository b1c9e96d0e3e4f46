//! The words for a thread that was interrupted between a read and what it did next.

use photofinish_report::Pattern;
use photofinish_report::recording::{Op, PlaceKind};

use super::advice::{exclude, stretch, wait_between};
use super::shapes::{Interruption, Kind};
use crate::diagnosis::{Diagnosis, Key, Pair};
use crate::phrases::{bracketed, changed, expression};
use crate::run::Run;
use crate::words::{self, on_line};

pub fn describe(run: &Run<'_>, found: Interruption) -> Diagnosis {
    let mut diagnosis = match found.kind {
        Kind::LostUpdate => lost_update(run, found),
        Kind::Wipe => wipe(run, found),
        Kind::CheckThenAct | Kind::CheckThenOther => check_then_act(run, found),
        Kind::StaleUse | Kind::StaleOther => stale_read(run, found),
        Kind::Reread => reread(run, found),
        Kind::BrokenLoop | Kind::DisturbedLoop => disturbed_loop(run, found),
    };
    diagnosis.variable = Some(run.what(found.read).into());
    diagnosis
        .keys
        .extend([found.read, found.change, found.then].map(Key::plain));
    let atomic = |at: usize| {
        !run.events[at].library
            && !run.is_cache(at)
            && !run.call(at).ends_with("attr")
            && (!run.call(at).is_empty() || !run.is_data(at))
    };
    if atomic(found.read)
        && atomic(found.then)
        && run.overlap(found.read, found.then)
        && found.kind != Kind::BrokenLoop
    {
        let remark = "Each of these operations is thread-safe by itself, but another thread can run between two of them.";
        diagnosis.remarks.push(remark.into());
    }
    diagnosis
}

fn lost_update(
    run: &Run<'_>,
    Interruption {
        read, change, then, ..
    }: Interruption,
) -> Diagnosis {
    let (victim, other, what) = (run.who(read), run.who(change), run.what(then));
    let uses = run.cell(then).map_or(&[][..], |cell| run.uses(cell));
    let lost: Vec<usize> = uses
        .iter()
        .copied()
        .filter(|&at| read < at && at < then && run.changes(at) && run.overlap(at, then))
        .collect();
    let first = lost.first().copied().unwrap_or(change);
    let source = run.last_change(read);
    let earlier = run
        .between(run.events[first].thread, 0, first)
        .iter()
        .rev()
        .take(50)
        .copied();
    let their_read = earlier
        .into_iter()
        .find(|&at| run.overlap(at, then))
        .filter(|&at| run.reads(at));
    let same_read = their_read.filter(|&at| run.last_change(at) == source);

    let old = bracketed(run, read);
    let summary = match (lost.len(), same_read) {
        (1, Some(_)) => {
            format!(
                "{victim} and {other} both read {what}{old} before either wrote it, so {other}'s change was lost."
            )
        }
        (1, None) => {
            format!(
                "{victim} read {what}{old} and wrote a new value from it, which wiped out the change that {other} had made in between."
            )
        }
        (many, _) => {
            let mut threads: Vec<&str> = lost.iter().map(|&at| run.who(at)).collect();
            threads.dedup();
            threads.sort_unstable();
            threads.dedup();
            let by = if threads.len() > 3 {
                words::count(threads.len(), "other thread")
            } else {
                words::list(threads)
            };
            let new = run.value(then).unwrap_or_else(|| "a new value".into());
            let changes = words::count(many, "change");
            format!(
                "{victim} read {what}{old} and later wrote {new}, which wiped out {changes} that {by} had made in between."
            )
        }
    };
    let others: Vec<usize> = [change].into_iter().chain(their_read).collect();
    let mut keys = vec![Key::citing(then, "overwrites", change)];
    keys.extend(same_read.map(Key::plain));
    Diagnosis {
        pattern: Some(Pattern::LostUpdate),
        summary,
        advice: Some(exclude(
            run,
            read,
            then,
            &others,
            &stretch(run, read, "the read", then, "the write"),
        )),
        keys,
        pair: Some(Pair::new(
            then,
            "overwrites what",
            change,
            format!("wrote to {what}"),
        )),
        ..Diagnosis::default()
    }
}

fn check_then_act(
    run: &Run<'_>,
    Interruption {
        read, change, then, ..
    }: Interruption,
) -> Diagnosis {
    let (victim, other, what) = (run.who(read), run.who(change), run.what(read));
    let (checked, acted) = (on_line(run.line(read)), run.line(then));
    let waited = wait_between(run, read, then);
    let did = changed(run, change, what);
    let theirs = run.recent(run.events[change].thread, change).find(|&at| {
        run.events[at].span == run.events[read].span
            && run.reads(at)
            && run.overlap(at, read)
            && run.last_change(at) == run.last_change(read)
    });
    let stores = run.changes(then) && run.line(then) == run.line(change);
    if let Some(theirs) = theirs.filter(|_| waited.is_none() && stores && run.found_nothing(read)) {
        return made_twice(run, [read, theirs], &[change, then], acted);
    }
    let ahead = if acted == run.line(read) {
        String::new()
    } else {
        on_line(acted)
    };
    let summary = match waited {
        Some(_) => format!(
            "{victim} checked {what}{checked} and waited. By the time it woke, {other} had {did}, and {victim} went ahead{} without checking again.",
            on_line(acted)
        ),
        None if theirs.is_some() => format!(
            "{victim} and {other} both checked {}{checked}. Then {other} {did}, but {victim} still went ahead{ahead}.",
            expression(run, read)
        ),
        None => format!(
            "{victim} checked {}{checked}, but {other} {did} before {victim} acted on the answer{ahead}.",
            expression(run, read)
        ),
    };
    let advice = match waited {
        Some(wait) => format!(
            "Test with while, not if,{checked}, so that {what} is checked again after the wait{}.",
            on_line(run.line(wait))
        ),
        None => exclude(
            run,
            read,
            then,
            &[change],
            &stretch(run, read, "the check", then, "the action"),
        ),
    };
    Diagnosis {
        pattern: Some(Pattern::CheckThenAct),
        summary,
        advice: Some(advice),
        keys: [Key::citing(then, "still relies on the check in", read)]
            .into_iter()
            .chain(theirs.map(Key::plain))
            .collect(),
        pair: Some(Pair::new(
            change,
            "changes what",
            read,
            format!("checked: {what}"),
        )),
        ..Diagnosis::default()
    }
}

/// Two threads each miss a value and make it. `stores` has the writes that the run got to.
pub fn made_twice(
    run: &Run<'_>,
    misses: [usize; 2],
    stores: &[usize],
    store_line: u32,
) -> Diagnosis {
    let (first, second) = (misses[0].min(misses[1]), misses[0].max(misses[1]));
    let (what, line) = (run.what(first), run.line(first));
    let both = format!("{} and {} both found", run.who(first), run.who(second));
    let summary = match run.is_cache(first) {
        true => format!(
            "{both} nothing in the cache of {what}{}, so each went on to call it.",
            on_line(line)
        ),
        false => format!(
            "{both} no {what}{}, so each went on to make its own.",
            on_line(line)
        ),
    };
    let advice = if line == store_line {
        format!(
            "A cache takes no lock while it works out a value. Fill it before the threads start, or hold one {} around {}.",
            super::lock_class(run, first),
            words::lines([line])
        )
    } else {
        let stretch = format!(
            "from the lookup{} to the store{}",
            on_line(line),
            on_line(store_line)
        );
        exclude(
            run,
            first,
            stores.last().map_or(first, |&last| {
                if run.who(last) == run.who(first) {
                    last
                } else {
                    first
                }
            }),
            &[second],
            &stretch,
        )
    };
    let mut keys = vec![
        Key::plain(first),
        Key::citing(second, "not stored yet after the miss in", first),
    ];
    let (earlier, later) = (stores.iter().copied().min(), stores.iter().copied().max());
    keys.extend(earlier.map(Key::plain));
    keys.extend(
        later
            .zip(earlier)
            .filter(|(later, earlier)| later != earlier)
            .map(|(later, earlier)| Key::citing(later, "repeats the work of", earlier)),
    );
    Diagnosis {
        pattern: Some(Pattern::CheckThenAct),
        variable: Some(what.into()),
        summary,
        advice: Some(advice),
        keys,
        pair: earlier.map(|store| {
            let miss = if run.who(store) == run.who(first) {
                second
            } else {
                first
            };
            Pair::new(store, "stores what", miss, format!("missed: {what}"))
        }),
        ..Diagnosis::default()
    }
}

fn wipe(
    run: &Run<'_>,
    Interruption {
        read, change, then, ..
    }: Interruption,
) -> Diagnosis {
    let (victim, other, what) = (run.who(read), run.who(change), run.what(then));
    Diagnosis {
        pattern: Some(Pattern::LostUpdate),
        summary: format!(
            "{victim} read {what}{}{} and reset it{}, which wiped out the change that {other} had made in between.",
            bracketed(run, read),
            on_line(run.line(read)),
            on_line(run.line(then))
        ),
        advice: Some(exclude(
            run,
            read,
            then,
            &[change],
            &stretch(run, read, "the read", then, "the reset"),
        )),
        keys: vec![Key::citing(then, "wipes out", change)],
        pair: Some(Pair::new(
            then,
            "wipes out what",
            change,
            format!("did to {what}"),
        )),
        ..Diagnosis::default()
    }
}

fn stale_read(
    run: &Run<'_>,
    Interruption {
        read, change, then, ..
    }: Interruption,
) -> Diagnosis {
    let (victim, other, what) = (run.who(read), run.who(change), run.what(read));
    Diagnosis {
        pattern: Some(Pattern::StaleRead),
        summary: format!(
            "{victim} read {what}{}{}, and was still using that{} after {other} had {}.",
            bracketed(run, read),
            on_line(run.line(read)),
            on_line(run.line(then)),
            changed(run, change, what)
        ),
        advice: Some(exclude(
            run,
            read,
            then,
            &[change],
            &stretch(run, read, "the read", then, "its last use"),
        )),
        keys: vec![Key::citing(then, "uses the old value from", read)],
        pair: Some(Pair::new(
            change,
            "replaces what",
            read,
            format!("read from {what}"),
        )),
        ..Diagnosis::default()
    }
}

fn reread(
    run: &Run<'_>,
    Interruption {
        read, change, then, ..
    }: Interruption,
) -> Diagnosis {
    let (victim, other, what) = (run.who(read), run.who(change), run.what(read));
    Diagnosis {
        pattern: Some(Pattern::TornRead),
        summary: format!(
            "{victim} read {what} twice, on {}, and {other} {} in between, so it saw a mix of old and new.",
            words::lines([run.line(read), run.line(then)]),
            changed(run, change, what)
        ),
        advice: Some(format!(
            "{} Or read {what} once, into a local copy.",
            exclude(
                run,
                read,
                then,
                &[change],
                &stretch(run, read, "the first read", then, "the last")
            )
        )),
        keys: vec![Key::citing(then, "no longer agrees with", read)],
        pair: Some(Pair::new(
            then,
            "sees the change that",
            change,
            format!("made to {what}"),
        )),
        ..Diagnosis::default()
    }
}

fn disturbed_loop(
    run: &Run<'_>,
    Interruption {
        read, change, then, ..
    }: Interruption,
) -> Diagnosis {
    let (victim, other, what) = (run.who(read), run.who(change), run.what(then));
    let item = run
        .place_of(change)
        .is_some_and(|place| place.kind == PlaceKind::Item);
    let did = match run.call(change) {
        "" if item && run.events[change].op == Op::Write => format!("added {}", run.what(change)),
        "" | "del" => changed(run, change, ""),
        call => format!("called {}.{call}()", run.what(change)),
    };
    let looped = on_line(run.line(then));
    Diagnosis {
        pattern: Some(Pattern::ChangedDuringIteration),
        summary: format!(
            "{other} {did}{} while {victim} was looping over {what}{looped}.",
            on_line(run.line(change))
        ),
        advice: Some(format!(
            "Loop over a copy{looped}, such as {what}.copy(). Or hold one {} around both the loop and {}.",
            super::lock_class(run, then),
            words::lines([run.line(change)])
        )),
        keys: vec![Key::citing(then, "the loop meets the change from", change)],
        pair: Some(Pair::new(
            then,
            "loops over what",
            change,
            format!("changed: {what}"),
        )),
        ..Diagnosis::default()
    }
}
