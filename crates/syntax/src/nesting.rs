//! Refuses source so deeply nested that parsing or compiling it could overflow the stack.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::Mode;
use ruff_python_parser::lexer::lex;

use crate::SourceError;

/// Brackets within brackets, and blocks within blocks.
const DEEPEST: usize = 100;
/// Operators, calls and dots in one expression, each of which is a level of the syntax tree.
const LONGEST_CHAIN: usize = 300;

pub fn check_nesting(source: &str) -> Result<(), SourceError> {
    let Some(message) = excess(source) else {
        return Ok(());
    };
    // The lexer tells no positions, so look for the shortest start that is too deep.
    let ends: Vec<usize> = source.match_indices('\n').map(|(at, _)| at).collect();
    let lines_before = ends.partition_point(|&end| excess(&source[..end]).is_none());
    Err(SourceError {
        message,
        line: Some(lines_before as u32 + 1),
        column: None,
    })
}

fn excess(source: &str) -> Option<String> {
    use TokenKind as T;
    let mut lexer = lex(source, Mode::Module);
    let (mut blocks, mut chain) = (0_usize, 0);
    // The chain so far outside each open bracket.
    let mut brackets: Vec<usize> = Vec::new();
    let mut parameters: Vec<usize> = Vec::new();
    loop {
        match lexer.next_token() {
            T::EndOfFile => return None,
            T::Indent => blocks += 1,
            T::Dedent => blocks = blocks.saturating_sub(1),
            T::Lpar | T::Lsqb | T::Lbrace => {
                chain += 1;
                brackets.push(chain);
            }
            T::Rpar | T::Rsqb | T::Rbrace => chain = brackets.pop().unwrap_or(chain),
            // A comma between a lambda's parameters ends nothing.
            T::Comma if parameters.last() == Some(&brackets.len()) => {}
            T::Comma | T::Semi | T::Newline => chain = brackets.last().copied().unwrap_or(0),
            T::Lambda => {
                chain += 1;
                parameters.push(brackets.len());
            }
            T::Colon => {
                parameters.pop_if(|level| *level == brackets.len());
            }
            T::Dot | T::Yield | T::Not | T::If | T::For | T::Await | T::Tilde | T::At => chain += 1,
            token if token.as_binary_operator().is_some() => chain += 1,
            _ => {}
        }
        if blocks > DEEPEST || brackets.len() > DEEPEST {
            return Some(format!(
                "The script is nested more than {DEEPEST} deep here, which is the limit."
            ));
        }
        if chain > LONGEST_CHAIN {
            return Some(format!(
                "This expression chains more than {LONGEST_CHAIN} operations, which is the limit. \
                 Split it into several statements."
            ));
        }
    }
}
