//! What the app imports from `web/js/bridge.ts`.

use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::{Element, File, HtmlElement, Worker};

#[wasm_bindgen(raw_module = "./bridge.js")]
extern "C" {
    pub type Editor;

    #[wasm_bindgen(constructor)]
    pub fn new(host: &HtmlElement, source: &str, read_only: bool, listener: &JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn load(editor: &Editor, source: &str);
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
    #[wasm_bindgen(js_name = saveFile)]
    pub fn save_file(name: &str, text: &str);
    pub fn focus(selector: &str);
    /// Moves the focus to `selector`, if it was on something that has left the page.
    #[wasm_bindgen(js_name = rescueFocus)]
    pub fn rescue_focus(selector: &str);
    /// The root font size, in pixels.
    pub fn rem() -> f64;

    fn copyText(text: &str, done: JsValue);
    fn readFile(file: &File, done: JsValue);
    fn fetchAsset(name: &str, done: JsValue);
    fn watchSize(element: &Element, changed: &JsValue) -> Function;
}

pub fn copy_text(text: &str, done: impl FnOnce(bool) + 'static) {
    copyText(text, Closure::once_into_js(done));
}

pub fn read_file(file: &File, done: impl FnOnce(Result<Vec<u8>, String>) + 'static) {
    let done = move |read: JsValue| {
        done(
            read.as_string()
                .map_or_else(|| Ok(js_sys::Uint8Array::from(read).to_vec()), Err),
        );
    };
    readFile(file, Closure::once_into_js(done));
}

pub fn fetch_asset(name: &str, done: impl FnOnce(Option<String>) + 'static) {
    fetchAsset(name, Closure::once_into_js(done));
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
