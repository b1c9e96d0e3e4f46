//! How the reader likes the page.

use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::storage;
use crate::words::capitalised;

const KEY: &str = "photofinish.settings.v1";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// `system`, `light` or `dark`.
    pub theme: String,
    /// `normal`, `large` or `projector`.
    pub size: String,
    pub as_you_type: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: "system".into(),
            size: "normal".into(),
            as_you_type: true,
        }
    }
}

impl Settings {
    pub fn stored() -> Self {
        storage::read(KEY).ok().flatten().unwrap_or_default()
    }

    pub fn apply(&self) {
        let root = gloo::utils::document_element();
        root.set_attribute("data-theme", &self.theme).ok();
        root.set_attribute("data-size", &self.size).ok();
    }
}

pub fn menu(settings: &UseStateHandle<Settings>) -> Html {
    let change = |next: Settings| {
        let settings = settings.clone();
        Callback::from(move |_: Event| {
            // Where storage is refused, the choice lasts for this visit.
            storage::write(KEY, &next).ok();
            settings.set(next.clone());
        })
    };
    let group =
        |legend: &'static str, names: [&str; 3], field: fn(&mut Settings) -> &mut String| {
            let choices = names.map(|name| {
                let mut next = (**settings).clone();
                let checked = std::mem::replace(field(&mut next), name.into()) == name;
                html! {
                    <label>
                        <input type="radio" name={legend} {checked} onchange={change(next)} />
                        { capitalised(name) }
                    </label>
                }
            });
            html! { <fieldset><legend>{ legend }</legend>{ for choices }</fieldset> }
        };
    let toggled = Settings {
        as_you_type: !settings.as_you_type,
        ..(**settings).clone()
    };
    html! {
        <>
            { group("Theme", ["system", "light", "dark"], |settings| &mut settings.theme) }
            { group("Text size", ["normal", "large", "projector"], |settings| &mut settings.size) }
            <fieldset>
                <legend>{ "Checking" }</legend>
                <label>
                    <input type="checkbox" checked={settings.as_you_type} onchange={change(toggled)} />
                    { "Check as I type" }
                </label>
            </fieldset>
            <p class="fine">
                { concat!("Photofinish ", env!("CARGO_PKG_VERSION"), ". Scripts never leave this browser. ") }
                <a href="notices.txt">{ "Licences" }</a>
            </p>
        </>
    }
}
