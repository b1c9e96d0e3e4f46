//! A fix as text for a terminal.

use super::page::{Ink, Line, Page};

/// A unified diff, with no line wrapped or cut.
pub fn patch(diff: &str) -> Page {
    let mut page = Page::new(0);
    for (index, line) in diff.lines().enumerate() {
        let ink = match line.chars().next() {
            _ if index < 2 => Ink::Strong,
            Some('+') => Ink::Good,
            Some('-') => Ink::Bad,
            Some('@') => Ink::Dim,
            _ => Ink::Plain,
        };
        page.lines.push(Line::of(ink, line.replace('\t', "    ")));
    }
    page
}

pub fn paragraphs(texts: impl IntoIterator<Item = impl AsRef<str>>, width: usize) -> String {
    let mut page = Page::new(width);
    for text in texts {
        page.prose(Line::of(Ink::Plain, text), 2);
    }
    page.plain()
}
