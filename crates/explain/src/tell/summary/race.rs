//! The sentence for a race.

use photofinish_report::recording::{Call, Op, PlaceKind};

use crate::diagnose::cause::{Overtaken, Race};
use crate::tell::named::Named;
use crate::tell::notes;
use crate::tell::phrases::{self, bracketed, called, changed, expression, with_value};
use crate::tell::words::{self, on_line};

pub fn summary(run: &Named<'_>, race: &Race) -> String {
    let (who, what, on) = (|at| run.who(at), |at| run.what(at), |at| run.on_line(at));
    match *race {
        Race::LostUpdate {
            read,
            change,
            write,
            ref lost,
            both_read,
        } => {
            let (victim, other) = (who(read), who(change));
            let old = format!("{}{}", what(write), bracketed(run, read));
            match (lost.len(), both_read) {
                (1, true) => format!(
                    "{victim} and {other} both read {old} before either wrote it, so \
                     {other}'s change was lost."
                ),
                (1, false) => format!(
                    "{victim} read {old} and wrote a new value from it, which wiped out the \
                     change that {other} had made in between."
                ),
                (many, _) => format!(
                    "{victim} read {old} and later wrote {}, which wiped out {} that {} had \
                     made in between.",
                    phrases::value(run, write)
                        .as_deref()
                        .unwrap_or("a new value"),
                    words::count(many, "change"),
                    authors(run, lost)
                ),
            }
        }
        Race::Wiped {
            read,
            change,
            reset,
        } => format!(
            "{} read {}{}{} and reset it{}, which wiped out the change that {} had made in \
             between.",
            who(read),
            what(reset),
            bracketed(run, read),
            on(read),
            on(reset),
            who(change)
        ),
        Race::CheckThenAct {
            check,
            change,
            act,
            how,
        } => check_then_act(run, check, change, act, how),
        Race::MadeTwice { first, second } => {
            let both = format!("{} and {} both found", who(first), who(second));
            let place = format!("{}{}", what(first), on(first));
            match run.is_cache(first) {
                true => {
                    format!("{both} nothing in the cache of {place}, so each went on to call it.")
                }
                false => format!("{both} no {place}, so each went on to make its own."),
            }
        }
        Race::StaleRead { read, change, used } => format!(
            "{} read {}{}, and was still using that{} after {} had {}.",
            who(read),
            with_value(run, read),
            on(read),
            on(used),
            who(change),
            changed(run, change, what(read))
        ),
        Race::Reread {
            first,
            change,
            second,
        } => format!(
            "{} read {} twice, on {}, and {} {} in between, so it saw a mix of old and new.",
            who(first),
            what(first),
            words::lines([run.line(first), run.line(second)]),
            who(change),
            changed(run, change, what(first))
        ),
        Race::DisturbedLoop { change, turn } => format!(
            "{} {}{} while {} was looping over {}{}.",
            who(change),
            disturbance(run, change),
            on(change),
            who(turn),
            what(turn),
            on(turn)
        ),
        Race::Replaced { read, change } => format!(
            "{} acted on the old {}{}, just before {} put a new one there{}, which was left \
             untouched.",
            who(read),
            what(read),
            on(read),
            who(change),
            on(change)
        ),
        Race::TooEarly { read, ref unready } if unready.makes => format!(
            "{} looked for {}{} before {} had {}{}.",
            who(read),
            what(read),
            on(read),
            run.party(unready.author),
            notes::readied(unready),
            on_line(unready.line)
        ),
        Race::TooEarly { read, ref unready } => format!(
            "{} used {}{} before {} had {}{}.",
            who(read),
            with_value(run, read),
            on(read),
            run.party(unready.author),
            notes::readied(unready),
            on_line(unready.line)
        ),
        Race::Torn { old, new, seen } => format!(
            "{} saw only part of {}'s update: the new {} together with the old {}.",
            who(old),
            who(seen),
            with_value(run, new),
            with_value(run, old)
        ),
        Race::Overwritten {
            write,
            change,
            read,
        } => format!(
            "{victim} wrote {}{}, but {} {} before {victim} read it back{}.",
            with_value(run, write),
            on(write),
            who(change),
            changed(run, change, what(read)),
            on(read),
            victim = who(read)
        ),
        Race::SharedLoopVariable { read, change } => format!(
            "{} only reads {} when it runs{}, and by then the loop{} has {}.",
            who(read),
            what(read),
            on(read),
            on(change),
            changed(run, change, what(read))
        ),
        Race::Unawaited { read, change } => format!(
            "{} uses {}{} without waiting for {}, which changes it{}, so it sees the change \
             only in some runs.",
            who(read),
            what(read),
            on(read),
            who(change),
            on(change)
        ),
        Race::TooLate { read, change } => format!(
            "{} used {}{} after {} had {}{}.",
            who(read),
            what(read),
            on(read),
            who(change),
            changed(run, change, what(read)),
            on(change)
        ),
        Race::HalfWritten { emptied, read } => format!(
            "{} read {}{} and found it empty: {} had opened it for writing{}, and had not yet \
             closed or flushed it.",
            who(read),
            what(read),
            on(read),
            who(emptied),
            on(emptied)
        ),
        Race::TakenAway {
            write,
            change,
            used,
        } => format!(
            "{victim} wrote {}{}, but {} {} before {victim} needed it again{}.",
            what(write),
            on(write),
            who(change),
            changed(run, change, what(write)),
            on(used),
            victim = who(used)
        ),
        Race::SharedFileObject {
            first,
            change,
            second,
        } if run.calls(first, Call::BufferPart) => format!(
            "{} wrote to {}{} while {} was in the middle of a line{}, so their text is mixed.",
            who(change),
            what(change),
            on(change),
            who(first),
            on(second)
        ),
        Race::SharedFileObject { change, second, .. } => format!(
            "{victim} and {other} share one file object for {}, which has one position and one \
             buffer. {other} {}{} in the middle of {victim}'s use of it{}.",
            what(change),
            changed(run, change, what(change)),
            on(change),
            on(second),
            victim = who(second),
            other = who(change)
        ),
        Race::ClosedEarly { close, used } => format!(
            "{} closed {}{} while {} still had to use it{}.",
            who(close),
            what(close),
            on(close),
            who(used),
            on(used)
        ),
        Race::BrokenLock {
            tests: [one, other],
            data,
            ref flags,
        } => format!(
            "{} and {} both got past the loop{}, and so used {} at the same time. The lock that is \
             made of {} did not keep them apart.",
            who(one),
            who(other),
            on(one),
            what(data),
            words::list(flags.iter().map(ToString::to_string))
        ),
        Race::PatchedTwice {
            patches: [one, other],
            ..
        } => format!(
            "{} and {} each replaced {} for a while, on {}, and the two overlapped. There is only \
             one, so each can meet the other's replacement, and put back the wrong thing.",
            who(one),
            who(other),
            what(one),
            words::lines([run.line(one), run.line(other)])
        ),
        Race::MidUpdate { read, seen, rest } => format!(
            "{} read {}{} in the middle of {}'s update, after the write{} and before the one{}.",
            who(read),
            with_value(run, read),
            on(read),
            who(seen),
            on(seen),
            on_line(rest)
        ),
        Race::Swapped { first, second } => format!(
            "{} and {} can change {} in either order, and the result depends on which goes first.",
            who(first),
            who(second),
            what(second)
        ),
    }
}

/// The threads of these events by name or, if there are many, by number.
fn authors(run: &Named<'_>, events: &[usize]) -> String {
    let mut threads: Vec<&str> = events.iter().map(|&at| run.who(at)).collect();
    threads.dedup();
    threads.sort_unstable();
    threads.dedup();
    match threads.len() {
        ..=3 => words::list(threads),
        many => words::count(many, "other thread"),
    }
}

fn check_then_act(
    run: &Named<'_>,
    check: usize,
    change: usize,
    act: usize,
    how: Overtaken,
) -> String {
    let (victim, other, what) = (run.who(check), run.who(change), run.what(check));
    let (checked, did) = (run.on_line(check), changed(run, change, what));
    let ahead = match run.line(act) == run.line(check) {
        true => String::new(),
        false => run.on_line(act),
    };
    match how {
        Overtaken::WhileWaiting => format!(
            "{victim} checked {what}{checked} and waited. By the time it woke, {other} had \
             {did}, and {victim} went ahead{} without checking again.",
            run.on_line(act)
        ),
        Overtaken::AfterSameCheck => format!(
            "{victim} and {other} both checked {}{checked}. Then {other} {did}, but {victim} \
             still went ahead{ahead}.",
            expression(run, check)
        ),
        Overtaken::Plainly => format!(
            "{victim} checked {}{checked}, but {other} {did} before {victim} acted on the \
             answer{ahead}.",
            expression(run, check)
        ),
    }
}

fn disturbance(run: &Named<'_>, change: usize) -> String {
    let stores_item =
        run.place_kind(change) == Some(PlaceKind::Item) && run.events[change].op == Op::Write;
    match run.call(change) {
        call if stores_item && !call.is_some_and(Call::takes_down) => {
            format!("added {}", run.what(change))
        }
        None | Some(Call::Del) => changed(run, change, ""),
        Some(_) => format!("called {}", called(run, change)),
    }
}
