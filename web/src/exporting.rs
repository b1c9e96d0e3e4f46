//! The part of the Share menu that downloads the run as a file for CPython.

use photofinish_protocol::{Exported, Reply, Request};
use photofinish_report::options::Options;
use yew::prelude::*;

use crate::bridge;
use crate::engine::Engine;
use crate::state::{Action, State, Store};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
}

#[component]
pub fn Downloads(Props { store }: &Props) -> Html {
    let is_busy = use_state(|| false);
    if run(store).is_none() {
        return Html::default();
    }
    let button = |label: &'static str, name: &'static str, as_test: bool| {
        let (store, set_busy) = (store.clone(), is_busy.setter());
        let onclick = move |_| {
            set_busy.set(true);
            download(&store, name, as_test, set_busy.clone());
        };
        html! { <button {onclick} disabled={*is_busy}>{ label }</button> }
    };
    html! {
        <>
            <h2>{ "Force this run on CPython" }</h2>
            <p class="fine">{ "One file that needs only Python 3.12 or later. It runs the script for real." }</p>
            <div class="actions" aria-busy={is_busy.to_string()}>
                { button("Download", "repro.py", false) }
                { button("Download for pytest", "test_repro.py", true) }
            </div>
        </>
    }
}

/// A run that is being steered by hand has no schedule until it is over.
fn run(state: &State) -> Option<Exported> {
    match (state.exported(), &state.playing) {
        (Some((_, Some(finding))), _) => Some(Exported::Finding(finding.clone().into())),
        (Some((report, None)), Some(_)) => Some(Exported::Schedule(
            report.outcomes.first()?.schedule.clone(),
        )),
        (None, Some(playing)) if playing.choices.is_none() => {
            playing.schedule.clone().map(Exported::Schedule)
        }
        _ => None,
    }
}

fn download(store: &Store, name: &'static str, as_test: bool, set_busy: UseStateSetter<bool>) {
    let Some(run) = run(store) else { return };
    let request = Request::Export {
        source: store.script.text.to_string(),
        run,
        as_test,
        options: Options {
            world: store.script.world.to_world(),
            ..Options::default()
        },
    };
    let dispatch = store.dispatcher();
    Engine::ask_once(request, move |reply: Reply| {
        match reply.into_text() {
            None => return,
            Some(Ok(text)) => bridge::save_file(name, &text),
            Some(Err(why)) => {
                dispatch.dispatch(Action::Notify(Some(
                    format!("Nothing was downloaded. {why}").into(),
                )));
            }
        }
        set_busy.set(false);
    });
}
