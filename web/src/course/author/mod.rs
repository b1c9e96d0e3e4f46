//! Where a teacher writes a course, tries it and shares it.

mod form;

use std::rc::Rc;

use photofinish_course::{Course, Exercise, Goal};
use photofinish_explain::export::escape_xml;
use photofinish_report::link::Link;
use yew::prelude::*;

use super::{Lesson, Origin, kept};
use crate::opening::open;
use crate::share::{CopyField, holder_of_secret};
use crate::state::{Action, Dispatch, Store, on};
use crate::{address, bridge};

const NOT_SAVED: &str = "This course is not being saved, as it passes 2 MB or the browser's storage \
                         is full or forbidden. Save it as a file.";

#[derive(Clone, PartialEq)]
pub struct Writing {
    course: Rc<Course>,
    /// The exercise in the form.
    index: usize,
    /// What it was opened as, with its key if it was in storage.
    opened: Rc<(Option<String>, Course)>,
    /// The exercise that was last removed, and where it stood.
    removed: Option<(usize, Rc<Exercise>)>,
}

impl Writing {
    pub fn of(course: Course, key: Option<String>) -> Self {
        Self {
            opened: Rc::new((key, course.clone())),
            course: course.into(),
            index: 0,
            removed: None,
        }
    }

    pub fn blank() -> Self {
        Self::of(Course::of("", vec![blank_exercise()]), None)
    }

    fn changed(&self, change: impl FnOnce(&mut Vec<Exercise>, &mut usize)) -> Self {
        let mut next = self.clone();
        change(
            &mut Rc::make_mut(&mut next.course).exercises,
            &mut next.index,
        );
        next
    }

    /// As students get it.
    fn finished(&self) -> Course {
        let mut course = Course::clone(&self.course);
        for exercise in &mut course.exercises {
            exercise.hints.retain(|it| !it.trim().is_empty());
        }
        course
    }
}

fn blank_exercise() -> Exercise {
    Exercise {
        goals: vec![Goal::Break, Goal::Prove],
        ..Exercise::default()
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub writing: Writing,
}

/// It stays on the page, hidden, while an exercise is being tried.
#[component]
pub fn Author(Props { store, writing }: &Props) -> Html {
    let dispatch = store.dispatcher();
    let is_saved = use_saving(writing);
    let is_sharing = use_state(|| false);
    use_effect_with(store.shows_author, |&is_shown| {
        if is_shown {
            bridge::focus(".author h2");
        }
    });
    if !store.shows_author {
        return Html::default();
    }
    let try_it = {
        let (dispatch, writing) = (dispatch.clone(), writing.clone());
        move |_| {
            let mut lessons = Lesson::all_of(writing.finished().into(), Origin::Tried);
            lessons
                .nth(writing.index)
                .inspect(|it| open(&dispatch, it.afresh()));
        }
    };
    let share = {
        let is_sharing = is_sharing.clone();
        move |_| is_sharing.set(!*is_sharing)
    };
    html! {
        <main class="author">
            <div class="bar">
                <h2 tabindex="-1">{ "Write a course" }</h2>
                <div class="actions">
                    <button class="primary" onclick={try_it}>{ "Try it" }</button>
                    <button aria-expanded={is_sharing.to_string()} onclick={share}>{ "Give it out" }</button>
                    <button onclick={on(&dispatch, || Action::ShowAuthor(false))}>{ "Close" }</button>
                </div>
            </div>
            <div class="sheet">
                if !is_saved { <p class="warning" role="alert">{ NOT_SAVED }</p> }
                if *is_sharing { { sharing(writing.finished()) } }
                { exercises(writing, &dispatch) }
                { form::view(writing, store) }
            </div>
        </main>
    }
}

/// Saves at every change. Says whether that works.
#[hook]
fn use_saving(writing: &Writing) -> bool {
    let is_saved = use_state_eq(|| true);
    let last = use_mut_ref(|| (writing.opened.clone(), None::<(String, Course)>));
    let (setter, opened) = (is_saved.setter(), writing.opened.clone());
    use_effect_with(writing.course.clone(), move |course| {
        let (of, seen) = &mut *last.borrow_mut();
        if !Rc::ptr_eq(of, &opened) || seen.is_none() {
            (*of, *seen) = (
                opened.clone(),
                opened.0.clone().map(|key| (key, opened.1.clone())),
            );
        }
        if **course != *seen.as_ref().map_or(&opened.1, |it| &it.1) {
            let key = kept::save(course, seen.as_ref());
            setter.set(key.is_ok());
            *seen = key
                .ok()
                .map(|key| (key, Course::clone(course)))
                .or(seen.take());
        }
    });
    *is_saved
}

fn exercises(writing: &Writing, dispatch: &Dispatch) -> Html {
    let (all, at) = (&writing.course.exercises, writing.index);
    let write = |change: Box<dyn Fn(&Writing) -> Writing>| {
        let writing = writing.clone();
        on(dispatch, move || Action::Write(change(&writing)))
    };
    let tabs = all.iter().enumerate().map(|(index, exercise)| {
        let onclick = write(Box::new(move |it| Writing { index, ..it.clone() }));
        html! {
            <button aria-pressed={(index == at).to_string()} {onclick}>{ index + 1 }{ ". " }{ &exercise.title }</button>
        }
    });
    let add = write(Box::new(|it| {
        it.changed(|all, at| {
            *at = all.len();
            all.push(blank_exercise());
        })
    }));
    let move_up = write(Box::new(|it| {
        it.changed(|all, at| {
            all.swap(*at, *at - 1);
            *at -= 1;
        })
    }));
    let remove = write(Box::new(|it| Writing {
        removed: Some((it.index, it.course.exercises[it.index].clone().into())),
        ..it.changed(|all, at| {
            all.remove(*at);
            *at = at.saturating_sub(1);
        })
    }));
    // A double click would remove two.
    let remove = move |click: MouseEvent| {
        if click.detail() <= 1 {
            remove.emit(click);
        }
    };
    let put_back = writing.removed.clone().map(|(place, exercise)| {
        write(Box::new(move |it| Writing {
            removed: None,
            ..it.changed(|all, at| {
                *at = place.min(all.len());
                all.insert(*at, Exercise::clone(&exercise));
            })
        }))
    });
    html! {
        <section aria-label="Exercises">
            { form::course_title(writing, dispatch) }
            <div class="choices" role="group" aria-label="Exercise to edit">{ for tabs }</div>
            <div class="actions">
                <button onclick={add}>{ "Add an exercise" }</button>
                <button disabled={at == 0} onclick={move_up}>{ "Move earlier" }</button>
                <button disabled={all.len() == 1} onclick={remove}>{ "Remove" }</button>
                if let Some(onclick) = put_back { <button {onclick}>{ "Undo the removal" }</button> }
            </div>
        </section>
    }
}

fn sharing(course: Course) -> Html {
    let file = photofinish_course::write(&course);
    let save = move |_| bridge::save_file("course.toml", &file);
    let has_answer = course
        .exercises
        .iter()
        .any(|it| !it.answer.trim().is_empty());
    let has_secret = course.exercises.iter().any(|it| {
        let (source, world) = it.setting(&format!("{}\n{}", it.script, it.answer));
        holder_of_secret(&source, &world).is_some()
    });
    let checked = photofinish_course::check(&course).map_err(|it| it.to_string());
    let page = address::page();
    let link = checked.and_then(|()| {
        Link::of_course(course)
            .url(&page)
            .map_err(|it| it.to_string())
    });
    let embed = |link: &str| {
        let folder = page.rsplit_once('/').map_or("", |it| it.0);
        format!(
            "<script src=\"{}/embed.js\"></script><photofinish-race link=\"{}\"></photofinish-race>",
            escape_xml(folder),
            escape_xml(link)
        )
    };
    html! {
        <section class="giving" aria-label="Give it out">
            if has_secret { <p class="warning">{ "A script here seems to hold a secret, which students would get too." }</p> }
            { match link {
                Ok(link) => html! {
                    <>
                        <CopyField label="Link for students" action="Copy link" text={link.clone()} />
                        <CopyField label="HTML to embed" action="Copy HTML" text={embed(&link)} />
                    </>
                },
                Err(why) => html! { <p class="warning" role="alert">{ why }</p> },
            } }
            <div class="actions">
                <button onclick={save}>{ "Save as a file" }</button>
                <span class="fine">
                    { "Keep it, to mark with. Students can read all that you give them" }
                    { if has_answer { ", the answers too." } else { "." } }
                </span>
            </div>
        </section>
    }
}
