//! Stepping through a run: travel in time, or choose which thread moves next.

use std::rc::Rc;

use photofinish_protocol::{Reply, Request};
use photofinish_report::moment::{Moment, Status};
use yew::prelude::*;

use super::moment;
use super::timeline::{Change, Timeline, Travel};
use crate::bridge;
use crate::engine::use_engine;
use crate::state::{Action, Dispatch, Label, Playing};
use crate::world::Given;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub source: AttrValue,
    pub world: Given,
    pub playing: Playing,
    /// The schedule of the search's finding, which hints lead to.
    pub goal: Option<AttrValue>,
    /// The schedule to take a hold-up from, in a run that starts from scratch.
    pub hold_up: Option<AttrValue>,
    pub width: u32,
    pub dispatch: Dispatch,
}

#[component]
pub fn Play(props: &Props) -> Html {
    let timeline = use_reducer(|| Timeline::starting(&props.playing));
    let by_line = use_state(|| false);
    use_moments(props, &timeline);
    use_positions(props, &timeline);
    // A move can take away what had the focus, such as an open stack.
    use_effect_with(timeline.moment.clone(), |_| bridge::rescue_focus(".play"));

    let change = {
        let timeline = timeline.dispatcher();
        Callback::from(move |change| timeline.dispatch(change))
    };
    let choose = {
        let by_line = *by_line;
        change.reform(move |thread| Change::Choose { thread, by_line })
    };
    if let Some(problem) = &timeline.problem {
        return html! { <div class="headline"><h3>{ "This run cannot be stepped through" }</h3><p>{ problem }</p></div> };
    }
    let Some(now) = &timeline.moment else {
        return super::skeleton();
    };
    let size = |line: bool, name: &'static str| {
        let setter = by_line.setter();
        html! { <button aria-pressed={(*by_line == line).to_string()} onclick={move |_| setter.set(line)}>{ name }</button> }
    };
    html! {
        <div class="play" tabindex="-1" aria-busy={(!timeline.has_arrived()).to_string()} onkeydown={keys(&change, &choose)}>
            <div class="headline">
                <h3>{ if props.playing.schedule.is_some() && props.playing.choices.is_none() { "Step through the run" } else { "Be the scheduler" } }</h3>
                <p class="remark">
                    { "Choose the thread that moves next, by its button or its number key. ← and → travel in time." }
                </p>
            </div>
            { transport(&timeline, &change) }
            <section>
                <div class="actions">
                    <div class="choices" role="group" aria-label="How far a move goes">
                        { size(false, "One access") }{ size(true, "A whole line") }
                    </div>
                    <button aria-disabled={timeline.undo.is_empty().to_string()} onclick={change.reform(|_| Change::Undo)}>{ "Undo" }</button>
                    if props.goal.is_some() {
                        <button onclick={change.reform(|_| Change::AskHint)}>{ "Hint" }</button>
                    }
                </div>
                <p class="latest" role="status">
                    { timeline.hint().map_or_else(|| moment::latest(now), Html::from) }
                </p>
                if let Some(hold_up) = &now.hold_up { <p class="remark">{ hold_up }</p> }
                <div class="standing-now">
                    { moment::threads(now, &choose, &props.dispatch) }
                    { moment::variables(now) }
                </div>
            </section>
            { moment::ending(now, props.width, &props.dispatch) }
            { moment::output(now) }
        </div>
    }
}

fn transport(timeline: &Timeline, change: &Callback<Change>) -> Html {
    let (at, length) = (timeline.place.at, timeline.place.choices.len());
    let slide = change.reform(|event: InputEvent| {
        let slider = event.target_unchecked_into::<web_sys::HtmlInputElement>();
        Change::Travel(Travel::To(slider.value_as_number() as usize))
    });
    // Never `disabled`, which would drop the keyboard's focus at either end.
    html! {
        <div class="actions transport">
            <button aria-disabled={(at == 0).to_string()} onclick={change.reform(|_| Change::Travel(Travel::Back))}>{ "Back" }</button>
            <button aria-disabled={(at >= length).to_string()} onclick={change.reform(|_| Change::Travel(Travel::Forward))}>{ "Forward" }</button>
            <input type="range" aria-label="Time" min="0" max={length.to_string()} value={at.to_string()} oninput={slide} />
            <span class="clock">{ format!("step {at} of {length}") }</span>
        </div>
    }
}

fn keys(change: &Callback<Change>, choose: &Callback<u32>) -> Callback<KeyboardEvent> {
    let (change, choose) = (change.clone(), choose.clone());
    Callback::from(move |event: KeyboardEvent| {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        match event.key().as_bytes() {
            b"ArrowLeft" => change.emit(Change::Travel(Travel::Back)),
            b"ArrowRight" => change.emit(Change::Travel(Travel::Forward)),
            &[digit @ b'0'..=b'9'] => choose.emit((digit - b'0').into()),
            _ => return,
        }
        event.prevent_default();
    })
}

/// Asks the engine for whatever the timeline lacks.
#[hook]
fn use_moments(props: &Props, timeline: &UseReducerHandle<Timeline>) {
    let engine = use_engine();
    let script = (props.source.clone(), props.world.clone());
    let schedule = props
        .playing
        .schedule
        .clone()
        .or(props.hold_up.as_ref().map(ToString::to_string));
    let request = timeline.request(&script, schedule, props.goal.as_deref());
    let timeline = timeline.dispatcher();
    use_effect_with(request, move |request: &Option<Request>| {
        let Some(request) = request.clone() else {
            return engine.abandon();
        };
        let on_reply = move |reply| match reply {
            Reply::Choices(choices) => timeline.dispatch(Change::Learn(choices)),
            Reply::Moment(moment) => timeline.dispatch(Change::Arrive(Rc::from(moment))),
            Reply::Refused(why) => timeline.dispatch(Change::Fail(why)),
            Reply::Lost(loss) => timeline.dispatch(Change::Fail(loss.describe())),
            _ => {}
        };
        engine.send(request, on_reply.into());
    });
}

/// Tells the editor where each thread stands.
#[hook]
fn use_positions(props: &Props, timeline: &Timeline) {
    let (dispatch, by_hand) = (props.dispatch.clone(), !timeline.undo.is_empty());
    let choices = by_hand.then(|| timeline.place.choices.clone());
    use_effect_with(timeline.moment.clone(), move |moment| {
        let Some(moment) = moment else { return };
        dispatch.dispatch(Action::Moved {
            step: moment.choices.len() as u32,
            choices,
            positions: positions(moment),
            reached: (moment.choices.last())
                .and_then(|&last| moment.threads.get(last as usize)?.span),
            // With one thread there is nothing to choose, and the run is over at once.
            is_by_hand: by_hand || moment.choices.is_empty(),
            report: moment.report.clone().map(Rc::new),
        });
    });
}

fn positions(moment: &Moment) -> Rc<[Label]> {
    let live = moment
        .threads
        .iter()
        .filter(|runner| runner.status != Status::Done);
    live.filter_map(|runner| {
        let kind = if runner.status == Status::Ready {
            "ready"
        } else {
            "waiting"
        };
        let name = runner.name.split(" (").next().unwrap_or_default();
        let text = if kind == "ready" {
            format!("◂ {name}")
        } else {
            format!("{name} waits")
        };
        Some(Label {
            line: runner.span?.line,
            span: runner.span,
            text,
            kind,
        })
    })
    .collect()
}
