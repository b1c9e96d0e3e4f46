//! Above the editor: a lesson's text, its hints and its goals.

use photofinish_course::{Attempt, Course, Exercise};
use photofinish_report::link::Link;
use yew::prelude::*;

use super::goals::use_progress;
use super::{Lesson, Origin};
use crate::opening::{Opening, open};
use crate::share::CopyField;
use crate::state::{Action, State, Store, on};
use crate::{address, bridge};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub lesson: Lesson,
}

#[component]
pub fn LessonPanel(Props { store, lesson }: &Props) -> Html {
    let (exercise, dispatch) = (lesson.exercise(), store.dispatcher());
    let progress = use_progress(lesson, store);
    let (hints, is_handing_in) = (use_state(|| 0), use_state(|| false));
    let text = use_memo(lesson.clone(), |it| markdown(&it.exercise().text));
    use_effect_with((), |()| bridge::rescue_focus(".lesson summary"));
    use_effect_with(*hints, |&shown| {
        if shown > 0 {
            bridge::reveal(".lesson .tip:last-child");
        }
    });
    let opener = |label: &'static str, lesson: &Lesson, opening: fn(&Lesson) -> Opening| {
        let (dispatch, lesson) = (dispatch.clone(), lesson.clone());
        html! { <button key={label} onclick={move |_| open(&dispatch, opening(&lesson))}>{ label }</button> }
    };
    let button = |label: &'static str, onclick: Callback<MouseEvent>| html! { <button key={label} {onclick}>{ label }</button> };
    let is_done = progress.met.len() == exercise.goals.len();
    let answer = AttrValue::from(exercise.answer.clone());
    let (shown, handing_in) = (hints.clone(), is_handing_in.clone());
    let buttons = [
        Some(opener("Start again", lesson, Lesson::afresh)),
        (*hints < exercise.hints.len())
            .then(|| button("Show a hint", (move |_| shown.set(*shown + 1)).into())),
        (!answer.trim().is_empty()).then(|| {
            button(
                "Show an answer",
                on(&dispatch, move || Action::ShowAnswer(answer.clone())),
            )
        }),
        Some(button(
            "Hand in",
            (move |_| handing_in.set(!*handing_in)).into(),
        )),
        lesson
            .next()
            .filter(|_| is_done)
            .map(|next| opener("Next lesson", &next, Lesson::resumed)),
        (lesson.origin == Origin::Tried).then(|| {
            button(
                "Back to writing",
                on(&dispatch, || Action::ShowAuthor(true)),
            )
        }),
    ];
    let goals = exercise.goals.iter().map(|goal| {
        html! { <li>{ tick(progress.met.contains(goal)) }<span>{ goal.task() }</span></li> }
    });
    let rank = (lesson.course.exercises.len() > 1).then(|| format!("{}. ", lesson.index + 1));
    html! {
        <>
            <details class="lesson" open=true>
                <summary><h3>{ rank }{ &exercise.title }</h3></summary>
                <div class="prose" tabindex="0" role="group" aria-label="Lesson">
                    { (*text).clone() }
                    { for exercise.hints.iter().take(*hints).map(|it| html! { <div class="tip">{ markdown(it) }</div> }) }
                </div>
            </details>
            <div class="goals">
                <ul aria-live="polite">
                    { for goals }
                    if let Some(remark) = &progress.remark { <li class="remark">{ remark }</li> }
                </ul>
                <div class="actions">{ for buttons.into_iter().flatten() }</div>
                if *is_handing_in { { hand_in(lesson, store, progress.attempts) } }
            </div>
        </>
    }
}

/// A teacher's text, which can run nothing and fetch nothing.
pub fn markdown(text: &str) -> Html {
    Html::from_html_unchecked(bridge::render_markdown(text).into())
}

fn hand_in(lesson: &Lesson, state: &State, attempts: Vec<Attempt>) -> Html {
    let exercise = Exercise {
        answer: String::new(),
        ..lesson.exercise().clone()
    };
    let Some(work) = exercise.work_in(&state.script.text, &state.script.world) else {
        return Html::default();
    };
    let link = Link {
        source: work.into(),
        attempts: Some(attempts),
        ..Link::of_course(Course::of(&lesson.course.title, vec![exercise]))
    };
    match link.url(&address::page()) {
        Ok(text) => html! {
            <>
                <CopyField label="Link to hand in" action="Copy" {text} />
                <p class="fine">{ "It holds your script, and what you met each goal with. Send it to your teacher." }</p>
            </>
        },
        Err(why) => html! { <p class="remark">{ why.to_string() }</p> },
    }
}

fn tick(met: bool) -> Html {
    html! {
        <span class={classes!("tick", met.then_some("met"))}>
            <span aria-hidden="true">{ if met { "✓" } else { "" } }</span>
            <span class="unseen">{ if met { "Done: " } else { "To do: " } }</span>
        </span>
    }
}
