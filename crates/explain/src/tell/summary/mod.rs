//! The sentence that says what went wrong, and the title that goes before it.

mod crash;
mod race;
mod seen;
mod stall;
mod title;

pub use seen::{contrast, endless};
pub use title::title;

use super::named::Named;
use super::words::on_line;
use crate::diagnose::cause::Cause;

pub fn summary(run: &Named<'_>, cause: &Cause) -> String {
    match *cause {
        Cause::Race(ref race) => race::summary(run, race),
        Cause::Crash(ref crash) => crash::summary(run, crash),
        Cause::Stall(ref stall) => stall::summary(run, stall),
        Cause::Spin { thread, line, why } => stall::spin(run, thread, line, why),
        Cause::Livelock {
            ref loops,
            backs_off,
        } => stall::livelock(run, loops, backs_off),
        Cause::Output(ref contrast) => seen::contrast(contrast),
        Cause::Order {
            ref contrast,
            meeting,
        } => format!(
            "The output depends on which {} gets to {} first, which a correct program may leave open. {}",
            run.actor(),
            meeting.map_or("what they share", |place| &run.place(place).name),
            seen::contrast(contrast)
        ),
        Cause::DaemonCutOff {
            daemon,
            line,
            ref file,
        } => format!(
            "{} is a daemon thread, so it is dropped when the script ends, whether or not it \
             has {}{}.",
            run.party(daemon),
            file.as_ref()
                .map_or("printed".into(), |file| format!("written {file}")),
            on_line(line)
        ),
        Cause::Endless { last } => seen::endless(run, last),
    }
}
