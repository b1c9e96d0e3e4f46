//! Tells a loop that is meant to run until the script is stopped.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};

/// Whether it is a `while True` with nothing in it that leaves it.
pub fn has_no_way_out(repeat: &ast::StmtWhile) -> bool {
    let always = match &*repeat.test {
        Expr::BooleanLiteral(truth) => truth.value,
        Expr::NumberLiteral(number) => number.value.as_int().is_some_and(|it| *it != 0),
        _ => false,
    };
    let mut exits = Exits::default();
    exits.visit_body(&repeat.body);
    always && !exits.found
}

/// Whether it has a handler for anything but Ctrl-C.
pub fn catches_errors(attempt: &ast::StmtTry) -> bool {
    attempt
        .handlers
        .iter()
        .any(|ast::ExceptHandler::ExceptHandler(handler)| {
            let class = handler.type_.as_deref().and_then(Expr::as_name_expr);
            class.is_none_or(|class| class.id != "KeyboardInterrupt")
        })
}

#[derive(Default)]
struct Exits {
    found: bool,
    in_inner_loop: bool,
}

impl<'a> Visitor<'a> for Exits {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) => {}
            Stmt::Return(_) | Stmt::Raise(_) => self.found = true,
            Stmt::Break(_) => self.found |= !self.in_inner_loop,
            Stmt::For(ast::StmtFor { body, orelse, .. })
            | Stmt::While(ast::StmtWhile { body, orelse, .. }) => {
                let outer = std::mem::replace(&mut self.in_inner_loop, true);
                self.visit_body(body);
                self.in_inner_loop = outer;
                self.visit_body(orelse);
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        let called = match expression.as_call_expr().map(|call| &*call.func) {
            Some(Expr::Name(function)) => function.id.as_str(),
            Some(Expr::Attribute(function)) => function.attr.as_str(),
            _ => "",
        };
        self.found |= matches!(called, "exit" | "_exit" | "quit");
        visitor::walk_expr(self, expression);
    }
}
