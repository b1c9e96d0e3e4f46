//! The drafts, in the Open menu.

use photofinish_report::world::SOLUTION;
use yew::prelude::*;

use crate::course::Lesson;
use crate::drafts::{self, Draft, Kept};
use crate::header::{Deletable, item};
use crate::opening::Opening;
use crate::state::Dispatch;
use crate::words::{count, shortened};

const TITLE_LENGTH: usize = 32;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub dispatch: Dispatch,
}

#[component]
pub fn DraftList(Props { dispatch }: &Props) -> Html {
    let drafts = use_memo((), |()| {
        Vec::from_iter(
            drafts::all()
                .into_iter()
                .map(|it| (title(&it), work(&it), it)),
        )
    });
    let rows = drafts.iter().map(|(title, work, draft)| {
        let alike = (drafts.iter()).filter(|it| it.0 == *title && it.2.key != draft.key);
        let own_line = first_line_not_in(work, &Vec::from_iter(alike.map(|it| it.1.as_str())));
        let date = js_sys::Date::new(&draft.saved.into());
        let saved = String::from(date.to_locale_string("default", &js_sys::Object::new()));
        let more = if draft.world == Kept::Whole { ", with files or input" } else { "" };
        let label = html! {
            <>
                <code>{ title }</code>
                if let Some(line) = own_line { <code class="who">{ "… " }{ shortened(line, TITLE_LENGTH) }</code> }
                <small>{ saved }{ ", " }{ count(work.lines().count() as u64, "line") }{ more }</small>
            </>
        };
        let (opened, key) = (draft.clone(), draft.key.clone());
        html! {
            <Deletable key={draft.key.clone()} name={format!("the draft {title}")} delete={move |()| drafts::delete(&key)}>
                { item("Open", dispatch, move || Opening::of_draft(opened.clone()), label) }
            </Deletable>
        }
    });
    html! {
        if !drafts.is_empty() {
            <h2>{ "Your drafts" }</h2>
            <ul class="drafts">{ for rows }</ul>
        }
    }
}

/// Of an exercise with a harness, the part that the reader wrote.
fn work(draft: &Draft) -> String {
    let world = draft.lesson.as_ref().map(|_| draft.read_world().0);
    let solution =
        (world.as_ref().filter(|it| it.harness)).and_then(|it| it.files.get(SOLUTION)?.text());
    solution.unwrap_or(&draft.source).into()
}

/// Its lesson, or what it defines, or else its first line of substance.
fn title(draft: &Draft) -> String {
    if let Some(lesson) = draft.lesson.as_deref().and_then(Lesson::find) {
        return shortened(&lesson.exercise().title, TITLE_LENGTH);
    }
    let defined = draft.source.lines().filter_map(|line| {
        let mut heads = ["def ", "async def ", "class "].into_iter();
        heads
            .find_map(|it| line.strip_prefix(it))?
            .split(['(', ':', '['])
            .next()
    });
    let names = Vec::from_iter(defined.take(4)).join(", ");
    let telling = |line: &&str| !line.is_empty() && !line.starts_with("import ");
    let mut lines = [names.as_str()]
        .into_iter()
        .chain(draft.source.lines().map(str::trim));
    shortened(lines.find(telling).unwrap_or("(empty)"), TITLE_LENGTH)
}

/// What tells a script from others with its title.
fn first_line_not_in<'a>(script: &'a str, others: &[&str]) -> Option<&'a str> {
    let mut lines = script.lines().map(str::trim).filter(|_| !others.is_empty());
    let is_own = |line: &&str| others.iter().all(|other| !other.contains(line));
    let is_rare = |line: &&str| others.iter().any(|other| !other.contains(line));
    lines.clone().find(is_own).or_else(|| lines.find(is_rare))
}
