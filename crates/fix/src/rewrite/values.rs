//! Keeps a thread from seeing a value while it changes, with no lock.

use photofinish_explain::diagnose::Site;
use photofinish_explain::diagnose::clues::{Clues, Use};
use photofinish_explain::diagnose::remedy::{Exclusion, Region};
use ruff_python_ast::helpers::body_without_leading_docstring;
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::sections::{is_within, pauses_in};
use crate::draft::Draft;
use crate::expression::{MethodCall, assignment, callee, last_name, root_name};
use crate::patch::{Outcomes, Patch};
use crate::script::{Script, extent};

/// Loops over a copy. Which way of copying takes a single step depends on the container.
pub fn snapshots<'a>(script: &'a Script<'a>, turn: Site) -> Vec<Patch> {
    let Some(looped) = looped_over(script, turn) else {
        return Vec::new();
    };
    let view =
        MethodCall::of(looped).filter(|it| matches!(it.name.as_str(), "items" | "keys" | "values"));
    let container = view.map_or(looped, |it| it.receiver);
    let (text, name) = (script.text_of(looped), script.text_of(container));
    let copies = [
        format!("list({text})"),
        text.replacen(name, &format!("{name}.copy()"), 1),
    ];
    let patch = |copy: String| {
        let mut draft = Draft::new(script);
        draft.replace(looped, &copy);
        let place = script.whereabouts(looped.start());
        let advice = format!("Loop over `{copy}` {place}. Nothing else can change that copy.");
        draft.into_patch(
            Outcomes::Unknown,
            format!("Loop over a copy of {name}"),
            advice,
        )
    };
    let ways = if root_name(container).is_some() { 2 } else { 1 };
    copies.into_iter().take(ways).map(patch).collect()
}

fn looped_over<'a>(script: &Script<'a>, turn: Site) -> Option<&'a Expr> {
    let (statement, part) = (script.statement(turn.span)?, script.range(turn.span)?);
    let of_comprehensions = script
        .expressions_in(statement.range())
        .flat_map(|it| match it {
            Expr::ListComp(it) => &it.generators[..],
            Expr::SetComp(it) => &it.generators,
            Expr::DictComp(it) => &it.generators,
            Expr::Generator(it) => &it.generators,
            _ => &[],
        });
    let of_for = statement.as_for_stmt().map(|it| &*it.iter);
    let mut all = of_comprehensions.map(|it| &it.iter).chain(of_for);
    // A built-in such as `sum` walks its argument.
    let of_call = || {
        let call = script.expressions_in(part).find_map(Expr::as_call_expr)?;
        call.arguments
            .args
            .first()
            .filter(|_| call.func.is_name_expr())
    };
    all.find(|it| it.range().intersect(part).is_some())
        .or_else(of_call)
}

/// Builds an object in a local variable, and assigns the shared one last.
pub fn publish_last<'a>(script: &'a Script<'a>, published: Site) -> Option<Patch> {
    let statement = script.statement(published.span)?;
    let (target, _) = assignment(statement)?;
    let shared = script.text_of(target);
    let uses = |part: TextRange| {
        script
            .expressions_in(part)
            .filter(move |it| script.text_of(it) == shared)
    };
    let rest = script.after(statement);
    let count = rest.iter().take_while(|it| !it.is_return_stmt()).count();
    let last = rest[..count]
        .iter()
        .rposition(|it| uses(it.range()).next().is_some())?;
    let stem = last_name(target)?.trim_matches('_');
    let local = script.fresh_name(&[stem, &format!("new_{stem}")]);
    let mut draft = Draft::new(script);
    draft.replace(target, &local);
    uses(extent(&rest[..=last])).for_each(|it| draft.replace(it, &local));
    draft.put_after(&rest[last], &format!("{shared} = {local}"))?;
    let advice = format!(
        "Build the object in a local variable, and assign {shared} last, so that no other thread can see it half made."
    );
    Some(draft.into_patch(
        Outcomes::Unknown,
        format!("Assign {shared} once it is ready"),
        advice,
    ))
}

/// Makes a loop's variable a default argument of the closure that reads it.
pub fn bind<'a>(script: &'a Script<'a>, variable: &str, read: Site) -> Option<Patch> {
    let at = script.range(read.span)?.start();
    let lambdas = script
        .expressions
        .iter()
        .filter_map(|it| it.as_lambda_expr());
    let is_in_loop = |function: &&ast::StmtFunctionDef| {
        let mut loops = script
            .around(function.start())
            .filter_map(Stmt::as_for_stmt);
        loops.any(|it| script.assigns(it.range(), variable))
    };
    let (parameters, opening) = match lambdas.into_iter().find(|it| it.body.range().contains(at)) {
        Some(lambda) => (
            lambda.parameters.as_deref(),
            (lambda.start() + TextSize::of("lambda"), " "),
        ),
        None => {
            let function = script.functions(at).find(is_in_loop)?;
            (
                Some(&*function.parameters),
                (function.parameters.start() + TextSize::of('('), ""),
            )
        }
    };
    parameters
        .is_none_or(|it| it.kwarg.is_none())
        .then_some(())?;
    let last = parameters.and_then(|it| it.iter().last());
    let (end, gap) = last.map_or(opening, |it| (it.end(), ", "));
    let mut draft = Draft::new(script);
    draft.insert(end, format!("{gap}{variable}={variable}"));
    let advice = format!(
        "Make {variable} a default argument, {variable}={variable}. That is read when the function is made, \
         and not later, when the loop has moved on."
    );
    Some(draft.into_patch(
        Outcomes::Unknown,
        format!("Bind {variable} on each turn"),
        advice,
    ))
}

pub fn declare_global<'a>(script: &'a Script<'a>, variable: &str, assigned: Site) -> Option<Patch> {
    let function = script.function(script.range(assigned.span)?.start())?;
    let mut draft = Draft::new(script);
    declare(&mut draft, function, "global", variable)?;
    let advice = format!(
        "Declare `global {variable}` in {}, which otherwise assigns a local variable of that name.",
        function.name
    );
    Some(draft.into_patch(
        Outcomes::Unknown,
        format!("Declare {variable} global"),
        advice,
    ))
}

/// `keyword` is `global` or `nonlocal`.
pub fn declare(
    draft: &mut Draft<'_>,
    function: &ast::StmtFunctionDef,
    keyword: &str,
    name: &str,
) -> Option<()> {
    let first = body_without_leading_docstring(&function.body).first()?;
    if (first.is_global_stmt() || first.is_nonlocal_stmt())
        && draft.script.text_of(first).starts_with(keyword)
    {
        draft.insert(first.end(), format!(", {name}"));
        return Some(());
    }
    draft.put_before(first, &format!("{keyword} {name}"))
}

/// For `if not os.path.exists(folder): os.makedirs(folder)`.
pub fn allow_existing<'a>(script: &'a Script<'a>, region: Region) -> Option<Patch> {
    let test = script.statement(region.first.span)?.as_if_stmt()?;
    let [Stmt::Expr(only)] = &test.body[..] else {
        return None;
    };
    let call = only
        .value
        .as_call_expr()
        .filter(|_| test.elif_else_clauses.is_empty())?;
    let is_of_path =
        MethodCall::of(&only.value).is_some_and(|it| script.text_of(it.receiver) != "os");
    let function = script.text_of(&*call.func);
    let function = match callee(&only.value)? {
        "makedirs" => function,
        "mkdir" if is_of_path => function,
        "mkdir" if function == "os.mkdir" => "os.makedirs",
        _ => return None,
    };
    let given = script.text_of(&call.arguments).strip_suffix(')')?;
    let comma = if call.arguments.is_empty() { "" } else { ", " };
    let whole = test.range();
    (!script.text_of(whole).contains('#')).then_some(())?;
    let mut draft = Draft::new(script);
    draft.replace(whole, format!("{function}{given}{comma}exist_ok=True)"));
    let advice =
        "Make the folder with exist_ok=True, in place of asking first whether it is there.".into();
    Some(draft.into_patch(
        Outcomes::Unknown,
        "Let the folder exist already".into(),
        advice,
    ))
}

/// For `total += download(url)`, where a lock would be held for the whole download.
pub fn slow_part_first<'a>(
    script: &'a Script<'a>,
    clues: &Clues,
    exclusion: &Exclusion,
) -> Option<Patch> {
    let Region { first, last, .. } = exclusion.region;
    let statement = script.statement(last.span)?;
    let update = statement
        .as_aug_assign_stmt()
        .filter(|_| first.line == last.line)?;
    let (slow, place) = (update.value.range(), exclusion.place.without_item());
    let uses_it = |it: &Use| it.place.without_item() == place && is_within(script, it, slow);
    (pauses_in(script, clues, slow) && !clues.uses.iter().any(uses_it)).then_some(())?;
    let (mut draft, name) = (
        Draft::new(script),
        script.fresh_name(&["result", "part", "change"]),
    );
    let (value, target) = (script.text_of(slow), script.text_of(&*update.target));
    (!value.contains('\n')).then_some(())?;
    draft.put_before(statement, &format!("{name} = {value}"))?;
    draft.replace(slow, &name);
    let advice = format!(
        "Work out `{value}` before {target} is read, so that the update has no wait in it."
    );
    // The read is only put off, as it would be if the thread were late.
    Some(draft.into_patch(Outcomes::Fewer, "Do the slow part first".into(), advice))
}
