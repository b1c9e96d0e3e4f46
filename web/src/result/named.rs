//! A box for running a schedule that the reader wrote or pasted.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::state::{Action, Dispatch};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub dispatch: Dispatch,
}

#[component]
pub fn OwnSchedule(Props { dispatch }: &Props) -> Html {
    let input = use_node_ref();
    let onsubmit = {
        let (input, dispatch) = (input.clone(), dispatch.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            if let Some(input) = input.cast::<HtmlInputElement>() {
                dispatch.dispatch(Action::Replay(input.value().trim().into()));
            }
        }
    };
    html! {
        <details class="own-schedule">
            <summary>{ "Run a schedule of your own" }</summary>
            <p class="remark">
                { "Name a line with the comment " }<code>{ "# photofinish: name" }</code>
                { ", then list who runs which, in order. A schedule from a report works too." }
            </p>
            <form class="actions" {onsubmit}>
                <input ref={input} aria-label="Schedule to run" required=true spellcheck="false" autocomplete="off"
                    placeholder="Thread-1:read, Thread-2:read, Thread-1:write" />
                <button>{ "Run it" }</button>
            </form>
        </details>
    }
}
