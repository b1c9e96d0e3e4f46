//! The sentence for an exception with no race of a known shape behind it.

use photofinish_report::recording::ExceptionKind;

use crate::diagnose::cause::{Crash, Fault};
use crate::tell::named::Named;
use crate::tell::words::on_line;

pub fn summary(run: &Named<'_>, crash: &Crash) -> String {
    let (who, class, line) = (run.name(crash.thread), &crash.class, on_line(crash.line));
    let raised = match crash.kind {
        ExceptionKind::Assertion => format!("The assert{line} fails"),
        _ => format!("{who} raises {class}{line}"),
    };
    let actor = run.actor();
    match crash.why {
        Fault::BusyGenerator { asked, rival } => format!(
            "{who} asked {} for a value{line} while {} was still running it.",
            run.what(asked),
            run.who(rival)
        ),
        Fault::TimedOut { wait } => format!(
            "{}'s wait for {}{} ran out, and nothing handles the {class}.",
            run.who(wait),
            run.what(wait),
            run.on_line(wait)
        ),
        Fault::Reentered { rival } => format!(
            "{raised} while {} is still in the middle of the same call.",
            run.name(rival)
        ),
        Fault::BlockedLoop { sleep } => format!(
            "{} calls time.sleep{}, which stops every task of its event loop. A timeout runs out \
             meanwhile, and nothing handles the {class}.",
            run.who(sleep),
            run.on_line(sleep)
        ),
        Fault::Cancelled { change, cancelled } => format!(
            "{} changed {}{}, and was then cancelled at the await{}. {raised} on what it left.",
            run.who(change),
            run.what(change),
            run.on_line(change),
            run.on_line(cancelled.awaited)
        ),
        Fault::BadTarget { start_line } => format!(
            "{who}, started{}, cannot call its target, so this is not a race.",
            on_line(start_line)
        ),
        Fault::DidNotWait { child } => format!(
            "{raised} before {}, which it started, has finished.",
            run.name(child)
        ),
        Fault::ThisOrder => format!(
            "{raised} when the {actor}s take their steps in this order, and not in some others."
        ),
        Fault::NoOtherThread => {
            format!("{raised} before any other thread has started, so this is not a race.")
        }
        Fault::EveryOrder => {
            format!("{raised} whichever way the {actor}s interleave, so this is not a race.")
        }
        Fault::EveryOrderTried => {
            format!("{raised}, and no schedule that was tried avoids a failure.")
        }
    }
}
