//! Answers to what a reader would ask next: why it is so rare, and whether the GIL prevents it.

use photofinish_report::Gil;
use photofinish_report::recording::Delay;

use super::named::Named;
use super::summary::{contrast, endless, summary};
use super::words::{self, on_line};
use crate::diagnose::remedy::Timer;
use crate::diagnose::{Facts, Remark};

pub fn remark(run: &Named<'_>, remark: &Remark) -> String {
    match *remark {
        Remark::SeparatelyAtomic => {
            "Each of these operations is thread-safe by itself, but another thread can run \
             between two of them."
                .into()
        }
        Remark::QueueCallsSeparatelyAtomic => {
            "Each call on a queue is thread-safe by itself, but another thread can run \
             between two of them."
                .into()
        }
        Remark::Output(ref lines) => contrast(lines),
        Remark::Endless { last } => endless(run, last),
        Remark::LeadsToSpin { read, line } => format!(
            "Because of that, {} loops for ever{}, waiting for {} to change.",
            run.who(read),
            on_line(line),
            run.what(read)
        ),
        Remark::LeadsTo(ref seen) => format!("What comes of it: {}", summary(run, seen)),
        Remark::UsuallyLosesUpdates => {
            "Updates are lost in that other run too: the timing only changes how many, or \
             which."
                .into()
        }
        Remark::RightOnlyWhenLate => {
            "This is the run in which every thread is on time. In that other, one is held up."
                .into()
        }
        Remark::StoppedAtLoss => {
            "A whole run is very long, so this one was stopped soon after the loss.".into()
        }
        Remark::LateLoop(ref delay) => late_loop(delay),
        Remark::HeldUp(ref delay, timer) => held_up(run, delay, timer),
        Remark::EverySchedule {
            given_its_sleeps: true,
        } => "With the sleeps that this script has, every schedule goes wrong.".into(),
        Remark::EverySchedule { .. } => {
            "Every schedule goes wrong: this is not a matter of luck.".into()
        }
        Remark::Unread => {
            "The exception is left in a future or task that nobody reads, so a real run may \
             not show it."
                .into()
        }
        Remark::AmongTasks => {
            "Tasks share one thread, but each await lets another task run.".into()
        }
    }
}

fn late_loop(delay: &Delay) -> String {
    match delay.until - delay.from {
        late if late > 0.0 => format!(
            "It takes a busy machine: here the event loop runs {} late.",
            words::seconds(late)
        ),
        _ => "It takes a timer that fires late.".into(),
    }
}

fn held_up(run: &Named<'_>, delay: &Delay, timer: Option<Timer>) -> String {
    let past = timer.map_or(String::new(), |timer| {
        format!(
            ", past the end of {}'s {}",
            run.name(timer.thread),
            timer_at(timer)
        )
    });
    format!(
        "It takes a busy machine: here {} runs {} late{}{past}.",
        run.name(delay.thread),
        words::seconds(delay.until - delay.from),
        on_line(delay.span.line)
    )
}

/// "sleep on line 3"
pub fn timer_at(timer: Timer) -> String {
    let what = if timer.is_sleep { "sleep" } else { "timeout" };
    format!("{what}{}", on_line(timer.site.line))
}

pub fn gil_note(facts: &Facts) -> &'static str {
    match facts.gil {
        Gil::Possible if facts.preemptions == 0 => "It does not prevent this.",
        Gil::Possible => {
            "It does not prevent this, but a real run may pass many times before a switch \
             falls just here."
        }
        Gil::Impossible => {
            "CPython 3.10+ with the GIL happens never to switch threads here, so you may never see this. \
             Free-threaded Python can."
        }
        Gil::Unknown => {
            "No run with the switches that it allows showed this, but not all were tried. \
             Free-threaded Python can switch here."
        }
    }
}
