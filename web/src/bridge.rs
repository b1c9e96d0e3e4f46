//! What the app imports from `web/js/bridge.ts`.

use js_sys::{Array, Function, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, Element, HtmlElement, HtmlInputElement, Worker};

#[wasm_bindgen(raw_module = "./bridge.js")]
extern "C" {
    pub type Editor;

    #[wasm_bindgen(constructor)]
    pub fn new(host: &HtmlElement, source: &str, read_only: bool, listener: &JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn load(editor: &Editor, file: Option<&str>, text: &str, is_patch: bool);
    #[wasm_bindgen(method)]
    pub fn begin(editor: &Editor, locks_script: bool);
    #[wasm_bindgen(method)]
    pub fn mark(editor: &Editor, marks: JsValue);
    #[wasm_bindgen(method)]
    pub fn reveal(editor: &Editor, span: JsValue);
    #[wasm_bindgen(method)]
    pub fn destroy(editor: &Editor);

    #[wasm_bindgen(js_name = hasFibers)]
    pub fn has_fibers() -> bool;
    #[wasm_bindgen(js_name = startWorker)]
    pub fn start_worker() -> Worker;
    #[wasm_bindgen(js_name = storedReply)]
    pub fn stored_reply(request: &str) -> Option<String>;
    #[wasm_bindgen(js_name = saveFile)]
    pub fn save_file(name: &str, text: &str);
    pub fn focus(selector: &str);
    /// Moves the focus to `selector`, if it was on something that has left the page.
    #[wasm_bindgen(js_name = rescueFocus)]
    pub fn rescue_focus(selector: &str);
    /// Scrolls just far enough to show it.
    pub fn reveal(selector: &str);
    #[wasm_bindgen(js_name = scrollToTop)]
    pub fn scroll_to_top(selector: &str);
    #[wasm_bindgen(js_name = renderMarkdown)]
    pub fn render_markdown(text: &str) -> String;
    /// The root font size, in pixels.
    pub fn rem() -> f64;

    fn copyText(text: &str, done: JsValue);
    fn readDropped(dragged: &DataTransfer, done: JsValue);
    fn readPicked(input: &HtmlInputElement, done: JsValue);
    fn holdLock(name: Option<&str>, granted: JsValue);
    fn watchSize(element: &Element, changed: &JsValue) -> Function;
}

pub fn copy_text(text: &str, done: impl FnOnce(bool) + 'static) {
    copyText(text, Closure::once_into_js(done));
}

/// A file that was dropped or picked.
pub struct Carried {
    /// With its folders, if it came in one.
    pub name: String,
    pub bytes: Vec<u8>,
}

pub fn read_dropped(
    dragged: &DataTransfer,
    done: impl FnOnce(Result<Vec<Carried>, String>) + 'static,
) {
    readDropped(
        dragged,
        Closure::once_into_js(move |read: JsValue| done(carried(&read))),
    );
}

pub fn read_picked(
    input: &HtmlInputElement,
    done: impl FnOnce(Result<Vec<Carried>, String>) + 'static,
) {
    readPicked(
        input,
        Closure::once_into_js(move |read: JsValue| done(carried(&read))),
    );
}

fn carried(read: &JsValue) -> Result<Vec<Carried>, String> {
    if let Some(why) = read.as_string() {
        return Err(why);
    }
    let pairs = Array::from(read).into_iter().map(Array::unchecked_from_js);
    let files = pairs.map(|pair: Array| Carried {
        name: pair.get(0).as_string().unwrap_or_default(),
        bytes: Uint8Array::from(pair.get(1)).to_vec(),
    });
    Ok(files.collect())
}

/// Lets go of the last lock, and takes this one unless another tab has it.
pub fn hold_lock(name: Option<&str>, granted: impl FnOnce() + 'static) {
    holdLock(name, Closure::once_into_js(granted));
}

/// Reports the element's width and height until the result is called.
pub fn watch_size(element: &Element, changed: impl Fn(f64, f64) + 'static) -> Box<dyn FnOnce()> {
    let changed = Closure::<dyn Fn(f64, f64)>::new(changed);
    let stop = watchSize(element, changed.as_ref());
    Box::new(move || {
        stop.call0(&JsValue::NULL).ok();
        drop(changed);
    })
}
