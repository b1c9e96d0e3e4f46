//! The playground. It never runs Python: a worker does, and sends reports for it to show.

mod address;
mod app;
mod bridge;
mod checking;
mod course;
mod draft_list;
mod drafts;
mod editor;
mod embed;
mod engine;
mod exporting;
mod fixing;
mod header;
mod opening;
mod references;
mod result;
mod settings;
mod share;
mod state;
mod storage;
mod words;
mod world;

fn main() {
    let body = gloo::utils::body();
    yew::Renderer::<app::App>::with_root(body.into()).render();
}
