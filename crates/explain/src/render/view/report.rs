//! A whole report as text.

use photofinish_report::lines::said;
use photofinish_report::{Error, Report, Sequential, Verdict};

use super::layout::{Layout, Level};
use super::page::{Ink, Line, Page};
use super::{backtrace, finding, tables};
use crate::tell::{margin, unindented};

pub fn report(report: &Report, layout: &Layout<'_>) -> Page {
    let mut page = Page::new(layout.width);
    if let Some(error) = &report.error {
        show_error(&mut page, error, layout);
    }
    if layout.level == Level::Quiet {
        for found in &report.findings {
            page.prose(finding::headline(found), 0);
        }
        if report.error.is_none() && report.findings.is_empty() {
            page.prose(verdict(report), 0);
            assumptions(&mut page, report);
        }
        return page;
    }
    for (index, found) in report.findings.iter().enumerate() {
        page.gap();
        if report.findings.len() > 1 {
            let label = format!("── Finding {} of {} ", index + 1, report.findings.len());
            let rule = "─".repeat(page.width.saturating_sub(label.chars().count()));
            page.row(Line::of(Ink::Dim, label + &rule));
        }
        finding::show(&mut page, report, found, layout);
    }
    if report.findings.len() > 1 {
        page.gap();
        tables::tallies(&mut page, &report.tallies);
    }
    if !report.findings.is_empty() {
        page.prose(Line::of(Ink::Dim, &report.coverage), 0);
    } else if report.error.is_none() {
        page.prose(verdict(report), 0);
        assumptions(&mut page, report);
        if let Some(smaller) = &report.smaller {
            page.prose(
                Line::of(Ink::Strong, "Try it smaller: ").with(Ink::Plain, &smaller.advice),
                2,
            );
        }
        if let Some(driver) = report.sequential.as_ref().and_then(|it| it.driver.as_ref()) {
            page.gap();
            page.prose(Line::of(Ink::Plain, Sequential::INVITATION), 0);
            for line in driver.lines() {
                page.row(Line::of(Ink::Plain, line).indented(4));
            }
        }
        tables::guards(&mut page, "", &report.guards);
        tables::only_outcome(&mut page, report, layout.level);
    }
    page.gap();
    for note in &report.notes {
        page.prose(Line::of(Ink::Strong, "Note: ").with(Ink::Plain, note), 2);
    }
    page
}

/// The first finding's sentence and story, or else the verdict: what fits on a slide.
pub(crate) fn picture(whole: &Report, layout: &Layout<'_>) -> Page {
    let Some(found) = whole.findings.first() else {
        return report(whole, layout);
    };
    let mut page = Page::new(layout.width);
    page.prose(finding::headline(found), 0);
    finding::what_happened(&mut page, found, layout);
    page
}

fn verdict(report: &Report) -> Line {
    let label = match report.verdict {
        Verdict::Safe => Line::of(Ink::Good, "Safe: "),
        _ => Line::of(Ink::Strong, "Inconclusive: "),
    };
    label.with(Ink::Plain, &report.coverage)
}

fn assumptions(page: &mut Page, report: &Report) {
    for sentence in &report.assumes {
        page.prose(
            Line::of(Ink::Strong, "Assumes: ").with(Ink::Plain, sentence),
            2,
        );
    }
}

fn show_error(page: &mut Page, error: &Error, layout: &Layout<'_>) {
    let label = if error.internal {
        "Internal error"
    } else {
        "Error"
    };
    let place = error
        .line
        .map(|line| format!(" on line {}", said(line, error.file.as_deref())));
    let label = format!("{label}{}: ", place.unwrap_or_default());
    page.prose(
        Line::of(Ink::Bad, label).with(Ink::Plain, &error.message),
        0,
    );
    let Some(line) = error.line.filter(|_| layout.level != Level::Quiet) else {
        return;
    };
    let module = |file| layout.world?.files.get(file)?.text();
    let source = error.file.as_ref().map_or(Some(layout.source), module);
    let mut lines = source
        .unwrap_or_default()
        .trim_start_matches('\u{feff}')
        .lines()
        .zip(1..);
    let text = lines
        .find(|&(_, number)| number == line)
        .map_or("", |(text, _)| text);
    if !unindented(text).is_empty() {
        let from = error
            .column
            .map(|column| column.saturating_sub(margin(text)));
        page.gap();
        backtrace::excerpt(
            page,
            2,
            line,
            unindented(text),
            from.map(|from| (from, from + 1)),
        );
    }
}
