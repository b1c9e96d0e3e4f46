//! Answers to what a reader would ask next: why it is so rare, and whether the GIL prevents it.

use photofinish_report::recording::{Delay, Op};
use photofinish_report::{Gil, Verdict};

use crate::diagnosis::Diagnosis;
use crate::run::Run;
use crate::symptom::Case;
use crate::words::{self, on_line};

pub fn add(case: &Case<'_>, diagnosis: &mut Diagnosis) {
    let run = case.run;
    if let Some(delay) = &run.recording.hold_up {
        hold_up(run, delay, diagnosis);
    }
    if case.facts.every_schedule && (diagnosis.pattern.is_some() || case.kind != Verdict::Fails) {
        diagnosis
            .remarks
            .push("No schedule avoids a failure: this is not a matter of luck.".into());
    }
    if run
        .recording
        .failure
        .as_ref()
        .is_some_and(|failure| failure.unread)
    {
        let remark = "The exception is left in a future or task that nobody reads, so a real run may not show it.";
        diagnosis.remarks.push(remark.into());
    }
    if among_tasks(run, diagnosis) && diagnosis.pair.is_some() {
        diagnosis
            .remarks
            .push("Tasks share one thread, but each await lets another task run.".into());
    }
}

fn among_tasks(run: &Run<'_>, diagnosis: &Diagnosis) -> bool {
    !diagnosis.keys.is_empty()
        && diagnosis
            .keys
            .iter()
            .all(|key| run.thread(run.events[key.at].thread).is_task)
}

fn hold_up(run: &Run<'_>, delay: &Delay, diagnosis: &mut Diagnosis) {
    let late = format!(
        "{} runs {} late{}",
        run.name(delay.thread),
        words::seconds(delay.until - delay.from),
        on_line(delay.span.line)
    );
    let timer = delay.past.map(|(thread, span)| {
        let mut own = run
            .events_of(thread)
            .iter()
            .filter(|&&at| run.line(at) == span.line);
        let sleeps = own.any(|&at| run.events[at].op == Op::Sleep)
            || run.source.code(span.line).contains("sleep(");
        (
            run.name(thread),
            if sleeps { "sleep" } else { "timeout" },
            on_line(span.line),
        )
    });
    let past = timer.as_ref().map_or(String::new(), |(who, what, line)| {
        format!(", past the end of {who}'s {what}{line}")
    });
    let remark = format!("It takes a busy machine: here {late}{past}.");
    diagnosis.remarks.push(remark);
    let Some((_, what, line)) = timer else { return };
    let ordering = matches!(
        diagnosis.pattern,
        None | Some(photofinish_report::Pattern::OrderViolation)
    );
    diagnosis.advice = match (what, diagnosis.advice.take()) {
        ("timeout", _) if ordering => Some(format!(
            "The wait{line} can run out. Handle that case, or wait with no timeout."
        )),
        (_, Some(advice)) if ordering => Some(format!(
            "The sleep{line} only makes the right order likely. {advice}"
        )),
        (_, None) => Some(format!(
            "Do not rely on the {what}{line}: wait for the other thread itself, with join() or an Event."
        )),
        (_, advice) => advice,
    };
}

pub fn gil_note(case: &Case<'_>, diagnosis: &Diagnosis) -> String {
    let run = case.run;
    let alone = run
        .recording
        .threads
        .iter()
        .filter(|thread| !thread.is_task)
        .count()
        == 1;
    if alone || case.facts.every_schedule || case.passing.is_none() && diagnosis.pattern.is_none() {
        return String::new();
    }
    match case.facts.gil {
        Gil::Possible if case.facts.preemptions == 0 => "It does not prevent this.",
        Gil::Possible => {
            "It does not prevent this. A real run may pass many times first, as the switch must fall at just this point."
        }
        Gil::Impossible => {
            "CPython 3.10+ with the GIL happens never to switch threads here, so you may never see this. \
             Free-threaded Python can, and so can 3.9."
        }
        Gil::Unknown => "This can happen on free-threaded Python. Whether it can with the GIL was not settled.",
    }
    .into()
}
