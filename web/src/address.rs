//! What each entry of the browser's history shows, so that Back and a reload come back to it.
//!
//! A link or a lesson is in the entry's fragment. A draft or an example is in its state.

use wasm_bindgen::JsValue;

const LESSON: &str = "#lesson=";

#[derive(Clone, Default, PartialEq)]
pub enum Entry {
    /// A link, or a script that is kept nowhere.
    #[default]
    Other,
    Lesson(String),
    /// By its key.
    Draft(String),
    Example(usize),
}

pub fn fragment() -> String {
    gloo::utils::window().location().hash().unwrap_or_default()
}

pub fn page() -> String {
    let address = gloo::utils::window().location().href().unwrap_or_default();
    address.split(['?', '#']).next().unwrap_or_default().into()
}

impl Entry {
    pub fn current() -> Self {
        let state = gloo::utils::history().state().unwrap_or_default();
        match (
            fragment().strip_prefix(LESSON),
            state.as_string(),
            state.as_f64(),
        ) {
            (Some(id), ..) => Self::Lesson(id.into()),
            (_, Some(key), _) => Self::Draft(key),
            (_, _, Some(index)) => Self::Example(index as usize),
            _ => Self::Other,
        }
    }

    /// It takes the place of any link.
    pub fn make_current(&self) {
        let (state, fragment) = match self {
            Self::Other => (JsValue::NULL, String::new()),
            Self::Lesson(id) => (JsValue::NULL, format!("{LESSON}{id}")),
            Self::Draft(key) => (key.into(), String::new()),
            Self::Example(index) => ((*index).into(), String::new()),
        };
        let query = gloo::utils::window()
            .location()
            .search()
            .unwrap_or_default();
        let address = format!("{}{query}{fragment}", page());
        (gloo::utils::history().replace_state_with_url(&state, "", Some(&address))).ok();
    }
}
