//! Cross-references as text.

use std::collections::BTreeMap;

use photofinish_report::Tone;
use photofinish_report::xref::{Reference, Use, Xref};

use super::cell::place;
use super::page::{Ink, Line, Page};
use crate::tell::words;

pub fn xref(xref: &Xref, width: usize) -> Page {
    let mut page = Page::new(width);
    variables(&mut page, &xref.references);
    calls(&mut page, xref);
    if !xref.unresolved.is_empty() {
        page.gap();
        page.row(Line::of(Ink::Dim, "Calls that the source does not resolve"));
        for call in &xref.unresolved {
            let text = format!("{} in {}", call.callee, call.caller);
            page.prose(
                numbered(call.line, call.file.as_deref()).with(Ink::Plain, text),
                9,
            );
        }
    }
    if page.lines.is_empty() {
        page.prose(
            Line::of(
                Ink::Plain,
                "The script calls nothing, and has no variables that threads could share.",
            ),
            0,
        );
    }
    page
}

fn numbered(line: u32, file: Option<&str>) -> Line {
    let width = file.map_or(0, |file| file.chars().count() + 4);
    Line::of(
        Ink::Dim,
        format!("  {:>4}  ", format!("{:width$}", place(line, file))),
    )
}

fn variables(page: &mut Page, references: &[Reference]) {
    // An attribute of an unknown object is listed with each class's attribute of that name.
    let is_heading = |one: &&Reference| {
        one.attribute.is_none()
            || one.class.is_some()
            || !references
                .iter()
                .any(|other| other.class.is_some() && other.may_be(one))
    };
    let title = |one: &Reference| match (&one.attribute, &one.class) {
        (Some(attribute), None) => format!(".{attribute}"),
        _ => one.variable.clone(),
    };
    let headings: BTreeMap<String, &Reference> = references
        .iter()
        .filter(is_heading)
        .map(|one| (title(one), one))
        .collect();
    if !headings.is_empty() {
        page.row(Line::of(Ink::Dim, "Variables"));
    }
    for (title, heading) in headings {
        page.row(Line::of(Ink::Strong, title));
        let mut uses: Vec<&Reference> = references
            .iter()
            .filter(|one| one.may_be(heading))
            .collect();
        uses.dedup_by_key(|one| {
            (
                one.line,
                one.access,
                one.mutates,
                one.unguarded,
                one.function.clone(),
                one.variable.clone(),
            )
        });
        for one in uses {
            let (tone, verb) = match (one.access, one.mutates) {
                (Use::Write, _) => (Tone::Write, "written"),
                (_, true) => (Tone::Write, "changed"),
                _ => (Tone::Read, "read   "),
            };
            let mut row = numbered(one.line, one.file.as_deref())
                .with(Ink::Access(tone, false), verb)
                .with(Ink::Plain, format!(" in {}", one.function));
            if one.attribute.is_some() && one.class.is_none() {
                row = row.with(Ink::Plain, format!(", as {}", one.variable));
            }
            if !one.threads.is_empty() {
                row = row.with(Ink::Dim, format!(", by {}", words::list(&one.threads)));
            }
            if !one.locks.is_empty() {
                row = row.with(
                    Ink::Access(Tone::Sync, false),
                    format!(", holding {}", words::list(&one.locks)),
                );
            }
            page.prose(
                row.with(
                    Ink::Bad,
                    if one.unguarded {
                        "  ← without the lock"
                    } else {
                        ""
                    },
                ),
                10,
            );
        }
    }
}

fn calls(page: &mut Page, xref: &Xref) {
    let mut functions: Vec<&str> = xref
        .definitions
        .iter()
        .map(|definition| definition.name.as_str())
        .collect();
    let mut others: Vec<&str> = xref
        .calls
        .iter()
        .chain(&xref.seen_calls)
        .map(|call| call.callee.as_str())
        .collect();
    others.sort_unstable();
    functions.extend(others);
    let mut listed = rustc_hash::FxHashSet::default();
    functions.retain(|function| listed.insert(*function));
    page.gap();
    if !functions.is_empty() {
        page.row(Line::of(Ink::Dim, "Functions"));
    }
    for function in functions {
        let callers = xref.callers(function);
        page.row(Line::of(Ink::Strong, function).with(
            Ink::Dim,
            if callers.is_empty() {
                "  (no call found)"
            } else {
                ""
            },
        ));
        for (call, seen) in callers {
            let verb = if call.in_thread {
                "given to a thread in"
            } else {
                "called in"
            };
            let row = numbered(call.line, call.file.as_deref())
                .with(Ink::Plain, format!("{verb} {}", call.caller));
            page.prose(
                row.with(Ink::Dim, if seen { " (seen in a run)" } else { "" }),
                10,
            );
        }
    }
}
