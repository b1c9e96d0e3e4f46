//! Changes how long a lock is held, or who may take it again.

use photofinish_explain::diagnose::Site;
use photofinish_explain::diagnose::clues::Clues;
use photofinish_report::recording::Path;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use super::taking::{Taking, with_header};
use crate::draft::Draft;
use crate::expression::{assignment, last_name};
use crate::patch::{Outcomes, Patch};
use crate::script::{Script, extent, one};

/// `with` in place of `acquire` and `release`.
pub fn use_with<'a>(script: &'a Script<'a>, taken: Site) -> Option<Patch> {
    let taking = Taking::at(script, taken.span).filter(|it| !it.statement.is_with_stmt())?;
    let (mut draft, lock) = (Draft::new(script), script.text_of(taking.lock));
    let rest = script.after(taking.statement);
    let releases = taking.releases(script);
    let mut held = match taking.section(script) {
        Some(section) => &section[1..],
        None => rest,
    };
    // A release that only some paths reach leaves the rest of the block under the lock.
    if releases
        .iter()
        .all(|it| script.after(it).first().is_some_and(leaves))
    {
        held = rest;
    }
    (!held.is_empty() && script.stands_alone(one(taking.statement))).then_some(())?;
    draft.replace(taking.statement, with_header(lock, taking.is_async()));
    let below = script.text[taking.statement.end().into()..].find('\n')? as u32 + 1;
    let start = taking.statement.end() + ruff_text_size::TextSize::new(below);
    draft.indent(extent(held).cover_offset(start));
    taking.remove_releases(&mut draft)?;
    let advice = format!(
        "Take {lock} with `{}` {}. That releases it on every way out, a return or an exception too.",
        with_header(lock, taking.is_async()),
        script.whereabouts(taking.statement.start())
    );
    Some(draft.into_patch(
        Outcomes::Unknown,
        format!("Release {lock} on every way out"),
        advice,
    ))
}

fn leaves(statement: &Stmt) -> bool {
    use Stmt::{Break, Continue, Raise, Return};
    matches!(statement, Return(_) | Raise(_) | Break(_) | Continue(_))
}

/// `RLock` in place of `Lock`.
pub fn reentrant<'a>(script: &'a Script<'a>, place: &Path, taken: Site) -> Option<Patch> {
    let lock = Taking::at(script, taken.span)?.lock;
    let name = place.attributes().next_back().unwrap_or(&place.root);
    let classes_in = |statement: &&'a Stmt| -> Vec<&'a Expr> {
        let is_made =
            assignment(statement).is_some_and(|(target, _)| last_name(target) == Some(name));
        let all = script.expressions_in(statement.range());
        all.filter(|it| is_made && last_name(it) == Some("Lock"))
            .collect()
    };
    let mut made: Vec<&Expr> = script.statements.iter().flat_map(classes_in).collect();
    let class_of = |it: &Expr| script.class(it.start()).map(Ranged::range);
    if made.iter().any(|it| class_of(it) == class_of(lock)) {
        made.retain(|it| class_of(it) == class_of(lock));
    }
    let mut draft = Draft::new(script);
    let class = draft.import("threading", "RLock")?;
    (!made.is_empty()).then_some(())?;
    made.iter().for_each(|it| draft.replace(it, &class));
    let lock = match last_name(lock) == Some(name) {
        true => script.text_of(lock),
        false => name,
    };
    let advice = "The thread that holds an RLock may take it again.".into();
    Some(draft.into_patch(Outcomes::Unknown, format!("Make {lock} re-entrant"), advice))
}

/// Ends a section before the statement that leads to `call`. With no `taken`, it is the innermost.
pub fn release_before<'a>(
    script: &'a Script<'a>,
    clues: &Clues,
    taken: Option<Site>,
    call: Site,
) -> Option<Patch> {
    let calls = clues
        .uses
        .iter()
        .filter(|it| it.span() == call.span && !it.held.is_empty());
    let mut spans = calls
        .flat_map(|it| it.calls.iter().rev())
        .chain([&call.span]);
    let (taking, moved) = spans.find_map(|&span| {
        let part = script.range(span)?;
        let taking = match taken {
            Some(taken) => Taking::at(script, taken.span)?,
            None => script
                .around(part.start())
                .skip(1)
                .find_map(|it| Taking::by(it).pop())?,
        };
        let body = match taking.statement {
            Stmt::With(it) => &it.body,
            _ => &taking.section(script)?[1..],
        };
        let from = body
            .iter()
            .position(|it| it.range().contains(part.start()))?;
        (from > 0).then_some((taking, &body[from..]))
    })?;
    let mut draft = Draft::new(script);
    script.stands_alone(moved).then_some(())?;
    match taking.releases(script)[..] {
        [] => draft.dedent(draft.with_comments(extent(moved)), taking.statement),
        [release] if release.end() == extent(moved).end() => {
            draft.move_before(one(release), &moved[0])?
        }
        _ => return None,
    }
    let lock = script.text_of(taking.lock);
    let first = script.text_of(&moved[0]).lines().next()?;
    let advice = format!(
        "Release {lock} before `{first}` {}.",
        script.whereabouts(moved[0].start())
    );
    let patch = draft.into_patch(Outcomes::Unknown, format!("Release {lock} sooner"), advice);
    // A diff makes light of it, but each of these lines loses its lock.
    let handicap = script.text_of(extent(moved)).lines().count();
    Some(Patch { handicap, ..patch })
}
