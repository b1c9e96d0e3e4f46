//! Turns a recorded run into a finding that a student can read, and lays findings out as text.
//! Nothing here runs Python.

pub mod export;
pub mod view;

mod backtrace;
mod conclusion;
mod crash;
mod diagnosis;
mod failure;
mod guards;
mod moment;
mod observed;
mod phrases;
mod race;
mod remarks;
mod run;
mod secrets;
mod source;
mod story;
mod stuck;
mod symptom;
mod words;

use photofinish_report::recording::Recording;
use photofinish_report::{Diff, Finding, Gil, Guard, Pattern, Printed, Story, Verdict};

pub use conclusion::{Cut, conclude, cut_short};
pub use moment::moment;
pub use observed::observe;
pub use secrets::{has_secret, is_secret_name, mask_secrets, mask_source};

use diagnosis::{Diagnosis, Key};
use run::Run;
use story::Teller;
use stuck::Standstill;
use symptom::Case;

/// The most lines of output that a finding keeps, and the most characters of each.
const MOST_PRINTED: (usize, usize) = (500, 2000);

/// A run that shows a bug, and what the search knows about it.
#[derive(Debug, Clone, Copy)]
pub struct Input<'a> {
    /// The script as it was run, after tidying.
    pub source: &'a str,
    pub recording: &'a Recording,
    /// `fails`, `deadlock`, `hang`, `varies` or `timing`.
    pub kind: Verdict,
    /// The closest run that passes. For `varies`, one with the serial run's outcome; for `timing`,
    /// one with no hold-up.
    pub passing: Option<Passing<'a>>,
    pub facts: &'a Facts,
    /// The most frames to keep of any backtrace.
    pub max_frames: Option<usize>,
}

#[derive(Debug, Clone, Copy)]
pub struct Passing<'a> {
    pub recording: &'a Recording,
    pub schedule: &'a str,
}

/// What only the search can know. Fields that [`Finding`] also has mean the same.
#[derive(Debug, Clone, Default)]
pub struct Facts {
    pub schedule: String,
    pub preemptions: u32,
    pub minimal: bool,
    pub gil: Gil,
    pub fingerprint: String,
    pub found_on: Option<u64>,
    pub runs: u64,
    pub every_schedule: bool,
    /// A hang that is only suspected: the run passed its step bound, which other runs keep within.
    pub suspected: bool,
    /// How many distinct outcomes the search saw, this run's included.
    pub outcomes: usize,
}

pub fn explain(input: &Input<'_>) -> Finding {
    let Input {
        source,
        recording,
        kind,
        facts,
        max_frames,
        ..
    } = *input;
    let run = &Run::new(source, recording);
    let passing = input
        .passing
        .map(|passing| Run::new(source, passing.recording));
    let standstill = &Standstill::of(run, kind, facts.suspected);
    let case = Case {
        run,
        passing: passing.as_ref(),
        standstill,
        kind,
        facts,
    };
    let mut diagnosis = case.diagnose();
    remarks::add(&case, &mut diagnosis);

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
    let backtrace = backtrace::frames(&run.source, stack, max_frames);
    let marked = story
        .steps
        .iter()
        .filter(|step| step.marked && step.line > 0);
    let mut lines: Vec<u32> = marked.map(|step| step.line).collect();
    lines.sort_unstable();
    lines.dedup();
    Finding {
        kind,
        exception: failed.map(|failed| failed.exception.class.clone()),
        message: failed.map(|failed| failed.exception.message.clone()),
        title: title(&case, &diagnosis).into(),
        gil: facts.gil,
        gil_note: remarks::gil_note(&case, &diagnosis),
        schedule: facts.schedule.clone(),
        preemptions: facts.preemptions,
        minimal: facts.minimal,
        fingerprint: facts.fingerprint.clone(),
        found_on: facts.found_on,
        runs: facts.runs,
        every_schedule: facts.every_schedule,
        trace: teller.trace(),
        chapters: story::chapters(&story),
        diff: input
            .passing
            .and_then(|passing| diff(&case, &story, passing.schedule)),
        story,
        lines,
        frames_omitted: (stack.len() - backtrace.len()) as u32,
        backtrace,
        failure: failed.map(|failed| failure::describe(run, failed, max_frames)),
        waits: standstill.waits(run, max_frames),
        cycle: standstill.cycle.clone(),
        output: output(run),
        pattern: diagnosis.pattern,
        variable: diagnosis.variable,
        summary: diagnosis.summary,
        remarks: diagnosis.remarks,
        advice: diagnosis.advice,
    }
}

/// The story of a run that finished, for [`photofinish_report::Outcome::story`].
pub fn outcome_story(source: &str, recording: &Recording) -> Story {
    let run = &Run::new(source, recording);
    let prints = |&at: &usize| run.events[at].op == photofinish_report::recording::Op::Print;
    let last_prints = (0..run.events.len()).rev().filter(prints).take(3);
    let diagnosis = &Diagnosis {
        keys: last_prints.map(Key::plain).collect(),
        ..Diagnosis::default()
    };
    let mut story = Teller {
        run,
        diagnosis,
        stuck: &[],
        max_frames: None,
    }
    .story();
    story.steps.iter_mut().for_each(|step| step.marked = false);
    story
}

/// What protects each shared variable in a passing run, for [`photofinish_report::Report::guards`].
/// `proved` says that the script is safe.
pub fn guards(source: &str, recording: &Recording, proved: bool) -> Vec<Guard> {
    guards::guards(&Run::new(source, recording), proved)
}

fn title(case: &Case<'_>, diagnosis: &Diagnosis) -> &'static str {
    match (
        diagnosis.pattern.map(Pattern::title).or(diagnosis.title),
        case.kind,
    ) {
        (Some(title), _) => title,
        (_, Verdict::Timing) => "Depends on timing",
        _ if case.run.recording.failure.is_some() && case.passing.is_some() => {
            "Depends on the order"
        }
        _ if case.run.recording.failure.is_some() => "Fails",
        (_, Verdict::Deadlock) => "Deadlock",
        _ if case.facts.suspected => "Suspected hang",
        (_, Verdict::Hang) => "Hang",
        _ => "Output varies",
    }
}

fn diff(case: &Case<'_>, story: &Story, schedule: &str) -> Option<Diff> {
    let (run, passing) = (case.run, case.passing?);
    let prints = |run: &Run<'_>, other: &Run<'_>| match symptom::surplus(run, other).first() {
        Some(line) => format!("prints {}", words::clip(&line.text, 60)),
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

fn output(run: &Run<'_>) -> Vec<Printed> {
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
