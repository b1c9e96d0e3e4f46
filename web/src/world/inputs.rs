//! Below the editor: the script's input, arguments and replies, and which of its output counts.

use photofinish_report::world::{Comparison, World};
use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::Setting;
use crate::state::{Action, Store, on};
use crate::words::count;

const REPLIES_EXAMPLE: &str = r#"[{"url": "*/users/*", "status": 200, "json": {"name": "Ada"}}]"#;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub read_only: bool,
}

#[component]
pub fn Inputs(Props { store, read_only }: &Props) -> Html {
    let (world, dispatch, read_only) = (&store.script.world, store.dispatcher(), *read_only);
    let text = |setting: fn(String) -> Setting| {
        let dispatch = dispatch.clone();
        move |event: InputEvent| {
            let typed = event.target_unchecked_into::<HtmlTextAreaElement>().value();
            dispatch.dispatch(Action::Set(setting(typed)));
        }
    };
    let comparisons = Comparison::ALL.map(|each| {
        html! {
            <label>
                <input type="radio" name="output" checked={each == world.output} disabled={read_only}
                    onchange={on(&dispatch, move || Action::Set(Setting::Output(each)))} />
                { meaning(each) }
            </label>
        }
    });
    let set = what_is_set(world);
    // A lesson needs the room, and none of this.
    let is_offered = !read_only && store.script.lesson.is_none();
    html! {
        if is_offered || !set.is_empty() {
            <details class="inputs" name="below-editor">
                <summary>{ "Input and output " }<small>{ set.join(", ") }</small></summary>
                <div>
                    <label>
                        <span>{ "Input " }<small>{ "a line for each call of input()" }</small></span>
                        <textarea rows="2" spellcheck="false" readonly={read_only} value={world.input.clone()} oninput={text(Setting::Input)} />
                    </label>
                    <Arguments store={store.clone()} {read_only} />
                    <label>
                        <span>{ "Replies " }<small>{ "to requests and urllib, as JSON; no request is ever sent" }</small></span>
                        <textarea rows="2" spellcheck="false" readonly={read_only} placeholder={REPLIES_EXAMPLE}
                            value={world.replies.clone()} oninput={text(Setting::Replies)} />
                    </label>
                    if let Err(fault) = world.read_replies() { <p class="fault">{ fault.to_string() }</p> }
                    <fieldset><legend>{ "Output" }</legend>{ for comparisons }</fieldset>
                </div>
            </details>
        }
    }
}

/// Keeps the text as it was typed, which the words alone do not give back.
#[component]
fn Arguments(Props { store, read_only }: &Props) -> Html {
    let arguments = &store.script.world.arguments;
    let typed = use_state(|| None::<(u32, String)>);
    let rewritten = store.script.rewritten;
    let text = match &*typed {
        Some((since, text)) if *since == rewritten => text.clone(),
        _ => shlex::try_join(arguments.iter().map(String::as_str)).unwrap_or_default(),
    };
    let oninput = {
        let (typed, dispatch) = (typed.setter(), store.dispatcher());
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            let words = shlex::split(&text);
            typed.set(Some((rewritten, text)));
            if let Some(words) = words {
                dispatch.dispatch(Action::Set(Setting::Arguments(words)));
            }
        }
    };
    let is_unfinished = shlex::split(&text).is_none();
    html! {
        <>
            <label>
                <span>{ "Arguments " }<small>{ "for sys.argv, quoted as in a shell" }</small></span>
                <input spellcheck="false" autocapitalize="off" readonly={*read_only} value={text} {oninput} />
            </label>
            if is_unfinished {
                <p class="fault">{ "A quote or a \\ is unfinished, so the arguments are as they were before it." }</p>
            }
        </>
    }
}

fn meaning(comparison: Comparison) -> Html {
    let (name, meaning) = match comparison {
        Comparison::Sorted => ("Sorted ", "the order of lines does not count"),
        Comparison::Ordered => ("Ordered ", "the order of lines counts"),
        Comparison::Ignored => ("Ignored ", "only exceptions and stuck threads count"),
    };
    html! { <span>{ name }<small>{ meaning }</small></span> }
}

/// It shows while the rest is closed, as a verdict means less to one who does not know of it.
fn what_is_set(world: &World) -> Vec<String> {
    let (lines, words) = (world.input.lines().count(), world.arguments.len());
    let parts = [
        (lines > 0).then(|| format!("{} of input", count(lines as u64, "line"))),
        (words > 0).then(|| count(words as u64, "argument")),
        (!world.replies.trim().is_empty()).then(|| "replies".into()),
        (world.output != Comparison::Sorted).then(|| format!("output {}", world.output.name())),
    ];
    parts.into_iter().flatten().collect()
}
