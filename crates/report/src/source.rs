//! What the parser knows of a script, as plain data, so that a run is explained without one.
//!
//! A *statement* here is what Python calls a logical line: a simple statement, or the head of a
//! compound one, on however many lines its brackets spread it. A *block* is a list of whole
//! statements at one indentation, bodies included. In
//!
//! ```python
//! if balance >= amount:   # 1
//!     balance -= min(     # 2
//!         amount, 50)     # 3
//! ```
//!
//! the statements are line 1 and lines 2 to 3, and the module's block has one entry, lines 1 to 3.
//!
//! Statements are in order and do not overlap. A block comes after the block that holds it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::lines;
use crate::recording::{Path, Span};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub lines: Vec<Line>,
    /// The lines of modules, by the numbers of their sources.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub modules: BTreeMap<u32, Vec<Line>>,
    pub statements: Vec<Statement>,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub text: String,
    /// The bytes of `text` before its comment, or before the backslash that continues it.
    pub code_length: usize,
    /// It follows an opening bracket or starts with a closing one, so no space joins it on.
    pub hugs: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    pub span: Span,
    pub kind: StatementKind,
    pub has_lambda: bool,
    /// It is the head of a `while`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub repeats: bool,
    /// The plain names that it assigns.
    pub targets: Vec<String>,
    /// Those of `targets` that are local variables of a function.
    pub local_targets: Vec<String>,
    /// The variables in what it assigns, loops over or enters with `as`.
    pub inputs: Vec<String>,
    pub expressions: Vec<Expression>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum StatementKind {
    Assignment,
    /// `+=` and the like.
    Update,
    /// `if`, `elif`, `while` or `match`.
    Condition,
    For,
    With,
    /// An import, `def`, `class` or decorator.
    Definition,
    #[default]
    Other,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Expression {
    pub span: Span,
    pub form: Form,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Form {
    /// A variable, with all the attributes that follow it.
    Name(Path),
    /// `lock.acquire()` has the name `acquire`, and the receiver `lock`.
    Call {
        name: Option<String>,
        receiver: Option<Span>,
    },
    /// Anything else that works out a value from its parts, such as `a + b` or `key in table`.
    Operation,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// Alike for the blocks of one function, class or module.
    pub scope: u32,
    pub statements: Vec<Span>,
}

/// A function or a method that never ran, and what it takes to call it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Uncalled {
    pub name: String,
    /// Those that must be given.
    pub parameters: Vec<String>,
    pub is_async: bool,
    pub class: Option<String>,
    pub class_parameters: Vec<String>,
    /// Some other method of its class did run.
    pub class_ran: bool,
}

impl Source {
    /// Lines count from 1.
    pub fn line(&self, line: u32) -> Option<&Line> {
        let all = match lines::source_of(line) {
            0 => &self.lines,
            source => self.modules.get(&source)?,
        };
        all.get(lines::own(line).checked_sub(1)? as usize)
    }

    /// Takes in the facts of a module, which were worked out as if it were the script.
    pub fn add_module(&mut self, source: u32, mut module: Self) {
        let shift = |span: &mut Span| *span = span.in_source(source);
        for statement in &mut module.statements {
            shift(&mut statement.span);
            for Expression { span, form } in &mut statement.expressions {
                shift(span);
                if let Form::Call { receiver, .. } = form {
                    receiver.iter_mut().for_each(shift);
                }
            }
        }
        for block in &mut module.blocks {
            block.scope += self.blocks.len() as u32;
            block.statements.iter_mut().for_each(shift);
        }
        self.blocks.extend(module.blocks);
        self.statements.extend(module.statements);
        self.statements.sort_by_key(|statement| statement.span.line);
        self.modules.insert(source, module.lines);
    }

    /// The statement that the line is part of.
    pub fn statement(&self, line: u32) -> Option<&Statement> {
        self.statements_on(line..=line).first()
    }

    pub fn statement_starting(&self, line: u32) -> Option<&Statement> {
        self.statement(line).filter(|found| found.span.line == line)
    }

    /// The statements that have a part on any of these lines.
    pub fn statements_on(&self, lines: RangeInclusive<u32>) -> &[Statement] {
        let all = &self.statements;
        let from = all.partition_point(|one| one.span.end_line < *lines.start());
        let to = all.partition_point(|one| one.span.line <= *lines.end());
        &all[from..to.max(from)]
    }

    /// The span's text, if it is on one line.
    pub fn text(&self, span: Span) -> Option<String> {
        let length = span.end_column.checked_sub(span.column)?;
        let text = self.line(span.line).map_or("", |line| &line.text);
        let characters = text.chars().skip(span.column as usize);
        (span.line == span.end_line).then(|| characters.take(length as usize).collect())
    }

    /// Each call of a function or method of this name that starts on the line, as its receiver.
    pub fn calls(&self, line: u32, wanted: &str) -> impl Iterator<Item = Option<Span>> {
        let all = self.statement(line).into_iter();
        all.flat_map(|statement| &statement.expressions)
            .filter(move |expression| expression.span.line == line)
            .filter_map(move |expression| match &expression.form {
                Form::Call { name, receiver } if name.as_deref() == Some(wanted) => Some(*receiver),
                _ => None,
            })
    }

    /// The statement that starts on the line, with its body.
    pub fn whole(&self, line: u32) -> Option<Span> {
        let mut all = self.blocks.iter().flat_map(|block| &block.statements);
        all.find(|whole| whole.line == line).copied()
    }

    /// The fewest whole statements of one block that hold both spans: what a `with` could be put
    /// around. `None` if they are in different functions, or either may be in a lambda.
    pub fn enclosing(&self, one: Span, other: Span) -> Option<Span> {
        let entry = |block: &Block, span: Span| {
            let mut statements = block.statements.iter().copied();
            statements.find(|whole| (whole.start()..whole.end()).contains(&span.start()))
        };
        let scope = |span: Span| {
            self.statement(span.line)
                .filter(|found| !found.has_lambda)?;
            let innermost = self.blocks.iter().rfind(|it| entry(it, span).is_some());
            innermost.map(|block| block.scope)
        };
        if scope(one)? != scope(other)? {
            return None;
        }
        let mut inner_first = self.blocks.iter().rev();
        let (one, other) = inner_first.find_map(|it| entry(it, one).zip(entry(it, other)))?;
        let (line, column) = one.start().min(other.start());
        let (end_line, end_column) = one.end().max(other.end());
        Some(Span {
            line,
            column,
            end_line,
            end_column,
        })
    }
}

impl Statement {
    /// The variables that it mentions, each with where.
    pub fn variables(&self) -> impl Iterator<Item = (&str, Span)> {
        self.expressions.iter().filter_map(|it| match &it.form {
            Form::Name(path) => Some((path.root.as_str(), it.span)),
            _ => None,
        })
    }
}
