//! The Lessons menu: courses to follow, and those that the reader is writing.

use photofinish_course::Course;
use yew::prelude::*;

use super::{BUILT_IN, Lesson, Origin, Writing, kept};
use crate::header::{Deletable, item, picker_in_menu};
use crate::state::{Action, Dispatch, on};
use crate::storage;
use crate::world::{Aim, Taken};

const MENU: &str = "Lessons";

#[derive(Properties, PartialEq)]
pub struct Props {
    pub dispatch: Dispatch,
    pub on_taken: Callback<Taken>,
}

#[component]
pub fn LessonMenu(Props { dispatch, on_taken }: &Props) -> Html {
    let stored = use_memo((), |()| (kept::followed(), kept::written()));
    let write = |label: Html, writing: Writing| {
        html! {
            <button class="item" popovertarget={MENU} popovertargetaction="hide"
                onclick={on(dispatch, move || Action::Write(writing.clone()))}>{ label }</button>
        }
    };
    let deletable = |key: &String, course: &Course, contents: Html| {
        let (name, deleted) = (format!("the course {}", title(course)), key.clone());
        html! {
            <Deletable key={key.clone()} {name} delete={move |()| storage::remove_all([deleted.clone()])}>{ contents }</Deletable>
        }
    };
    let followed = stored.0.iter().map(|(key, course)| {
        let lessons = rows(
            Lesson::all_of(course.clone().into(), Origin::Followed),
            dispatch,
        );
        deletable(
            key,
            course,
            html! { <><h2>{ title(course) }</h2>{ lessons }</> },
        )
    });
    let written = stored.1.iter().map(|(key, course)| {
        let label = html! { <>{ "Edit " }{ title(course) }</> };
        deletable(
            key,
            course,
            write(label, Writing::of(course.clone(), Some(key.clone()))),
        )
    });
    let built_in = BUILT_IN.with(|it| Course::clone(it));
    html! {
        <>
            if !stored.0.is_empty() { <ul class="drafts courses">{ for followed }</ul> }
            <h2>{ &built_in.title }</h2>
            { rows(Lesson::built_in(), dispatch) }
            <h2>{ "Your own" }</h2>
            <label class="item file">
                { "Open a course file…" }
                <input type="file" accept=".toml" onchange={picker_in_menu(Aim::Course, on_taken)} />
            </label>
            { write("Write an exercise".into(), Writing::blank()) }
            { write("Edit a copy of these lessons".into(), Writing::of(built_in, None)) }
            if !stored.1.is_empty() { <ul class="drafts courses">{ for written }</ul> }
        </>
    }
}

fn title(course: &Course) -> &str {
    let titles = [&course.title, &course.exercises[0].title];
    (titles.into_iter().find(|it| !it.trim().is_empty())).map_or("Untitled", |it| it)
}

fn rows(lessons: impl Iterator<Item = Lesson>, dispatch: &Dispatch) -> Html {
    let row = |lesson: Lesson| {
        let (id, exercise) = (lesson.stored_as().unwrap_or_default(), lesson.exercise());
        let progress = match exercise
            .goals
            .iter()
            .filter(|&&it| kept::has_met(&id, it))
            .count()
        {
            0 => "",
            met if met == exercise.goals.len() => "done ✓",
            _ => "begun",
        };
        let label = html! {
            <><span class="rank">{ lesson.index + 1 }</span>{ " " }{ &exercise.title }{ " " }<small>{ progress }</small></>
        };
        item(MENU, dispatch, move || lesson.resumed(), label)
    };
    lessons.map(row).collect()
}
