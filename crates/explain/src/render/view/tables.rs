//! The short lists around a story: outcomes, output, guards and tallies.

use photofinish_report::{Finding, Guard, Outcome, Printed, Tally};

use super::layout::Level;
use super::page::{Ink, Line, Page};
use super::steps;
use crate::tell::words;

fn most_rows(level: Level) -> usize {
    if level == Level::Verbose { 1000 } else { 8 }
}

pub fn outcomes(page: &mut Page, outcomes: &[Outcome], finding: &Finding, level: Level) {
    page.gap();
    page.row(Line::of(
        Ink::Strong,
        format!("{}:", words::count(outcomes.len(), "different output")),
    ));
    let mut own: Vec<_> = finding.output.iter().collect();
    own.sort_unstable_by_key(|line| (line.standard_error, &line.text));
    let is_own = |outcome: &Outcome| outcome.lines().eq(own.iter().map(|line| &*line.text));
    let text = |outcome: &Outcome| Vec::from_iter(outcome.lines()).join(" ⏎ ");
    let runs = |outcome: &Outcome| words::count(outcome.runs, "run");
    let widest = outcomes
        .iter()
        .map(|outcome| runs(outcome).len())
        .max()
        .unwrap_or(0);
    let mut shown: Vec<&Outcome> = outcomes.iter().collect();
    shown.sort_by_key(|outcome| !is_own(outcome));
    shown.truncate(most_rows(level));
    shown.sort_by_cached_key(|outcome| (text(outcome).len(), text(outcome)));
    for outcome in shown {
        let text = Some(text(outcome)).filter(|text| !text.is_empty());
        let text = text.unwrap_or_else(|| "(nothing)".into());
        let row = Line::of(Ink::Dim, format!("  {:>widest$}  ", runs(outcome)));
        let row = row.with(Ink::Plain, words::clip(&text, 3 * page.width));
        page.prose(
            row.with(
                Ink::Dim,
                if is_own(outcome) {
                    "  ← shown above"
                } else {
                    ""
                },
            ),
            widest + 4,
        );
        if let Some(story) = outcome.story.as_ref().filter(|_| level == Level::Verbose) {
            steps::lines(page, story, &story.steps);
            page.gap();
        }
    }
    more(page, outcomes.len(), level, "more output");
}

pub fn only_outcome(page: &mut Page, outcomes: &[Outcome], level: Level) {
    if let [only] = outcomes {
        let lines: Vec<&str> = only.lines().collect();
        let title = if lines.len() > 1 {
            "Each run printed these lines, in some order:"
        } else {
            "Each run printed:"
        };
        output(page, title, &lines, level);
    }
}

pub fn printed(page: &mut Page, printed: &[Printed], level: Level) {
    let lines: Vec<&str> = printed.iter().map(|line| line.text.as_str()).collect();
    output(page, "This run printed:", &lines, level);
}

fn output(page: &mut Page, title: &str, lines: &[&str], level: Level) {
    if lines.is_empty() {
        return;
    }
    page.gap();
    page.prose(Line::of(Ink::Dim, title), 0);
    for line in lines.iter().take(most_rows(level)) {
        page.row(Line::of(Ink::Plain, line).indented(2));
    }
    more(page, lines.len(), level, "more line");
}

fn more(page: &mut Page, total: usize, level: Level, noun: &str) {
    if total > most_rows(level) {
        page.row(Line::of(
            Ink::Dim,
            format!("  ⋮ {}", words::count(total - most_rows(level), noun)),
        ));
    }
}

pub fn guards(page: &mut Page, guards: &[Guard]) {
    page.gap();
    for guard in guards {
        let lines = format!(" ({})", words::lines(guard.lines.iter().copied()));
        let row = Line::of(Ink::Strong, &guard.variable)
            .with(Ink::Plain, format!(" {}", guard.protection));
        page.prose(row.with(Ink::Dim, lines).indented(2), 4);
    }
}

pub fn tallies(page: &mut Page, tallies: &[Tally]) {
    for tally in tallies {
        let title = tally
            .pattern
            .map_or("No known pattern", |pattern| pattern.title());
        page.row(
            Line::of(Ink::Strong, title)
                .with(Ink::Plain, format!(": {}", words::count(tally.runs, "run"))),
        );
    }
}
