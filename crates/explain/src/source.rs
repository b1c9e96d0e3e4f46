//! The script's text, by line.

use photofinish_report::recording::Span;

/// Longer lines are cut, as a report repeats them in every step and frame.
const LONGEST_LINE: usize = 300;

pub struct Source<'a> {
    lines: Vec<&'a str>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            lines: text.trim_start_matches('\u{feff}').lines().collect(),
        }
    }

    /// The line without its indentation; empty if there is none such.
    pub fn code(&self, line: u32) -> &'a str {
        let code = self.line(line).trim();
        code.char_indices()
            .nth(LONGEST_LINE)
            .map_or(code, |(end, _)| &code[..end])
    }

    /// How many characters of indentation the line has.
    pub fn margin(&self, line: u32) -> u32 {
        self.line(line)
            .chars()
            .take_while(|character| character.is_whitespace())
            .count() as u32
    }

    /// The characters of [`Self::code`] that the span's first line covers.
    pub fn underline(&self, span: Span) -> (u32, u32) {
        let length = self.code(span.line).chars().count() as u32;
        let within = |column: u32| column.saturating_sub(self.margin(span.line)).min(length);
        (
            within(span.column),
            if span.end_line > span.line {
                length
            } else {
                within(span.end_column)
            },
        )
    }

    /// The span's text, if it is on one line.
    pub fn text(&self, span: Span) -> Option<String> {
        let length = span
            .end_column
            .checked_sub(span.column)
            .filter(|_| span.line == span.end_line)?;
        Some(
            self.line(span.line)
                .chars()
                .skip(span.column as usize)
                .take(length as usize)
                .collect(),
        )
    }

    fn line(&self, line: u32) -> &'a str {
        line.checked_sub(1)
            .and_then(|index| self.lines.get(index as usize))
            .unwrap_or(&"")
    }
}
