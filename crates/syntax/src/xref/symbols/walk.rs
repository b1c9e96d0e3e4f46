//! What each kind of statement and expression binds and mentions.

use photofinish_report::xref::Use;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, ExprContext, Stmt};
use ruff_text_size::Ranged;

use super::{Binding, Mention, Symbols};
use crate::scopes::{ScopeKind, captured_name, imported_name};

impl<'a> Visitor<'a> for Symbols<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let here = self.current;
        match statement {
            Stmt::FunctionDef(def) => self.define(def),
            Stmt::ClassDef(def) => {
                self.decorate(&def.decorator_list);
                def.arguments
                    .iter()
                    .for_each(|bases| self.visit_arguments(bases));
                let own = self.scopes.opened_by(def.range);
                self.bases.insert(own, def.bases());
                self.bind(&def.name, def.name.range, Binding::Class(own));
                self.mention(Mention::Definition(own, def.name.range));
                self.inside(def.range, Some(&def.name), |this| {
                    this.visit_body(&def.body)
                });
            }
            Stmt::Global(ast::StmtGlobal { names, .. })
            | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                names
                    .iter()
                    .for_each(|name| self.mention(Mention::Declaration(name)));
            }
            Stmt::Assign(assign) => {
                self.visit_expr(&assign.value);
                assign
                    .targets
                    .iter()
                    .for_each(|target| self.assign(target, Binding::Value(here, &assign.value)));
            }
            Stmt::AnnAssign(assign) => match (&assign.value, &*assign.target) {
                (Some(value), target) => {
                    self.visit_expr(value);
                    self.assign(target, Binding::Value(here, value));
                }
                (None, Expr::Name(name)) if self.scopes.get(here).kind == ScopeKind::Class => {
                    self.bindings
                        .entry((here, &name.id))
                        .or_default()
                        .push(Binding::AnnotatedAs(here, &assign.annotation));
                }
                (None, _) => {}
            },
            Stmt::AugAssign(assign) => {
                match &*assign.target {
                    Expr::Name(_) => self.read(&assign.target, false, false),
                    Expr::Attribute(node) => self.mention(Mention::Attribute {
                        node,
                        access: Use::Read,
                        mutates: false,
                        called: false,
                    }),
                    _ => {}
                }
                self.visit_expr(&assign.value);
                self.assign(&assign.target, Binding::Unknown);
            }
            Stmt::For(each) => {
                self.visit_expr(&each.iter);
                self.assign(&each.target, Binding::ItemOf(here, &each.iter));
                self.visit_body(&each.body);
                self.visit_body(&each.orelse);
            }
            Stmt::Import(import) => {
                for alias in &import.names {
                    let module = if alias.asname.is_some() {
                        alias.name.as_str()
                    } else {
                        imported_name(alias)
                    };
                    self.bind(
                        imported_name(alias),
                        alias.range,
                        Binding::Import(module.into()),
                    );
                }
            }
            Stmt::ImportFrom(import) => {
                for alias in &import.names {
                    let path = format!(
                        "{}.{}",
                        import.module.as_deref().unwrap_or_default(),
                        alias.name
                    );
                    self.bind(imported_name(alias), alias.range, Binding::Import(path));
                }
            }
            Stmt::TypeAlias(_) => {}
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(ast::ExprName { ctx, .. })
            | Expr::Attribute(ast::ExprAttribute { ctx, .. })
            | Expr::Subscript(ast::ExprSubscript { ctx, .. }) => match ctx {
                ExprContext::Load => self.read(expression, false, false),
                _ => self.assign(expression, Binding::Unknown),
            },
            Expr::Call(call) => {
                self.read(&call.func, false, true);
                self.visit_arguments(&call.arguments);
                self.mention(Mention::Call(call));
            }
            Expr::Named(named) => {
                self.visit_expr(&named.value);
                self.assign(&named.target, Binding::Value(self.current, &named.value));
            }
            Expr::Lambda(lambda) => {
                self.function(
                    lambda.range,
                    "<lambda>",
                    lambda.parameters.as_deref(),
                    None,
                    |this| this.visit_expr(&lambda.body),
                );
            }
            Expr::ListComp(ast::ExprListComp {
                elt, generators, ..
            })
            | Expr::SetComp(ast::ExprSetComp {
                elt, generators, ..
            })
            | Expr::Generator(ast::ExprGenerator {
                elt, generators, ..
            }) => self.comprehension(expression, generators, &[elt]),
            Expr::DictComp(dict) => {
                let parts: Vec<&Expr> = dict
                    .key
                    .iter()
                    .chain([&dict.value])
                    .map(|part| &**part)
                    .collect();
                self.comprehension(expression, &dict.generators, &parts);
            }
            _ => visitor::walk_expr(self, expression),
        }
    }

    fn visit_with_item(&mut self, item: &'a ast::WithItem) {
        self.visit_expr(&item.context_expr);
        if let Some(target) = &item.optional_vars {
            self.assign(
                target,
                Binding::EnteredFrom(self.current, &item.context_expr),
            );
        }
    }

    fn visit_except_handler(&mut self, handler: &'a ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(clause) = handler;
        clause
            .name
            .iter()
            .for_each(|name| self.bind(name, name.range, Binding::Unknown));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a ast::Pattern) {
        captured_name(pattern)
            .into_iter()
            .for_each(|name| self.bind(name, pattern.range(), Binding::Unknown));
        visitor::walk_pattern(self, pattern);
    }
}
