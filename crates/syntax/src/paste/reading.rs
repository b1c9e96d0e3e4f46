//! What the parser makes of text that may be damaged.

use std::ops::Range;

use ruff_python_ast::PySourceType;
use ruff_python_ast::token::TokenKind;
use ruff_text_size::Ranged;

use crate::{SourceError, check_nesting};

pub struct Reading {
    pub first_error: Option<usize>,
    /// The text was not parsed, as that could overflow the stack. A repair may yet cure it: an open
    /// bracket in the prose around a script makes the rest one long expression.
    pub too_deep: Option<SourceError>,
    pub kinds: Vec<TokenKind>,
    /// The bytes of strings and comments, in order.
    prose: Vec<Range<usize>>,
}

impl Reading {
    pub fn of(source: &str) -> Self {
        if let Err(error) = check_nesting(source) {
            return Self {
                first_error: Some(0),
                too_deep: Some(error),
                kinds: Vec::new(),
                prose: Vec::new(),
            };
        }
        let parsed = ruff_python_parser::parse_unchecked_source(source, PySourceType::Python);
        let is_prose = |kind| {
            use TokenKind::{Comment, FStringMiddle, String, TStringMiddle};
            matches!(kind, Comment | String | FStringMiddle | TStringMiddle)
        };
        let tokens = parsed.tokens();
        let prose = tokens.iter().filter(|token| is_prose(token.kind()));
        Self {
            too_deep: None,
            first_error: parsed
                .errors()
                .iter()
                .map(|error| error.location.start().into())
                .min(),
            kinds: tokens.iter().map(|token| token.kind()).collect(),
            prose: prose.map(|token| token.range().into()).collect(),
        }
    }

    /// Whether the byte is part of a string or a comment.
    pub fn in_prose(&self, offset: usize) -> bool {
        let next = self.prose.partition_point(|range| range.end <= offset);
        self.prose
            .get(next)
            .is_some_and(|range| range.start <= offset)
    }

    /// Each line, and whether it begins inside a string.
    pub fn lines<'a>(&self, source: &'a str) -> Vec<(&'a str, bool)> {
        let mut start = 0;
        let with_flag = |line: &'a str| {
            let continues_string = start > 0 && self.in_prose(start - 1);
            start += line.len() + 1;
            (line, continues_string)
        };
        source.split('\n').map(with_flag).collect()
    }
}

/// Neither blank nor a comment.
pub fn is_code(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
