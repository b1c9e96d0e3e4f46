//! Takes files that are dropped or picked, as the script or as its files. A worker unpacks them.

use gloo::events::{EventListener, EventListenerOptions};
use photofinish_protocol::{Reply, Request};
use photofinish_report::link::Link;
use photofinish_report::world::{Contents, SCRIPT, check_size};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::Change;
use super::layout::{Files, is_imported, laid_out};
use crate::address::Entry;
use crate::bridge::{self, Carried};
use crate::course::Lesson;
use crate::engine::Engine;
use crate::opening::open;
use crate::state::{Action, Dispatch, State, Store, notify};

const ARCHIVES: &[&str] = &[".whl", ".zip"];

/// What the reader meant a file for.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Script,
    Files,
    Course,
    /// It was dropped on the page at large.
    Either,
}

pub type Taken = (Aim, Result<Vec<Carried>, String>);

/// Takes what is dropped, and gives the callback for what is picked.
#[hook]
pub fn use_taking(store: &Store, read_only: bool) -> Callback<Taken> {
    let latest = use_mut_ref(|| store.clone());
    *latest.borrow_mut() = store.clone();
    let on_taken = use_callback((), move |(aim, carried): Taken, ()| {
        let store = latest.borrow().clone();
        match carried {
            Ok(carried) => take(carried, aim, &store),
            Err(why) => notify(&store.dispatcher(), why),
        }
    });
    use_effect_with(on_taken.clone(), move |on_taken| {
        let listeners = ["dragover", "drop"].map(|name| {
            let (window, on_taken) = (gloo::utils::window(), on_taken.clone());
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&window, name, options, move |event| {
                let dragged = event.unchecked_ref::<DragEvent>().data_transfer();
                let Some(dragged) = dragged.filter(|it| it.types().includes(&"Files".into(), 0))
                else {
                    return;
                };
                event.prevent_default();
                if name == "drop" && !read_only {
                    let (aim, on_taken) = (aim_of_drop(event), on_taken.clone());
                    bridge::read_dropped(&dragged, move |read| on_taken.emit((aim, read)));
                }
            })
        });
        move || drop(listeners)
    });
    on_taken
}

/// The listener for a file input.
pub fn picker(aim: Aim, on_taken: &Callback<Taken>) -> Callback<Event> {
    let on_taken = on_taken.clone();
    Callback::from(move |event: Event| {
        let (input, on_taken) = (
            event.target_unchecked_into::<HtmlInputElement>(),
            on_taken.clone(),
        );
        bridge::read_picked(&input, move |read| on_taken.emit((aim, read)));
    })
}

fn aim_of_drop(event: &Event) -> Aim {
    let target = event.target_dyn_into::<Element>();
    match target.map(|target| target.closest(".files")) {
        Some(Ok(Some(_))) => Aim::Files,
        _ => Aim::Either,
    }
}

fn take(mut carried: Vec<Carried>, aim: Aim, store: &Store) {
    let dispatch = store.dispatcher();
    if let [only] = &carried[..]
        && (aim == Aim::Course || aim == Aim::Either && has_suffix(&only.name, &[".toml"]))
    {
        let text = str::from_utf8(&only.bytes).map_err(|_| "It is not saved as UTF-8.".into());
        match text.and_then(|it| photofinish_course::read(it).map_err(|it| it.to_string())) {
            Ok(course) => return open(&dispatch, Lesson::open_link(Link::of_course(course), true)),
            Err(why) if aim == Aim::Course => {
                return notify(&dispatch, format!("The file was not opened. {why}"));
            }
            // It is the script's data.
            Err(_) => {}
        }
    }
    if let [only] = &mut carried[..]
        && is_script(&only.name, aim, store)
    {
        let request = Request::Decode(std::mem::take(&mut only.bytes));
        let on_reply = move |reply| match reply {
            Reply::Text(source) => {
                Entry::Other.make_current();
                dispatch.dispatch(Action::OpenScript(source.into()));
            }
            Reply::Refused(why) => notify(&dispatch, format!("The file was not opened. {why}")),
            Reply::Lost(loss) => notify(&dispatch, loss.describe()),
            _ => {}
        };
        return Engine::ask_once(request, on_reply);
    }
    Unpacking {
        engine: Engine::default(),
        dispatch,
        script: store.script.text.clone(),
        // A wheel is laid out already, and may have a namespace package.
        is_installed: carried
            .iter()
            .any(|it| has_suffix(&it.name, &[".whl"]) && !it.name.contains('/')),
        waiting: carried,
        files: Files::new(),
    }
    .go_on();
}

fn has_suffix(name: &str, suffixes: &[&str]) -> bool {
    let name = name.to_ascii_lowercase();
    suffixes.iter().any(|suffix| name.ends_with(suffix))
}

/// Whether a file that came alone is to replace the script.
fn is_script(name: &str, aim: Aim, state: &State) -> bool {
    let script = &state.script;
    let cannot_run = (state.shown.as_ref()).is_some_and(|shown| shown.report.error.is_some());
    match aim {
        _ if name.contains('/') || has_suffix(name, ARCHIVES) => false,
        Aim::Script => true,
        Aim::Files | Aim::Course => false,
        Aim::Either if script.world.files.contains_key(name) => false,
        Aim::Either => match name.strip_suffix(".py") {
            Some(module) => !(cannot_run && is_imported(module, &script.text)),
            None if has_suffix(name, &[".txt"]) || !name.contains('.') => {
                !script.text.contains(name)
            }
            None => has_suffix(name, &[".py", ".pyw", ".ipynb"]),
        },
    }
}

/// Has a worker of its own, so that a second drop does not cut the first one short.
struct Unpacking {
    engine: Engine,
    dispatch: Dispatch,
    script: AttrValue,
    is_installed: bool,
    waiting: Vec<Carried>,
    files: Files,
}

impl Unpacking {
    fn go_on(mut self) {
        // An archive inside a folder is data, like any other file there.
        let is_data = |it: &mut Carried| it.name.contains('/') && has_suffix(&it.name, ARCHIVES);
        while let Some(Carried { name, bytes }) = self.waiting.pop_if(is_data) {
            self.files.insert(name, Contents::of_bytes(bytes));
        }
        let Some(Carried { name, bytes }) = self.waiting.pop() else {
            return self.finish();
        };
        if has_suffix(&name, &[".tar.gz", ".tgz"]) && !name.contains('/') {
            return self.refuse(&format!(
                "{name} is a tar archive. Unpack it and add its folder, or add the package's wheel."
            ));
        }
        let (engine, unpacking) = (self.engine.clone(), std::cell::Cell::new(Some(self)));
        let on_reply = move |reply: Reply| {
            if reply.is_last()
                && let Some(unpacking) = unpacking.take()
            {
                unpacking.hear(reply);
            }
        };
        let contents = Contents::of_bytes(bytes);
        engine.send(Request::Unpack { name, contents }, on_reply.into());
    }

    fn hear(mut self, reply: Reply) {
        match reply {
            Reply::Files(files) => {
                self.files.extend(files);
                let bytes = self.files.values().map(Contents::size).sum();
                match check_size(self.files.len(), bytes) {
                    Ok(()) => self.go_on(),
                    Err(error) => self.refuse(&error.to_string()),
                }
            }
            Reply::Refused(why) => self.refuse(&why),
            Reply::Lost(loss) => self.refuse(&loss.describe()),
            _ => {}
        }
    }

    fn finish(mut self) {
        let files = std::mem::take(&mut self.files);
        let files = match self.is_installed {
            true => Ok(files),
            false => laid_out(files, &self.script),
        };
        match files {
            Err(why) => self.refuse(&why),
            Ok(files) if files.is_empty() => self.refuse("No file was found there."),
            Ok(mut files) => match files.remove(SCRIPT) {
                Some(Contents::Text(script)) => {
                    Entry::Other.make_current();
                    (self.dispatch)
                        .dispatch(Action::OpenProject(script.into(), Change::Add(files)));
                }
                _ => (self.dispatch).dispatch(Action::ChangeFiles(Change::Add(files))),
            },
        }
    }

    fn refuse(self, why: &str) {
        notify(&self.dispatch, format!("Nothing was added. {why}"));
    }
}
