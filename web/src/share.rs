//! The Share menu: a link to this very run, and the result as text, Markdown, JSON or a picture.

use std::rc::Rc;

use photofinish_explain::{export, has_secret, view};
use photofinish_report::Report;
use photofinish_report::link::{Link, LinkError};
use photofinish_report::secrets::mask_given;
use photofinish_report::world::{Comparison, World};
use yew::prelude::*;

use crate::exporting::Downloads;
use crate::opening::PLAY;
use crate::state::{Level, Reading, State, Store, View};
use crate::words::count;
use crate::world::is_record;
use crate::{address, bridge};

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
    let secret = use_memo(store.script.clone(), |it| {
        holder_of_secret(&it.text, &it.world)
    });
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
            if store.exported().is_none() && store.playing.is_some() {
                <p class="fine">{ "Step to the end of this run to copy its result." }</p>
            } else if store.exported().is_some() {
                <h2>{ "Copy the result as" }</h2>
                <div class="actions">
                    { copy("", "Markdown", "The Markdown is copied.", markdown) }
                    { copy("", "Text", "The text is copied.", |state| laid_out(state, |report, layout| view::report(report, layout).plain())) }
                    { copy("", "JSON", "The JSON is copied.", |state| Some(export::json(state.exported()?.0))) }
                    { copy("", "SVG", "The SVG is copied.", svg) }
                    { save("Save SVG", "race.svg", svg) }
                </div>
            }
            <p class="fine said" role="status">{ *said }</p>
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct CopyProps {
    pub label: AttrValue,
    pub action: AttrValue,
    pub text: AttrValue,
}

/// Text to give to someone else, which can be selected where the clipboard is refused.
#[component]
pub fn CopyField(
    CopyProps {
        label,
        action,
        text,
    }: &CopyProps,
) -> Html {
    let said = use_state(|| (AttrValue::default(), ""));
    let (copied, setter) = (text.clone(), said.setter());
    let onclick = move |_| {
        let (text, setter) = (copied.clone(), setter.clone());
        bridge::copy_text(&copied, move |is_done| {
            setter.set((text, if is_done { "Copied." } else { NOT_COPIED }))
        });
    };
    html! {
        <div class="actions copy">
            <label><span>{ label }</span><input readonly=true value={text.clone()} /></label>
            <button {onclick}>{ action }</button>
            <span class="fine" role="status">{ (said.0 == *text).then_some(said.1) }</span>
        </div>
    }
}

pub fn holder_of_secret(text: &str, world: &World) -> Option<String> {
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
    link.seed = Some(state.seed).filter(|&seed| seed != 0);
    let shown = state.shown.as_ref().filter(|_| !state.is_stale());
    if let Some(playing) = &state.playing {
        (link.schedule, link.choices) = (playing.schedule.clone(), playing.choices.clone());
        if let (None, Some(hold_up)) = (&link.schedule, state.hold_up()) {
            link.schedule = Some(hold_up.into());
            link.choices.get_or_insert_default();
        }
        (link.view, link.step) = (Some(PLAY.into()), Some(playing.step));
    } else if let Some((shown, finding)) = shown.zip(state.finding()) {
        let Reading {
            view, level, step, ..
        } = state.reading;
        link = link.showing(&shown.report, Some(finding));
        (link.view, link.step) = (view.map(|view| view.name().into()), step);
        (link.quiet, link.verbose) = (level == Level::Sentence, level == Level::Everything);
    } else if shown.is_some_and(|it| it.replayed) {
        (link.schedule, link.passes) =
            (state.job.as_ref().and_then(|it| it.schedule.clone()), true);
    }
    link
}

fn whole_link(state: &State) -> Link {
    Link {
        world: state.script.world.to_world(),
        ..without_world(state)
    }
}

/// The text around it is masked, so a reader would take it to be masked too.
fn masked_link(state: &State) -> Link {
    let mut link = whole_link(state);
    mask_given(&mut link.source, &mut link.world);
    link
}

fn url(state: &State) -> Result<String, LinkError> {
    whole_link(state).url(&address::page())
}

fn markdown(state: &State) -> Option<String> {
    let link = masked_link(state).url(&address::page()).ok();
    laid_out(state, |report, layout| {
        export::markdown(report, layout, link.as_deref())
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
    let (report, finding) = state.exported()?;
    let report = Report {
        findings: finding.cloned().into_iter().collect(),
        ..report.clone()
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
    let Link { source, world, .. } = &masked_link(state);
    Some(export(
        &report,
        &view::Layout {
            view,
            world: None,
            level,
            width: 100,
            source,
            file: "script.py",
            options: &flags(world),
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
