//! Lets the other tasks run while one waits.

use photofinish_explain::diagnose::Site;
use ruff_python_ast::Stmt;
use ruff_text_size::Ranged;

use super::taking::Taking;
use crate::draft::Draft;
use crate::expression::{assignment, callee, is_sleep, last_name};
use crate::patch::{Outcomes, Patch};
use crate::script::{Script, extent};

fn can_await(script: &Script<'_>, statement: &Stmt) -> bool {
    script
        .function(statement.start())
        .is_some_and(|it| it.is_async)
}

pub fn await_sleep<'a>(script: &'a Script<'a>, call: Site) -> Option<Patch> {
    let sleep = script
        .statement(call.span)
        .filter(|it| is_sleep(it) && can_await(script, it))?;
    let mut draft = Draft::new(script);
    let function = draft.import("asyncio", "sleep")?;
    draft.replace(
        &*sleep.as_expr_stmt()?.value.as_call_expr()?.func,
        format!("await {function}"),
    );
    let advice = format!(
        "Use `await {function}(...)` {}, which lets the other tasks run meanwhile.",
        script.whereabouts(sleep.start())
    );
    Some(draft.into_patch(Outcomes::Unknown, "Await the sleep".into(), advice))
}

/// An `asyncio.Lock` for a lock that only `with` statements in coroutines take.
pub fn await_lock<'a>(script: &'a Script<'a>, call: Site) -> Option<Patch> {
    let lock = Taking::at(script, call.span)?.lock;
    let takings = Taking::all_in(script, extent(script.body), script.text_of(lock));
    let uses = script
        .expressions
        .iter()
        .filter(|it| last_name(it) == last_name(lock));
    let is_plain = |it: &Taking<'_>| {
        it.statement
            .as_with_stmt()
            .is_some_and(|with| with.items.len() == 1)
            && can_await(script, it.statement)
    };
    (takings.iter().all(is_plain) && uses.count() == takings.len() + 1).then_some(())?;
    let mut made = script.statements.iter().filter_map(|it| assignment(it));
    let (_, value) = made.find(|(target, value)| {
        last_name(target) == last_name(lock) && callee(value) == Some("Lock")
    })?;
    let mut draft = Draft::new(script);
    let class = draft.import("asyncio", "Lock")?;
    draft.replace(value, format!("{class}()"));
    takings
        .iter()
        .for_each(|it| draft.insert(it.statement.start(), "async "));
    let lock = script.text_of(lock);
    let advice = format!(
        "Take {lock} with `async with`, so that its holder can run while another task waits."
    );
    Some(draft.into_patch(
        Outcomes::Unknown,
        format!("Make {lock} an asyncio.Lock"),
        advice,
    ))
}
