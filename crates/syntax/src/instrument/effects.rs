//! What a piece of code binds, and whether it can suspend.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, ExprContext, Pattern, Stmt};

use crate::scopes::{captured_name, imported_name};

#[derive(Default)]
pub struct Effects {
    /// May have more names than are really bound, never fewer.
    pub bound: Vec<String>,
    pub suspends: bool,
    /// The dotted names that patterns compare with.
    pub pattern_values: Vec<ast::ExprAttribute>,
    /// A pattern looks inside its subject.
    pub destructures: bool,
}

impl Effects {
    pub fn of(visit: impl FnOnce(&mut Self)) -> Self {
        let mut effects = Self::default();
        visit(&mut effects);
        effects.bound.sort_unstable();
        effects.bound.dedup();
        effects
    }
}

impl<'a> Visitor<'a> for Effects {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(ast::StmtFunctionDef { name, .. })
            | Stmt::ClassDef(ast::StmtClassDef { name, .. }) => {
                return self.bound.push(name.to_string());
            }
            Stmt::For(ast::StmtFor { is_async: true, .. })
            | Stmt::With(ast::StmtWith { is_async: true, .. }) => self.suspends = true,
            _ => {}
        }
        visitor::walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) if name.ctx != ExprContext::Load => {
                self.bound.push(name.id.to_string())
            }
            Expr::Await(_) | Expr::Yield(_) | Expr::YieldFrom(_) => self.suspends = true,
            _ => {}
        }
        visitor::walk_expr(self, expression);
    }

    fn visit_comprehension(&mut self, clause: &'a ast::Comprehension) {
        self.suspends |= clause.is_async;
        visitor::walk_comprehension(self, clause);
    }

    fn visit_alias(&mut self, alias: &'a ast::Alias) {
        self.bound.push(imported_name(alias).to_owned());
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        self.bound.extend(captured_name(pattern).map(str::to_owned));
        match pattern {
            Pattern::MatchValue(value) => {
                self.pattern_values
                    .extend(value.value.as_attribute_expr().cloned());
            }
            Pattern::MatchSequence(_) | Pattern::MatchMapping(_) => self.destructures = true,
            Pattern::MatchClass(class) => {
                let parts = &class.arguments;
                self.destructures |= !parts.patterns.is_empty() || !parts.keywords.is_empty();
            }
            _ => {}
        }
        visitor::walk_pattern(self, pattern);
    }
}
