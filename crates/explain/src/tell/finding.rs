//! Gathers the sentences and stories of one bug into a finding.

use photofinish_report::recording::Recording;
use photofinish_report::source::Source;
use photofinish_report::{Diff, Finding, Printed, Story, Verdict};

use super::advice::advice;
use super::named::Named;
use super::remarks::{gil_note, remark};
use super::story::{self, Teller};
use super::summary::{summary, title};
use super::waits::waits;
use super::{backtrace, failure, words};
use crate::diagnose::Effect;
use crate::diagnose::cause::Cause;
use crate::diagnose::{self, Case, Input, Timeline, surplus};

/// The most lines of output that a finding keeps, and the most characters of each.
const MOST_PRINTED: (usize, usize) = (500, 2000);

const MOST_FILES: usize = 20;

pub fn explain(input: &Input<'_>) -> Finding {
    let Input {
        recording,
        kind,
        facts,
        max_frames,
        ..
    } = *input;
    let case = Case::of(input);
    let diagnosis = diagnose::diagnose_case(&case);
    let (run, standstill) = (
        &Named::new(&case.run, case.passing.as_ref()),
        &case.standstill,
    );

    let teller = Teller {
        run,
        diagnosis: &diagnosis,
        stuck: &standstill.stuck,
        max_frames,
    };
    let story = teller.story();
    let failed = recording.failure.as_ref();
    let stack = match (failed, standstill.stuck.first()) {
        (Some(failed), _) => &failed.exception.stack[..],
        (None, Some(stuck)) => &run.thread(stuck.thread).stack[..],
        (None, None) => &[],
    };
    let backtrace = backtrace::frames(run.listing, stack, max_frames);
    let marked = story
        .steps
        .iter()
        .filter(|step| step.marked && step.line > 0);
    let mut lines: Vec<u32> = marked.map(|step| step.line).collect();
    lines.sort_unstable();
    lines.dedup();
    Finding {
        kind: if diagnose::races_on_time(&case, &diagnosis) {
            Verdict::Varies
        } else {
            kind
        },
        exception: failed.map(|failed| failed.exception.class.clone()),
        message: failed.map(|failed| failed.exception.message.clone()),
        title: title(&case, &diagnosis).into(),
        gil: facts.gil,
        gil_note: if diagnosis.gil_matters {
            gil_note(facts)
        } else {
            ""
        }
        .into(),
        schedule: facts.schedule.clone(),
        length: recording.events.last().map_or(0, |event| event.step.into()),
        preemptions: facts.preemptions,
        minimal: facts.minimal,
        fingerprint: facts.fingerprint.clone(),
        found_on: facts.found_on,
        runs: facts.runs,
        every_schedule: facts.every_schedule,
        trace: teller.trace(),
        chapters: story::chapters(run, &story, diagnosis.pair),
        diff: input
            .passing
            .and_then(|passing| diff(&case, run, &story, passing.schedule)),
        story,
        lines,
        elsewhere: Vec::new(),
        files: (recording.files.iter().take(MOST_FILES))
            .map(|(name, text)| (name.clone(), text.chars().take(MOST_PRINTED.1).collect()))
            .collect(),
        confirmed: diagnosis.overlap().and_then(|it| facts.effect_of(it)) == Some(Effect::Cures),
        orderly: matches!(diagnosis.cause, Cause::Order { .. }),
        frames_omitted: (stack.len() - backtrace.len()) as u32,
        backtrace,
        failure: failed.map(|failed| failure::describe(run, failed, max_frames)),
        waits: waits(run, &standstill.stuck, max_frames),
        cycle: standstill.cycle.clone(),
        output: output(run),
        pattern: diagnosis.pattern,
        variable: diagnosis
            .variable()
            .map(|place| run.place(place).name.clone()),
        summary: summary(run, &diagnosis.cause),
        remarks: diagnosis.remarks.iter().map(|it| remark(run, it)).collect(),
        advice: diagnosis.remedy.as_ref().map(|remedy| advice(run, remedy)),
    }
}

/// The story of a run that finished, for [`photofinish_report::Outcome::story`].
pub fn outcome_story(source: &Source, recording: &Recording) -> Story {
    let timeline = Timeline::new(source, recording);
    let mut story = Teller {
        run: &Named::new(&timeline, None),
        diagnosis: &diagnose::outcome(&timeline),
        stuck: &[],
        max_frames: None,
    }
    .story();
    story.steps.iter_mut().for_each(|step| step.marked = false);
    story
}

fn diff(case: &Case<'_>, run: &Named<'_>, story: &Story, schedule: &str) -> Option<Diff> {
    let passing = run.passing.as_deref()?;
    let prints = |run: &Named<'_>, other: &Named<'_>| match surplus(run, other).first() {
        Some(line) => {
            let theirs = surplus(other, run).first().map(|it| it.text.as_str());
            let alike = words::shared_start(&line.text, theirs.unwrap_or_default(), 60);
            format!("prints {}", words::clip_from(&line.text, alike, 60))
        }
        None if run.recording.files != other.recording.files => "leaves other files".into(),
        None if surplus(other, run).is_empty() => "prints in this order".into(),
        None => "prints less".into(),
    };
    let (passing_end, failing_end) = match &run.recording.failure {
        Some(failed) => ("passes".into(), failed.exception.class.clone()),
        None if case.facts.suspected || !case.standstill.stuck.is_empty() => {
            ("ends".into(), "never ends".into())
        }
        None => (prints(passing, run), prints(run, passing)),
    };
    Some(Diff {
        schedule: schedule.into(),
        passing_end,
        failing_end,
        ..story::diff(run, passing, story)
    })
}

fn output(run: &Named<'_>) -> Vec<Printed> {
    let (most_lines, most_characters) = MOST_PRINTED;
    let lines = &run.recording.output;
    let mut printed: Vec<Printed> = (lines.iter().take(most_lines))
        .map(|line| Printed {
            thread: run.full_name(line.thread).into(),
            text: words::clip(&line.text, most_characters),
            standard_error: line.standard_error,
        })
        .collect();
    if lines.len() > most_lines {
        let text = format!(
            "({} left out)",
            words::count(lines.len() - most_lines, "more line")
        );
        printed.push(Printed {
            text,
            standard_error: true,
            ..Printed::default()
        });
    }
    printed
}

/// A finding whose run has not been looked at.
pub fn unexplained(kind: Verdict, schedule: String, found_on: u64) -> Finding {
    let what = match kind {
        Verdict::Fails => "ends in an uncaught exception",
        Verdict::Deadlock => "leaves its threads blocked for good",
        Verdict::Hang => "does not end",
        Verdict::Timing => "goes wrong when a thread is held up",
        _ => "prints something other than the first did",
    };
    Finding {
        kind,
        title: "Not explained".into(),
        summary: format!(
            "One run {what}, but the check ended before its story was told. Replay its schedule, or \
             check again with more time."
        ),
        schedule,
        found_on: Some(found_on),
        runs: 1,
        ..Finding::default()
    }
}
