//! The script's text, by line.

use std::ops::RangeInclusive;

use photofinish_report::recording::Span;

/// Longer lines are cut, as a report repeats them in every step and frame.
const LONGEST_LINE: usize = 300;
/// In lines.
const LONGEST_STATEMENT: usize = 6;

pub struct Source<'a> {
    lines: Vec<&'a str>,
    shapes: Vec<Shape>,
}

/// How a line ends.
#[derive(Clone, Copy)]
struct Shape {
    /// The bytes before its comment.
    code: usize,
    /// The statement goes on, on the next line.
    continues: bool,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        let lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().collect();
        Self {
            shapes: shapes(&lines),
            lines,
        }
    }

    pub fn length(&self) -> u32 {
        self.lines.len() as u32
    }

    /// The lines of the statement. A long one, or one with a function inside, goes line by line.
    pub fn extent(&self, line: u32) -> RangeInclusive<u32> {
        let continues = |line: &u32| self.shape(*line).is_some_and(|shape| shape.continues);
        let before = (1..line)
            .rev()
            .take(LONGEST_STATEMENT)
            .take_while(continues);
        let after = (line..).take(LONGEST_STATEMENT).take_while(continues);
        let lines = line - before.count() as u32..=line + after.count() as u32;
        let apart = lines.start() == lines.end()
            || lines.clone().count() > LONGEST_STATEMENT
            || lines.clone().any(|line| self.line(line).contains("lambda"));
        if apart { line..=line } else { lines }
    }

    /// The statement that the line is part of, on one line and without comments.
    pub fn statement(&self, line: u32) -> String {
        self.joined(self.extent(line))
    }

    fn joined(&self, lines: RangeInclusive<u32>) -> String {
        let mut text = String::new();
        for line in lines.take(LONGEST_STATEMENT) {
            let code = self.line(line)[..self.shape(line).map_or(0, |shape| shape.code)].trim();
            if !(text.is_empty()
                || text.ends_with(['(', '[', '{'])
                || code.starts_with([')', ']', '}']))
            {
                text.push(' ');
            }
            text.extend(
                code.trim_end_matches('\\')
                    .trim_end()
                    .chars()
                    .take(LONGEST_LINE),
            );
        }
        text
    }

    fn shape(&self, line: u32) -> Option<Shape> {
        self.shapes.get(line.checked_sub(1)? as usize).copied()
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

    /// The span's lines as one, and the characters of that which the span covers.
    pub fn excerpt(&self, span: Span) -> (String, (u32, u32)) {
        let last = span.end_line.min(*self.extent(span.line).end());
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

fn shapes(lines: &[&str]) -> Vec<Shape> {
    let (mut depth, mut open) = (0_usize, None::<&[u8]>);
    let shape = |line: &&str| {
        let (bytes, mut at) = (line.as_bytes(), 0);
        while let Some(&byte) = bytes.get(at) {
            let mut length = 1;
            match (open, byte) {
                (Some(_), b'\\') => length = 2,
                (Some(quote), _) if bytes[at..].starts_with(quote) => {
                    (open, length) = (None, quote.len())
                }
                (Some(_), _) => {}
                (_, b'#') => break,
                (_, b'\'' | b'"') => {
                    let triple: &[u8] = if byte == b'"' {
                        &[b'"'; 3]
                    } else {
                        &[b'\''; 3]
                    };
                    length = if bytes[at..].starts_with(triple) {
                        3
                    } else {
                        1
                    };
                    open = Some(&triple[..length]);
                }
                (_, b'(' | b'[' | b'{') => depth += 1,
                (_, b')' | b']' | b'}') => depth = depth.saturating_sub(1),
                _ => {}
            }
            at += length;
        }
        let code = at.min(bytes.len());
        let escaped = line[..code].ends_with('\\');
        open = open.filter(|quote| quote.len() == 3 || escaped);
        Shape {
            code,
            continues: depth > 0 || open.is_some() || escaped,
        }
    };
    lines.iter().map(shape).collect()
}
