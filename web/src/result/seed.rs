//! A box for checking the script under another seed.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::state::{Action, Dispatch};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub seed: u64,
    pub dispatch: Dispatch,
}

#[component]
pub fn Seed(Props { seed, dispatch }: &Props) -> Html {
    let input = use_node_ref();
    let onsubmit = {
        let (input, dispatch) = (input.clone(), dispatch.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let typed = input.cast::<HtmlInputElement>().map(|it| it.value());
            if let Some(seed) = typed.and_then(|it| it.parse().ok()) {
                dispatch.dispatch(Action::Reseed(seed));
            }
        }
    };
    html! {
        <details class="own-schedule">
            <summary>{ format!("Seed: {seed}") }</summary>
            <p class="remark">{ "It fixes the search's choices and the values of " }<code>{ "random" }</code>{ "." }</p>
            <form class="actions" {onsubmit}>
                <input ref={input} aria-label="Seed" required=true inputmode="numeric" pattern="[0-9]{1,15}"
                    title="A whole number, of up to 15 digits" autocomplete="off" placeholder="1" />
                <button>{ "Check with it" }</button>
            </form>
        </details>
    }
}
