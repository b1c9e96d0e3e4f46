//! Expressions, and the targets of assignments.

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, BoolOp, Expr, ExprContext, UnaryOp};
use ruff_text_size::{Ranged, TextRange};

use super::effects::Effects;
use super::unpacking::{nested_shape, unpacks};
use super::{Rewriter, nodes};
use crate::site::{Hook, Taker, When};

impl Rewriter<'_> {
    pub(super) fn expression(&mut self, expression: &mut Expr) {
        if let Some(replacement) = self.rewrite_parts(expression) {
            *expression = replacement;
            return;
        }
        match expression {
            Expr::List(list) if list.ctx != ExprContext::Load => {}
            Expr::List(_)
            | Expr::Set(_)
            | Expr::Dict(_)
            | Expr::ListComp(_)
            | Expr::SetComp(_)
            | Expr::DictComp(_)
            | Expr::Generator(_) => self.wrap(Hook::Born, expression),
            Expr::Yield(_) | Expr::YieldFrom(_) => self.wrap(Hook::Resume, expression),
            _ => {}
        }
    }

    /// Gives what replaces the whole expression, if anything does.
    fn rewrite_parts(&mut self, expression: &mut Expr) -> Option<Expr> {
        let range = expression.range();
        match expression {
            Expr::Name(name) => return Some(self.variable(&name.id, name.ctx, range)),
            Expr::Attribute(attribute) => {
                return Some(self.attribute(Hook::Attribute, attribute, attribute.ctx));
            }
            Expr::Subscript(item) => return Some(self.item(Hook::Item, item, item.ctx)),
            Expr::BinOp(binary) => return self.binary(binary),
            Expr::Compare(compare) => return self.compare(compare),
            Expr::BoolOp(either) => {
                let (last, tested) = either.values.split_last_mut()?;
                tested.iter_mut().for_each(|value| self.truth(value));
                self.expression(last);
            }
            Expr::UnaryOp(unary) if unary.op == UnaryOp::Not => self.truth(&mut unary.operand),
            Expr::UnaryOp(unary) => self.expression(&mut unary.operand),
            Expr::If(choice) => {
                self.condition(&mut choice.test);
                self.expression(&mut choice.body);
                self.expression(&mut choice.orelse);
            }
            Expr::Named(named) => {
                self.expression(&mut named.value);
                let (name, value) = (named.target.as_name_expr()?, nodes::take(&mut named.value));
                let announced = self.binding(&name.id, When::Before, value.into(), range);
                *named.value = announced.unwrap_or_else(|value| *value);
            }
            Expr::Lambda(lambda) => self.lambda(lambda),
            Expr::Call(call) => {
                // A bare `super()` is the compiler's business.
                if call
                    .func
                    .as_name_expr()
                    .is_none_or(|name| name.id != "super")
                {
                    self.expression(&mut call.func);
                    *call.func = self.hook(Hook::Call, "", nodes::take(&mut call.func), range);
                }
                self.arguments(&mut call.arguments);
            }
            Expr::Dict(dict) => {
                for item in &mut dict.items {
                    self.entry_of_dict(item.key.as_mut(), &mut item.value);
                }
            }
            Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                self.elements(elts, Taker::List);
            }
            Expr::Set(set) => self.elements(&mut set.elts, Taker::Set),
            Expr::Starred(_) => self.elements(std::slice::from_mut(expression), Taker::List),
            Expr::Slice(slice) => {
                let bounds = [&mut slice.lower, &mut slice.upper, &mut slice.step];
                bounds
                    .into_iter()
                    .flatten()
                    .for_each(|bound| self.expression(bound));
            }
            Expr::ListComp(ast::ExprListComp {
                elt, generators, ..
            })
            | Expr::SetComp(ast::ExprSetComp {
                elt, generators, ..
            }) => {
                self.comprehension(range, generators, |this| this.expression(elt));
            }
            Expr::DictComp(ast::ExprDictComp {
                key,
                value,
                generators,
                ..
            }) => {
                let entry = |this: &mut Self| this.entry_of_dict(key.as_deref_mut(), value);
                self.comprehension(range, generators, entry);
            }
            Expr::Generator(ast::ExprGenerator {
                elt, generators, ..
            }) => {
                self.comprehension(range, generators, |this| {
                    this.expression(elt);
                    this.wrap(Hook::Leave { yields: true }, elt);
                });
            }
            Expr::Await(wait) => self.expression(&mut wait.value),
            Expr::Yield(yielded) => {
                let value = yielded
                    .value
                    .get_or_insert_with(|| nodes::none(range).into());
                self.expression(value);
                self.wrap(Hook::Leave { yields: true }, value);
            }
            Expr::YieldFrom(delegate) => {
                self.expression(&mut delegate.value);
                let turns = Hook::Turns {
                    unpacks: false,
                    binds: false,
                };
                self.wrap(turns, &mut delegate.value);
            }
            Expr::FString(text) => {
                for part in &mut text.value {
                    if let ast::FStringPart::FString(part) = part {
                        self.fields(&mut part.elements, true);
                    }
                }
            }
            Expr::TString(template) => {
                for part in &mut template.value {
                    self.fields(&mut part.elements, false);
                }
            }
            _ => {}
        }
        None
    }

    pub(super) fn attribute(
        &mut self,
        hook: Hook,
        attribute: &mut ast::ExprAttribute,
        ctx: ExprContext,
    ) -> Expr {
        self.expression(&mut attribute.value);
        let owner = nodes::take(&mut attribute.value);
        self.hook_as(
            hook,
            &self.mangle(&attribute.attr),
            owner,
            ctx,
            attribute.range,
        )
    }

    pub(super) fn item(
        &mut self,
        hook: Hook,
        item: &mut ast::ExprSubscript,
        ctx: ExprContext,
    ) -> Expr {
        self.expression(&mut item.value);
        self.expression(&mut item.slice);
        let parts = vec![nodes::take(&mut item.value), nodes::take(&mut item.slice)];
        self.hook_as(hook, "", nodes::tuple(parts, item.range), ctx, item.range)
    }

    /// `taker` takes the items of those with a star.
    fn elements(&mut self, elements: &mut [Expr], taker: Taker) {
        for element in elements {
            let Expr::Starred(starred) = element else {
                self.expression(element);
                continue;
            };
            self.expression(&mut starred.value);
            if starred.ctx == ExprContext::Load {
                self.wrap(Hook::Spread(taker), &mut starred.value);
            }
        }
    }

    pub(super) fn arguments(&mut self, arguments: &mut ast::Arguments) {
        let taker = if arguments.args.len() == 1 {
            Taker::Tuple
        } else {
            Taker::List
        };
        self.elements(&mut arguments.args, taker);
        for keyword in &mut arguments.keywords {
            self.expression(&mut keyword.value);
            if keyword.arg.is_none() {
                self.wrap(Hook::Merge, &mut keyword.value);
            }
        }
    }

    pub(super) fn defaults(&mut self, parameters: &mut ast::Parameters) {
        let ast::Parameters {
            posonlyargs,
            args,
            kwonlyargs,
            ..
        } = parameters;
        for parameter in posonlyargs.iter_mut().chain(args).chain(kwonlyargs) {
            parameter
                .default
                .iter_mut()
                .for_each(|default| self.expression(default));
        }
    }

    /// The iterable of a `for`. `binds` is as in [`Hook::Turns`].
    pub(super) fn iterable(
        &mut self,
        iterable: &mut Expr,
        target: &Expr,
        is_async: bool,
        binds: bool,
    ) {
        self.expression(iterable);
        if !is_async {
            let (unpacks, range) = (unpacks(target), iterable.range());
            let (turns, shape) = (Hook::Turns { unpacks, binds }, nested_shape(target));
            *iterable = self.hook(turns, &shape, nodes::take(iterable), range);
        }
    }

    fn entry_of_dict(&mut self, key: Option<&mut Expr>, value: &mut Expr) {
        self.expression(value);
        match key {
            Some(key) => self.expression(key),
            None => self.wrap(Hook::Merge, value),
        }
    }

    fn lambda(&mut self, lambda: &mut ast::ExprLambda) {
        lambda
            .parameters
            .iter_mut()
            .for_each(|parameters| self.defaults(parameters));
        self.inside(lambda.range, |this| {
            let range = lambda.body.range();
            this.expression(&mut lambda.body);
            let parts = vec![this.entry(range), nodes::take(&mut lambda.body)];
            *lambda.body = this.hook(
                Hook::Leave { yields: false },
                "",
                nodes::either(BoolOp::Or, parts, range),
                range,
            );
        });
    }

    fn comprehension(
        &mut self,
        node: TextRange,
        clauses: &mut Vec<ast::Comprehension>,
        element: impl FnOnce(&mut Self),
    ) {
        let bound = |target: &Expr| Effects::of(|effects| effects.visit_expr(target)).bound;
        let first = &mut clauses[0];
        let binds = self.inside(node, |this| this.has_hook(&bound(&first.target)));
        self.iterable(&mut first.iter, &first.target, first.is_async, binds);
        self.inside(node, |this| {
            for (index, mut clause) in std::mem::take(clauses).into_iter().enumerate() {
                let bound = bound(&clause.target);
                if index > 0 {
                    let binds = this.has_hook(&bound);
                    this.iterable(&mut clause.iter, &clause.target, clause.is_async, binds);
                }
                clause.ifs.iter_mut().for_each(|test| this.condition(test));
                let range = clause.target.range();
                clause
                    .ifs
                    .splice(..0, this.bindings(&bound, When::After, range));
                this.comprehension_target(&mut clause.target);
                // `async for a, b in items` goes on as `for a, b in (item,)`.
                if clause.is_async
                    && let Some((target, value)) = this.stash(&mut clause.target)
                {
                    let ifs = std::mem::take(&mut clause.ifs);
                    let (iter, is_async) = (nodes::tuple(vec![value], range), false);
                    clauses.push(clause.clone());
                    clause = ast::Comprehension {
                        target,
                        iter,
                        ifs,
                        is_async,
                        ..clause
                    };
                }
                clauses.push(clause);
            }
            element(this);
        });
    }

    /// Its names stay as they are, since only they make the variables the comprehension's own.
    fn comprehension_target(&mut self, target: &mut Expr) {
        match target {
            Expr::Name(_) => {}
            Expr::Starred(starred) => self.comprehension_target(&mut starred.value),
            Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                elts.iter_mut()
                    .for_each(|part| self.comprehension_target(part));
            }
            _ => self.expression(target),
        }
    }
}
