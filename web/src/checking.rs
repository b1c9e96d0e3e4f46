//! Hands the state's job to the engine, and its replies back to the state.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use photofinish_protocol::{Crew, Reply, Request, Watched};
use photofinish_report::Report;
use photofinish_report::options::Options;
use web_sys::{CustomEvent, CustomEventInit};
use yew::prelude::*;

use crate::engine::{Engine, use_engine};
use crate::state::{Action, Dispatch, Job, Phase, Shown, Store};

/// How long the typing must pause before a check.
const PAUSE_MS: u32 = 500;
/// On one check. Each has an interpreter of its own.
const MOST_WORKERS: usize = 4;

/// Gives the callback that stops the search.
#[hook]
pub fn use_checking(store: &Store, as_you_type: bool) -> Callback<()> {
    let engine = use_engine();
    let helpers = use_mut_ref(Vec::<Engine>::new);
    use_effect_with(store.job.clone(), {
        let (engine, dispatch) = (engine.clone(), store.dispatcher());
        let shown = store.shown.clone();
        move |job| {
            helpers.take().iter().for_each(Engine::end);
            if let Some(shown) = shown.filter(|_| job.as_ref().is_some_and(|it| it.is_answered)) {
                engine.abandon();
                announce(&shown.report);
            } else if let Some(job) = job.clone() {
                let (source, schedule) = (job.source.to_string(), job.schedule.clone());
                let options = Options {
                    world: job.world.to_world(),
                    ..job.options.clone()
                };
                let request = Request::for_report(source, schedule, options);
                let listener = Rc::new(Listener {
                    job,
                    dispatch,
                    crew: Crew::new(&request, jobs()).into(),
                    leader: engine.clone(),
                    helpers,
                });
                engine.send(request, listener.for_member(Crew::LEADER));
            } else {
                engine.abandon();
            }
        }
    });

    let checked = store
        .job
        .as_ref()
        .is_some_and(|job| store.script.is(&job.source, &job.world));
    let due = (as_you_type && store.script.edited && !checked).then(|| store.script.clone());
    let dispatch = store.dispatcher();
    use_effect_with(due, move |due| {
        let check = move || dispatch.dispatch(Action::Check);
        let timer = due
            .as_ref()
            .map(|it| Timeout::new(if it.pasted { 0 } else { PAUSE_MS }, check));
        move || drop(timer)
    });

    (*use_memo((), |()| Callback::from(move |()| engine.stop()))).clone()
}

fn jobs() -> usize {
    let cores = gloo::utils::window().navigator().hardware_concurrency();
    (cores as usize).min(MOST_WORKERS)
}

struct Listener {
    job: Job,
    dispatch: Dispatch,
    crew: RefCell<Crew>,
    leader: Engine,
    helpers: Rc<RefCell<Vec<Engine>>>,
}

impl Listener {
    fn for_member(self: Rc<Self>, member: usize) -> Callback<Reply> {
        Callback::from(move |reply| self.hear(member, reply))
    }

    fn hear(self: &Rc<Self>, member: usize, reply: Reply) {
        let now = js_sys::Date::now() / 1000.0;
        let watched = self.crew.borrow_mut().hear(member, reply, now);
        let action = match watched {
            Watched::Nothing if self.crew.borrow().has_lead() => Action::Suspect,
            Watched::Nothing => return,
            Watched::Searching(progress) => {
                self.recruit();
                Action::Advance(Phase::Searching(progress))
            }
            Watched::Partial(report) => Action::Partial(self.shown(report)),
            Watched::Finished(report) if self.job.linked && report.findings.is_empty() => {
                Action::Stale
            }
            Watched::Finished(report) | Watched::Salvaged(report) => {
                self.helpers.take().iter().for_each(Engine::end);
                if member != Crew::LEADER {
                    self.leader.abandon();
                }
                return self.finish(report);
            }
        };
        self.dispatch.dispatch(action);
    }

    fn recruit(self: &Rc<Self>) {
        for (member, request) in self.crew.borrow_mut().recruit() {
            let helper = Engine::default();
            helper.send(request, self.clone().for_member(member));
            self.helpers.borrow_mut().push(helper);
        }
    }

    fn shown(&self, report: Report) -> Shown {
        let replayed = self.job.schedule.is_some();
        Shown {
            source: self.job.source.clone(),
            world: self.job.world.clone(),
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
}

fn announce(report: &Report) {
    let json = photofinish_explain::export::json(report);
    let init = CustomEventInit::new();
    init.set_detail(&js_sys::JSON::parse(&json).unwrap_or_default());
    if let Ok(event) = CustomEvent::new_with_event_init_dict("photofinish:report", &init) {
        gloo::utils::window().dispatch_event(&event).ok();
    }
}
