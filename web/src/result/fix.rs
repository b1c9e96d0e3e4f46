//! What to do: the advice, and then the patch that a check has accepted.

use std::rc::Rc;

use photofinish_report::fix::{Fix, Fixes};
use yew::prelude::*;

use crate::state::{Action, Dispatch, on};

#[derive(Clone, PartialEq)]
pub enum Offer {
    /// No fix is looked for here.
    Nothing,
    Searching(Callback<()>),
    Found(Rc<Fixes>),
}

pub fn view(advice: Option<&str>, offer: &Offer, dispatch: &Dispatch) -> Html {
    let has_advice = advice.is_some();
    let advice = html! { if let Some(advice) = advice { <p>{ advice }</p> } };
    let body = match offer {
        Offer::Found(fixes) if let Some(best) = fixes.fixes.first() => patch(best, dispatch),
        Offer::Found(fixes) if fixes.needed || fixes.reason == Fixes::STOPPED => html! {
            <>{ advice }<p class="remark">{ &fixes.reason }</p></>
        },
        Offer::Searching(on_stop) => html! {
            <>
                { advice }
                <div class="actions">
                    <span class="remark">{ "Looking for a fix, and checking it…" }</span>
                    <button onclick={on_stop.reform(|_| ())}>{ "Stop looking" }</button>
                </div>
            </>
        },
        _ if !has_advice => return Html::default(),
        _ => advice,
    };
    html! { <section class="advice"><h4>{ "What to do" }</h4>{ body }</section> }
}

fn patch(fix: &Fix, dispatch: &Dispatch) -> Html {
    // Its first lines only name the file and the place.
    let lines = fix
        .diff
        .lines()
        .skip(3)
        .map(|line| match line.split_at_checked(1) {
            Some(("+", code)) => html! { <ins><b>{ "+" }</b>{ code }</ins> },
            Some(("-", code)) => html! { <del><b>{ "−" }</b>{ code }</del> },
            Some((" ", code)) => html! { <span><b>{ " " }</b>{ code }</span> },
            Some(("@", _)) => html! { <span class="gap"><b>{ "⋮" }</b></span> },
            _ => Html::default(),
        });
    html! {
        <>
            <div class="actions">
                <button class="primary" onclick={on(dispatch, || Action::ApplyFix)}>{ "Apply" }</button>
                <p class="offer"><strong>{ &fix.title }{ "." }</strong>{ " " }{ &fix.advice }</p>
            </div>
            <p class={classes!("standing", fix.is_proved().then_some("proved"))}>
                <strong>{ fix.standing() }{ "." }</strong>{ " " }{ &fix.coverage }
            </p>
            <pre class="patch" tabindex="0" role="group" aria-label="The patch">{ for lines }</pre>
            { for fix.assumes.iter().map(|it| html! { <p class="remark">{ "Assumes: " }{ it }</p> }) }
        </>
    }
}
