//! What the tokens tell: where each line's code ends, and which lines make one statement.

use photofinish_report::source::{Line, Source, Statement};
use ruff_python_ast::token::{Token, TokenKind};
use ruff_source_file::SourceCode;
use ruff_text_size::{Ranged, TextRange};

use crate::positions::span;

/// The lines, and statements that have only their extents.
pub fn of(code: &SourceCode<'_, '_>, tokens: &[Token]) -> Source {
    Source {
        modules: Default::default(),
        lines: lines(code, tokens),
        statements: statements(code, tokens),
        blocks: Vec::new(),
    }
}

fn is_code(token: &&Token) -> bool {
    use TokenKind as T;
    !matches!(
        token.kind(),
        T::Comment | T::Newline | T::NonLogicalNewline | T::Indent | T::Dedent | T::EndOfFile
    )
}

fn lines(code: &SourceCode<'_, '_>, tokens: &[Token]) -> Vec<Line> {
    use TokenKind as T;
    let line = |text: &str| Line {
        text: text.into(),
        code_length: text.trim_end().trim_end_matches('\\').len(),
        hugs: false,
    };
    let mut lines: Vec<Line> = code.text().lines().map(line).collect();
    for comment in tokens.iter().filter(|token| token.kind() == T::Comment) {
        let number = code.line_index(comment.start());
        if let Some(line) = lines.get_mut(number.to_zero_indexed()) {
            line.code_length = (comment.start() - code.line_start(number))
                .to_usize()
                .min(line.text.len());
        }
    }
    let index = |offset| code.line_index(offset).to_zero_indexed();
    let words = tokens.iter().filter(is_code);
    for (before, after) in words.clone().zip(words.skip(1)) {
        let (above, below) = (index(before.end()), index(after.start()));
        let hugging = match (before.kind(), after.kind()) {
            _ if above >= below => continue,
            (T::Lpar | T::Lsqb | T::Lbrace, _) => above + 1..=below,
            (_, T::Rpar | T::Rsqb | T::Rbrace) => below..=below,
            _ => continue,
        };
        for line in lines.get_mut(hugging).into_iter().flatten() {
            line.hugs = true;
        }
    }
    lines
}

fn statements(code: &SourceCode<'_, '_>, tokens: &[Token]) -> Vec<Statement> {
    let statement = |tokens: &[Token]| {
        let (first, last) = (tokens.iter().find(is_code)?, tokens.iter().rfind(is_code)?);
        Some(Statement {
            span: span(code, TextRange::new(first.start(), last.end())),
            has_lambda: tokens.iter().any(|token| token.kind() == TokenKind::Lambda),
            ..Statement::default()
        })
    };
    let each = tokens.split(|token| token.kind() == TokenKind::Newline);
    each.filter_map(statement).collect()
}
