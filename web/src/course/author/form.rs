//! The fields of one exercise.

use std::rc::Rc;

use photofinish_course::{Exercise, Goal};
use photofinish_report::world::SOLUTION;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Writing;
use crate::course::panel::markdown;
use crate::state::{Action, Dispatch, Store, on};
use crate::words::count;

/// An input and a text area have `value` alike.
fn typed(event: InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

pub fn course_title(writing: &Writing, dispatch: &Dispatch) -> Html {
    let (before, dispatch) = (writing.clone(), dispatch.clone());
    let oninput = move |event| {
        let mut next = before.clone();
        Rc::make_mut(&mut next.course).title = typed(event);
        dispatch.dispatch(Action::Write(next));
    };
    html! { <label><span>{ "Course title" }</span><input value={writing.course.title.clone()} {oninput} /></label> }
}

/// A listener that changes the exercise.
fn edit<E>(
    writing: &Writing,
    store: &Store,
    change: impl Fn(&mut Exercise, E) + 'static,
) -> Callback<E> {
    let (writing, dispatch) = (writing.clone(), store.dispatcher());
    Callback::from(move |event| {
        dispatch.dispatch(Action::Write(
            writing.changed(|all, at| change(&mut all[*at], event)),
        ));
    })
}

pub fn view(writing: &Writing, store: &Store) -> Html {
    let exercise = &writing.course.exercises[writing.index];
    let area = |label: &'static str,
                help: &'static str,
                field: fn(&mut Exercise) -> &mut String| {
        let value = std::mem::take(field(&mut exercise.clone()));
        let rows = value.lines().count().clamp(4, 24) + 1;
        let oninput = edit(writing, store, move |it, event| *field(it) = typed(event));
        html! {
            <label>
                <span>{ label }{ " " }<small>{ help }</small></span>
                <textarea rows={rows.to_string()} spellcheck="false" autocapitalize="off" {value} {oninput} />
            </label>
        }
    };
    html! {
        <section aria-label="Exercise" key={writing.index}>
            <label>
                <span>{ "Exercise title" }</span>
                <input value={exercise.title.clone()} oninput={edit(writing, store, |it, event| it.title = typed(event))} />
            </label>
            <div class="pair">
                { area("Text", "in Markdown", |it| &mut it.text) }
                <div class="prose" role="group" aria-label="Preview">{ markdown(&exercise.text) }</div>
            </div>
            <fieldset><legend>{ "Goals" }</legend>{ for Goal::ALL.map(|it| goal(it, writing, store)) }</fieldset>
            <div class="pair">
                { area("Starting script", "which the student edits", |it| &mut it.script) }
                { area("Harness", "optional: it imports that as solution, and drives it", |it| &mut it.harness) }
            </div>
            { from_editor(writing, store) }
            { area("Answer", "optional: students can show it, and a fix must print what it prints", |it| &mut it.answer) }
            { hints(writing, store) }
        </section>
    }
}

fn goal(goal: Goal, writing: &Writing, store: &Store) -> Html {
    let checked = writing.course.exercises[writing.index]
        .goals
        .contains(&goal);
    let onchange = edit(writing, store, move |it, _: Event| {
        it.goals.retain(|&other| other != goal);
        it.goals.extend((!checked).then_some(goal));
        it.goals.sort();
    });
    let help = match goal {
        Goal::Break => "steer a run into the bug",
        Goal::Fail => "change the script so that the order matters",
        Goal::Prove => "proved, with the threads still overlapping",
    };
    html! {
        <label><input type="checkbox" {checked} {onchange} />{ " " }{ goal.task() }{ " " }<small>{ help }</small></label>
    }
}

/// The editor is where files and input are set. What has been typed in the form is never replaced.
fn from_editor(writing: &Writing, store: &Store) -> Html {
    let exercise = &writing.course.exercises[writing.index];
    let (script, mut world) = (store.script.text.clone(), store.script.world.to_world());
    if std::mem::take(&mut world.harness) {
        world.files.remove(SOLUTION);
    }
    let is_same = world == exercise.world;
    let take_script = edit(writing, store, move |it, _| it.script = script.to_string());
    let take_world = edit(writing, store, move |it, _| it.world = world.clone());
    html! {
        <div class="actions">
            if exercise.script.trim().is_empty() {
                <button onclick={take_script}>{ "Start from the editor's script" }</button>
            }
            if !is_same { <button onclick={take_world}>{ "Use the editor's files and input" }</button> }
            if !exercise.world.is_empty() {
                <span class="fine">{ "It has its own input or settings, and " }{ count(exercise.world.files.len() as u64, "file") }{ "." }</span>
            }
        </div>
    }
}

fn hints(writing: &Writing, store: &Store) -> Html {
    let all = &writing.course.exercises[writing.index].hints;
    let fields = all.iter().enumerate().map(|(index, hint)| {
        let oninput = edit(writing, store, move |it, event| it.hints[index] = typed(event));
        html! { <label><span>{ "Hint " }{ index + 1 }</span><textarea rows="2" value={hint.clone()} {oninput} /></label> }
    });
    let next = writing.changed(|all, at| all[*at].hints.push(String::new()));
    html! {
        <>
            { for fields }
            <div class="actions">
                <button onclick={on(&store.dispatcher(), move || Action::Write(next.clone()))}>{ "Add a hint" }</button>
            </div>
        </>
    }
}
