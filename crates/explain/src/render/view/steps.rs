//! The five views of a story.

use photofinish_report::{Chapters, Diff, DiffCell, Op, Step, Story};

use super::cell::{Digits, accesses, asides, cell, code, fold, labelled, place};
use super::page::{Ink, Line, Page};
use crate::tell::words;

const NARROWEST_COLUMN: usize = 26;
const GUTTER: usize = 2;

/// Falls back to [`lines`] if the threads do not fit side by side.
pub fn columns(page: &mut Page, story: &Story, all: &[Step]) {
    let mut digits = Digits::of(all).by_thread();
    // A thread that only prints the result gets no column.
    let (steps, coda) = match all.split_last() {
        Some((last, rest))
            if last.note.is_none()
                && last.accesses.iter().all(|access| !access.marked)
                && last.accesses.iter().any(|access| access.op == Op::Print)
                && rest
                    .iter()
                    .all(|step| step.column != last.column || step.thread.is_empty())
                && rest.iter().any(|step| step.column != rest[0].column) =>
        {
            (rest, Some(last))
        }
        _ => (all, None),
    };
    let steps_of = |column: usize| {
        steps
            .iter()
            .filter(move |step| step.column == column && !step.thread.is_empty())
    };
    let used: Vec<usize> = (0..story.threads.len())
        .filter(|&column| steps_of(column).next().is_some())
        .collect();
    let room = page.width - digits.margin_width() + GUTTER;
    let fair = (room / used.len().max(1)).saturating_sub(GUTTER);
    let cramped = |step: &Step| step.op != Op::Fold && code(step, digits).width() > fair;
    // A package's code has longer lines than a column can wrap well.
    let is_wide = used.len() > 2 || steps.iter().any(|step| step.file.is_some());
    if fair < NARROWEST_COLUMN || is_wide && steps.iter().any(cramped) {
        return lines(page, story, all);
    }
    digits.heading(page);
    digits.align(steps, fair);
    let name = |column: usize| Line::of(Ink::Dim, &story.threads[column].name);
    let needed = |&column: &usize| {
        let rows = steps_of(column)
            .flat_map(|step| cell(step, digits, fair))
            .chain(steps_of(column).filter_map(|step| digits.new_file(step)))
            .chain([name(column)]);
        rows.map(|row| row.width()).max().unwrap_or(0).min(fair) + GUTTER
    };
    // Spare room goes between the columns, up to a point.
    let widths: Vec<usize> = used
        .iter()
        .map(needed)
        .map(|width| (width + 2).min(fair + GUTTER))
        .collect();

    let mut header = Line::default().padded(digits.margin_width());
    for (&column, &width) in used.iter().zip(&widths) {
        header = header.then(name(column).clipped(width - GUTTER).padded(width));
    }
    page.lines.push(header);
    for step in steps {
        if step.thread.is_empty() {
            page.prose(
                digits.margin(step).then(fold(step)),
                digits.margin_width() + 2,
            );
            continue;
        }
        let before = used.partition_point(|&column| column < step.column);
        let left = digits.margin_width() + widths[..before].iter().sum::<usize>();
        for row in (digits.new_file(step).iter()).flat_map(|file| file.wrapped(fair, 3)) {
            page.row(row.indented(left));
        }
        for (index, row) in cell(step, digits, fair).into_iter().enumerate() {
            let margin = if index == 0 {
                digits.margin(step)
            } else {
                Line::default()
            };
            page.row(margin.padded(left).then(row));
        }
    }
    if let Some(step) = coda {
        let place = (step.file.as_ref()).map_or("line ".into(), |file| format!("{file}:"));
        let thread = &story.threads[step.column].short_name;
        let name = Line::of(Ink::Dim, format!("{thread}, {place}"));
        labelled(
            page,
            digits.margin(step).then(name),
            step,
            Digits::of(std::slice::from_ref(step)),
        );
    }
}

pub fn lines(page: &mut Page, story: &Story, steps: &[Step]) {
    let mut digits = Digits::of(steps);
    digits.heading(page);
    let name = |step: &Step| Line::of(Ink::Dim, &story.threads[step.column].short_name);
    let widest = steps
        .iter()
        .map(|step| name(step).width())
        .max()
        .unwrap_or(0);
    let left = digits.margin_width() + widest + GUTTER;
    let beside = left + NARROWEST_COLUMN + 10 <= page.width;
    digits.align(
        steps,
        page.width - if beside { left } else { digits.margin_width() },
    );
    let mut previous = None;
    for step in steps {
        if step.thread.is_empty() {
            page.prose(
                digits.margin(step).then(fold(step)),
                digits.margin_width() + 2,
            );
            previous = None;
            continue;
        }
        let is_new = previous.replace(step.column) != Some(step.column);
        if beside {
            let label = if is_new { name(step) } else { Line::default() };
            labelled(
                page,
                digits.margin(step).then(label).padded(left),
                step,
                digits,
            );
        } else {
            if is_new {
                page.row(name(step));
            }
            labelled(page, digits.margin(step), step, digits);
        }
    }
}

pub fn chapters(page: &mut Page, story: &Story, chapters: &Chapters) {
    let digits = Digits::of(&story.steps).by_thread();
    digits.heading(page);
    let letters = chapters
        .chapters
        .iter()
        .map(|chapter| chapter.letter.len())
        .max()
        .unwrap_or(0);
    let mut previous = None;
    for chapter in &chapters.chapters {
        if previous.replace(&chapter.thread) != Some(&chapter.thread) {
            page.gap();
            page.row(Line::of(Ink::Dim, &chapter.thread));
        }
        let steps = story
            .steps
            .iter()
            .filter(|step| chapter.steps.contains(&step.number));
        for (index, step) in steps.enumerate() {
            let letter = if index == 0 {
                chapter.letter.as_str()
            } else {
                ""
            };
            let label = Line::of(Ink::Strong, format!("  {letter:letters$} "));
            labelled(page, label.then(digits.margin(step)), step, digits);
        }
    }
    page.gap();
    page.prose(
        Line::of(Ink::Strong, "Order: ").with(Ink::Plain, chapters.order.join(" → ")),
        2,
    );
    if let Some(conflict) = &chapters.conflict {
        page.prose(
            Line::of(Ink::Strong, "Conflict: ").with(Ink::Plain, conflict),
            2,
        );
    }
}

/// `is_bug` says whether this run is the worse of the two.
pub fn diff(page: &mut Page, diff: &Diff, is_bug: bool) {
    let side = |cell: &Option<DiffCell>| {
        cell.as_ref().map_or_else(Line::default, |cell| {
            let line = if cell.line == 0 {
                String::new()
            } else {
                format!("{} ", place(cell.line, cell.file.as_deref()))
            };
            Line::of(Ink::Strong, if cell.differs { "≠ " } else { "  " })
                .with(Ink::Dim, format!("{} {line}", cell.thread))
                .with(Ink::Access(cell.op.tone(), cell.differs), &cell.text)
        })
    };
    let mut rows = vec![(
        false,
        Line::of(Ink::Dim, "  Closest other run"),
        Line::of(Ink::Dim, "  This run"),
    )];
    rows.extend(
        diff.rows
            .iter()
            .map(|row| (row.decisive, side(&row.passing), side(&row.failing))),
    );
    let end = |ink, text| Line::of(ink, text).indented(2);
    rows.push((
        false,
        end(Ink::Good, &diff.passing_end),
        end(if is_bug { Ink::Bad } else { Ink::Good }, &diff.failing_end),
    ));

    let half = (page.width - 2 - GUTTER) / 2;
    let left_width = rows
        .iter()
        .map(|(_, left, _)| left.width())
        .max()
        .unwrap_or(0)
        .min(half);
    for (decisive, left, right) in rows {
        let mut left = left.wrapped(left_width, 4).into_iter();
        let mut right = right
            .wrapped(page.width - 2 - GUTTER - left_width, 4)
            .into_iter();
        for index in 0..left.len().max(right.len()) {
            let mark = Line::of(
                Ink::Strong,
                if decisive && index == 0 { "> " } else { "  " },
            );
            let left = left.next().unwrap_or_default().padded(left_width + GUTTER);
            page.row(mark.then(left).then(right.next().unwrap_or_default()));
        }
    }
    page.gap();
    page.prose(Line::of(Ink::Plain, &diff.summary), 0);
}

pub fn schedule(page: &mut Page, trace: &Story) {
    let digits = Digits::of(&trace.steps);
    digits.heading(page);
    let name = |step: &Step| match step.thread.is_empty() {
        true => Line::default(),
        false => Line::of(Ink::Dim, &trace.threads[step.column].short_name),
    };
    let widest = trace
        .steps
        .iter()
        .map(|step| name(step).width())
        .max()
        .unwrap_or(0);
    let widest = widest.min(page.width / 4);
    let timed = trace.steps.iter().any(|step| step.time > 0.0);
    let mut time = 0.0;
    for step in &trace.steps {
        if timed && step.time > time {
            time = step.time;
            let text = format!("the clock moves to {}", words::seconds(time));
            page.row(Line::of(Ink::Dim, text).indented(digits.margin_width()));
        }
        if let Some(file) = digits.new_file(step) {
            page.row(file.indented(digits.margin_width() + widest + GUTTER));
        }
        let place = match step.line {
            0 => String::new(),
            line => format!("{line}:{}", step.span.column + 1),
        };
        let label = digits
            .margin(step)
            .then(name(step).clipped(widest).padded(widest + GUTTER));
        let label = label.then(Line::of(Ink::Dim, place).padded(digits.line + 5));
        let hang = label.width();
        let what = if step.op == Op::Fold {
            fold(step)
        } else {
            accesses(step)
        };
        page.prose(label.then(what), hang);
        for aside in asides(step) {
            page.prose(aside.indented(hang.min(page.width / 2)), hang);
        }
    }
}
