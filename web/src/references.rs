//! Below the editor: who calls, reads or writes the name at the cursor.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use photofinish_protocol::{Reply, Request};
use photofinish_report::Tone;
use photofinish_report::lines::{Said, in_source, source_of};
use photofinish_report::xref::{Call, Reference, Use, Uses, Xref};
use yew::prelude::*;

use crate::editor::Cursor;
use crate::engine::use_engine;
use crate::result::spot;
use crate::state::{Dispatch, Store};
use crate::words::tone_class;
use crate::world::Given;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub cursor: Cursor,
}

/// What was read, and what came of it.
type Read = ((AttrValue, Given), Result<Rc<Xref>, String>);

#[component]
pub fn References(Props { store, cursor }: &Props) -> Html {
    let open = use_state(|| false);
    let read = use_xref(open.then(|| (store.script.text.clone(), store.script.world.clone())));
    let shown = store.shown.clone().filter(|_| !store.is_stale());
    let xref = use_memo((read, shown), |(read, shown)| {
        let mut xref = read.clone()?.map(Rc::unwrap_or_clone);
        if let (Ok(xref), Some(shown)) = (&mut xref, shown) {
            xref.add(&shown.report.observed);
        }
        Some(xref)
    });
    let toggled = {
        let open = open.setter();
        move |event: Event| {
            open.set(
                event
                    .target_unchecked_into::<web_sys::Element>()
                    .has_attribute("open"),
            )
        }
    };
    html! {
        <details class="references" name="below-editor" ontoggle={toggled}>
            <summary>{ "Who uses this name?" }</summary>
            <div tabindex="0" role="group" aria-label="Cross-references">
                { match &*xref {
                    Some(Ok(xref)) => uses(xref, store.source(), *cursor, &store.dispatcher()),
                    Some(Err(why)) => html! { <p class="remark">{ why }</p> },
                    None => Html::default(),
                } }
            </div>
        </details>
    }
}

/// `None` until the engine has read this very source.
#[hook]
fn use_xref(source: Option<(AttrValue, Given)>) -> Option<Result<Rc<Xref>, String>> {
    const PAUSE_MS: u32 = 100;
    let engine = use_engine();
    let read = use_state(|| None::<Read>);
    let setter = read.setter();
    use_effect_with(source.clone(), move |source| {
        let ask = |source: (AttrValue, Given)| {
            let request = Request::Xref {
                source: source.0.to_string(),
                world: source.1.to_world(),
            };
            let on_reply = move |reply| {
                let result = match reply {
                    Reply::Xref(xref) => Ok(Rc::from(xref)),
                    Reply::Refused(why) => Err(why),
                    Reply::Lost(loss) => Err(loss.describe()),
                    _ => return,
                };
                setter.set(Some((source.clone(), result)));
            };
            Timeout::new(PAUSE_MS, move || engine.send(request, on_reply.into()))
        };
        let timer = source.clone().map(ask);
        move || drop(timer)
    });
    (*read)
        .clone()
        .filter(|(of, _)| Some(of) == source.as_ref())
        .map(|(_, result)| result)
}

fn uses(xref: &Xref, source: Option<u32>, cursor: Cursor, dispatch: &Dispatch) -> Html {
    // Those of a whole package would be thousands.
    let unresolved =
        || (xref.unresolved.iter()).filter(|call| Some(source_of(call.span.line)) == source);
    match source.and_then(|source| xref.at(in_source(source, cursor.line), cursor.column)) {
        None => html! {
            <p class="remark">{ "Put the cursor on a function, a shared variable or an attribute." }</p>
        },
        Some(Uses::Accesses {
            variable,
            references,
        }) => html! {
            <>
                <p>{ "Readers and writers of " }<code class="name">{ variable }</code></p>
                <ul>{ for references.into_iter().map(|each| access(each, dispatch)) }</ul>
            </>
        },
        Some(Uses::Callers { function, calls }) => html! {
            <>
                <p>
                    { if calls.is_empty() { "No call was found of " } else { "Callers of " } }
                    <code class="name">{ function }</code>
                </p>
                <ul>{ for calls.into_iter().map(|(each, seen)| call(each, seen, dispatch)) }</ul>
                if unresolved().next().is_some() {
                    <details>
                        <summary class="remark">{ "Calls that the source does not resolve" }</summary>
                        <ul>{ for unresolved().map(|each| html! {
                            <li>
                                { spot(dispatch, each.span, Tone::Plain, "link", format!("line {}", Said(each.span.line)).into()) }
                                <code>{ &each.callee }</code>
                            </li>
                        }) }</ul>
                    </details>
                }
            </>
        },
    }
}

fn call(call: &Call, seen: bool, dispatch: &Dispatch) -> Html {
    html! {
        <li>
            { spot(dispatch, call.span, Tone::Plain, "link", format!("line {}", Said(call.span.line)).into()) }
            <code>{ &call.caller }</code>
            if call.in_thread { <span class="who">{ "in another thread" }</span> }
            if seen { <span class="who">{ "seen in a run" }</span> }
        </li>
    }
}

fn access(reference: &Reference, dispatch: &Dispatch) -> Html {
    let (tone, verb) = match reference.access {
        Use::Write => (Tone::Write, "writes"),
        Use::Read if reference.mutates => (Tone::Write, "changes"),
        Use::Read => (Tone::Read, "reads"),
    };
    html! {
        <li>
            { spot(dispatch, reference.span, tone, "link", format!("line {}", Said(reference.span.line)).into()) }
            <code>{ &reference.function }</code>
            <span class={classes!("chip", tone_class(tone))}>{ verb }</span>
            <span class="who">{ reference.threads.join(", ") }</span>
            if !reference.locks.is_empty() {
                <span class="chip sync">{ "holding " }{ reference.locks.join(", ") }</span>
            }
            if reference.seen { <span class="who">{ "seen in a run" }</span> }
            if reference.unguarded { <span class="chip write marked">{ "no lock here" }</span> }
        </li>
    }
}
