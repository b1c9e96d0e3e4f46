//! Two or three words for a bug.

use photofinish_report::Verdict;
use photofinish_report::recording::PlaceKind;

use crate::diagnose::cause::{Cause, Fault, Race, Stall};
use crate::diagnose::{Case, Diagnosis};

const BLOCKING: &str = "Blocking call in a task";
const CANCELLED: &str = "Cancelled halfway";

pub fn title(case: &Case<'_>, diagnosis: &Diagnosis) -> &'static str {
    let is_entry = |at| {
        matches!(
            case.run.place_kind(at),
            Some(PlaceKind::Item | PlaceKind::Cache)
        )
    };
    let own = match diagnosis.cause {
        Cause::Race(Race::HalfWritten { .. }) => Some("Half-written file"),
        Cause::Race(Race::ClosedEarly { .. }) => Some("Closed too early"),
        Cause::Race(Race::MadeTwice { first, .. }) if is_entry(first) => Some("Stampede"),
        Cause::Race(Race::BrokenLock { .. }) => Some("Broken hand-made lock"),
        Cause::Race(Race::PatchedTwice { .. }) => Some("Patched by two at once"),
        Cause::Stall(Stall::BlockedLoop { .. }) => Some(BLOCKING),
        Cause::Stall(
            Stall::TakenForCancelled { .. }
            | Stall::NeverReleased {
                cancelled: Some(_), ..
            },
        ) => Some(CANCELLED),
        _ => diagnosis.pattern.map(|pattern| pattern.title()),
    };
    let failed = case.run.recording.failure.is_some();
    own.or(of_cause(&diagnosis.cause))
        .unwrap_or(match case.kind {
            Verdict::Timing => "Depends on timing",
            _ if failed && case.passing.is_some() => "Depends on the order",
            _ if failed => "Fails",
            Verdict::Deadlock => "Deadlock",
            _ if case.facts.suspected => "Suspected hang",
            Verdict::Hang => "Hang",
            _ => "Output varies",
        })
}

/// For a cause that is known, though it fits no pattern.
fn of_cause(cause: &Cause) -> Option<&'static str> {
    Some(match cause {
        Cause::Race(Race::Overwritten { .. }) => "Overwritten",
        Cause::Race(Race::SharedLoopVariable { .. }) => "Late-bound closure",
        Cause::Race(Race::TakenAway { .. }) => "File taken away",
        Cause::Race(Race::SharedFileObject { .. }) => "Shared file object",
        Cause::Order { .. } => "No race found",
        Cause::DaemonCutOff { .. } => "Daemon cut off",
        Cause::Crash(crash) => match crash.why {
            Fault::BusyGenerator { .. } => "Shared generator",
            Fault::TimedOut { .. } => "Timeout",
            Fault::Reentered { .. } => "Two at once",
            Fault::BlockedLoop { .. } => BLOCKING,
            Fault::Cancelled { .. } => CANCELLED,
            Fault::DidNotWait { .. } => "Did not wait",
            Fault::BadTarget { .. } | Fault::NoOtherThread | Fault::EveryOrder => "Always fails",
            Fault::ThisOrder | Fault::EveryOrderTried => return None,
        },
        _ => return None,
    })
}
