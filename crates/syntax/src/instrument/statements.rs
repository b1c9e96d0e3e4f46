//! Statements.

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, BoolOp, Expr, ExprContext, Stmt, Suite};
use ruff_text_size::{Ranged, TextRange};

use super::effects::Effects;
use super::endless::{catches_errors, has_no_way_out};
use super::operators::operator;
use super::unpacking::{nested_shape, unpacks};
use super::{Rewriter, additions, nodes};
use crate::site::{Grain, Hook, Taker, When};

impl Rewriter<'_> {
    pub(super) fn suite(&mut self, suite: &mut Suite) {
        for mut statement in std::mem::take(suite) {
            let (bound, range) = (bound_by(&statement), statement.range());
            suite.extend(
                self.bindings(&bound, When::Before, range)
                    .into_iter()
                    .map(nodes::evaluate),
            );
            if let Stmt::AnnAssign(annotated) = &mut statement {
                suite.extend(self.split_annotated(annotated));
            } else if let Stmt::While(repeat) = &mut statement {
                suite.push(self.while_loop(repeat));
            } else {
                self.statement(&mut statement);
                self.mark_addition(&mut statement);
            }
            if self.has_hook(&bound) {
                self.pause_after_definition(&mut statement);
            }
            let imports_all = imports_all(&statement);
            suite.push(statement);
            if imports_all {
                let hook = self.hook(Hook::StarImport, "", nodes::none(range), range);
                suite.push(nodes::evaluate(hook));
            }
            suite.extend(
                self.bindings(&bound, When::Again, range)
                    .into_iter()
                    .map(nodes::evaluate),
            );
        }
    }

    fn statement(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::FunctionDef(def) => self.function(def),
            Stmt::ClassDef(def) => self.class(def),
            Stmt::Return(ast::StmtReturn {
                value: Some(value), ..
            }) => {
                self.expression(value);
                if !value.is_literal_expr() {
                    self.wrap(Hook::Return, value);
                }
            }
            Stmt::Delete(delete) => delete
                .targets
                .iter_mut()
                .for_each(|each| self.expression(each)),
            Stmt::Assign(assign) => self.assignment(assign),
            Stmt::AugAssign(augmented) => {
                if let Some(replacement) = self.augmented(augmented) {
                    *statement = replacement;
                }
            }
            Stmt::For(each) => {
                self.iterable(&mut each.iter, &each.target, each.is_async, false);
                self.expression(&mut each.target);
                self.suite(&mut each.body);
                if each.is_async
                    && let Some(unpacking) = self.unpack_later(&mut each.target)
                {
                    each.body.insert(0, unpacking);
                }
                self.suite(&mut each.orelse);
            }
            Stmt::If(choice) => {
                self.condition(&mut choice.test);
                self.suite(&mut choice.body);
                for clause in &mut choice.elif_else_clauses {
                    clause.test.iter_mut().for_each(|test| self.condition(test));
                    self.suite(&mut clause.body);
                }
            }
            Stmt::With(with) => self.with_statement(with),
            Stmt::Match(cases) => self.match_statement(cases),
            Stmt::Raise(raise) => {
                let is_new = raise.exc.as_deref().is_some_and(Expr::is_call_expr);
                self.optional(&mut raise.exc);
                self.optional(&mut raise.cause);
                if let Some(raised) = raise.exc.as_deref_mut().filter(|_| !is_new) {
                    self.wrap(Hook::Raise, raised);
                }
            }
            Stmt::Try(attempt) => self.try_statement(attempt),
            Stmt::Assert(assertion) => {
                self.truth(&mut assertion.test);
                self.optional(&mut assertion.msg);
            }
            Stmt::Expr(evaluated) => self.expression(&mut evaluated.value),
            _ => {}
        }
    }

    fn optional(&mut self, expression: &mut Option<Box<Expr>>) {
        expression
            .iter_mut()
            .for_each(|expression| self.expression(expression));
    }

    fn decorators(&mut self, decorators: &mut [ast::Decorator]) {
        for decorator in decorators {
            self.expression(&mut decorator.expression);
            self.wrap(Hook::Call, &mut decorator.expression);
        }
    }

    /// Decorators, defaults and a class's body run between the step of a binding and the binding.
    fn pause_after_definition(&mut self, statement: &mut Stmt) {
        let range = statement.range();
        let has_default = |parameter: ast::AnyParameterRef<'_>| parameter.default().is_some();
        let decorators = match statement {
            Stmt::ClassDef(def) => &mut def.decorator_list,
            Stmt::FunctionDef(def)
                if !def.decorator_list.is_empty() || def.parameters.iter().any(has_default) =>
            {
                &mut def.decorator_list
            }
            _ => return,
        };
        let range = decorators.first().map_or(range, Ranged::range);
        let pause = self.hook(Hook::PauseAfterDefinition, "", nodes::none(range), range);
        decorators.insert(0, nodes::decorator(pause));
    }

    fn function(&mut self, def: &mut ast::StmtFunctionDef) {
        self.decorators(&mut def.decorator_list);
        self.defaults(&mut def.parameters);
        self.inside(def.range, |this| {
            let mut body = std::mem::take(&mut def.body);
            let (start, end) = (def.name.range, body.last().map_or(def.range, Ranged::range));
            if body.first().is_some_and(is_docstring) {
                def.body.push(body.remove(0));
            }
            let cells = this.scopes.get(this.scope).shared();
            if !cells.is_empty() {
                def.body.push(nodes::declare(&cells, start));
            }
            let relays = additions::only_relays(&def.parameters, &body);
            this.suite(&mut body);
            if relays {
                this.mark_relay(&mut body);
            }
            body.insert(0, nodes::evaluate(this.entry(start)));
            let leave = this.hook(Hook::Leave { yields: false }, "", nodes::none(end), end);
            def.body
                .push(nodes::finally(body, nodes::evaluate(leave), start));
        });
    }

    fn class(&mut self, def: &mut ast::StmtClassDef) {
        self.decorators(&mut def.decorator_list);
        match (&def.type_params, &mut def.arguments) {
            (Some(generic), Some(bases)) => {
                self.inside(generic.range, |this| this.arguments(bases))
            }
            (None, Some(bases)) => self.arguments(bases),
            (_, None) => {}
        }
        let outer = self.class.replace(def.name.to_string());
        self.inside(def.range, |this| this.suite(&mut def.body));
        self.class = outer;
    }

    fn assignment(&mut self, assign: &mut ast::StmtAssign) {
        let unpacked = assign.targets.iter().any(unpacks);
        let fresh = assign.value.is_tuple_expr();
        self.expression(&mut assign.value);
        let nests = !nested_shape(&assign.targets[0]).is_empty();
        if unpacked && (assign.targets.len() > 1 || nests) {
            self.wrap(Hook::Loose, &mut assign.value);
        } else if unpacked && !fresh {
            self.wrap(Hook::Spread(Taker::Other), &mut assign.value);
        }
        if let [target] = &assign.targets[..] {
            self.unpack_nested(target, &mut assign.value);
        }
        assign
            .targets
            .iter_mut()
            .for_each(|target| self.expression(target));
    }

    /// An annotation needs its bare name, so a hooked name gets an assignment of its own.
    fn split_annotated(&mut self, annotated: &mut ast::StmtAnnAssign) -> Option<Stmt> {
        self.expression(annotated.value.as_deref_mut()?);
        let Expr::Name(name) = &*annotated.target else {
            self.expression(&mut annotated.target);
            return None;
        };
        self.variable_hook(&name.id, ExprContext::Store)?;
        let target = self.variable(&name.id, ExprContext::Store, name.range);
        Some(nodes::assign(
            vec![target],
            *annotated.value.take()?,
            annotated.range,
        ))
    }

    fn augmented(&mut self, augmented: &mut ast::StmtAugAssign) -> Option<Stmt> {
        let (op, range) = (operator(augmented.op), augmented.range);
        let numeric =
            augmented.value.is_number_literal_expr() && augmented.op != ast::Operator::Mult;
        self.expression(&mut augmented.value);
        let (finish, name, begun) = match &mut *augmented.target {
            Expr::Name(_) if numeric => {
                self.expression(&mut augmented.target);
                return None;
            }
            Expr::Name(name) => {
                let old = self.variable(&name.id, ExprContext::Load, name.range);
                let key = nodes::tuple(vec![old, nodes::take(&mut augmented.value)], range);
                let new = self.hook(Hook::InPlace(op), "", key, range);
                let target = self.variable(&name.id, ExprContext::Store, name.range);
                return Some(nodes::assign(vec![target], new, range));
            }
            Expr::Attribute(attribute) => {
                let begun = self.attribute(Hook::BeginAttribute, attribute, ExprContext::Load);
                (
                    Hook::FinishAttribute(op),
                    self.mangle(&attribute.attr),
                    begun,
                )
            }
            Expr::Subscript(item) => {
                let begun = self.item(Hook::BeginItem, item, ExprContext::Load);
                (Hook::FinishItem(op), String::new(), begun)
            }
            _ => return None,
        };
        let key = nodes::tuple(vec![begun, nodes::take(&mut augmented.value)], range);
        Some(nodes::evaluate(self.hook(finish, &name, key, range)))
    }

    /// Gives the statement that goes before the loop.
    fn while_loop(&mut self, repeat: &mut ast::StmtWhile) -> Stmt {
        let Effects {
            bound, suspends, ..
        } = Effects::of(|effects| {
            effects.visit_expr(&repeat.test);
            effects.visit_body(&repeat.body);
        });
        // The library's quiet loops wait for nothing.
        let suspends = suspends || self.grain != Grain::Usual;
        let endless =
            self.origin.source().is_some() && !suspends && !self.caught && has_no_way_out(repeat);
        let unhooked = bound
            .iter()
            .filter(|name| self.variable_hook(name, ExprContext::Store).is_none());
        let locals = unhooked
            .map(|name| self.mangle(name))
            .collect::<Vec<_>>()
            .join(" ");
        let head = TextRange::new(repeat.range.start(), repeat.test.end());
        let turn = self.hook(
            Hook::Loop { suspends, endless },
            &locals,
            nodes::none(head),
            head,
        );
        self.condition(&mut repeat.test);
        *repeat.test = nodes::either(BoolOp::And, vec![turn, nodes::take(&mut repeat.test)], head);
        self.suite(&mut repeat.body);
        self.suite(&mut repeat.orelse);
        nodes::evaluate(self.hook(
            Hook::Loop { suspends, endless },
            &locals,
            nodes::boolean(true, head),
            head,
        ))
    }

    fn try_statement(&mut self, attempt: &mut ast::StmtTry) {
        let outer = self.caught;
        self.caught |= catches_errors(attempt);
        self.suite(&mut attempt.body);
        self.caught = outer;
        for ast::ExceptHandler::ExceptHandler(handler) in &mut attempt.handlers {
            self.optional(&mut handler.type_);
            self.suite(&mut handler.body);
            let Some((name, class)) = handler.name.as_ref().zip(handler.type_.as_mut()) else {
                continue;
            };
            let (names, range) = ([name.to_string()], name.range);
            if let Some(binding) = self.bindings(&names, When::After, range).pop() {
                self.wrap(Hook::Pause, class);
                // Python deletes the name as the handler ends.
                let deletion = self
                    .added(|this| this.bindings(&names, When::Before, range))
                    .remove(0);
                let body = std::mem::take(&mut handler.body);
                let body = nodes::finally(body, nodes::evaluate(deletion), range);
                handler.body.extend([nodes::evaluate(binding), body]);
            }
        }
        self.suite(&mut attempt.orelse);
        self.suite(&mut attempt.finalbody);
    }
}

/// The names that a statement binds with no target to rewrite.
fn bound_by(statement: &Stmt) -> Vec<String> {
    let mut names = match statement {
        // Nothing may come before it.
        Stmt::ImportFrom(import) if import.module.as_deref() == Some("__future__") => Vec::new(),
        Stmt::FunctionDef(_)
        | Stmt::ClassDef(_)
        | Stmt::Import(_)
        | Stmt::ImportFrom(_)
        | Stmt::TypeAlias(_) => Effects::of(|effects| effects.visit_stmt(statement)).bound,
        _ => Vec::new(),
    };
    names.retain(|name| name != "*");
    names
}

fn imports_all(statement: &Stmt) -> bool {
    let import = statement.as_import_from_stmt();
    import.is_some_and(|import| import.names.iter().any(|alias| &alias.name == "*"))
}

fn is_docstring(statement: &Stmt) -> bool {
    statement
        .as_expr_stmt()
        .is_some_and(|evaluated| evaluated.value.is_string_literal_expr())
}
