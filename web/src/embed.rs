//! The page inside a frame. `web/js/embed.ts` is the host's side.

use std::rc::Rc;

use gloo::events::EventListener;
use photofinish_report::Report;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, UrlSearchParams, Window};
use yew::prelude::*;

use crate::bridge;
use crate::settings::Settings;
use crate::state::{Action, Dispatch, Script, Shown, Store};

/// The query of `index.html?embed`.
#[derive(Clone, PartialEq)]
pub struct Embed {
    pub read_only: bool,
    pub view: Option<String>,
    pub theme: Option<String>,
    /// The host will send a report, so no engine is needed until an edit.
    pub stored: bool,
}

#[derive(Serialize)]
struct ToHost {
    height: f64,
}

#[derive(Deserialize)]
struct FromHost {
    theme: Option<String>,
    report: Option<String>,
}

impl Embed {
    pub fn of_address() -> Option<Self> {
        let query = gloo::utils::window().location().search().ok()?;
        let query = UrlSearchParams::new_with_str(&query).ok()?;
        query.has("embed").then(|| Self {
            read_only: query.has("readonly"),
            view: query.get("view"),
            theme: query.get("theme"),
            stored: query.has("stored"),
        })
    }

    pub fn settings(&self) -> Settings {
        let usual = Settings::default();
        Settings {
            theme: self.theme.clone().unwrap_or(usual.theme),
            ..usual
        }
    }
}

/// Tells the host how tall the page is, and takes the host's theme and report.
#[hook]
pub fn use_host(embed: Option<&Embed>, store: &Store, settings: UseStateSetter<Settings>) {
    let parent = gloo::utils::window().parent().ok().flatten();
    let host = parent.filter(|_| embed.is_some());
    let (dispatch, script) = (store.dispatcher(), store.script.clone());
    use_effect_with(host.clone(), move |host| {
        let listener = host.clone().map(|host| {
            // No height yet: this only asks the host for its theme and its report.
            tell(&host, 0.0);
            EventListener::new(&gloo::utils::window(), "message", move |event| {
                let event = event.unchecked_ref::<MessageEvent>();
                if event
                    .source()
                    .is_some_and(|from| js_sys::Object::is(&from, &host))
                    && let Ok(message) = serde_wasm_bindgen::from_value(event.data())
                {
                    hear(message, &script, &dispatch, &settings);
                }
            })
        });
        move || drop(listener)
    });

    let awaits_report =
        embed.is_some_and(|embed| embed.stored) && store.job.is_none() && store.shown.is_none();
    use_effect_with(host.filter(|_| !awaits_report), |host| {
        let watch =
            |host| bridge::watch_size(&gloo::utils::body(), move |_, height| tell(&host, height));
        let stop = host.clone().map(watch);
        move || stop.into_iter().for_each(|stop| stop())
    });
}

fn tell(host: &Window, height: f64) {
    let message = serde_wasm_bindgen::to_value(&ToHost { height }).unwrap_or_default();
    host.post_message(&message, "*").ok();
}

fn hear(
    message: FromHost,
    script: &Script,
    dispatch: &Dispatch,
    settings: &UseStateSetter<Settings>,
) {
    if let Some(theme) = message.theme {
        settings.set(Settings {
            theme,
            ..Settings::default()
        });
    }
    match message
        .report
        .map(|json| serde_json::from_str::<Report>(&json))
    {
        Some(Ok(report)) if report.format == photofinish_report::FORMAT => {
            dispatch.dispatch(Action::Partial(Shown {
                source: script.text.clone(),
                world: script.world.clone(),
                report: Rc::new(report),
                replayed: false,
            }));
        }
        Some(_) => dispatch.dispatch(Action::Check),
        None => {}
    }
}
