//! One finding as text: what went wrong, how it happened, and what to do.

use photofinish_report::lines::said;
use photofinish_report::{Failure, Finding, Op, Report, Step, Story, Verdict};

use super::layout::{Layout, Level, View};
use super::page::{Ink, Line, Page};
use super::{backtrace, steps, tables};
use crate::tell::words;

/// More stuck threads than this are listed only when everything is asked for.
const MOST_WAITS: usize = 8;

pub fn headline(finding: &Finding) -> Line {
    let (title, summary) = if finding.orderly {
        (Ink::Strong, Ink::Plain)
    } else {
        (Ink::Bad, Ink::Strong)
    };
    Line::of(title, format!("{}: ", finding.title)).with(summary, &finding.summary)
}

pub fn show(page: &mut Page, report: &Report, finding: &Finding, layout: &Layout<'_>) {
    page.prose(headline(finding), 0);
    for remark in &finding.remarks {
        page.prose(Line::of(Ink::Plain, remark), 0);
    }
    tables::guards(page, "Also unguarded:", &report.guards);
    let has_outcomes = finding.kind == Verdict::Varies && report.outcomes.len() > 1;
    if has_outcomes && finding.orderly {
        // No run is the wrong one, so what can come out matters more than how one run went.
        tables::outcomes(page, &report.outcomes, finding, layout.level);
        page.gap();
        page.row(Line::of(Ink::Strong, "One of those runs:"));
        what_happened(page, finding, layout);
    } else if has_outcomes {
        what_happened(page, finding, layout);
        tables::outcomes(page, &report.outcomes, finding, layout.level);
    } else {
        what_happened(page, finding, layout);
        tables::printed(page, &finding.output, layout.level);
        tables::files(page, &finding.files, layout.level);
    }
    if layout.level == Level::Verbose {
        starts(page, &finding.story);
    }
    page.gap();
    let labelled = |label: &str, text: &str| Line::of(Ink::Strong, label).with(Ink::Plain, text);
    if let Some(advice) = &finding.advice {
        page.prose(labelled("Fix: ", advice), 2);
    }
    if finding.confirmed && layout.level == Level::Verbose {
        page.prose(labelled("Tested: ", Finding::CONFIRMED), 2);
    }
    if finding.orderly {
        page.prose(
            labelled(
                "If any order will do: ",
                "--output ignored looks only for failures and stuck threads.",
            ),
            2,
        );
    }
    if !finding.gil_note.is_empty() {
        page.prose(labelled("GIL: ", &finding.gil_note), 2);
    }
    // Not wrapped, so that it can be copied.
    let (file, schedule) = (shell_word(layout.file), shell_word(&finding.schedule));
    let options: String = layout
        .options
        .iter()
        .map(|word| format!(" {}", shell_word(word)))
        .collect();
    if finding.advice.is_some() && !layout.world.is_some_and(|it| it.harness) {
        let command = format!("photofinish fix {file}{options}");
        page.lines
            .push(labelled("Look for a checked patch: ", &command));
    }
    page.lines.push(labelled(
        "Reproduce: ",
        &format!("photofinish replay {file} --schedule {schedule}{options}"),
    ));
}

/// The same without the commands, for a reader who may not have them.
pub fn explanation(finding: &Finding, layout: &Layout<'_>) -> Page {
    let mut page = Page::new(layout.width);
    page.prose(headline(finding), 0);
    for remark in &finding.remarks {
        page.prose(Line::of(Ink::Plain, remark), 0);
    }
    what_happened(&mut page, finding, layout);
    if let Some(advice) = &finding.advice {
        page.gap();
        page.prose(Line::of(Ink::Strong, "Fix: ").with(Ink::Plain, advice), 2);
    }
    page
}

pub fn what_happened(page: &mut Page, finding: &Finding, layout: &Layout<'_>) {
    let story = if layout.level == Level::Verbose {
        &finding.trace
    } else {
        &finding.story
    };
    page.gap();
    match (layout.view, &finding.diff) {
        (View::Schedule, _) => steps::schedule(page, &finding.trace),
        (View::Chapters, _) => steps::chapters(page, &finding.story, &finding.chapters),
        (View::Diff, Some(diff)) => steps::diff(page, diff, !finding.orderly),
        (View::Diff, None) => {
            page.prose(
                Line::of(
                    Ink::Plain,
                    "There is no passing run to compare this one with.",
                ),
                0,
            );
            page.gap();
            steps::lines(page, story, &story.steps);
        }
        (View::Lines, _) => steps::lines(page, story, &story.steps),
        (View::Columns, _) => match without_lone_failure(story) {
            [] => {}
            shown => steps::columns(page, story, shown),
        },
    }
    if let Some(failed) = &finding.failure {
        failure(page, failed, layout.level);
    }
    waits(page, finding, layout.level);
}

/// A thread that only checks the result gets no column, as its failure is shown below.
fn without_lone_failure(story: &Story) -> &[Step] {
    match story.steps.split_last() {
        Some((last, rest))
            if last.op == Op::Raise
                && last.note.is_none()
                && last.accesses.iter().all(|access| !access.marked)
                && rest
                    .iter()
                    .all(|step| step.column != last.column || step.thread.is_empty()) =>
        {
            rest
        }
        _ => &story.steps,
    }
}

fn failure(page: &mut Page, failure: &Failure, level: Level) {
    page.gap();
    let who = Line::of(Ink::Plain, format!("{} raised ", failure.thread));
    page.prose(who.then(backtrace::heading(&failure.exception)), 2);
    for value in &failure.values {
        let text = format!("where {} is {}", value.name, value.value);
        page.prose(Line::of(Ink::Plain, text).indented(2), 4);
    }
    backtrace::exception(page, 2, &failure.exception, level);
}

fn waits(page: &mut Page, finding: &Finding, level: Level) {
    let most = if level == Level::Verbose {
        usize::MAX
    } else {
        MOST_WAITS
    };
    page.gap();
    for wait in finding.waits.iter().take(most) {
        let holds = wait.holds.iter().map(|hold| match hold.line {
            0 => hold.lock.clone(),
            line => format!("{} (line {})", hold.lock, said(line, hold.file.as_deref())),
        });
        let holds = if wait.holds.is_empty() {
            String::new()
        } else {
            format!("holds {} and ", words::list(holds))
        };
        let (name, rest) = if wait.bystander {
            (Ink::Dim, Ink::Dim)
        } else {
            (Ink::Strong, Ink::Plain)
        };
        page.prose(
            Line::of(name, &wait.thread).with(rest, format!(" {holds}{}", wait.text)),
            4,
        );
        let told = |step: &Step| {
            step.thread == wait.thread && wait.span.is_some_and(|span| span.line == step.span.line)
        };
        match (level, wait.bystander) {
            (Level::Normal, true) => {}
            (Level::Normal, _) if finding.story.steps.iter().any(told) => {
                backtrace::rows_after_story(page, 2, &wait.backtrace)
            }
            _ => backtrace::rows(page, 2, &wait.backtrace, level),
        }
    }
    if finding.waits.len() > most {
        let more = words::count(finding.waits.len() - most, "more stuck thread");
        page.row(Line::of(Ink::Dim, format!("⋮ {more}")));
    }
}

fn starts(page: &mut Page, story: &Story) {
    page.gap();
    for thread in story
        .threads
        .iter()
        .filter(|thread| !thread.started.is_empty())
    {
        page.prose(
            Line::of(Ink::Strong, &thread.name).with(Ink::Plain, " was started by"),
            2,
        );
        backtrace::rows(page, 2, &thread.started, Level::Normal);
    }
}

fn shell_word(text: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "-_./:,+=@".contains(character);
    if !text.is_empty() && text.chars().all(is_plain) {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
