//! The two ways in which a script takes a lock: `with`, and `acquire` with `release`.

use photofinish_report::recording::Span;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use crate::draft::Draft;
use crate::expression::MethodCall;
use crate::script::{Script, Section, extent, one};

#[derive(Clone, Copy)]
pub struct Taking<'a> {
    pub statement: &'a Stmt,
    pub lock: &'a Expr,
}

impl<'a> Taking<'a> {
    pub fn at(script: &Script<'a>, span: Span) -> Option<Self> {
        let (statement, part) = (script.statement(span)?, script.range(span)?);
        let mut all = Self::by(statement);
        let exact = all
            .iter()
            .position(|it| it.lock.range().contains(part.start()));
        (!all.is_empty()).then(|| all.swap_remove(exact.unwrap_or(0)))
    }

    /// What the statement itself takes, if its items are locks. An `acquire` that can give up is left out.
    pub fn by(statement: &'a Stmt) -> Vec<Self> {
        let locks: Vec<&Expr> = match statement {
            Stmt::With(it) => (it.items.iter())
                .filter(|item| item.optional_vars.is_none())
                .map(|item| &item.context_expr)
                .collect(),
            _ => (MethodCall::alone(statement, "acquire").into_iter())
                .filter(|it| !it.has_arguments())
                .map(|it| it.receiver)
                .collect(),
        };
        let taking = |lock| Self { statement, lock };
        locks.into_iter().map(taking).collect()
    }

    /// Each taking of the lock with this spelling.
    pub fn all_in(script: &Script<'a>, part: TextRange, lock: &str) -> Vec<Self> {
        let all = script.statements_in(part).flat_map(Self::by);
        all.filter(|it| script.text_of(it.lock) == lock).collect()
    }

    pub fn is_async(self) -> bool {
        match self.statement {
            Stmt::With(it) => it.is_async,
            other => (other.as_expr_stmt()).is_some_and(|it| it.value.is_await_expr()),
        }
    }

    /// The `release` statements that belong to an `acquire`.
    pub fn releases(self, script: &Script<'a>) -> Vec<&'a Stmt> {
        if self.statement.is_with_stmt() {
            return Vec::new();
        }
        let lock = script.text_of(self.lock);
        let is_release = |statement: &&Stmt| {
            MethodCall::alone(statement, "release")
                .is_some_and(|it| script.text_of(it.receiver) == lock)
        };
        let later = script.after(self.statement).iter();
        later
            .take_while(|it| Self::all_in(script, it.range(), lock).is_empty())
            .flat_map(|it| script.statements_in(it.range()))
            .filter(is_release)
            .collect()
    }

    /// From the taking to the last release. `None` if there is no release.
    pub fn section(self, script: &Script<'a>) -> Option<Section<'a>> {
        match self.statement {
            Stmt::With(_) => Some(one(self.statement)),
            _ => script.section(
                self.statement.range(),
                self.releases(script).last()?.range(),
            ),
        }
    }

    pub fn covers(self, script: &Script<'a>, part: TextRange) -> bool {
        (self.section(script)).is_some_and(|it| extent(it).contains_range(part))
    }

    /// Leaves the code that it guarded, for a wider section to guard.
    pub fn remove(self, draft: &mut Draft<'a>) -> Option<()> {
        let Stmt::With(with) = self.statement else {
            draft.remove(self.statement)?;
            return self.remove_releases(draft);
        };
        let index =
            (with.items.iter()).position(|it| it.range().contains_range(self.lock.range()))?;
        (draft.remove_item(&with.items, index)).or_else(|| draft.unwrap(self.statement))
    }

    pub fn remove_releases(self, draft: &mut Draft<'a>) -> Option<()> {
        let script = draft.script;
        for release in self.releases(script) {
            match script.parent(release) {
                Some(parent @ Stmt::Try(it))
                    if it.finalbody.len() == 1 && it.finalbody[0].range() == release.range() =>
                {
                    draft.remove_finally(release)?;
                    if it.handlers.is_empty() {
                        draft.unwrap(parent)?;
                    }
                }
                _ => draft.remove(release)?,
            }
        }
        Some(())
    }
}

pub fn with_header(lock: &str, is_async: bool) -> String {
    format!("{}with {lock}:", if is_async { "async " } else { "" })
}
