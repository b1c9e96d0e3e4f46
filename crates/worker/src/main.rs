//! The engine as a Web Worker. `js/worker.ts` loads it, and calls [`answer`] for each request.

use photofinish_engine::{Host, SHELF};
use photofinish_protocol::Reply;
use wasm_bindgen::prelude::*;

/// 256 MiB, in WebAssembly's pages.
const MOST_PAGES_KEPT: usize = 4096;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    fn take_request() -> String;
    fn post(reply: &str);
    fn panicked(message: &str);
    fn seconds() -> f64;
}

#[wasm_bindgen(raw_module = "./shelf.js")]
extern "C" {
    fn want_modules(indexes: &[u32]);
    fn take_module(index: u32) -> Vec<u8>;
}

/// `web/tools/bundle.js` takes this section out of the engine, and makes files of it.
#[allow(unsafe_code)]
#[unsafe(link_section = "shelf")]
#[allow(dead_code, reason = "only the bundler reads it")]
static SHELVED: [u8; SHELF.len()] = *SHELF.first_chunk().expect("all of it");

// Raw imports, as a call that suspends must have no JavaScript frame above it.
#[allow(unsafe_code)]
#[link(wasm_import_module = "./fibers.js")]
unsafe extern "C" {
    /// Lets the worker read its messages, and tells whether one asked it to stop.
    safe fn stop_requested() -> bool;
    /// Returns once that module is at hand. If it cannot be fetched, the worker is lost.
    safe fn await_module(index: u32);
}

fn main() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
    photofinish_engine::fetch_modules_with(|index, others| {
        want_modules(others);
        await_module(index);
        take_module(index)
    });
}

/// Takes no argument and returns nothing, so that the raw export can run as fiber 0.
#[wasm_bindgen]
pub fn answer() {
    let request = serde_json::from_str(&take_request()).expect("the page sends only requests");
    photofinish_engine::serve(request, &mut Page);
}

/// The first request would do it otherwise.
#[wasm_bindgen]
pub fn start_interpreter() {
    photofinish_engine::start_interpreter();
}

struct Page;

impl Host for Page {
    fn clock(&self) -> fn() -> f64 {
        seconds
    }

    fn send(&mut self, reply: Reply) {
        // A search that can go on lives in this memory.
        let is_needed = matches!(&reply, Reply::Report(report) if report.search.can_go_on);
        if reply.is_last() && !is_needed && core::arch::wasm32::memory_size::<0>() > MOST_PAGES_KEPT
        {
            self.send(Reply::Bloated);
        }
        post(&serde_json::to_string(&reply).expect("a reply is plain data"));
    }

    fn keep_going(&mut self) -> bool {
        !stop_requested()
    }
}
