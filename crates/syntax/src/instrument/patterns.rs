//! `match`. A pattern cannot hold a hook, so a case that never matches goes before it.

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, BoolOp};
use ruff_text_size::Ranged;

use super::effects::Effects;
use super::{Rewriter, nodes};
use crate::site::{Hook, When};

impl Rewriter<'_> {
    pub(super) fn match_statement(&mut self, statement: &mut ast::StmtMatch) {
        self.expression(&mut statement.subject);
        self.wrap(Hook::Subject, &mut statement.subject);
        for mut case in std::mem::take(&mut statement.cases) {
            let range = case.pattern.range();
            let effects = Effects::of(|effects| effects.visit_pattern(&case.pattern));
            let looks = effects.destructures || !effects.pattern_values.is_empty();
            if looks {
                let peeks = effects.pattern_values.into_iter().map(|mut value| {
                    self.expression(&mut value.value);
                    self.hook(
                        Hook::Peek,
                        &self.mangle(&value.attr),
                        *value.value,
                        value.range,
                    )
                });
                let key = nodes::tuple(peeks.collect(), range);
                statement
                    .cases
                    .push(nodes::probe_case(self.hook(Hook::Case, "", key, range)));
            }
            if self.has_hook(&effects.bound) && !looks {
                let pause = self.hook(Hook::Pause, "", nodes::boolean(false, range), range);
                statement.cases.push(nodes::probe_case(pause));
            }
            let mut tests = self.bindings(&effects.bound, When::After, range);
            if let Some(mut guard) = case.guard.take() {
                self.condition(&mut guard);
                tests.push(*guard);
            }
            case.guard = match tests.len() {
                0 | 1 => tests.pop().map(Box::new),
                _ => Some(nodes::either(BoolOp::And, tests, range).into()),
            };
            self.suite(&mut case.body);
            statement.cases.push(case);
        }
    }
}
