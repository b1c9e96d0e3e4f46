//! What is said beside a key step, and of the conflicting pair.

use super::named::Named;
use super::words::on_line;
use crate::diagnose::cause::Unready;
use crate::diagnose::{Clash, Note, Pair};

/// If the note cites another event, that one's step follows: "overwrites step 3".
pub fn note(run: &Named<'_>, note: &Note) -> String {
    match *note {
        Note::Overwrites => "overwrites".into(),
        Note::WipesOut => "wipes out".into(),
        Note::ReliesOnCheck => "still relies on the check in".into(),
        Note::OutdatesCheck => "outdates the check in".into(),
        Note::MissesToo => "not stored yet after the miss in".into(),
        Note::RepeatsWork => "repeats the work of".into(),
        Note::UsesOldValue => "uses the old value from".into(),
        Note::Disagrees => "no longer agrees with".into(),
        Note::MeetsChange => "the loop meets the change from".into(),
        Note::SeesChange => "sees the change from".into(),
        Note::Untouched => "a new one, untouched by".into(),
        Note::NewHalf => "new, from".into(),
        Note::StillRunning => "it is still running for".into(),
        Note::ComesBetween => "breaks in after".into(),
        Note::StillEmpty => "still empty after".into(),
        Note::TooLateForSignal => "too late for".into(),
        Note::RoundAgain => "and round again from".into(),
        Note::CouldPrecede => "could as well have come before".into(),
        Note::OldHalf { writer, line } => {
            format!("old: {} changes it{}", run.name(writer), on_line(line))
        }
        Note::TooEarly(ref unready) => format!(
            "too early: {} has not {} yet",
            run.party(unready.author),
            readied(unready)
        ),
        Note::PassesToo => "gets through too, after".into(),
        Note::PatchesToo => "overlaps the replacement in".into(),
        Note::RestoresPatch => "puts back the replacement from".into(),
        Note::LoopNotWoken => "the waiter's loop is not woken".into(),
        Note::StopsLoop => "no other task runs meanwhile".into(),
        Note::TimesOut => "the time runs out".into(),
        Note::NeverReleased => "never released".into(),
        Note::HeldDuringWait => "still held during the wait".into(),
        Note::NotWaitingYet(waiter) => format!("{} is not waiting yet", run.name(waiter)),
        Note::WakesAnother { woken, waiter } => {
            format!("wakes {}, not {}", run.name(woken), run.name(waiter))
        }
        Note::NeverMarkedDone => "task_done() is never called for this item".into(),
        Note::SameEveryTurn => "the same on every turn".into(),
    }
}

/// "set it", "changed results"
pub fn readied(unready: &Unready) -> String {
    let verb = match (unready.makes, unready.sets_up) {
        (true, _) => "made",
        (_, true) => "set",
        _ => "changed",
    };
    match &unready.other_place {
        Some(place) => format!("{verb} {place}"),
        None => format!("{verb} it"),
    }
}

/// `later` and `earlier` are what to call the two steps.
pub fn conflict(run: &Named<'_>, pair: Pair, later: &str, earlier: &str) -> String {
    let what = run.what(pair.about);
    match pair.clash {
        Clash::Overwrites => format!("{later} overwrites what {earlier} wrote to {what}"),
        Clash::WipesOut => format!("{later} wipes out what {earlier} did to {what}"),
        Clash::ChangesChecked => format!("{later} changes what {earlier} checked: {what}"),
        Clash::StoresMissed => format!("{later} stores what {earlier} missed: {what}"),
        Clash::ReplacesRead => format!("{later} replaces what {earlier} read from {what}"),
        Clash::SeesChange => format!("{later} sees the change that {earlier} made to {what}"),
        Clash::SeesEffect => format!("{later} sees what {earlier} did to {what}"),
        Clash::SeesPart => format!("{later} sees what {earlier} wrote to {what}, but not the rest"),
        Clash::LoopsOverChanged => format!("{later} loops over what {earlier} changed: {what}"),
        Clash::ComesTooLate => format!("{later} comes too late for {earlier} to see it in {what}"),
        Clash::Follows => format!("{later} follows {earlier} in changing {what}"),
        Clash::ResumesRunning => format!("{later} resumes what {earlier} is still running: {what}"),
        Clash::WaitsAfterSignal => {
            format!("{later} waits for the signal that {earlier} has already given")
        }
        Clash::PassesOver => format!("{later} passes over the wait in {earlier} for {what}"),
    }
}
