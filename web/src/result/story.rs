//! A story as a table, with time running down and an arrow between the conflicting steps.

use photofinish_report::lines::own;
use photofinish_report::{Access, Op, Step, Story};
use yew::prelude::*;

use super::code_line;
use crate::bridge;
use crate::state::{Action, Dispatch, on};
use crate::words::tone_class;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// A column for each thread.
    Columns,
    Lines,
    /// As `Lines`, with each step's operation and exact place.
    Schedule,
}

pub fn table(story: &Story, layout: Layout, chosen: Option<u32>, dispatch: &Dispatch) -> Html {
    let columns = layout == Layout::Columns;
    let (steps, lanes) = if columns {
        in_columns(story)
    } else {
        (&story.steps[..], 1)
    };
    let lane = |step: &Step| if columns { step.column } else { 0 };
    let arrow = Arrow::of(story, lane);
    let tab_stop = tab_stop(steps, chosen);
    let rows = steps.iter().enumerate().map(|(row, step)| {
        let cells = (0..lanes).map(|cell| {
            html! {
                <td class="lane">
                    { for arrow.iter().map(|arrow| arrow.pieces(row, cell)) }
                    if cell == lane(step) { { card(step, layout, chosen, tab_stop, dispatch) } }
                </td>
            }
        });
        let turn_begins = row == 0 || steps[row - 1].column != step.column;
        html! {
            <tr class={classes!((turn_begins && !columns).then_some("turn"))}>
                <th scope="row" class="order">{ step.number }</th>
                if !columns {
                    <td class="thread">
                        <span class={classes!((!turn_begins).then_some("unseen"))}>{ runner(story, step.column, true) }</span>
                    </td>
                }
                { for cells }
            </tr>
        }
    });
    html! {
        <div class="track" onkeydown={arrow_keys(steps, tab_stop, dispatch)}>
            <table class={classes!("story", if columns { "columns" } else { "lines" })}>
                <thead class={classes!((!columns).then_some("unseen"))}><tr>
                    <th scope="col" class="order"><span class="unseen">{ "Step" }</span></th>
                    if columns {
                        { for (0..lanes).map(|column| html! { <th scope="col">{ runner(story, column, false) }</th> }) }
                    } else {
                        <th scope="col">{ "Thread" }</th><th scope="col">{ "What it did" }</th>
                    }
                </tr></thead>
                <tbody>{ for rows }</tbody>
            </table>
            { for story.conflict.iter().map(|conflict| html! { <p class="unseen">{ &conflict.text }</p> }) }
        </div>
    }
}

/// The steps to lay out, and how many columns they need. A thread that only raises the exception at
/// the end gets no column, as that is shown below the story anyway.
pub fn in_columns(story: &Story) -> (&[Step], usize) {
    let all = story.threads.len();
    match story.steps.split_last() {
        Some((last, rest))
            if last.op == Op::Raise
                && last.note.is_none()
                && last.accesses.iter().all(|access| !access.marked)
                && last.column + 1 == all
                && rest.iter().all(|step| step.column != last.column)
                && !rest.is_empty() =>
        {
            (rest, all - 1)
        }
        _ => (&story.steps, all),
    }
}

fn runner(story: &Story, column: usize, short: bool) -> Html {
    let Some(thread) = story.threads.get(column) else {
        return Html::default();
    };
    html! { <span class="runner">{ if short { &thread.short_name } else { &thread.name } }</span> }
}

/// The one step that Tab reaches. The arrow keys reach the others.
pub fn tab_stop(steps: &[Step], chosen: Option<u32>) -> Option<u32> {
    let numbers = || steps.iter().map(|step| step.number);
    numbers()
        .find(|&number| Some(number) == chosen)
        .or_else(|| numbers().next())
}

pub fn arrow_keys(
    steps: &[Step],
    from: Option<u32>,
    dispatch: &Dispatch,
) -> Callback<KeyboardEvent> {
    let (dispatch, last) = (dispatch.clone(), steps.last().map_or(1, |step| step.number));
    Callback::from(move |event: KeyboardEvent| {
        let from = from.unwrap_or(1);
        let to = match event.key().as_str() {
            "ArrowDown" => from.saturating_add(1).min(last),
            "ArrowUp" => from.saturating_sub(1).max(1),
            "Home" => 1,
            "End" => last,
            _ => return,
        };
        event.prevent_default();
        dispatch.dispatch(Action::ChooseStep(to));
        bridge::focus(&format!("[data-step='{to}']"));
    })
}

pub fn card(
    step: &Step,
    layout: Layout,
    chosen: Option<u32>,
    tab_stop: Option<u32>,
    dispatch: &Dispatch,
) -> Html {
    let number = step.number;
    let class = classes!(
        "step",
        step.marked.then_some("marked"),
        (step.op == Op::Fold).then_some("fold")
    );
    html! {
        <>
            <button {class} data-step={number.to_string()} aria-pressed={(chosen == Some(number)).to_string()}
                tabindex={if tab_stop == Some(number) { "0" } else { "-1" }}
                onclick={on(dispatch, move || Action::ChooseStep(number))}>
                { if step.op == Op::Fold { code_line(0, None, &step.code) } else { code_line(step.line, step.file.as_deref(), &step.code) } }
                <span class="chips">
                    { for step.accesses.iter().map(chip) }
                    if layout == Layout::Schedule && step.span.line > 0 {
                        <span class="place">{ format!("{}:{}", own(step.span.line), step.span.column + 1) }</span>
                    }
                </span>
                if let Some(note) = &step.note { <span class="note">{ note }</span> }
            </button>
            if let Some(switch) = &step.switch {
                <p class={classes!("switch", switch.preempted.then_some("preempted"))}>{ &switch.text }</p>
            }
        </>
    }
}

pub fn chip(access: &Access) -> Html {
    let class = classes!(
        "chip",
        tone_class(access.op.tone()),
        access.marked.then_some("marked")
    );
    html! { <span {class}>{ &access.text }</span> }
}

/// It leaves the earlier step sideways, runs down the edge of the later step's lane, and turns in.
/// Each cell draws its own piece, so nothing is measured and it never crosses a step.
struct Arrow {
    /// Row and lane.
    from: (usize, usize),
    to: (usize, usize),
}

impl Arrow {
    fn of(story: &Story, lane: impl Fn(&Step) -> usize) -> Option<Self> {
        let conflict = story.conflict.as_ref()?;
        let place = |number| {
            let row = story.steps.iter().position(|step| step.number == number)?;
            Some((row, lane(&story.steps[row])))
        };
        let (from, to) = (place(conflict.from)?, place(conflict.to)?);
        (from.0 < to.0).then_some(Self { from, to })
    }

    fn pieces(&self, row: usize, lane: usize) -> Html {
        let Self {
            from: (top, source),
            to: (bottom, target),
        } = *self;
        let (edge, far_edge) = if source <= target {
            ("left", "right")
        } else {
            ("right", "left")
        };
        let between = source.min(target) < lane && lane < source.max(target);
        let pieces = [
            (
                row == top && lane == source,
                "stub",
                if source == target { edge } else { far_edge },
            ),
            (row == top && between, "across", edge),
            (row == top && lane == target, "start", edge),
            (top < row && row < bottom && lane == target, "down", edge),
            (row == bottom && lane == target, "end", edge),
        ];
        let drawn = pieces.into_iter().filter(|(here, ..)| *here);
        drawn
            .map(|(_, piece, side)| html! { <span class={classes!("wire", piece, side)} /> })
            .collect()
    }
}
