//! The code that waits for a thread, a task or a job to end, or for all that a loop has started.

use ruff_python_ast::{Expr, Stmt, StmtFor};
use ruff_text_size::{Ranged, TextRange};

use crate::draft::Draft;
use crate::expression::{MethodCall, assignment, callee, root_name};
use crate::script::extent;

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Thread,
    Task,
    Job,
}

/// `outer` is the statement that starts the work, or one around it. What has no name is given one.
pub fn ending<'a>(draft: &mut Draft<'a>, starting: &'a Stmt, outer: &'a Stmt) -> Option<String> {
    let (work, name) = named(draft, starting)?;
    if outer.range() == starting.range() {
        return Some(wait_for(work, &name));
    }
    let all = collection(draft, work, &name, starting, outer)?;
    Some(match work {
        Work::Task => format!("await {}(*{all})", draft.import("asyncio", "gather")?),
        _ => format!("for {name} in {all}:\n\t{}", wait_for(work, &name)),
    })
}

fn wait_for(work: Work, name: &str) -> String {
    match work {
        Work::Thread => format!("{name}.join()"),
        Work::Task => format!("await {name}"),
        Work::Job => format!("{name}.result()"),
    }
}

fn named<'a>(draft: &mut Draft<'a>, starting: &'a Stmt) -> Option<(Work, String)> {
    let script = draft.script;
    if let Some(start) = MethodCall::alone(starting, "start") {
        if root_name(start.receiver).is_some() {
            return Some((Work::Thread, script.text_of(start.receiver).into()));
        }
        let name = script.fresh_name(&["thread", "worker"]);
        draft.insert(starting.start(), format!("{name} = "));
        draft.replace(TextRange::new(start.receiver.end(), starting.end()), "");
        draft.put_after(starting, &format!("{name}.start()"))?;
        return Some((Work::Thread, name));
    }
    let (target, value): (Option<&Expr>, _) = match assignment(starting) {
        Some((target, value)) => (Some(target), value),
        None => (None, &*starting.as_expr_stmt()?.value),
    };
    let (work, wish) = match callee(value)? {
        "create_task" | "ensure_future" => (Work::Task, "task"),
        "submit" => (Work::Job, "future"),
        _ => return None,
    };
    if let Some(target) = target {
        return Some((work, script.text_of(target).into()));
    }
    let name = script.fresh_name(&[wish]);
    draft.insert(starting.start(), format!("{name} = "));
    Some((work, name))
}

/// What holds all that the loop starts: what it loops over, a list that it fills, or a new one.
fn collection<'a>(
    draft: &mut Draft<'a>,
    work: Work,
    name: &str,
    starting: &'a Stmt,
    outer: &'a Stmt,
) -> Option<String> {
    let script = draft.script;
    let StmtFor {
        target, iter, body, ..
    } = outer.as_for_stmt()?;
    if script.text_of(&**target) == name {
        return Some(script.text_of(&**iter).into());
    }
    let mut appends = MethodCall::all_in(script, extent(body), "append");
    if let Some(append) =
        appends.find(|it| script.text_of(&it.call.arguments) == format!("({name})"))
    {
        return Some(script.text_of(append.receiver).into());
    }
    let wish = match work {
        Work::Thread => "threads",
        Work::Task => "tasks",
        Work::Job => "futures",
    };
    let list = script.fresh_name(&[wish, "started"]);
    draft.put_before(outer, &format!("{list} = []"))?;
    draft.put_after(starting, &format!("{list}.append({name})"))?;
    Some(list)
}
