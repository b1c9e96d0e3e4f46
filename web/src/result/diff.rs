//! The closest passing run beside the failing one.

use photofinish_report::lines::said;
use photofinish_report::{Diff, DiffCell};
use yew::prelude::*;

use super::{play_button, spot};
use crate::state::Dispatch;
use crate::words::tone_class;

pub fn view(diff: Option<&Diff>, can_be_played: bool, dispatch: &Dispatch) -> Html {
    let Some(diff) = diff else {
        return html! { <p class="remark">{ "The search saw no passing run to compare this one with." }</p> };
    };
    let rows = diff.rows.iter().map(|row| {
        html! {
            <>
                if row.decisive { <tr class="parting"><td colspan="2">{ "the runs part here" }</td></tr> }
                <tr>{ cell(row.passing.as_ref(), dispatch) }{ cell(row.failing.as_ref(), dispatch) }</tr>
            </>
        }
    });
    html! {
        <>
            <p>{ &diff.summary }</p>
            <table class="diff">
                <thead><tr>
                    <th scope="col"><span class="runner">{ "The closest good run" }</span></th>
                    <th scope="col"><span class="runner">{ "This run" }</span></th>
                </tr></thead>
                <tbody>{ for rows }</tbody>
                <tfoot><tr>
                    <td class="good">{ &diff.passing_end }</td>
                    <td class="bad">{ &diff.failing_end }</td>
                </tr></tfoot>
            </table>
            if can_be_played {
                <div class="actions">{ play_button(dispatch, Some(&diff.schedule), "Step through the good run") }</div>
            }
        </>
    }
}

fn cell(cell: Option<&DiffCell>, dispatch: &Dispatch) -> Html {
    let Some(cell) = cell else {
        return html! { <td /> };
    };
    let tone = cell.op.tone();
    let label = html! {
        <>
            <span class="who">{ &cell.thread }{ ", line " }{ said(cell.line, cell.file.as_deref()) }</span>
            <span class={classes!("chip", tone_class(tone), cell.differs.then_some("marked"))}>
                { &cell.text }
                if cell.differs { <span class="unseen">{ " (differs)" }</span> }
            </span>
        </>
    };
    html! { <td>{ spot(dispatch, cell.span, tone, "step", label) }</td> }
}
