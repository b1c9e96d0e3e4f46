//! The course: `web/lessons/*.md`, as `web/tools/lessons.js` compiles it.

use std::rc::Rc;

use photofinish_report::Verdict;
use serde::Deserialize;
use yew::prelude::*;

use crate::opening::{Opening, open};
use crate::state::{Dispatch, Playing, State, Store};
use crate::{bridge, header, storage};

pub type Lessons = Rc<[Lesson]>;

#[derive(PartialEq, Deserialize)]
pub struct Lesson {
    pub name: String,
    title: String,
    /// Made from the project's own files when the site is built.
    html: String,
    broken: String,
    answer: String,
    /// The lines that a fix must keep: the asserts, and those that start threads.
    keep: Vec<String>,
}

#[derive(Clone, Copy)]
enum Goal {
    Broken,
    Fixed,
}

#[hook]
pub fn use_lessons(wanted: bool) -> Lessons {
    let lessons = use_state(Lessons::default);
    let setter = lessons.setter();
    use_effect_with(wanted, move |&wanted| {
        if wanted {
            bridge::fetch_asset("lessons.json", move |text| {
                let read = text.and_then(|text| serde_json::from_str::<Vec<Lesson>>(&text).ok());
                setter.set(read.unwrap_or_default().into());
            });
        }
    });
    (*lessons).clone()
}

impl Lesson {
    fn opening(&self) -> Opening {
        let (lesson, playing) = (Some(self.name.clone().into()), Some(Playing::default()));
        Opening {
            lesson,
            playing,
            ..Opening::of_source(self.broken.clone())
        }
    }

    /// A key for each goal, so that two tabs cannot undo each other's progress.
    fn key(&self, goal: Goal) -> String {
        let goal = match goal {
            Goal::Broken => "broken",
            Goal::Fixed => "fixed",
        };
        format!("photofinish.lesson.v1.{}.{goal}", self.name)
    }

    fn has_met(&self, goal: Goal) -> bool {
        matches!(storage::read(&self.key(goal)), Ok(Some(true)))
    }

    /// The first line to keep that is gone, or that was at the top level and no longer is.
    fn missing_line(&self, source: &str) -> Option<&str> {
        let mut lines: Vec<_> = source.lines().collect();
        let gone = |kept: &&String| {
            let is_kept = |line: &&str| {
                let line = if kept.starts_with(' ') {
                    line.trim_start()
                } else {
                    line
                };
                line.strip_prefix(kept.trim_start())
                    .is_some_and(|rest| rest.trim().is_empty() || rest.trim().starts_with('#'))
            };
            lines
                .iter()
                .position(is_kept)
                .map(|at| lines.remove(at))
                .is_none()
        };
        self.keep.iter().find(gone).map(|kept| kept.trim())
    }
}

pub fn menu(lessons: &Lessons, dispatch: &Dispatch) -> Html {
    let items = lessons.iter().zip(1..).map(|(lesson, rank): (_, u32)| {
        let progress = match (lesson.has_met(Goal::Broken), lesson.has_met(Goal::Fixed)) {
            (true, true) => "done ✓",
            (false, false) => "",
            _ => "half done",
        };
        let label = html! { <><span class="rank">{ rank }</span>{ " " }{ &lesson.title }{ " " }<small>{ progress }</small></> };
        let opening = lesson.opening();
        header::item("Lessons", dispatch, move || opening.clone(), label)
    });
    html! {
        <>
            <h2>{ "Break it, then fix it" }</h2>
            if lessons.is_empty() { <p>{ "The lessons have not loaded. Check the connection, then reload the page." }</p> }
            { for items }
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub lessons: Lessons,
    pub index: usize,
}

#[component]
pub fn LessonPanel(
    Props {
        store,
        lessons,
        index,
    }: &Props,
) -> Html {
    let lesson = &lessons[*index];
    let source = store.script.text.as_str();
    let missing = lesson.missing_line(source).filter(|_| is_safe(store));
    let broken = use_goal(lesson, Goal::Broken, store.broke && source == lesson.broken);
    let fixed = use_goal(
        lesson,
        Goal::Fixed,
        is_safe(store) && missing.is_none() && store.script.edited,
    );
    let opener = |label: &'static str, opening: Opening| {
        let dispatch = store.dispatcher();
        html! { <button onclick={move |_| open(&dispatch, opening.clone())}>{ label }</button> }
    };
    let answer = Opening {
        source: lesson.answer.clone().into(),
        playing: None,
        ..lesson.opening()
    };
    html! {
        <>
            <details class="lesson" open=true>
                <summary><h3>{ format!("{}. {}", index + 1, lesson.title) }</h3></summary>
                <div class="prose" tabindex="0" role="group" aria-label="Lesson">
                    { Html::from_html_unchecked(lesson.html.clone().into()) }
                </div>
            </details>
            <div class="goals">
                <ul aria-live="polite">
                    <li>{ tick(broken) }<span>{ "Break it by hand" }</span>{ opener("Start again", lesson.opening()) }</li>
                    <li>
                        { tick(fixed) }<span>{ "Fix it until it is safe" }</span>
                        { match lessons.get(index + 1).filter(|_| fixed) {
                            Some(next) => opener("Next lesson", next.opening()),
                            None => opener("Show an answer", answer),
                        } }
                    </li>
                    if let Some(line) = missing {
                        <li class="remark"><span>{ "That is safe, but a fix must keep " }<code>{ line }</code></span></li>
                    }
                </ul>
            </div>
        </>
    }
}

fn is_safe(state: &State) -> bool {
    !state.is_stale()
        && state
            .shown
            .as_ref()
            .is_some_and(|shown| shown.report.verdict == Verdict::Safe)
}

/// Whether the goal is met now, or ever was.
#[hook]
fn use_goal(lesson: &Lesson, goal: Goal, met_now: bool) -> bool {
    let met = use_mut_ref(|| lesson.has_met(goal));
    if met_now && !met.replace(true) {
        // Where storage is refused, the progress lasts for this lesson.
        storage::write(&lesson.key(goal), &true).ok();
    }
    *met.borrow()
}

fn tick(met: bool) -> Html {
    html! {
        <span class={classes!("tick", met.then_some("met"))}>
            <span aria-hidden="true">{ if met { "✓" } else { "" } }</span>
            <span class="unseen">{ if met { "Done: " } else { "To do: " } }</span>
        </span>
    }
}
