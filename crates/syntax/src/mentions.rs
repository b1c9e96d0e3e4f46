//! The parts of other modules that a script's text names, so that all it lacks can be told at once.
//!
//! After `import os.path as p`, the text `p.join(a)` mentions `os.path.join`. Scopes are ignored: a
//! name that any import binds means that everywhere.

use std::collections::HashMap;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{ExceptHandler, Expr, Stmt};
use ruff_source_file::LineIndex;
use ruff_text_size::{Ranged, TextSize};

use crate::imports::last_name;

/// The built-ins that reach outside the script. They are mentioned under their bare names.
const BUILT_INS: [&str; 2] = ["breakpoint", "input"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mention {
    /// With its dots.
    pub name: String,
    pub line: u32,
    pub manner: Manner,
    /// The exceptions that the `try` statements around it catch, by their last names.
    pub caught: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Import,
    Use,
    /// A call whose result is thrown away.
    Command,
}

/// In the order of their lines. `text` is within the limits on nesting.
pub fn mentions(text: &str) -> Vec<Mention> {
    let Ok(module) = ruff_python_parser::parse_module(text) else {
        return Vec::new();
    };
    let mut reader = Reader {
        lines: LineIndex::from_source_text(text),
        meanings: BUILT_INS.map(|name| (name, name.to_owned())).into(),
        caught: Vec::new(),
        found: Vec::new(),
        uses: Vec::new(),
    };
    reader.visit_body(module.suite());
    for mut mention in reader.uses {
        let first = mention.name.split('.').next().unwrap_or_default();
        if let Some(meaning) = reader.meanings.get(first) {
            mention.name = mention.name.replacen(first, meaning, 1);
            reader.found.push(mention);
        }
    }
    reader.found.sort_by_key(|mention| mention.line);
    reader.found
}

struct Reader<'a> {
    lines: LineIndex,
    meanings: HashMap<&'a str, String>,
    caught: Vec<String>,
    found: Vec<Mention>,
    /// These wait for the end, as a function can come before the import that it needs.
    uses: Vec<Mention>,
}

impl<'a> Reader<'a> {
    fn mention(&self, name: String, at: TextSize, manner: Manner) -> Mention {
        Mention {
            name,
            line: self.lines.line_index(at).get() as u32,
            manner,
            caught: self.caught.clone(),
        }
    }

    fn import(&mut self, name: String, at: TextSize) {
        self.found.push(self.mention(name, at, Manner::Import));
    }

    fn read(&mut self, expression: &'a Expr, manner: Manner) {
        match dotted(expression) {
            Some(name) => self
                .uses
                .push(self.mention(name, expression.start(), manner)),
            None => visitor::walk_expr(self, expression),
        }
    }
}

impl<'a> Visitor<'a> for Reader<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Import(it) => {
                for alias in &it.names {
                    let package = alias.name.split('.').next().unwrap_or_default();
                    let (bound, meaning) = match &alias.asname {
                        Some(bound) => (bound.as_str(), alias.name.as_str()),
                        None => (package, package),
                    };
                    self.meanings.insert(bound, meaning.to_owned());
                    self.import(alias.name.to_string(), it.start());
                }
            }
            Stmt::ImportFrom(it) => {
                let Some(module) = it.module.as_ref().filter(|_| it.level == 0) else {
                    return;
                };
                for alias in &it.names {
                    let name = format!("{module}.{}", alias.name);
                    let bound = alias.asname.as_ref().unwrap_or(&alias.name);
                    self.meanings.insert(bound.as_str(), name.clone());
                    self.import(name, it.start());
                }
            }
            Stmt::If(it) if last_name(&it.test) == Some("TYPE_CHECKING") => {
                for clause in &it.elif_else_clauses {
                    self.visit_body(&clause.body);
                }
            }
            Stmt::Try(it) => {
                let outer = self.caught.len();
                self.caught.extend(it.handlers.iter().flat_map(classes));
                self.visit_body(&it.body);
                // What a handler holds is a fallback, and is as optional as what it replaces.
                for handler in &it.handlers {
                    self.visit_except_handler(handler);
                }
                self.caught.truncate(outer);
                self.visit_body(&it.orelse);
                self.visit_body(&it.finalbody);
            }
            Stmt::Expr(it) => match &*it.value {
                Expr::Call(call) => {
                    self.read(&call.func, Manner::Command);
                    self.visit_arguments(&call.arguments);
                }
                other => self.visit_expr(other),
            },
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        self.read(expression, Manner::Use);
    }

    /// They are never evaluated.
    fn visit_annotation(&mut self, _annotation: &'a Expr) {}
}

/// `None` unless it is a name, or an attribute of one, that is being read.
fn dotted(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Name(name) if name.ctx.is_load() => Some(name.id.to_string()),
        Expr::Attribute(it) if it.ctx.is_load() => {
            Some(format!("{}.{}", dotted(&it.value)?, it.attr))
        }
        _ => None,
    }
}

fn classes(ExceptHandler::ExceptHandler(handler): &ExceptHandler) -> Vec<String> {
    let names: Vec<&str> = match handler.type_.as_deref() {
        None => vec!["BaseException"],
        Some(Expr::Tuple(classes)) => classes.iter().filter_map(last_name).collect(),
        Some(class) => last_name(class).into_iter().collect(),
    };
    names.into_iter().map(str::to_owned).collect()
}
