//! Answers to what a reader would ask next: why it is so rare, and whether the GIL prevents it.

use photofinish_report::recording::{Delay, Op};
use photofinish_report::{Gil, Pattern, Verdict};

use crate::diagnosis::Diagnosis;
use crate::run::Run;
use crate::symptom::Case;
use crate::words::{self, on_line};

pub fn add(case: &Case<'_>, diagnosis: &mut Diagnosis) {
    let run = case.run;
    match &run.recording.hold_up {
        _ if diagnosis.in_usual_run => diagnosis.remarks.push(
            "Updates are lost in that other run too: the timing only changes how many, or which."
                .into(),
        ),
        Some(delay) if delay.timer => diagnosis.remarks.push(late_timer(case, delay)),
        Some(delay) => hold_up(run, delay, diagnosis),
        None => {}
    }
    if case.facts.every_schedule
        && run.recording.threads.len() > 1
        && (diagnosis.pattern.is_some() || case.kind != Verdict::Fails)
    {
        let sleeps = run.events.iter().any(|event| event.op == Op::Sleep);
        diagnosis.remarks.push(
            match sleeps
                && diagnosis
                    .pattern
                    .is_some_and(|pattern| pattern <= Pattern::LockCycle)
            {
                true => "With the sleeps that this script has, every schedule goes wrong.".into(),
                false => "Every schedule goes wrong: this is not a matter of luck.".into(),
            },
        );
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

/// The runs agree until the late timer is due, and then each wakes another task first.
fn late_timer(case: &Case<'_>, delay: &Delay) -> String {
    let of_tasks = |run: &Run<'_>| -> Vec<usize> {
        (0..run.events.len())
            .filter(|&at| run.thread(run.events[at].thread).is_task)
            .collect()
    };
    let awaiting = |run: &Run<'_>, at: usize| {
        let last = run
            .recent(run.events[at].thread, at)
            .find(|&at| run.events[at].op == Op::Suspend)?;
        Some(format!("{}'s wait{}", run.who(at), on_line(run.line(last))))
    };
    let run = case.run;
    let swapped = case.passing.and_then(|usual| {
        let mut pairs = of_tasks(run).into_iter().zip(of_tasks(usual));
        let (first, late) = pairs
            .find(|&(here, there)| here >= delay.after && run.who(here) != usual.who(there))?;
        Some(format!(
            "{} ends late, after {}",
            awaiting(usual, late)?,
            awaiting(run, first)?
        ))
    });
    format!(
        "It takes a busy machine: here {}.",
        swapped.as_deref().unwrap_or("one timer fires late")
    )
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
    let ordering = matches!(diagnosis.pattern, None | Some(Pattern::OrderViolation));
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
            "It does not prevent this, but a real run may pass many times before a switch falls just here."
        }
        Gil::Impossible => {
            "CPython 3.10+ with the GIL happens never to switch threads here, so you may never see this. \
             Free-threaded Python can, and so can 3.9."
        }
        Gil::Unknown => "No run with the switches that it allows showed this, but not all were tried. Free-threaded Python can switch here.",
    }
    .into()
}
