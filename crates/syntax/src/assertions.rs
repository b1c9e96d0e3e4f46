//! Where a script's `assert` statements are.

use std::ops::RangeInclusive;

use ruff_python_ast::Stmt;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_source_file::LineIndex;
use ruff_text_size::{Ranged, TextRange};

/// The lines of each one's condition. `source` is within the limits on nesting.
pub fn assertions(source: &str) -> Vec<RangeInclusive<u32>> {
    let mut found = Conditions(Vec::new());
    if let Ok(parsed) = ruff_python_parser::parse_module(source) {
        found.visit_body(parsed.suite());
    }
    let index = LineIndex::from_source_text(source);
    let line = |offset| index.line_index(offset).get() as u32;
    let lines = |range: TextRange| line(range.start())..=line(range.end());
    found.0.into_iter().map(lines).collect()
}

struct Conditions(Vec<TextRange>);

impl StatementVisitor<'_> for Conditions {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Assert(assertion) => self.0.push(assertion.test.range()),
            _ => walk_stmt(self, statement),
        }
    }
}
