//! Breaks a cycle of locks by taking them in one order.
//!
//! A *nesting* is code that takes an inner lock while it holds an outer one. If the cycle is made of
//! several, turning any one of them round may do. If all the threads run the same one, its locks are
//! picked at run time, and have to be sorted.

use photofinish_explain::diagnose::Site;
use photofinish_explain::diagnose::clues::Clues;
use photofinish_report::recording::Op;
use ruff_python_ast::Stmt;
use ruff_text_size::{Ranged, TextRange};

use super::taking::Taking;
use crate::draft::Draft;
use crate::expression::{MethodCall, root_name};
use crate::patch::{Outcomes, Patch};
use crate::script::{Script, one};

struct Nesting<'a> {
    outer: Taking<'a>,
    /// `None` if it is taken in a function that this one calls.
    inner: Option<Taking<'a>>,
    /// The inner lock, as it can be spelled where the outer is taken.
    spelling: String,
}

pub fn patches<'a>(script: &'a Script<'a>, clues: &Clues, sites: &[Site]) -> Vec<Patch> {
    let outers: Vec<_> = sites
        .iter()
        .filter_map(|it| Taking::at(script, it.span))
        .collect();
    let waits = (clues.uses.iter())
        .filter(|it| it.op == Op::Wait && sites.iter().any(|site| site.span == it.span()));
    let mut nestings: Vec<Nesting<'_>> = waits
        .filter_map(|wait| {
            let inner = Taking::at(script, wait.span())?;
            let calls = wait.calls.iter().filter_map(|&span| script.range(span));
            let mut pairs = calls.flat_map(|call| outers.iter().map(move |&outer| (outer, call)));
            pairs.find_map(|(outer, call)| nesting(script, outer, inner, call))
        })
        .collect();
    // What is written last is likelier to be what strayed from the order.
    nestings.sort_by_key(|it| std::cmp::Reverse(it.outer.lock.start()));
    nestings.dedup_by_key(|it| it.outer.lock.start());
    let turned = nestings
        .iter()
        .filter(|_| nestings.len() > 1)
        .map(|it| turned_round(script, it));
    turned
        .chain([sorted(script, &nestings)])
        .flatten()
        .collect()
}

/// `call` is the inner taking, or a call that leads to it.
fn nesting<'a>(
    script: &Script<'a>,
    outer: Taking<'a>,
    inner: Taking<'a>,
    call: TextRange,
) -> Option<Nesting<'a>> {
    let is_direct = inner.statement.range().contains(call.start());
    let end = if is_direct {
        inner.lock.start()
    } else {
        call.start()
    };
    (outer.lock.end() <= end && script.in_one_function(outer.lock.start(), end)).then_some(())?;
    let (between, text) = (
        TextRange::new(outer.lock.start(), end),
        script.text_of(inner.lock),
    );
    let spelling = match root_name(inner.lock)? {
        _ if is_direct => script
            .is_known_before(inner.lock, between)
            .then(|| text.into())?,
        "self" => {
            let object = script
                .expressions_in(call)
                .find_map(MethodCall::of)?
                .receiver;
            script.is_known_before(object, between).then_some(())?;
            text.replacen("self", script.text_of(object), 1)
        }
        root => script
            .scope_of(root, inner.lock.start())
            .is_none()
            .then(|| text.into())?,
    };
    Some(Nesting {
        outer,
        inner: is_direct.then_some(inner),
        spelling,
    })
}

impl<'a> Nesting<'a> {
    /// Has it take these two locks in this order.
    fn take(&self, draft: &mut Draft<'a>, first: &str, second: &str) -> Option<()> {
        let (script, outer) = (draft.script, self.outer);
        let next = match outer.statement {
            Stmt::With(it) if it.body.len() == 1 => it.body.first(),
            Stmt::With(_) => None,
            _ => script.after(outer.statement).first(),
        };
        let is_alike =
            |inner: &Taking<'_>| inner.statement.is_with_stmt() == outer.statement.is_with_stmt();
        let inner = self.inner.filter(is_alike);
        let is_next = |inner: &Taking<'_>| {
            [Some(outer.statement), next]
                .iter()
                .flatten()
                .any(|it| it.range() == inner.statement.range())
        };
        if let Some(inner) = inner.filter(is_next) {
            draft.replace(outer.lock, first);
            draft.replace(inner.lock, second);
            if first == self.spelling {
                draft.swap_comments(outer.lock.end(), inner.lock.end());
            }
            return Some(());
        }
        // The code between them keeps the lock that it had, so both are now taken at the start.
        if outer.statement.is_with_stmt() {
            draft.replace(outer.lock, format!("{first}, {second}"));
            return self.inner.map_or(Some(()), |inner| inner.remove(draft));
        }
        let inner = inner?;
        if first == self.spelling {
            return draft.move_before(one(inner.statement), outer.statement);
        }
        let taking = script.text_of(outer.statement);
        draft.put_before(
            outer.statement,
            &taking.replacen(script.text_of(outer.lock), first, 1),
        )?;
        draft.replace(outer.lock, second);
        draft.remove(inner.statement)
    }
}

fn turned_round<'a>(script: &'a Script<'a>, nesting: &Nesting<'a>) -> Option<Patch> {
    let (first, second) = (&nesting.spelling, script.text_of(nesting.outer.lock));
    let mut draft = Draft::new(script);
    nesting.take(&mut draft, first, second)?;
    let place = script.whereabouts(nesting.outer.lock.start());
    let advice = format!("Take {first} before {second} {place}, as happens elsewhere.");
    Some(draft.into_patch(
        Outcomes::Fewer,
        format!("Take {first} before {second}"),
        advice,
    ))
}

fn sorted<'a>(script: &'a Script<'a>, nestings: &[Nesting<'a>]) -> Option<Patch> {
    let mut draft = Draft::new(script);
    let first = script.fresh_name(&["first", "first_lock"]);
    let second = script.fresh_name(&["second", "second_lock"]);
    for nesting in nestings {
        let locks = format!(
            "{}, {}",
            script.text_of(nesting.outer.lock),
            nesting.spelling
        );
        let code = format!("{first}, {second} = sorted(({locks}), key=id)");
        draft.put_before(nesting.outer.statement, &code)?;
        nesting.take(&mut draft, &first, &second)?;
    }
    let nesting = nestings.first()?;
    let advice = format!(
        "Sort {} and {} before taking them {}, so that any two locks are always taken in the same order.",
        script.text_of(nesting.outer.lock),
        nesting.spelling,
        script.whereabouts(nesting.outer.lock.start())
    );
    Some(draft.into_patch(
        Outcomes::Fewer,
        "Take the locks in one order".into(),
        advice,
    ))
}
