//! Where a script comes from: a link, a draft or an example.

use gloo::events::EventListener;
use photofinish_report::link::Link;
use yew::prelude::*;

use crate::drafts::{self, Draft};
use crate::embed;
use crate::state::{Action, Dispatch, Level, Playing, Reading, View, notify};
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
    pub draft: Option<String>,
    pub lesson: Option<AttrValue>,
    pub schedule: Option<String>,
    pub reading: Reading,
    pub playing: Option<Playing>,
    pub notice: Option<AttrValue>,
    /// It is not to be checked: the host of an embed has the report already.
    pub awaits_report: bool,
}

impl Opening {
    pub fn of_source(source: impl Into<AttrValue>) -> Self {
        Self {
            source: source.into(),
            ..Self::default()
        }
    }

    /// Edits go to a new draft, as another tab may have this one open.
    pub fn of_draft(draft: Draft) -> Self {
        let (world, notice) = draft.read_world();
        Self {
            world: world.into(),
            notice: notice.map(Into::into),
            lesson: draft.lesson.map(Into::into),
            ..Self::of_source(draft.source)
        }
    }

    fn of_link(link: Link, embed: Option<&embed::Embed>) -> Self {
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
            level: if link.verbose {
                Level::Everything
            } else {
                Level::Story
            },
            step: link.step.filter(|_| playing.is_none()),
            ..Reading::default()
        };
        let awaits_report = embed.is_some_and(|embed| embed.stored);
        let schedule = link.schedule.filter(|_| playing.is_none());
        Self {
            world: link.world.into(),
            schedule,
            reading,
            playing,
            awaits_report,
            ..Self::of_source(link.source)
        }
    }

    /// What the page opens on: the link, else this tab's draft, the latest draft, or an example.
    pub fn first(embed: Option<&embed::Embed>) -> Self {
        let mut notice = match link() {
            Ok(Some(link)) => return Self::of_link(link, embed),
            Ok(None) => None,
            Err(message) => Some(message),
        };
        let example = || Self::of_source(EXAMPLES[0].1);
        let opening = if embed.is_some() {
            if notice.is_some() {
                // An empty script would be called safe.
                Self {
                    awaits_report: true,
                    ..Self::default()
                }
            } else {
                example()
            }
        } else if let Ok(Some(own)) = drafts::own() {
            Self {
                draft: Some(own.key.clone()),
                ..Self::of_draft(own)
            }
        } else {
            if drafts::any_damaged() {
                notice.get_or_insert("A saved draft is damaged, and could not be opened.".into());
            }
            drafts::all()
                .into_iter()
                .next()
                .map_or_else(example, Self::of_draft)
        };
        Self {
            notice: notice.or(opening.notice),
            ..opening
        }
    }
}

fn link() -> Result<Option<Link>, AttrValue> {
    let fragment = gloo::utils::window().location().hash().unwrap_or_default();
    Link::from_fragment(&fragment).map_err(|error| error.to_string().into())
}

/// Opens something that the reader picked, after which the address no longer names the script.
pub fn open(dispatch: &Dispatch, opening: Opening) {
    drafts::leave_link();
    dispatch.dispatch(Action::Open(opening));
}

/// Opens the links that are followed.
#[hook]
pub fn use_links(dispatch: Dispatch) {
    use_effect_with((), move |()| {
        let window = gloo::utils::window();
        let followed = EventListener::new(&window, "hashchange", move |_| match link() {
            Ok(Some(link)) => dispatch.dispatch(Action::Open(Opening::of_link(link, None))),
            Ok(None) => {}
            Err(message) => notify(&dispatch, message),
        });
        move || drop(followed)
    });
}
