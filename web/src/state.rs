//! All that the page shows, and the one reducer that changes it.

use std::rc::Rc;

use photofinish_report::options::{Options, Progress};
use photofinish_report::recording::Span;
use photofinish_report::{Finding, Report, Tone};
use serde::Serialize;
use yew::prelude::*;

use crate::opening::Opening;

pub type Store = UseReducerHandle<State>;
pub type Dispatch = UseReducerDispatcher<State>;

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub script: Script,
    /// The latest thing asked of the engine.
    pub job: Option<Job>,
    pub phase: Phase,
    pub shown: Option<Shown>,
    pub reading: Reading,
    /// The run being stepped through, in place of the explanation.
    pub playing: Option<Playing>,
    /// Where each thread stands in that run.
    pub positions: Rc<[Label]>,
    /// The reader has steered that run to a finding.
    pub broke: bool,
    pub notice: Option<AttrValue>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Script {
    pub text: AttrValue,
    /// Counts the times that the text was replaced, rather than edited.
    pub opened: u32,
    /// Counts the edits that the page has made for the user.
    pub rewritten: u32,
    pub edited: bool,
    /// The draft that it was read from, if this tab may write to it.
    pub draft: Option<String>,
    pub lesson: Option<AttrValue>,
}

#[derive(Clone, PartialEq)]
pub struct Job {
    pub number: u32,
    pub source: AttrValue,
    /// The run to replay, in place of a search.
    pub schedule: Option<String>,
    /// The schedule came from a link, so a search takes over if it no longer fits.
    pub linked: bool,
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

pub enum Action {
    Open(Opening),
    Edit(AttrValue),
    Check,
    /// Goes on with the search, until it has had six times as long.
    KeepSearching,
    /// Makes the report's edits to the script, and checks that.
    TrySmaller,
    /// Searches again, and goes on after the first failure.
    FindAll,
    Replay(String),
    Advance(Phase),
    Partial(Shown),
    Finish(Shown),
    /// The link's schedule did not give its finding.
    Stale,
    ShowFinding(usize),
    ShowView(View),
    ShowLevel(Level),
    ChooseStep(u32),
    ChooseSpot(Span, Tone),
    Play(Option<Playing>),
    Moved {
        step: u32,
        choices: Option<Vec<u32>>,
        positions: Rc<[Label]>,
        broke: bool,
    },
    Notify(Option<AttrValue>),
}

impl State {
    pub fn is_stale(&self) -> bool {
        self.shown
            .as_ref()
            .is_some_and(|shown| shown.source != self.script.text)
    }

    pub fn finding(&self) -> Option<&Finding> {
        self.shown
            .as_ref()?
            .report
            .findings
            .get(self.reading.finding)
    }

    pub fn open(&mut self, opening: Opening) {
        let Opening {
            source,
            draft,
            lesson,
            schedule,
            reading,
            playing,
            notice,
            awaits_report,
        } = opening;
        let opened = self.script.opened + 1;
        self.stop_playing();
        self.script = Script {
            text: source,
            opened,
            rewritten: 0,
            edited: false,
            draft,
            lesson,
        };
        (self.shown, self.reading, self.playing, self.notice) = (None, reading, playing, notice);
        if !awaits_report {
            self.ask(schedule, Options::default());
        }
    }

    fn try_smaller(&mut self) {
        let shown = self.shown.as_ref().filter(|_| !self.is_stale());
        let smaller = shown.and_then(|shown| shown.report.smaller.as_ref());
        let Some((text, smaller)) = smaller.and_then(|it| Some((it.apply(&self.script.text)?, it)))
        else {
            return;
        };
        let notice = format!(
            "This is now a smaller script, with {}. A proof of it is no proof of the full size, which \
             Undo in the editor brings back.",
            smaller.change
        );
        self.notice = Some(notice.into());
        (self.script.text, self.script.edited) = (text.into(), true);
        self.script.rewritten += 1;
        self.ask(None, Options::default());
    }

    fn ask(&mut self, schedule: Option<String>, options: Options) {
        if !crate::bridge::has_fibers() {
            return;
        }
        let number = self.job.as_ref().map_or(0, |job| job.number) + 1;
        let linked = schedule.is_some() && self.shown.is_none();
        self.job = Some(Job {
            number,
            source: self.script.text.clone(),
            schedule,
            linked,
            options,
        });
        if self.phase != Phase::Loading {
            let warm = number > 1;
            self.phase = if warm {
                Phase::Searching(Progress::default())
            } else {
                Phase::Loading
            };
        }
    }

    fn show(&mut self, shown: Shown) {
        let schedule = |shown: &Shown| {
            shown
                .report
                .findings
                .get(self.reading.finding)
                .map(|found| found.schedule.clone())
        };
        // What was chosen, perhaps by a link, stays chosen while it is the same run.
        let same = |old: &Shown| old.source == shown.source && schedule(old) == schedule(&shown);
        if !self.shown.as_ref().is_none_or(same) {
            self.reading = Reading {
                finding: 0,
                step: None,
                spot: None,
                ..self.reading
            };
        }
        self.shown = Some(shown);
    }

    fn relayout(&mut self, reading: Reading) {
        let renumbered = reading.counts_every_step() != self.reading.counts_every_step();
        self.reading = Reading {
            step: reading.step.filter(|_| !renumbered),
            ..reading
        };
    }

    /// A run from scratch goes by the first edition's steps and values. If the check needed others,
    /// it takes them from one of its schedules, which a link then holds.
    fn with_rules(&self, playing: Playing) -> Playing {
        let shown = self.shown.as_ref().filter(|_| !self.is_stale());
        let outcome = shown.and_then(|shown| Some(&shown.report.outcomes.first()?.schedule));
        let schedule = shown
            .and(self.finding())
            .map(|found| &found.schedule)
            .or(outcome);
        match schedule.filter(|schedule| !schedule.starts_with("pf1_")) {
            Some(schedule) if playing == Playing::default() => Playing {
                schedule: Some(schedule.clone()),
                choices: Some(Vec::new()),
                step: 0,
            },
            _ => playing,
        }
    }

    fn stop_playing(&mut self) {
        (self.playing, self.positions, self.broke) = (None, Rc::default(), false);
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut next = State::clone(&self);
        let options = self
            .job
            .as_ref()
            .map(|job| job.options.clone())
            .unwrap_or_default();
        let reading = self.reading;
        match action {
            Action::Open(opening) => next.open(opening),
            Action::Edit(text) => {
                (next.script.text, next.script.edited) = (text, true);
                next.reading.spot = None;
                next.stop_playing();
            }
            Action::Check => next.ask(None, Options::default()),
            Action::KeepSearching => {
                let spent = self
                    .shown
                    .as_ref()
                    .map_or(0.0, |shown| shown.report.search.seconds);
                let more = |limit: f64| {
                    if spent < limit {
                        limit
                    } else {
                        limit + (5.0 * limit).min(3600.0)
                    }
                };
                let seconds = options.seconds.map(more);
                next.ask(
                    None,
                    Options {
                        seconds,
                        resume: true,
                        ..options
                    },
                );
            }
            Action::TrySmaller => next.try_smaller(),
            Action::FindAll => next.ask(
                None,
                Options {
                    all: true,
                    resume: false,
                    ..options
                },
            ),
            Action::Replay(schedule) => next.ask(Some(schedule), Options::default()),
            Action::Advance(phase) => next.phase = phase,
            Action::Partial(shown) => next.show(shown),
            Action::Finish(shown) => {
                next.show(shown);
                next.phase = Phase::Idle;
            }
            Action::Stale => {
                let notice =
                    "The run in this link no longer fits the script, so it was searched again.";
                next.notice = Some(notice.into());
                next.reading.step = None;
                next.stop_playing();
                next.ask(None, Options::default());
            }
            Action::ShowFinding(finding) => {
                next.reading = Reading {
                    finding,
                    step: None,
                    spot: None,
                    ..reading
                };
            }
            Action::ShowView(view) => next.relayout(Reading {
                view: Some(view),
                ..reading
            }),
            Action::ShowLevel(level) => next.relayout(Reading { level, ..reading }),
            Action::ChooseStep(step) => {
                next.reading = Reading {
                    step: Some(step),
                    spot: None,
                    ..reading
                };
            }
            Action::ChooseSpot(span, tone) => next.reading.spot = Some((span, tone)),
            Action::Play(playing) => {
                next.stop_playing();
                let playing = playing.map(|playing| next.with_rules(playing));
                (next.playing, next.reading.spot) = (playing, None);
            }
            Action::Moved {
                step,
                choices,
                positions,
                broke,
            } => {
                if let Some(playing) = &mut next.playing {
                    (playing.step, playing.choices) = (step, choices.or(playing.choices.take()));
                    (next.positions, next.broke, next.reading.spot) = (positions, broke, None);
                }
            }
            Action::Notify(notice) => next.notice = notice,
        }
        if next != *self {
            self = Rc::new(next);
        }
        self
    }
}

/// A listener that dispatches what `action` makes.
pub fn on<E>(dispatch: &Dispatch, action: impl Fn() -> Action + 'static) -> Callback<E> {
    let dispatch = dispatch.clone();
    Callback::from(move |_| dispatch.dispatch(action()))
}

pub fn notify(dispatch: &Dispatch, notice: impl Into<AttrValue>) {
    dispatch.dispatch(Action::Notify(Some(notice.into())));
}
