//! The Share menu: a link to this very run, and the result as text, Markdown, JSON or a picture.

use std::rc::Rc;

use photofinish_explain::{export, has_secret, mask_source, view};
use photofinish_report::Report;
use photofinish_report::link::{Link, LinkError};
use photofinish_report::world::{Comparison, World};
use yew::prelude::*;

use crate::bridge;
use crate::exporting::Downloads;
use crate::opening::PLAY;
use crate::state::{Level, Script, State, Store, View};
use crate::words::count;
use crate::world::is_record;

const NOT_COPIED: &str = "The browser would not let the page copy that.";
const LONG_LINK: usize = 8_000;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
}

#[component]
pub fn Share(Props { store }: &Props) -> Html {
    let said = use_state(|| "");
    let warned = use_state(|| false);
    let secret = use_memo(store.script.clone(), holder_of_secret);
    let address = use_url(store);
    if let Some(holder) = secret.as_deref().filter(|_| !*warned) {
        return html! {
            <>
                <p class="warning" role="alert">
                    { holder }{ " seems to hold a secret. Anyone who has the link can read all of it." }
                </p>
                <div class="actions"><button onclick={move |_| warned.set(true)}>{ "Share it anyway" }</button></div>
            </>
        };
    }
    let copy = |class: &'static str,
                label: &'static str,
                done: &'static str,
                text: fn(&State) -> Option<String>| {
        let (store, said) = (store.clone(), said.setter());
        let onclick = move |_| {
            let said = said.clone();
            if let Some(text) = text(&store) {
                bridge::copy_text(&text, move |copied| {
                    said.set(if copied { done } else { NOT_COPIED })
                });
            }
        };
        html! { <button {class} {onclick}>{ label }</button> }
    };
    let save = |label: &'static str, name: &'static str, text: fn(&State) -> Option<String>| {
        let store = store.clone();
        let onclick = move |_| {
            text(&store).inspect(|text| bridge::save_file(name, text));
        };
        html! { <button {onclick}>{ label }</button> }
    };
    html! {
        <>
            <h2>{ "Link" }</h2>
            { match &*address {
                Ok(url) => html! {
                    <>
                        <label><span class="unseen">{ "Link" }</span><input readonly=true value={url.clone()} /></label>
                        <p class="fine">
                            { "It holds the script, " }
                            if !store.script.world.is_empty() { { "all its files and input, " } }
                            { "the run and the step. Nothing is uploaded." }
                            if url.len() > LONG_LINK {
                                { format!(" It has {}, which some chat and mail programs cut short.", count(url.len() as u64, "character")) }
                            }
                        </p>
                    </>
                },
                Err(error) => html! {
                    <p class="warning">
                        { error.to_string() }
                        if !store.script.world.files.is_empty() { { " Remove the files that the script does not use." } }
                    </p>
                },
            } }
            <div class="actions">
                { copy("primary", "Copy link", "The link is copied.", |state| url(state).ok()) }
                { save("Save script", "script.py", |state| Some(state.script.text.to_string())) }
            </div>
            <Downloads store={store.clone()} />
            if store.shown.is_some() && !store.is_stale() {
                <h2>{ "Copy the result as" }</h2>
                <div class="actions">
                    { copy("", "Markdown", "The Markdown is copied.", markdown) }
                    { copy("", "Text", "The text is copied.", |state| laid_out(state, |report, layout| view::report(report, layout).plain())) }
                    { copy("", "JSON", "The JSON is copied.", |state| Some(export::json(&*state.shown.as_ref()?.report))) }
                    { copy("", "SVG", "The SVG is copied.", svg) }
                    { save("Save SVG", "race.svg", svg) }
                </div>
            }
            <p class="fine said" role="status">{ *said }</p>
        </>
    }
}

fn holder_of_secret(Script { text, world, .. }: &Script) -> Option<String> {
    if has_secret(text) {
        return Some("This script".into());
    }
    let mut files = world.files.iter();
    match files.find(|(_, contents)| contents.text().is_some_and(has_secret)) {
        Some((name, _)) => Some(name.clone()),
        None => world
            .texts()
            .any(has_secret)
            .then(|| "An input, argument or reply".into()),
    }
}

/// The brand of an embed, which opens the same run in the whole page.
#[component]
pub fn FullPageLink(Props { store }: &Props) -> Html {
    let href = (*use_url(store)).clone().ok();
    html! { <a {href} target="_blank" title="Open in Photofinish">{ "Photofinish ↗" }</a> }
}

/// Compressing a package takes too long to do at every report of progress.
#[hook]
fn use_url(state: &State) -> Rc<Result<String, LinkError>> {
    use_memo((without_world(state), state.script.world.clone()), |_| {
        url(state)
    })
}

fn without_world(state: &State) -> Link {
    let mut link = Link::of_source(state.script.text.as_str());
    if let Some(playing) = &state.playing {
        (link.schedule, link.choices) = (playing.schedule.clone(), playing.choices.clone());
        (link.view, link.step) = (Some(PLAY.into()), Some(playing.step));
    } else if let Some(finding) = state.finding().filter(|_| !state.is_stale()) {
        link.schedule = Some(finding.schedule.clone());
        link.view = state.reading.view.map(|view| view.name().into());
        (link.step, link.verbose) = (state.reading.step, state.reading.level == Level::Everything);
    }
    link
}

fn url(state: &State) -> Result<String, LinkError> {
    let link = Link {
        world: state.script.world.to_world(),
        ..without_world(state)
    };
    let address = gloo::utils::window().location().href().unwrap_or_default();
    link.url(address.split(['?', '#']).next().unwrap_or_default())
}

fn markdown(state: &State) -> Option<String> {
    laid_out(state, |report, layout| {
        export::markdown(report, layout, url(state).ok().as_deref())
    })
}

fn svg(state: &State) -> Option<String> {
    laid_out(state, export::svg)
}

/// Exports the finding that is showing, in the view and at the level that are showing.
fn laid_out(
    state: &State,
    export: impl Fn(&Report, &view::Layout<'_>) -> String,
) -> Option<String> {
    let shown = state.shown.as_ref()?;
    let report = Report {
        findings: state.finding().cloned().into_iter().collect(),
        ..(*shown.report).clone()
    };
    let view = match state.reading.view.unwrap_or(View::Columns) {
        View::Columns => view::View::Columns,
        View::Lines => view::View::Lines,
        View::Chapters => view::View::Chapters,
        View::Diff => view::View::Diff,
        View::Schedule => view::View::Schedule,
    };
    let level = match state.reading.level {
        Level::Sentence => view::Level::Quiet,
        Level::Story => view::Level::Normal,
        Level::Everything => view::Level::Verbose,
    };
    let source = &mask_source(&shown.source);
    Some(export(
        &report,
        &view::Layout {
            view,
            world: None,
            level,
            width: 100,
            source,
            file: "script.py",
            options: &flags(&shown.world),
        },
    ))
}

/// What gives the command this world, in a folder that has its files. It finds modules by itself.
fn flags(world: &World) -> Vec<String> {
    let data = world
        .files
        .keys()
        .filter(|name| !name.ends_with(".py") && !is_record(name));
    let mut pairs = Vec::from_iter(data.map(|name| ("--file", format!("{name}={name}"))));
    pairs.extend(
        (world.output != Comparison::Sorted).then(|| ("--output", world.output.name().into())),
    );
    pairs.extend((!world.input.is_empty()).then(|| ("--input", world.input.clone())));
    pairs.extend((!world.replies.is_empty()).then(|| ("--replies", "replies.json".into())));
    let mut words = Vec::from_iter(
        pairs
            .into_iter()
            .flat_map(|(flag, value)| [flag.into(), value]),
    );
    if !world.arguments.is_empty() {
        words.push("--".into());
        words.extend(world.arguments.iter().cloned());
    }
    words
}
