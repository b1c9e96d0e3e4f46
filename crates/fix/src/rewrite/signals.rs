//! Mends waits for conditions, events and barriers.

use photofinish_explain::diagnose::Site;
use photofinish_report::recording::Path;
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::home::{Kind, homes};
use super::values::declare;
use crate::draft::Draft;
use crate::expression::{MethodCall, assignment, callee, last_name};
use crate::patch::{Outcomes, Patch};
use crate::script::{Script, extent, one};

fn waited_on<'a>(script: &Script<'a>, wait: Site) -> Option<&'a Expr> {
    let statement = script.statement(wait.span)?;
    Some(MethodCall::alone(statement, "wait")?.receiver)
}

/// `while` in place of `if`, at each wait for the condition.
pub fn wait_in_loop<'a>(script: &'a Script<'a>, wait: Site) -> Option<Patch> {
    let condition = waited_on(script, wait)?;
    let is_wait = |statement: &Stmt| {
        MethodCall::alone(statement, "wait")
            .is_some_and(|it| last_name(it.receiver) == last_name(condition) && !it.has_arguments())
    };
    let mut draft = Draft::new(script);
    for test in script.statements.iter().filter_map(|it| it.as_if_stmt()) {
        if test.elif_else_clauses.is_empty() && test.body.iter().any(is_wait) {
            draft.replace(TextRange::at(test.start(), TextSize::of("if")), "while");
        }
    }
    let advice = format!(
        "Wait for {} in a `while`, not an `if`. What a thread waited for may be gone by the time it wakes.",
        script.text_of(condition)
    );
    Some(draft.into_patch(
        Outcomes::Unknown,
        "Test again after the wait".into(),
        advice,
    ))
}

pub fn test_under_condition<'a>(script: &'a Script<'a>, test: Site, wait: Site) -> Option<Patch> {
    let condition = script.text_of(waited_on(script, wait)?);
    let (waiting, testing) = (script.statement(wait.span)?, script.statement(test.span)?);
    let (test, body, is_plain) = match testing {
        Stmt::If(it) => (&*it.test, &it.body, it.elif_else_clauses.is_empty()),
        Stmt::While(it) => (&*it.test, &it.body, it.orelse.is_empty()),
        _ => return None,
    };
    extent(body).contains_range(waiting.range()).then_some(())?;
    let (mut draft, asking) = (
        Draft::new(script),
        format!("while {}", script.text_of(test)),
    );
    match &body[..] {
        [with @ Stmt::With(it)] if is_plain && it.items.len() == 1 && it.body.len() == 1 => {
            let taking = TextRange::new(with.start(), it.items[0].end());
            draft.replace(
                TextRange::new(testing.start(), test.end()),
                script.text_of(taking),
            );
            draft.replace(taking, asking);
        }
        _ => draft.wrap(one(waiting), &format!("{asking}:"))?,
    }
    let advice = format!(
        "Test `{}` while holding {condition}, in a loop around the wait, so that no signal can come between them.",
        script.text_of(test)
    );
    Some(draft.into_patch(
        Outcomes::Unknown,
        format!("Test while holding {condition}"),
        advice,
    ))
}

/// A flag that says the signal has been given.
pub fn remember<'a>(
    script: &'a Script<'a>,
    condition: &Path,
    signal: Site,
    wait: Site,
) -> Option<Patch> {
    let (signal, waiting) = (script.statement(signal.span)?, script.statement(wait.span)?);
    let spelling = script.text_of(waited_on(script, wait)?);
    let home = homes(script, condition, &[signal.range(), waiting.range()])
        .into_iter()
        .next()?;
    let (mut draft, flag) = (Draft::new(script), home.name(script, "signalled"));
    home.assign(&mut draft, &flag, "False")
        .filter(|()| home.kind != Kind::Field)?;
    if !home.is_on_object() {
        let is_global = script.scope_of(&condition.root, signal.start()).is_none();
        let keyword = if is_global { "global" } else { "nonlocal" };
        if let Some(function) = script.function(signal.start()) {
            declare(&mut draft, function, keyword, &flag)?;
        }
    }
    draft.put_before(signal, &format!("{}{flag} = True", home.prefixes[0]))?;
    draft.wrap(
        one(waiting),
        &format!("while not {}{flag}:", home.prefixes[1]),
    )?;
    let advice = format!(
        "Set {flag} along with the signal, and wait for {spelling} only until it is set. A Condition does \
         not remember a signal that came before the wait."
    );
    Some(draft.into_patch(Outcomes::Unknown, "Remember the signal".into(), advice))
}

pub fn notify_all<'a>(script: &'a Script<'a>, notifies: &[Site]) -> Option<Patch> {
    let mut statements = notifies
        .iter()
        .filter_map(|site| script.statement(site.span));
    let condition = statements
        .find_map(|it| MethodCall::alone(it, "notify"))?
        .receiver;
    let mut draft = Draft::new(script);
    for call in MethodCall::all_in(script, extent(script.body), "notify") {
        if last_name(call.receiver) == last_name(condition) {
            draft.replace(
                TextRange::new(call.name.start(), call.call.end()),
                "notify_all()",
            );
        }
    }
    let advice = format!(
        "Call {}.notify_all() in place of notify(), which may wake a thread that cannot go on.",
        script.text_of(condition)
    );
    Some(draft.into_patch(Outcomes::Unknown, "Wake every waiter".into(), advice))
}

/// Only where nothing looks whether the time ran out.
pub fn without_timeout<'a>(script: &'a Script<'a>, wait: Site) -> Option<Patch> {
    let statement = script.statement(wait.span)?;
    let is_handled = script
        .around(statement.start())
        .any(|it| it.as_try_stmt().is_some_and(|it| !it.handlers.is_empty()));
    let mut calls = script
        .expressions_in(script.range(wait.span)?)
        .filter_map(MethodCall::of);
    let call = calls.next().filter(|_| !is_handled)?;
    let position = match call.name.as_str() {
        "wait" | "join" if statement.is_expr_stmt() => 0,
        "result" => 0,
        "get" => 1,
        "put" => 2,
        _ => return None,
    };
    let of_barrier = || {
        let mut made = script.statements.iter().filter_map(|it| assignment(it));
        let (_, value) = made.find(|(target, value)| {
            last_name(target) == last_name(call.receiver) && callee(value) == Some("Barrier")
        })?;
        timeout(&value.as_call_expr()?.arguments, 2)
    };
    let mut draft = Draft::new(script);
    draft.replace(
        timeout(&call.call.arguments, position).or_else(of_barrier)?,
        "",
    );
    let advice = format!(
        "Wait for {} with no timeout. On a busy machine the time can run out, and nothing handles that.",
        script.text_of(call.receiver)
    );
    Some(draft.into_patch(
        Outcomes::Fewer,
        "Wait for as long as it takes".into(),
        advice,
    ))
}

/// The argument with its comma, if it is the last.
fn timeout(arguments: &ast::Arguments, position: usize) -> Option<TextRange> {
    let own = arguments.find_argument("timeout", position)?.range();
    let all = (arguments.args.iter().map(Ranged::range))
        .chain(arguments.keywords.iter().map(Ranged::range));
    let others: Vec<TextRange> = all.filter(|&it| it != own).collect();
    match others.iter().map(Ranged::end).max() {
        Some(end) => (end <= own.start()).then(|| own.cover_offset(end)),
        None => Some(own),
    }
}
