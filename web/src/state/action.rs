//! What the reader or the engine can ask of the page, and how to ask.

use std::rc::Rc;

use photofinish_report::fix::Fixes;
use photofinish_report::recording::Span;
use photofinish_report::{Report, Tone};
use yew::prelude::*;

use super::{Dispatch, Label, Level, Phase, Playing, Shown, View};
use crate::course::Writing;
use crate::opening::Opening;
use crate::world::{Change, Setting};

pub enum Action {
    Open(Box<Opening>),
    /// Opens another script among the same files.
    OpenScript(AttrValue),
    /// The same, with files of its own.
    OpenProject(AttrValue, Change),
    UseAsScript(String),
    Edit {
        file: Option<String>,
        text: String,
        /// It replaces all that was there with several lines.
        is_whole: bool,
    },
    Set(Setting),
    /// Checks again, for failures and stuck threads alone.
    IgnoreOutput,
    ChangeFiles(Change),
    Undo,
    ShowFile(Option<AttrValue>),
    Check,
    /// Goes on with the search, until it has had six times as long.
    KeepSearching,
    /// Makes the report's edits to the script, and checks that.
    TrySmaller,
    /// Searches again, and goes on after the first failure.
    FindAll,
    Replay(String),
    Reseed(u64),
    Advance(Phase),
    /// The check has a lead, which it has yet to explain.
    Suspect,
    Partial(Shown),
    Finish(Shown),
    Fixed(Rc<Fixes>),
    ApplyFix,
    /// The link's schedule did not give its finding.
    Stale,
    ShowFinding(usize),
    ShowView(View),
    ShowLevel(Level),
    ChooseStep(u32),
    ChooseSpot(Span, Tone),
    /// A whole line, of the script or of a module.
    ChooseLine(u32, Option<String>),
    Play(Option<Playing>),
    Moved {
        step: u32,
        choices: Option<Vec<u32>>,
        positions: Rc<[Label]>,
        /// Where the thread that moved has got to.
        reached: Option<Span>,
        report: Option<Rc<Report>>,
        is_by_hand: bool,
    },
    ShowAnswer(AttrValue),
    Write(Writing),
    ShowAuthor(bool),
    Notify(Option<AttrValue>),
    /// A notice that follows from the last one, and so leaves its Undo in place.
    Warn(&'static str),
}

/// A listener that dispatches what `action` makes.
pub fn on<E>(dispatch: &Dispatch, action: impl Fn() -> Action + 'static) -> Callback<E> {
    let dispatch = dispatch.clone();
    Callback::from(move |_| dispatch.dispatch(action()))
}

pub fn notify(dispatch: &Dispatch, notice: impl Into<AttrValue>) {
    dispatch.dispatch(Action::Notify(Some(notice.into())));
}
