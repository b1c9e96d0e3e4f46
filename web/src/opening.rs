//! Where a script comes from: a link, a draft, a lesson or an example.

use gloo::events::EventListener;
use photofinish_report::link::Link;
use photofinish_report::options::Options;
use yew::prelude::*;

use crate::address::{self, Entry};
use crate::course::Lesson;
use crate::drafts::{self, Draft};
use crate::embed::Embed;
use crate::state::{Action, Dispatch, Level, Playing, Reading, View};
use crate::world::Given;

/// The view's name, in a link or an embed, for stepping through a run.
pub const PLAY: &str = "play";

pub const EXAMPLES: [(&str, &str); 4] = [
    ("A lost update", include_str!("../examples/bank.py")),
    ("A deadlock", include_str!("../examples/deadlock.py")),
    (
        "Output that varies",
        include_str!("../examples/outcomes.py"),
    ),
    (
        "A script that is safe",
        include_str!("../examples/locked.py"),
    ),
];

#[derive(Clone, Default)]
pub struct Opening {
    pub source: AttrValue,
    pub world: Given,
    pub entry: Entry,
    pub lesson: Option<Lesson>,
    pub schedule: Option<String>,
    /// That run is to have a finding. If it has none, a search takes over.
    pub expects_finding: bool,
    pub options: Options,
    pub reading: Reading,
    pub playing: Option<Playing>,
    pub notice: Option<AttrValue>,
    /// It is not to be checked: the host of an embed has the report already, or it is no script.
    pub awaits_report: bool,
}

impl Opening {
    pub fn of_source(source: impl Into<AttrValue>) -> Self {
        Self {
            source: source.into(),
            ..Self::default()
        }
    }

    pub fn of_example(index: usize) -> Self {
        Self {
            entry: Entry::Example(index),
            ..Self::of_source(EXAMPLES[index % EXAMPLES.len()].1)
        }
    }

    pub fn of_draft(draft: Draft) -> Self {
        let (world, notice) = draft.read_world();
        Self {
            world: world.into(),
            entry: Entry::Draft(draft.key),
            notice: notice.map(Into::into),
            lesson: draft.lesson.as_deref().and_then(Lesson::find),
            ..Self::of_source(draft.source)
        }
    }

    /// Any verdict would be taken for that of the script which was meant.
    fn of_fault(message: impl ToString) -> Self {
        Self {
            notice: Some(message.to_string().into()),
            awaits_report: true,
            ..Self::default()
        }
    }

    fn of_link(link: Link, embed: Option<&Embed>) -> Self {
        if link.course.is_some() {
            return Lesson::open_link(link, embed.is_none());
        }
        let view = link
            .view
            .or_else(|| embed?.view.clone())
            .unwrap_or_default();
        let (schedule, step) = (link.schedule.clone(), link.step.unwrap_or(0));
        let playing = (view == PLAY).then_some(Playing {
            schedule,
            choices: link.choices,
            step,
        });
        let reading = Reading {
            view: View::named(&view),
            level: match (link.quiet, link.verbose) {
                (_, true) => Level::Everything,
                (true, _) => Level::Sentence,
                _ => Level::Story,
            },
            step: link.step.filter(|_| playing.is_none()),
            ..Reading::default()
        };
        Self {
            world: link.world.into(),
            schedule: link.schedule.filter(|_| playing.is_none()),
            expects_finding: !link.passes,
            options: Options {
                seed: link.seed.unwrap_or(0),
                outcomes: link.outcomes,
                ..Options::default()
            },
            reading,
            playing,
            awaits_report: embed.is_some_and(|embed| embed.stored),
            ..Self::of_source(link.source)
        }
    }

    /// What the current entry of the history shows, if it says.
    fn of_entry(embed: Option<&Embed>) -> Option<Self> {
        match (Link::from_fragment(&address::fragment()), Entry::current()) {
            (Ok(Some(link)), _) => Some(Self::of_link(link, embed)),
            (Err(fault), _) => Some(Self::of_fault(fault)),
            (_, Entry::Lesson(id)) => Some(match Lesson::find(&id) {
                Some(lesson) if embed.is_some() => lesson.in_passing().afresh(),
                Some(lesson) => lesson.resumed(),
                None => Self::of_fault(
                    "This browser does not have that lesson. Open its course's link.",
                ),
            }),
            (_, Entry::Draft(key)) => drafts::read(key).ok()?.map(Self::of_draft),
            (_, Entry::Example(index)) => Some(Self::of_example(index)),
            (_, Entry::Other) => None,
        }
    }

    /// What the page opens on: what its address names, this tab's draft, the latest, or an example.
    pub fn first(embed: Option<&Embed>) -> Self {
        if embed.is_some() {
            return Self::of_entry(embed).unwrap_or_else(|| Self::of_example(0));
        }
        let mut opening = Self::of_entry(None).unwrap_or_else(|| {
            let draft = drafts::own().or_else(|| drafts::all().into_iter().next());
            let opening = draft.map_or_else(|| Self::of_example(0), Self::of_draft);
            opening.entry.make_current();
            opening
        });
        if address::fragment().is_empty() && drafts::any_damaged() {
            (opening.notice)
                .get_or_insert("A saved draft is damaged, and could not be opened.".into());
        }
        opening
    }
}

/// Opens something that the reader picked.
pub fn open(dispatch: &Dispatch, opening: Opening) {
    opening.entry.make_current();
    dispatch.dispatch(Action::Open(opening.into()));
}

/// Follows links, and Back and Forward.
#[hook]
pub fn use_history(dispatch: Dispatch, embed: Option<Embed>) {
    use_effect_with((), move |()| {
        let listener = EventListener::new(&gloo::utils::window(), "popstate", move |_| {
            // The host's report was for the script that the embed began with.
            let embed = (embed.clone()).map(|it| Embed {
                stored: false,
                ..it
            });
            if let Some(opening) = Opening::of_entry(embed.as_ref()) {
                dispatch.dispatch(Action::Open(opening.into()));
            }
        });
        move || drop(listener)
    });
}
