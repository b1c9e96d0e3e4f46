//! All that the page shows. Only the [reducer] changes it.
//!
//! Invariant: the [lines](photofinish_report::lines) of every span on the page are numbered by the modules that the script has
//! now. So a change to which files there are drops the result, where an edit only makes it stale.

mod action;
mod fixes;
mod reducer;

use std::rc::Rc;

use photofinish_report::fix::Fixes;
use photofinish_report::options::{Options, Progress};
use photofinish_report::recording::Span;
use photofinish_report::world::Contents;
use photofinish_report::{Finding, Report, Step, Tone, Verdict};
use serde::Serialize;
use yew::prelude::*;

pub use action::{Action, notify, on};

use crate::course::{Lesson, Writing};
use crate::world::Given;

pub type Store = UseReducerHandle<State>;
pub type Dispatch = UseReducerDispatcher<State>;

/// How many files have a tab merely for being there, or for having been looked at.
pub const MOST_TABS: usize = 4;

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub script: Script,
    /// The file in the editor, unless that is the script.
    pub file: Option<AttrValue>,
    /// The files that it last showed, the latest at the end.
    pub recent: Vec<AttrValue>,
    /// The latest thing asked of the engine.
    pub job: Option<Job>,
    pub phase: Phase,
    pub shown: Option<Shown>,
    pub fixing: Option<Fixing>,
    pub reading: Reading,
    /// The run being stepped through, in place of the explanation.
    pub playing: Option<Playing>,
    /// Where each thread stands in that run.
    pub positions: Rc<[Label]>,
    /// Where the thread that moved last has got to.
    pub reached: Option<Span>,
    /// The report on that run, once it is over.
    pub steered: Option<Rc<Report>>,
    /// The reader has made its choices, if it had any.
    pub is_by_hand: bool,
    pub seed: u64,
    /// The course that the reader is writing.
    pub writing: Option<Writing>,
    pub shows_author: bool,
    pub notice: Option<AttrValue>,
    /// What the notice offers to bring back.
    pub undo: Option<Undo>,
}

#[derive(Clone, PartialEq)]
pub enum Undo {
    World(Given),
    Text(AttrValue),
}

/// The search for a fix of one script.
#[derive(Clone, PartialEq)]
pub struct Fixing {
    pub source: AttrValue,
    pub world: Given,
    /// A check has a finding, and not only an update that is lost unseen.
    pub is_broken: bool,
    /// `None` until the search is over.
    pub fixes: Option<Rc<Fixes>>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Script {
    pub text: AttrValue,
    pub world: Given,
    /// Counts the times that the text was replaced, rather than edited.
    pub opened: u32,
    /// Counts the changes that were not typed, which the editor and the fields have yet to show.
    pub rewritten: u32,
    /// The last of those changed a few lines, and the reader should be shown them.
    pub patched: bool,
    pub edited: bool,
    /// The last edit put a whole script in the editor, so no more typing is to be waited for.
    pub pasted: bool,
    /// The draft that it was read from.
    pub draft: Option<String>,
    pub lesson: Option<Lesson>,
}

#[derive(Clone, PartialEq)]
pub struct Job {
    pub number: u32,
    pub source: AttrValue,
    pub world: Given,
    /// The run to replay, in place of a search.
    pub schedule: Option<String>,
    /// The schedule came from a link, so a search takes over if it no longer fits.
    pub linked: bool,
    /// The search for a fix has made this check already.
    pub is_answered: bool,
    /// Without the world.
    pub options: Options,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Phase {
    #[default]
    Idle,
    Loading,
    Searching(Progress),
}

#[derive(Clone)]
pub struct Shown {
    pub source: AttrValue,
    pub world: Given,
    pub report: Rc<Report>,
    pub replayed: bool,
}

/// By identity, as reports are large and are compared at every keystroke.
impl PartialEq for Shown {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.report, &other.report)
    }
}

/// How the reader is looking at the report.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Reading {
    pub finding: usize,
    /// `None` leaves it to the room there is.
    pub view: Option<View>,
    pub level: Level,
    pub step: Option<u32>,
    /// An expression chosen outside the story, or one access of the step.
    pub spot: Option<(Span, Tone)>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Playing {
    /// `None` starts from scratch.
    pub schedule: Option<String>,
    /// Those made by hand, which replace the schedule's own.
    pub choices: Option<Vec<u32>>,
    pub step: u32,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Label {
    pub line: u32,
    /// An expression to outline as well.
    pub span: Option<Span>,
    pub text: String,
    pub kind: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Columns,
    Lines,
    Chapters,
    Diff,
    Schedule,
}

impl View {
    pub const ALL: [Self; 5] = [
        Self::Columns,
        Self::Lines,
        Self::Chapters,
        Self::Diff,
        Self::Schedule,
    ];

    /// As in links.
    pub fn name(self) -> &'static str {
        match self {
            Self::Columns => "columns",
            Self::Lines => "lines",
            Self::Chapters => "chapters",
            Self::Diff => "diff",
            Self::Schedule => "schedule",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|view| view.name() == name)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Level {
    Sentence,
    #[default]
    Story,
    Everything,
}

impl Reading {
    /// Whether step numbers are those of the trace, rather than of the story.
    pub fn counts_every_step(&self) -> bool {
        match self.view {
            Some(View::Schedule) => true,
            Some(View::Chapters | View::Diff) => false,
            _ => self.level == Level::Everything,
        }
    }
}

impl Script {
    pub fn is(&self, text: &AttrValue, world: &Given) -> bool {
        self.text == *text && self.world == *world
    }
}

impl State {
    pub fn is_stale(&self) -> bool {
        self.shown
            .as_ref()
            .is_some_and(|shown| !self.script.is(&shown.source, &shown.world))
    }

    pub fn finding(&self) -> Option<&Finding> {
        self.shown
            .as_ref()?
            .report
            .findings
            .get(self.reading.finding)
    }

    /// The schedule whose hold-up a run from scratch has, as the finding cannot happen without it.
    pub fn hold_up(&self) -> Option<&str> {
        let late = self
            .finding()
            .filter(|it| it.kind == Verdict::Timing && !self.is_stale());
        late.map(|it| it.schedule.as_str())
    }

    /// The report on the run that is showing, and its finding. A run that is half made has none.
    pub fn exported(&self) -> Option<(&Report, Option<&Finding>)> {
        let is_found = |it: &Playing| {
            it.choices.is_none()
                && self
                    .finding()
                    .is_some_and(|found| it.schedule.as_ref() == Some(&found.schedule))
        };
        match &self.playing {
            Some(playing) if !is_found(playing) => {
                self.steered.as_deref().map(|it| (it, it.findings.first()))
            }
            _ => (self.shown.as_ref().filter(|_| !self.is_stale()))
                .map(|it| (&*it.report, self.finding())),
        }
    }

    /// The finding's steps, as they are numbered in the view.
    pub fn steps(&self) -> &[Step] {
        match self.finding() {
            Some(finding) if self.reading.counts_every_step() => &finding.trace.steps,
            Some(finding) => &finding.story.steps,
            None => &[],
        }
    }

    pub fn chosen_step(&self) -> Option<&Step> {
        (self.steps().iter()).find(|step| Some(step.number) == self.reading.step)
    }

    /// Those of the file in the editor, unless that is the script.
    pub fn contents(&self) -> Option<&Contents> {
        self.script.world.files.get(self.file.as_deref()?)
    }

    /// The number of the source in the editor. A file that is no module has none.
    pub fn source(&self) -> Option<u32> {
        let source = self.script.world.source_of(self.file.as_deref());
        (source > 0 || self.file.is_none()).then_some(source)
    }
}
