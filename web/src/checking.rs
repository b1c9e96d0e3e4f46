//! Hands the state's job to the engine, and its replies back to the state.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use photofinish_explain::Cut;
use photofinish_report::options::Progress;
use photofinish_report::worker::{Loss, Reply, Request};
use photofinish_report::{Error, Report};
use web_sys::{CustomEvent, CustomEventInit};
use yew::prelude::*;

use crate::engine::{describe, use_engine};
use crate::state::{Action, Dispatch, Job, Phase, Shown, Store};

/// How long the typing must pause before a check.
const PAUSE_MS: u32 = 500;

/// Gives the callback that stops the search.
#[hook]
pub fn use_checking(store: &Store, as_you_type: bool) -> Callback<()> {
    let engine = use_engine();
    use_effect_with(store.job.clone(), {
        let (engine, dispatch) = (engine.clone(), store.dispatcher());
        move |job| {
            if let Some(job) = job.clone() {
                let request = request(&job);
                let listener = RefCell::new(Listener::new(job, dispatch));
                engine.send(
                    request,
                    Callback::from(move |reply| listener.borrow_mut().hear(reply)),
                );
            }
        }
    });

    let checked = store
        .job
        .as_ref()
        .is_some_and(|job| job.source == store.script.text);
    let due = (as_you_type && store.script.edited && !checked).then(|| store.script.text.clone());
    let dispatch = store.dispatcher();
    use_effect_with(due, move |due| {
        let check = move || dispatch.dispatch(Action::Check);
        let timer = due.as_ref().map(|_| Timeout::new(PAUSE_MS, check));
        move || drop(timer)
    });

    (*use_memo((), |()| Callback::from(move |()| engine.stop()))).clone()
}

fn request(job: &Job) -> Request {
    let (source, options) = (job.source.to_string(), job.options.clone());
    match job.schedule.clone() {
        Some(schedule) => Request::Replay {
            source,
            schedule,
            options,
        },
        None => Request::Check { source, options },
    }
}

struct Listener {
    job: Job,
    dispatch: Dispatch,
    progress: Progress,
    /// When the engine took up the job, in milliseconds.
    started: Option<f64>,
    partial: Option<Report>,
}

impl Listener {
    fn new(job: Job, dispatch: Dispatch) -> Self {
        Self {
            job,
            dispatch,
            progress: Progress::default(),
            started: None,
            partial: None,
        }
    }

    fn hear(&mut self, reply: Reply) {
        let action = match reply {
            Reply::Started => {
                self.started = Some(js_sys::Date::now());
                Action::Advance(Phase::Searching(self.progress))
            }
            Reply::Progress(progress) => {
                self.progress = progress;
                Action::Advance(Phase::Searching(progress))
            }
            Reply::Partial(report) => {
                self.partial = Some((*report).clone());
                Action::Partial(self.shown(*report))
            }
            Reply::Report(report) if self.job.linked && report.findings.is_empty() => Action::Stale,
            Reply::Report(report) => return self.finish(*report),
            Reply::Lost(loss) => {
                let report = self.salvage(&loss);
                return self.finish(report);
            }
            _ => return,
        };
        self.dispatch.dispatch(action);
    }

    fn shown(&self, report: Report) -> Shown {
        let replayed = self.job.schedule.is_some();
        Shown {
            source: self.job.source.clone(),
            report: Rc::new(report),
            replayed,
        }
    }

    fn finish(&self, report: Report) {
        let shown = self.shown(report);
        let report = shown.report.clone();
        self.dispatch.dispatch(Action::Finish(shown));
        // A moment later, so that a listener finds the report on the page.
        Timeout::new(0, move || announce(&report)).forget();
    }

    /// The report to show when the engine gives none: what it had found, or why there is nothing.
    fn salvage(&mut self, loss: &Loss) -> Report {
        let mut report = self
            .partial
            .take()
            .unwrap_or_else(|| Report::new(self.job.options.seed));
        let search = &mut report.search;
        search.exhaustive = false;
        search.executions = search.executions.max(self.progress.executions);
        search.abandoned = search.abandoned.max(self.progress.abandoned);
        search.seconds = self
            .started
            .map_or(0.0, |at| (js_sys::Date::now() - at) / 1000.0);
        let error = |internal| Error {
            message: describe(loss),
            internal,
            ..Error::default()
        };
        let cut = match loss {
            Loss::Overran => Cut::Time(self.job.options.seconds.unwrap_or_default()),
            Loss::Memory => Cut::Memory,
            Loss::Crash(why) => Cut::Crash(why.clone()),
            Loss::Download(_) => return Report::of_error(report.seed, error(true)),
            Loss::Stack if report.findings.is_empty() => {
                return Report::of_error(report.seed, error(false));
            }
            Loss::Stack => return stopped(report, "a run overflowed the browser's stack"),
            Loss::Stopped => return stopped(report, "you stopped it"),
        };
        photofinish_explain::cut_short(report, cut)
    }
}

fn stopped(mut report: Report, why: &str) -> Report {
    report.search.stopped = Some(why.into());
    photofinish_explain::conclude(&mut report);
    report
}

fn announce(report: &Report) {
    let json = photofinish_explain::export::json(report);
    let init = CustomEventInit::new();
    init.set_detail(&js_sys::JSON::parse(&json).unwrap_or_default());
    if let Ok(event) = CustomEvent::new_with_event_init_dict("photofinish:report", &init) {
        gloo::utils::window().dispatch_event(&event).ok();
    }
}
