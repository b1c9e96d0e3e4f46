//! What each action does to the state.

use std::rc::Rc;

use photofinish_report::options::{Options, Progress};
use photofinish_report::recording::Span;
use photofinish_report::world::{Comparison, Contents, SOLUTION, World};
use photofinish_report::{Tone, lines};
use yew::prelude::*;

use super::{Action, Job, MOST_TABS, Phase, Playing, Reading, Script, Shown, State, Undo};
use crate::address::Entry;
use crate::opening::Opening;
use crate::world::{Change, Changed, Given};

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
            Action::Open(opening) => next.open(*opening),
            Action::OpenScript(source) => next.open_script(source),
            Action::OpenProject(source, change) => next.change_files(&change, Some(source)),
            Action::UseAsScript(name) => next.use_as_script(&name),
            Action::Edit {
                file,
                text,
                is_whole,
            } => {
                next.edit(file, text);
                next.script.pasted = is_whole;
            }
            Action::Set(setting) => next.edit_world(|world| setting.apply(world)),
            Action::IgnoreOutput => {
                next.edit_world(|world| world.output = Comparison::Ignored);
                next.ask(None, Options::default());
            }
            Action::ChangeFiles(change) => next.change_files(&change, None),
            Action::Undo => {
                match next.undo.take() {
                    Some(Undo::World(world)) => next.replace_world(world),
                    Some(Undo::Text(text)) => drop(next.patch(text)),
                    None => return self,
                }
                next.notice = None;
            }
            Action::ShowFile(file) => next.show_file(file),
            Action::Check => {
                // A search for a fix that came to nothing, perhaps as it was stopped, begins again.
                (next.fixing).take_if(|it| it.fixes.as_ref().is_some_and(|it| it.fixes.is_empty()));
                next.ask(None, Options::default());
            }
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
                    outcomes: Vec::new(),
                    ..options
                },
            ),
            Action::Replay(schedule) => next.ask(Some(schedule), Options::default()),
            Action::Reseed(seed) => {
                next.seed = seed;
                next.ask(None, Options::default());
            }
            Action::ShowAnswer(answer) => next.replace_work(answer, "This is one answer."),
            Action::Write(writing) => (next.writing, next.shows_author) = (Some(writing), true),
            Action::ShowAuthor(is_shown) => next.shows_author = is_shown,
            // These come from a check of the script as it was before the fix.
            Action::Advance(_) | Action::Suspect | Action::Partial(_) | Action::Finish(_)
                if self.job.as_ref().is_some_and(|job| job.is_answered) => {}
            Action::Advance(phase) => next.phase = phase,
            Action::Suspect => next.seek_fix(true),
            Action::Partial(shown) => {
                next.seek_fix_for(&shown);
                next.show(shown);
            }
            Action::Finish(shown) => {
                next.phase = Phase::Idle;
                next.seek_fix_for(&shown);
                next.show(shown);
            }
            Action::Fixed(fixes) => next.note_fixes(fixes),
            Action::ApplyFix => next.apply_fix(),
            Action::Stale => {
                let notice =
                    "The run in this link no longer fits the script, so it was searched again.";
                next.notify(Some(notice.into()), None);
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
                next.turn_to(next.chosen_step().map(|step| step.span));
            }
            Action::ChooseSpot(span, tone) => next.choose_spot(span, tone),
            Action::ChooseLine(line, file) => {
                let span = Span {
                    line,
                    end_line: line,
                    ..Span::default()
                };
                let source = self.script.world.source_of(file.as_deref());
                next.choose_spot(span.in_source(source), Tone::Plain);
            }
            Action::Play(playing) => {
                next.stop_playing();
                let playing = playing.map(|playing| next.with_rules(playing));
                (next.playing, next.reading.spot) = (playing, None);
            }
            Action::Moved {
                step,
                choices,
                positions,
                reached,
                report,
                is_by_hand,
            } => {
                if let Some(playing) = &mut next.playing {
                    (playing.step, playing.choices) = (step, choices.or(playing.choices.take()));
                    (next.positions, next.reached, next.reading.spot) = (positions, reached, None);
                    (next.steered, next.is_by_hand) = (report, is_by_hand);
                    next.turn_to(reached);
                }
            }
            Action::Warn(warning) => {
                next.notice = Some(match self.notice.as_ref().filter(|_| self.undo.is_some()) {
                    Some(notice) => format!("{notice} {warning}").into(),
                    None => warning.into(),
                });
            }
            Action::Notify(notice) => next.notify(notice, None),
        }
        if next != *self {
            self = Rc::new(next);
        }
        self
    }
}

impl State {
    pub fn open(&mut self, opening: Opening) {
        let Opening {
            source,
            world,
            entry,
            lesson,
            schedule,
            expects_finding,
            options,
            reading,
            playing,
            notice,
            awaits_report,
        } = opening;
        let opened = self.script.opened + 1;
        self.stop_playing();
        self.script = Script {
            text: source,
            world,
            opened,
            rewritten: self.script.rewritten + 1,
            patched: false,
            edited: false,
            pasted: false,
            draft: match entry {
                Entry::Draft(key) => Some(key),
                _ => None,
            },
            lesson,
        };
        self.name_modules();
        (self.shown, self.reading, self.playing) = (None, reading, playing);
        (self.file, self.recent) = (None, Vec::new());
        if self.script.world.harness {
            self.show_file(Some(SOLUTION.into()));
        }
        (self.seed, self.shows_author) = (options.seed, false);
        self.notify(notice, None);
        if awaits_report {
            (self.job, self.phase) = (None, Phase::Idle);
        } else {
            self.ask(schedule, options);
        }
        if let Some(job) = &mut self.job {
            job.linked &= expects_finding;
        }
    }

    /// Puts other text in the place of what the reader works on, which under a harness is a module.
    fn replace_work(&mut self, work: AttrValue, notice: &'static str) {
        let undo = if self.script.world.harness {
            let before = self.script.world.clone();
            let mut world = before.to_world();
            (world.files).insert(SOLUTION.into(), Contents::Text(work.to_string()));
            self.replace_world(world.into());
            self.show_file(Some(SOLUTION.into()));
            Undo::World(before)
        } else {
            Undo::Text(self.patch(work))
        };
        self.notify(Some(notice.into()), Some(undo));
    }

    /// It is a new draft at once if it has a world, which no file on the reader's disk holds.
    fn open_in(&mut self, source: AttrValue, world: Given) {
        let edited = !world.is_empty();
        self.open(Opening {
            world,
            ..Opening::of_source(source)
        });
        self.script.edited = edited;
    }

    fn open_script(&mut self, source: AttrValue) {
        if self.script.world.harness {
            return self.replace_work(source, "That file is now solution.py.");
        }
        self.open_in(source, self.script.world.clone());
        if !self.script.world.is_empty() {
            let notice = "This script was given the last one's files, input and other settings.";
            self.notify(Some(notice.into()), Some(Undo::World(Given::default())));
        }
    }

    fn use_as_script(&mut self, name: &str) {
        let mut world = self.script.world.to_world();
        if let Some(Contents::Text(text)) = world.files.remove(name) {
            self.open_in(text.into(), world.into());
            self.notify(Some(format!("{name} is now the script.").into()), None);
        }
    }

    fn edit(&mut self, file: Option<String>, text: String) {
        match file {
            Some(file) => self.edit_world(|world| {
                if let Some(contents) = world.files.get_mut(&file) {
                    *contents = Contents::Text(text);
                }
            }),
            None => {
                self.script.text = text.into();
                // Undoing would lose this edit too.
                if matches!(self.undo, Some(Undo::Text(_))) {
                    self.notify(None, None);
                }
                self.note_edit();
            }
        }
    }

    fn edit_world(&mut self, edit: impl FnOnce(&mut World)) {
        let mut world = self.script.world.to_world();
        edit(&mut world);
        self.script.world = world.into();
        // Undoing would lose this edit too.
        if self.undo.is_some() {
            self.notify(None, None);
        }
        self.note_edit();
    }

    pub(super) fn note_edit(&mut self) {
        (self.script.edited, self.script.pasted, self.reading.spot) = (true, false, None);
        self.stop_playing();
    }

    /// With `script`, that is opened among the files.
    fn change_files(&mut self, change: &Change, script: Option<AttrValue>) {
        let before = self.script.world.clone();
        let Changed { world, notice } = match change.apply(&before) {
            Ok(changed) => changed,
            Err(why) => return self.notify(Some(format!("Nothing was added. {why}").into()), None),
        };
        if let Some(script) = script {
            self.open_in(script, world.into());
            return self.notify(Some("script.py is now the script.".into()), None);
        }
        for name in self.file.iter_mut().chain(&mut self.recent) {
            if let Some(renamed) = change.renamed(name) {
                *name = renamed.into();
            }
        }
        self.replace_world(world.into());
        if let Change::Create(name) = change {
            self.show_file(Some(name.clone().into()));
        }
        let undo = notice.is_some().then_some(Undo::World(before));
        self.notify(notice.map(Into::into), undo);
    }

    fn replace_world(&mut self, world: Given) {
        self.file = (self.file.take()).filter(|file| world.files.contains_key(file.as_str()));
        (self.script.world, self.script.patched) = (world, false);
        self.script.rewritten += 1;
        self.name_modules();
        self.note_edit();
        (self.shown, self.reading.finding, self.reading.step) = (None, 0, None);
        self.ask(None, Options::default());
    }

    fn name_modules(&self) {
        lines::name_modules(self.script.world.modules().map(|(name, _)| name));
    }

    fn show_file(&mut self, file: Option<AttrValue>) {
        if let Some(file) = &file {
            if !self.script.world.files.contains_key(file.as_str()) {
                return;
            }
            self.recent.retain(|name| name != file);
            self.recent.push(file.clone());
            self.recent
                .drain(..self.recent.len().saturating_sub(MOST_TABS));
        }
        self.file = file;
    }

    /// Brings the file that it is in to the editor.
    fn turn_to(&mut self, span: Option<Span>) {
        if let Some(span) = span.filter(|span| span.line > 0) {
            self.show_file(lines::file_of(span.line).map(Into::into));
        }
    }

    fn choose_spot(&mut self, span: Span, tone: Tone) {
        self.reading.spot = Some((span, tone));
        self.turn_to(Some(span));
    }

    pub(super) fn notify(&mut self, notice: Option<AttrValue>, undo: Option<Undo>) {
        (self.notice, self.undo) = (notice, undo);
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
        self.notify(Some(notice.into()), None);
        self.patch(text.into());
    }

    pub(super) fn ask(&mut self, schedule: Option<String>, options: Options) {
        if !crate::bridge::has_fibers() {
            return;
        }
        let number = self.job.as_ref().map_or(0, |job| job.number) + 1;
        let linked = schedule.is_some() && self.shown.is_none();
        self.job = Some(Job {
            number,
            source: self.script.text.clone(),
            world: self.script.world.clone(),
            schedule,
            linked,
            is_answered: false,
            options: Options {
                seed: self.seed,
                ..options
            },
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

    pub(super) fn show(&mut self, shown: Shown) {
        let schedule = |shown: &Shown| {
            shown
                .report
                .findings
                .get(self.reading.finding)
                .map(|found| found.schedule.clone())
        };
        // What was chosen, perhaps by a link, stays chosen while it is the same run.
        let same = |old: &Shown| {
            old.source == shown.source
                && old.world == shown.world
                && schedule(old) == schedule(&shown)
        };
        if !self.shown.as_ref().is_none_or(same) {
            self.reading = Reading {
                finding: 0,
                step: None,
                spot: None,
                ..self.reading
            };
        }
        if self.shown.replace(shown).is_none() {
            self.turn_to(self.chosen_step().map(|step| step.span));
        }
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
        match schedule.filter(|schedule| !schedule.starts_with("pf1_") || self.seed != 0) {
            Some(schedule) if playing == Playing::default() => Playing {
                schedule: Some(schedule.clone()),
                choices: Some(Vec::new()),
                step: 0,
            },
            _ => playing,
        }
    }

    fn stop_playing(&mut self) {
        (self.playing, self.positions, self.steered) = (None, Rc::default(), None);
    }
}
