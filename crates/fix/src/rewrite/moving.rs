//! Puts the statements of one thread in another order.

use photofinish_explain::diagnose::Site;
use photofinish_explain::diagnose::clues::Clues;
use photofinish_report::recording::Path;
use ruff_python_ast::Stmt;
use ruff_text_size::Ranged;

use crate::draft::Draft;
use crate::expression::assignment;
use crate::patch::{Outcomes, Patch};
use crate::script::{Script, one};

/// Moves the statement that lets another thread go ahead to after the one that prepares for it.
pub fn set_up_first<'a>(
    script: &'a Script<'a>,
    clues: &Clues,
    place: &Path,
    set_up: Site,
    go_ahead: Site,
) -> Option<Patch> {
    let ranges = |site| {
        Vec::from_iter(
            clues
                .calls_to(site)
                .into_iter()
                .filter_map(|it| script.range(it)),
        )
    };
    let (earlier, later) = (ranges(go_ahead), ranges(set_up));
    let mut pairs = earlier
        .iter()
        .rev()
        .flat_map(|&one| later.iter().map(move |&other| (one, other)));
    let section = pairs.find_map(|(one, other)| {
        script
            .section(one, other)
            .filter(|it| it.len() > 1 && one.start() < other.start())
    })?;
    let (first, last) = (&section[0], section.last()?);
    let mut draft = Draft::new(script);
    draft.move_after(one(first), last)?;
    let advice = format!(
        "Run `{}` only after {place} has been set up, as it lets another thread go ahead.",
        script.text_of(first).lines().last()?.trim()
    );
    Some(draft.into_patch(Outcomes::Unknown, format!("Set up {place} first"), advice))
}

/// For a thread that sets its own flag as it starts, and so undoes a request to stop.
pub fn initialise_first<'a>(script: &'a Script<'a>, assigned: Site) -> Option<Patch> {
    let late = script.statement(assigned.span)?;
    let (target, value) = assignment(late).filter(|(_, value)| value.is_literal_expr())?;
    let (flag, value) = (script.text_of(target), script.text_of(value));
    let sets_up = |statement: &Stmt| match script.function(statement.start()) {
        Some(function) => function.name == *"__init__",
        None => script.parent(statement).is_none(),
    };
    let mut firsts = script
        .statements
        .iter()
        .filter(|it| sets_up(it))
        .filter_map(|it| assignment(it));
    let (_, first) = firsts.find(|(it, _)| script.text_of(it) == flag)?;
    let mut draft = Draft::new(script);
    draft.replace(first, value);
    draft.remove(late)?;
    let advice = format!(
        "Make {flag} {value} from the start, and not {}, where that can undo a request to stop.",
        script.whereabouts(late.start())
    );
    Some(draft.into_patch(
        Outcomes::Unknown,
        format!("Set {flag} before the thread starts"),
        advice,
    ))
}

/// Turns round the last two writes before the loop of a hand-made lock.
pub fn claim_first<'a>(script: &'a Script<'a>, gate: Site) -> Option<Patch> {
    let (block, at) = script.place_of(script.statement(gate.span)?);
    let [first, second] = block[..at].last_chunk()?;
    let (moved, _) = assignment(second).filter(|_| assignment(first).is_some())?;
    let mut draft = Draft::new(script);
    draft.move_before(one(second), first)?;
    let advice = format!(
        "Run `{}` before `{}`.",
        script.text_of(second),
        script.text_of(first)
    );
    let title = format!("Set {} first", script.text_of(moved));
    Some(draft.into_patch(Outcomes::Unknown, title, advice))
}
