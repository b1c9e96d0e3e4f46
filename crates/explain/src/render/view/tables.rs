//! The short lists around a story: outcomes, output, guards and tallies.

use std::collections::BTreeMap;

use photofinish_report::world::Comparison;
use photofinish_report::{Finding, Guard, Outcome, Printed, Report, Tally};

use super::layout::Level;
use super::page::{Ink, Line, Page};
use super::steps;
use crate::tell::words;

const MOST_SKIPPED: usize = 200;

fn most_rows(level: Level) -> usize {
    if level == Level::Verbose { 1000 } else { 8 }
}

pub fn outcomes(page: &mut Page, outcomes: &[Outcome], finding: &Finding, level: Level) {
    page.gap();
    page.row(Line::of(
        Ink::Strong,
        format!("{}:", words::count(outcomes.len(), "different output")),
    ));
    let is_own = |outcome: &Outcome| outcome.is_of(finding);
    // Lines that every outcome has would push those that differ out of sight.
    let is_common = |line: &str| {
        outcomes
            .iter()
            .take(most_rows(level))
            .all(|it| it.lines().any(|own| own == line))
    };
    let alike = Outcome::lines_in_common(outcomes);
    let text = |outcome: &Outcome| {
        let mut lines = Vec::from_iter(outcome.lines());
        let later = lines.iter().skip(alike).take(MOST_SKIPPED);
        let common = alike + later.take_while(|line| is_common(line)).count();
        if common > 2 {
            lines.splice(..common, ["…"]);
        }
        lines.join(" ⏎ ")
    };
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
    let texts = Vec::from_iter(shown.iter().map(|outcome| text(outcome)));
    let starts = texts
        .windows(2)
        .map(|pair| words::shared_start(&pair[0], &pair[1], page.width));
    let skipped = starts.min().unwrap_or(0);
    for outcome in shown {
        let text = Some(text(outcome)).filter(|text| !text.is_empty());
        let text = text.unwrap_or_else(|| "(nothing)".into());
        let row = Line::of(Ink::Dim, format!("  {:>widest$}  ", runs(outcome)));
        let row = row.with(Ink::Plain, words::clip_from(&text, skipped, page.width));
        page.prose(
            row.with(
                Ink::Dim,
                match (is_own(outcome), finding.orderly) {
                    (true, true) => "  ← shown below",
                    (true, false) => "  ← shown above",
                    (false, _) => "",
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

pub fn only_outcome(page: &mut Page, report: &Report, level: Level) {
    if let [only] = &report.outcomes[..] {
        let lines: Vec<&str> = only
            .output
            .lines()
            .chain(only.standard_error.lines())
            .collect();
        output(
            page,
            words::only_outcome(report, lines.len()),
            &lines,
            level,
        );
        let files = Vec::from_iter(only.files.lines());
        let title = match report.comparison {
            Comparison::Ignored => "One run left these lines in files, in some order:",
            Comparison::Sorted if files.len() > 1 => "Files left behind, with lines in some order:",
            _ => "Files left behind:",
        };
        output(page, title, &files, level);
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

pub fn files(page: &mut Page, files: &BTreeMap<String, String>, level: Level) {
    for (name, text) in files.iter().take(most_rows(level)) {
        output(
            page,
            &format!("It left {name} holding:"),
            &Vec::from_iter(text.lines()),
            level,
        );
    }
}

pub fn guards(page: &mut Page, title: &str, guards: &[Guard]) {
    if guards.is_empty() {
        return;
    }
    page.gap();
    if !title.is_empty() {
        page.row(Line::of(Ink::Dim, title));
    }
    for guard in guards {
        let lines = format!(" ({})", words::lines_of(guard));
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
