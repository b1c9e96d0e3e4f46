//! Tells code from prose and from output, much of which also parses: `4`, `Total: 4`, `total = 4`.

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;
use rustc_hash::FxHashSet;

use crate::check_nesting;

/// What a text looks like, from the least like a script to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Text,
    /// `total = 4`, which a script may print.
    Value,
    /// `Account(balance=4)`, which may be a call or a `repr`.
    Call,
    Code,
}

/// The names of the functions that a paste defines. A call of one is surely code.
pub type Functions<'a> = FxHashSet<&'a str>;

const STATEMENTS: &str = "assert async await class def del elif else except finally for from \
    global if import print raise return try while with yield";

pub fn functions(source: &str) -> Functions<'_> {
    let names = source.lines().filter_map(|line| {
        let (_, rest) = line.split_once("def ")?;
        Some(rest.split_once('(')?.0)
    });
    names.collect()
}

/// That of the statement most like code, or `None` if the text does not parse.
pub fn of_whole(text: &str, functions: &Functions) -> Option<Likeness> {
    check_nesting(text).ok()?;
    let parsed = ruff_python_parser::parse_module(text).ok()?;
    let statements = parsed.suite().iter();
    let each = statements.map(|statement| of_statement(statement, text, functions));
    Some(each.max().unwrap_or(Likeness::Text))
}

pub fn is_code_line(line: &str, functions: &Functions) -> bool {
    let line = line.trim();
    let body = if line.ends_with(':') { " pass" } else { "" };
    line.starts_with("def ") && line.contains('(')
        || of_whole(&format!("{line}{body}"), functions) == Some(Likeness::Code)
}

/// Whether any line is code, apart from those that a traceback quotes.
pub fn has_code_line(text: &str, functions: &Functions) -> bool {
    let mut in_frame = false;
    text.split('\n').any(|line| {
        in_frame = line.trim_start().starts_with("File \"") || in_frame && line.starts_with(' ');
        !in_frame && is_code_line(line, functions)
    })
}

/// A sentence such as `It prints:`. A statement with a mistake in it must never pass for one.
pub fn is_prose(line: &str) -> bool {
    let unquoted: String = line.split('`').step_by(2).collect();
    let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
    let first = words.next().unwrap_or_default();
    let is_sentence = line.starts_with(|c: char| c.is_uppercase() || c == '*')
        || line.starts_with(char::is_alphabetic) && line.trim_end().ends_with(':');
    let calls = unquoted.matches('(').count() > unquoted.matches(" (").count();
    is_sentence
        && !calls
        && !unquoted.contains(['=', '['])
        && !STATEMENTS.split(' ').any(|keyword| keyword == first)
}

fn of_statement(statement: &Stmt, text: &str, functions: &Functions) -> Likeness {
    let of_value = |value: &Expr| match of_expression(value, text, functions) {
        Likeness::Text => Likeness::Value,
        more => more,
    };
    match statement {
        Stmt::Expr(statement) => of_expression(&statement.value, text, functions),
        Stmt::Assign(statement) => of_value(&statement.value),
        Stmt::AnnAssign(statement) => statement.value.as_deref().map_or(Likeness::Text, of_value),
        Stmt::Pass(_) | Stmt::Break(_) | Stmt::Continue(_) => Likeness::Text,
        _ => Likeness::Code,
    }
}

fn of_expression(expression: &Expr, text: &str, functions: &Functions) -> Likeness {
    match expression {
        Expr::Call(call) => {
            let callee = &text[call.func.range()];
            let name = callee.rsplit('.').next().unwrap_or(callee);
            let is_bare_method = name != callee && call.arguments.is_empty();
            if is_bare_method || name == "print" || name == "run" || functions.contains(name) {
                Likeness::Code
            } else if call.func.end() < call.arguments.start() {
                // As in "Output (sometimes)".
                Likeness::Text
            } else {
                Likeness::Call
            }
        }
        Expr::Await(_) | Expr::ListComp(_) | Expr::Lambda(_) => Likeness::Code,
        _ => Likeness::Text,
    }
}
