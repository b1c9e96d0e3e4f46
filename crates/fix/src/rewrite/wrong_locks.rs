//! Replaces a lock that keeps nobody out, as the other threads take another.

use photofinish_report::recording::Path;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::taking::Taking;
use crate::draft::Draft;
use crate::expression::{assignment, makes_lock};
use crate::patch::{Outcomes, Patch};
use crate::script::Script;

/// Takes the first of two locks wherever a `with` took the second, which is then dropped.
pub fn one_for_both<'a>(script: &'a Script<'a>, place: &Path, locks: [&Path; 2]) -> Option<Patch> {
    let name = |lock: &Path| {
        lock.attributes()
            .next_back()
            .unwrap_or(&lock.root)
            .to_owned()
    };
    let mut names = locks.map(name);
    names.sort_by_key(|name| script.called(name).next().map(|it| it.start()));
    let [kept, dropped] = &names;
    let mut draft = Draft::new(script);
    for used in script.called(dropped) {
        let statement = script.around(used.start()).next()?;
        match assignment(statement) {
            Some((target, _)) if target.range() == used.range() => draft.remove(statement)?,
            // It is made along with others.
            Some(_) if used.as_name_expr()?.ctx.is_store() => {}
            _ => {
                statement.is_with_stmt().then_some(())?;
                draft.replace(
                    used.as_attribute_expr()
                        .map_or(used.range(), |it| it.attr.range),
                    kept,
                );
            }
        }
    }
    let data = place.without_item();
    let advice =
        format!("Take {kept} in place of {dropped}. Two locks do not keep each other out.");
    Some(draft.into_patch(
        Outcomes::Unknown,
        format!("Guard {data} with {kept} alone"),
        advice,
    ))
}

/// A lock around `part` that each call makes for itself, and that so keeps nobody out.
pub struct OwnLock<'a> {
    taken: &'a Expr,
    made: Option<&'a Stmt>,
}

pub fn own_lock<'a>(script: &Script<'a>, part: TextRange) -> Option<OwnLock<'a>> {
    let around = script
        .around(part.start())
        .filter(|it| it.range().contains_range(part));
    let mut takings = around
        .take_while(|it| !it.is_function_def_stmt())
        .flat_map(Taking::by);
    takings.find_map(|Taking { statement, lock }| {
        let body = script
            .function(statement.start())
            .map_or(&[][..], |it| &it.body);
        let made = body.iter().find(|it| {
            assignment(it).is_some_and(|(target, value)| {
                target.is_name_expr()
                    && script.text_of(target) == script.text_of(lock)
                    && makes_lock(value)
            })
        });
        (makes_lock(lock) || made.is_some()).then_some(OwnLock { taken: lock, made })
    })
}

impl OwnLock<'_> {
    pub fn replace(&self, draft: &mut Draft<'_>, lock: &str) -> Option<()> {
        draft.replace(self.taken, lock);
        self.made.map_or(Some(()), |made| draft.remove(made))
    }
}
