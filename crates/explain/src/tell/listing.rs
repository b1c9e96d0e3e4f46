//! The script's code as a report quotes it.

use std::ops::RangeInclusive;

use photofinish_report::recording::Span;
use photofinish_report::source::Source;

use crate::diagnose::extent;

/// Longer lines are cut, as a report repeats them in every step and frame.
const LONGEST_LINE: usize = 300;

#[derive(Clone, Copy)]
pub struct Listing<'a>(pub &'a Source);

impl<'a> Listing<'a> {
    /// The statement that the line is part of, on one line and without comments.
    pub fn statement(self, line: u32) -> String {
        self.joined(extent(self.0, line))
    }

    fn joined(self, lines: RangeInclusive<u32>) -> String {
        let mut text = String::new();
        for line in lines.filter_map(|line| self.0.line(line)) {
            if !text.is_empty() && !line.hugs {
                text.push(' ');
            }
            text += unindented(&line.text[..line.code_length]);
        }
        text
    }

    /// The line without its indentation; empty if there is none such.
    pub fn code(self, line: u32) -> &'a str {
        unindented(self.text(line))
    }

    pub fn margin(self, line: u32) -> u32 {
        margin(self.text(line))
    }

    /// The span's lines as one, and the characters of that which the span covers.
    pub fn excerpt(self, span: Span) -> (String, (u32, u32)) {
        let last = span.end_line.min(*extent(self.0, span.line).end());
        let code = if last > span.line {
            self.joined(span.line..=last)
        } else {
            self.code(span.line).into()
        };
        let length = code.chars().count() as u32;
        let within = |column: u32| column.saturating_sub(self.margin(span.line)).min(length);
        let end = match span.end_line {
            line if line == span.line => within(span.end_column),
            line if line == last => {
                let written = self.margin(last) + self.joined(last..=last).chars().count() as u32;
                length.saturating_sub(written.saturating_sub(span.end_column))
            }
            _ => length,
        };
        (code, (within(span.column).min(end), end))
    }

    fn text(self, line: u32) -> &'a str {
        self.0.line(line).map_or("", |line| &line.text)
    }
}

pub fn unindented(line: &str) -> &str {
    let code = line.trim();
    code.char_indices()
        .nth(LONGEST_LINE)
        .map_or(code, |(end, _)| &code[..end])
}

/// How many characters of indentation the line has.
pub fn margin(line: &str) -> u32 {
    line.chars()
        .take_while(|character| character.is_whitespace())
        .count() as u32
}
