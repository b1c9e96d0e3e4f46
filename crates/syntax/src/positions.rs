//! From the parser's byte offsets to lines and columns.

use photofinish_report::recording::Span;
use ruff_source_file::SourceCode;
use ruff_text_size::TextRange;

pub fn span(code: &SourceCode<'_, '_>, range: TextRange) -> Span {
    let (start, end) = (
        code.line_column(range.start()),
        code.line_column(range.end()),
    );
    Span {
        line: start.line.get() as u32,
        column: start.column.to_zero_indexed() as u32,
        end_line: end.line.get() as u32,
        end_column: end.column.to_zero_indexed() as u32,
    }
}
