//! Which lines a reader takes as one.

use std::ops::RangeInclusive;

use photofinish_report::source::Source;

/// In lines.
const LONGEST_STATEMENT: u32 = 6;

/// The lines of the statement. A long one, or one with a function inside, goes line by line.
pub fn extent(source: &Source, line: u32) -> RangeInclusive<u32> {
    let statement = source.statement(line).filter(|it| !it.has_lambda);
    let span = statement
        .map(|it| it.span)
        .filter(|span| span.end_line - span.line < LONGEST_STATEMENT);
    span.map_or(line..=line, |span| span.line..=span.end_line)
}
