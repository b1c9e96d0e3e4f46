//! The page inside a frame. `web/js/embed.ts` is the host's side.

use std::rc::Rc;

use gloo::events::EventListener;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, UrlSearchParams};
use yew::prelude::*;

use crate::bridge;
use crate::settings::Settings;
use crate::state::{Action, Shown, Store};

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
        Settings { theme: self.theme.clone().unwrap_or(usual.theme), ..usual }
    }
}

/// Tells the host how tall the page is, and takes the host's theme and report.
#[hook]
pub fn use_host(embedded: bool, store: &Store, settings: UseStateSetter<Settings>) {
    let (dispatch, source) = (store.dispatcher(), store.script.text.clone());
    use_effect_with((), move |()| {
        let window = gloo::utils::window();
        let Some(host) = window.parent().ok().flatten().filter(|_| embedded) else { return };
        let sender = host.clone();
        let hear = move |event: &Event| {
            let event = event.unchecked_ref::<MessageEvent>();
            if !event.source().is_some_and(|from| js_sys::Object::is(&from, &sender)) {
                return;
            }
            let Ok(FromHost { theme, report }) = serde_wasm_bindgen::from_value(event.data()) else {
                return;
            };
            if let Some(theme) = theme {
                settings.set(Settings { theme, ..Settings::default() });
            }
            match report.map(|json| serde_json::from_str::<photofinish_report::Report>(&json)) {
                Some(Ok(report)) if report.format == photofinish_report::FORMAT => {
                    let (source, report) = (source.clone(), Rc::new(report));
                    dispatch.dispatch(Action::Partial(Shown { source, report, replayed: false }));
                }
                Some(_) => dispatch.dispatch(Action::Check),
                None => {}
            }
        };
        // Both last as long as the page does.
        EventListener::new(&window, "message", hear).forget();
        std::mem::forget(bridge::watch_size(&gloo::utils::body(), move |_, height| {
            let message = serde_wasm_bindgen::to_value(&ToHost { height }).unwrap_or_default();
            host.post_message(&message, "*").ok();
        }));
    });
}
