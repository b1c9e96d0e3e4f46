//! Mends the use of queues and pools.

use photofinish_explain::diagnose::Site;
use photofinish_explain::diagnose::clues::Clues;
use photofinish_report::recording::{Call, Op};
use ruff_python_ast::Stmt;
use ruff_text_size::{Ranged, TextRange};

use crate::draft::Draft;
use crate::expression::{MethodCall, assignment, callee, is_sleep, last_name, negation};
use crate::patch::{Outcomes, Patch};
use crate::script::{Script, extent, one};

fn call_at<'a>(script: &Script<'a>, site: Site, name: &str) -> Option<MethodCall<'a>> {
    MethodCall::all_in(script, script.statement(site.span)?.range(), name).next()
}

/// For `while not jobs.empty(): job = jobs.get()`.
pub fn get_without_waiting<'a>(script: &'a Script<'a>, check: Site, call: Site) -> Option<Patch> {
    let (turn, getting) = (
        script.statement(check.span)?.as_while_stmt()?,
        script.statement(call.span)?,
    );
    let get = call_at(script, call, "get")?;
    let queue = script.text_of(get.receiver);
    // With more in the statement, an `Empty` from some other code could be taken for this one.
    let is_plain = assignment(getting).is_some_and(|(_, value)| value.range() == get.call.range());
    let ends = [format!("{queue}.empty()"), format!("{queue}.qsize() <= 0")];
    let is_known = ends.contains(&negation(script, &turn.test)) && turn.orelse.is_empty();
    (is_plain && is_known && turn.body[0].range() == getting.range()).then_some(())?;
    let mut draft = Draft::new(script);
    let empty = draft.import("queue", "Empty")?;
    draft.replace(&*turn.test, "True");
    draft.replace(
        TextRange::new(get.name.start(), get.call.end()),
        "get_nowait()",
    );
    draft.wrap(one(getting), "try:")?;
    draft.put_after(getting, &format!("except {empty}:\n\tbreak"))?;
    let advice = format!(
        "Call {queue}.get_nowait(), and stop when it finds nothing. It looks and takes in one step, so \
         no other thread can come between."
    );
    Some(draft.into_patch(
        Outcomes::Unknown,
        format!("Take from {queue} without asking first"),
        advice,
    ))
}

/// `task_done` in a `finally`.
pub fn mark_done<'a>(script: &'a Script<'a>, get: Site) -> Option<Patch> {
    let queue = script.text_of(call_at(script, get, "get")?.receiver);
    let is_mark = |statement: &&Stmt| {
        MethodCall::alone(statement, "task_done")
            .is_some_and(|it| script.text_of(it.receiver) == queue)
    };
    let rest = script.after(script.statement(get.span)?);
    let work = rest
        .split_last()
        .filter(|(last, _)| is_mark(last))
        .map_or(rest, |(_, work)| work);
    let last = work.last()?;
    let mut draft = Draft::new(script);
    for mark in script.statements_in(extent(rest)).filter(is_mark) {
        draft.remove(mark)?;
    }
    if !matches!(work, [Stmt::Try(it)] if it.finalbody.is_empty()) {
        draft.wrap(work, "try:")?;
    }
    draft.put_after(last, &format!("finally:\n\t{queue}.task_done()"))?;
    let advice = format!(
        "Call {queue}.task_done() in a `finally`, so that each item is marked done however its turn ends."
    );
    Some(draft.into_patch(
        Outcomes::Unknown,
        format!("Mark every item of {queue} done"),
        advice,
    ))
}

/// A pool like the first, for the jobs that its own jobs wait for.
pub fn second_pool<'a>(script: &'a Script<'a>, submit: Site) -> Option<Patch> {
    let call = call_at(script, submit, "submit").or_else(|| call_at(script, submit, "map"))?;
    let pool = call.receiver.as_name_expr()?.id.as_str();
    script
        .scope_of(pool, call.receiver.start())
        .is_none()
        .then_some(())?;
    let inner = script.fresh_name(&[&format!("inner_{pool}")]);
    let mut draft = Draft::new(script);
    script
        .statements
        .iter()
        .find_map(|&statement| match statement {
            Stmt::With(it) => {
                let item = it
                    .items
                    .iter()
                    .find(|it| it.optional_vars.as_deref().and_then(last_name) == Some(pool))?;
                // It is entered first, so that it is shut down last.
                draft.insert(
                    item.start(),
                    format!("{} as {inner}, ", script.text_of(&item.context_expr)),
                );
                Some(())
            }
            _ => {
                let (target, value) = assignment(statement)?;
                (last_name(target) == Some(pool) && callee(value) == Some("ThreadPoolExecutor"))
                    .then_some(())?;
                draft.put_after(statement, &format!("{inner} = {}", script.text_of(value)))
            }
        })?;
    for &statement in &script.statements {
        if MethodCall::alone(statement, "shutdown")
            .is_some_and(|it| script.text_of(it.receiver) == pool)
        {
            draft.put_after(
                statement,
                &script.text_of(statement).replacen(pool, &inner, 1),
            )?;
        }
    }
    draft.replace(call.receiver, &inner);
    let advice = format!(
        "Give the jobs that {pool}'s own workers wait for to a second pool, so that a worker is always free to run them."
    );
    Some(draft.into_patch(Outcomes::Unknown, "Use a second pool".into(), advice))
}

/// Waits at the script's end for a daemon to work through its queue, in place of any sleep there.
pub fn drain<'a>(script: &'a Script<'a>, clues: &Clues) -> Option<Patch> {
    let mut gets = clues
        .uses
        .iter()
        .filter(|it| it.op == Op::Take && it.call == Some(Call::Get));
    let (get, queue) = gets.find_map(|it| Some((script.statement(it.span())?, &it.place)))?;
    let own = script.text_of(
        MethodCall::all_in(script, get.range(), "get")
            .next()?
            .receiver,
    );
    let (mut draft, turn) = (Draft::new(script), script.parent(get)?.as_while_stmt()?);
    if MethodCall::all_in(script, turn.range(), "task_done")
        .next()
        .is_none()
    {
        draft.put_after(turn.body.last()?, &format!("{own}.task_done()"))?;
    }
    let wait = format!("{queue}.join()");
    match last_statement(script)? {
        sleep if is_sleep(sleep) => draft.replace(sleep, &wait),
        last => draft.put_after(last, &wait)?,
    }
    let advice = format!(
        "Mark each item of {queue} done, and wait with `{wait}` before the script ends. A daemon is \
         dropped then, whatever it still has to do."
    );
    Some(draft.into_patch(
        Outcomes::Unknown,
        format!("Wait until {queue} is worked through"),
        advice,
    ))
}

/// Within the `if __name__ == "__main__":`, if the script ends with one.
fn last_statement<'a>(script: &Script<'a>) -> Option<&'a Stmt> {
    match script.body.last()? {
        Stmt::If(main) if script.mentions(main.test.range(), "__name__") => main.body.last(),
        last => Some(last),
    }
}
