//! What a module imports, as far as its text shows.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, Stmt};

/// Functions whose first argument names a module, or something in one.
const IMPORTERS: [&str; 3] = ["__import__", "import_module", "patch"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Import {
    /// Without its leading dots, which `level` counts.
    pub module: String,
    pub level: u32,
    /// What follows `from module import`.
    pub names: Vec<String>,
    pub standing: Standing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Nothing but a docstring and other imports comes before it.
    Leading,
    /// It is elsewhere outside any function.
    Outer,
    InFunction,
    /// A call names it in a string.
    Named,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Imports {
    /// In the order of the text.
    pub all: Vec<Import>,
    /// It has `sys.modules` in it, so it may be able to tell when a module is first imported.
    pub sees_modules: bool,
}

/// `text` is within the limits on nesting. If it does not parse, it has none.
pub fn imports(text: &str) -> Imports {
    let mut reader = Reader {
        found: Imports::default(),
        standing: Standing::Leading,
    };
    for statement in ruff_python_parser::parse_module(text)
        .iter()
        .flat_map(|it| it.suite())
    {
        match statement {
            Stmt::Import(_) | Stmt::ImportFrom(_) => {}
            Stmt::Expr(it) if it.value.is_string_literal_expr() => {}
            _ => reader.standing = Standing::Outer,
        }
        reader.visit_stmt(statement);
    }
    reader.found
}

struct Reader {
    found: Imports,
    standing: Standing,
}

impl Reader {
    fn add(&mut self, module: &str, level: u32, names: Vec<String>, standing: Standing) {
        self.found.all.push(Import {
            module: module.into(),
            level,
            names,
            standing,
        });
    }
}

impl<'a> Visitor<'a> for Reader {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let outer = self.standing;
        match statement {
            Stmt::Import(it) => it
                .names
                .iter()
                .for_each(|alias| self.add(&alias.name, 0, Vec::new(), outer)),
            Stmt::ImportFrom(it) => {
                let names = it.names.iter().map(|alias| alias.name.to_string());
                self.add(
                    it.module.as_deref().unwrap_or_default(),
                    it.level,
                    names.collect(),
                    outer,
                );
            }
            Stmt::FunctionDef(_) => self.standing = Standing::InFunction,
            _ => {}
        }
        visitor::walk_stmt(self, statement);
        self.standing = outer;
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Call(call)
                if last_name(&call.func).is_some_and(|name| IMPORTERS.contains(&name)) =>
            {
                if let Some(Expr::StringLiteral(name)) = call.arguments.args.first() {
                    self.add(name.value.to_str(), 0, Vec::new(), Standing::Named);
                }
            }
            Expr::Attribute(it) if it.attr.as_str() == "modules" => {
                self.found.sees_modules |= last_name(&it.value) == Some("sys");
            }
            _ => {}
        }
        visitor::walk_expr(self, expression);
    }
}

/// `c` for `c` and for `a.b.c`.
pub(crate) fn last_name(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(it) => Some(&it.attr),
        _ => None,
    }
}
