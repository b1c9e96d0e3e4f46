//! The engine as a Web Worker. `js/worker.ts` loads it, and calls [`answer`] for each request.

mod stepping;

use photofinish_engine::Host;
use photofinish_report::Report;
use photofinish_report::options::Progress;
use photofinish_report::worker::{Reply, Request};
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

// A raw import, as a call that suspends must have no JavaScript frame above it.
#[allow(unsafe_code)]
#[link(wasm_import_module = "./fibers.js")]
unsafe extern "C" {
    /// Lets the worker read its messages, and tells whether one asked it to stop.
    safe fn stop_requested() -> bool;
}

fn main() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

/// Takes no argument and returns nothing, so that the raw export can run as fiber 0.
#[wasm_bindgen]
pub fn answer() {
    let request = serde_json::from_str(&take_request()).expect("the page sends only requests");
    send(&Reply::Started);
    let reply = reply_to(request);
    if core::arch::wasm32::memory_size::<0>() > MOST_PAGES_KEPT {
        send(&Reply::Bloated);
    }
    send(&reply);
}

fn reply_to(request: Request) -> Reply {
    let page = &mut Page;
    match request {
        Request::Check { source, options } => {
            Reply::Report(photofinish_engine::check(&source, &options, page).into())
        }
        Request::Replay {
            source,
            schedule,
            options,
        } => Reply::Report(photofinish_engine::replay(&source, &schedule, &options, page).into()),
        Request::Choices { source, schedule } => stepping::choices(&source, &schedule),
        Request::Step {
            source,
            schedule,
            choices,
            since,
            by_line,
        } => stepping::step(&source, schedule.as_deref(), &choices, since, by_line),
        Request::Xref(source) => photofinish_syntax::xref::xref(&source).map_or_else(
            |error| Reply::Refused(error.message),
            |xref| Reply::Xref(xref.into()),
        ),
        Request::Decode(bytes) => photofinish_syntax::paste::decode(&bytes)
            .map_or_else(|error| Reply::Refused(error.message), Reply::Text),
    }
}

fn send(reply: &Reply) {
    post(&serde_json::to_string(reply).expect("a reply is plain data"));
}

struct Page;

impl Host for Page {
    fn clock(&self) -> fn() -> f64 {
        seconds
    }

    fn progress(&mut self, progress: Progress) {
        send(&Reply::Progress(progress));
    }

    fn partial(&mut self, report: &Report) {
        send(&Reply::Partial(report.clone().into()));
    }

    fn keep_going(&mut self) -> bool {
        !stop_requested()
    }
}
