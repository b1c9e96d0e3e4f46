//! Backtraces and chains of exceptions as text.

use photofinish_report::{Exception, Frame, Row, Value};

use super::layout::Level;
use super::page::{Ink, Line, Page};
use crate::tell::words;

pub fn exception(page: &mut Page, indent: usize, raised: &Exception, level: Level) {
    rows(page, indent, &raised.backtrace, level);
    let total = raised.members.len();
    let members = raised.members.iter().enumerate();
    let members =
        members.map(|(index, member)| (format!("Member {} of {total}: ", index + 1), member, 2));
    let cause = raised
        .cause
        .as_deref()
        .map(|cause| ("Caused by ".to_owned(), cause, 0));
    let context = raised
        .context
        .as_deref()
        .map(|context| ("While handling ".to_owned(), context, 0));
    for (label, other, deeper) in members.chain(cause).chain(context) {
        let indent = (indent + deeper).min(page.width / 3);
        page.prose(
            Line::of(Ink::Plain, label)
                .then(heading(other))
                .indented(indent),
            indent + 2,
        );
        exception(page, indent, other, level);
    }
}

pub fn heading(raised: &Exception) -> Line {
    let class = Line::of(Ink::Bad, &raised.class);
    if raised.message.is_empty() {
        return class;
    }
    let message: String = raised.message.chars().take(600).collect();
    let cut = if message.len() < raised.message.len() {
        "…"
    } else {
        ""
    };
    class.with(Ink::Plain, format!(": {message}{cut}"))
}

/// For a stack whose innermost line the story has just shown.
pub fn rows_after_story(page: &mut Page, indent: usize, backtrace: &[Row]) {
    let innermost = backtrace
        .iter()
        .enumerate()
        .find_map(|(index, row)| match row {
            Row::Frame(one) => Some((index, one)),
            _ => None,
        });
    let Some((index, one)) = innermost else {
        return rows(page, indent, backtrace, Level::Normal);
    };
    rows(page, indent, &backtrace[..index], Level::Normal);
    let place = Line::of(Ink::Dim, format!(", line {}", one.line));
    page.prose(
        title(one, Level::Normal).then(place).indented(indent),
        indent + 5,
    );
    rows(page, indent, &backtrace[index + 1..], Level::Normal);
}

pub fn rows(page: &mut Page, indent: usize, backtrace: &[Row], level: Level) {
    for row in backtrace {
        match row {
            Row::Frame(one) => frame(page, indent, one, level),
            Row::Library { frames, .. } if level == Level::Verbose => {
                frames
                    .iter()
                    .for_each(|one| frame(page, indent, one, level));
            }
            Row::Library { text, .. } | Row::Gap { text, .. } => {
                page.prose(
                    Line::of(Ink::Dim, format!("⋮ {text}")).indented(indent),
                    indent + 2,
                );
            }
        }
    }
}

fn pairs(values: &[Value], level: Level) -> String {
    let most = if level == Level::Verbose { 200 } else { 40 };
    let pair = |value: &Value| format!("{}={}", value.name, words::clip_value(&value.value, most));
    values.iter().map(pair).collect::<Vec<_>>().join(", ")
}

fn title(frame: &Frame, level: Level) -> Line {
    let mut title =
        Line::of(Ink::Dim, format!("#{} ", frame.number)).with(Ink::Strong, &frame.function);
    if frame.function != "<module>" {
        title = title.with(Ink::Plain, format!("({})", pairs(&frame.arguments, level)));
    }
    match &frame.module {
        Some(module) => title.with(Ink::Dim, format!(" in {module}, line {}", frame.line)),
        None if let Some(file) = &frame.file => title.with(Ink::Dim, format!(" in {file}")),
        None => title,
    }
}

fn frame(page: &mut Page, indent: usize, frame: &Frame, level: Level) {
    page.prose(title(frame, level).indented(indent), indent + 5);
    if !frame.code.is_empty() {
        let whole = frame.underline == (0, frame.code.chars().count() as u32);
        excerpt(
            page,
            indent + 3,
            frame.line,
            &frame.code,
            (!whole).then_some(frame.underline),
        );
    }
    if level == Level::Verbose && !frame.locals.is_empty() {
        let locals = Line::of(Ink::Dim, "locals: ").with(Ink::Plain, pairs(&frame.locals, level));
        page.prose(locals.indented(indent + 3), indent + 5);
    }
}

/// A numbered line of the script, with carets under the characters in `underline`.
pub fn excerpt(
    page: &mut Page,
    indent: usize,
    line: u32,
    code: &str,
    underline: Option<(u32, u32)>,
) {
    let label = Line::of(Ink::Dim, format!("{line} | ")).indented(indent);
    let left = label.width();
    page.row(label.with(Ink::Plain, code));
    let width = |end: u32| {
        Line::of(
            Ink::Plain,
            code.chars().take(end as usize).collect::<String>(),
        )
        .width()
    };
    if let Some((from, to)) =
        underline.filter(|&(from, to)| from < to && left + width(from) < page.width)
    {
        let start = left + width(from);
        let carets = (width(to) - width(from)).clamp(1, page.width - start);
        page.row(Line::of(Ink::Bad, "^".repeat(carets)).indented(start));
    }
}
