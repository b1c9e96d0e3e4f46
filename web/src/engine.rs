//! Carries the protocol to a worker, which serves the latest request, and is replaced when it crashes
//! or will not stop. Until there is one, a request that the build has answered needs none.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use photofinish_protocol::{Loss, Reply, Request};
use wasm_bindgen::JsCast;
use web_sys::{Event, MessageEvent, Worker};
use yew::{Callback, hook, use_memo};

use crate::bridge;

/// How long a worker has to answer Stop.
const PATIENCE_MS: u32 = 120;
/// How much longer it has while nothing else needs it, since a search that can go on dies with it.
const LINGER_MS: u32 = 5_000;

#[derive(Clone, Default)]
pub struct Engine(Rc<RefCell<Inner>>);

#[derive(Default)]
struct Inner {
    worker: Option<Live>,
    current: Option<Current>,
    next: Option<(Request, Callback<Reply>)>,
}

struct Live {
    worker: Worker,
    bloated: bool,
    _listeners: [EventListener; 2],
}

struct Current {
    /// `None` once a later request has made the answer useless.
    on_reply: Option<Callback<Reply>>,
    /// Seconds that the worker has, once it has started.
    patience: Option<f64>,
    stopping: Option<Stopping>,
    deadline: Option<Timeout>,
}

/// In order of urgency. Asking again as urgently, as each keystroke may, must not put off the deadline.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stopping {
    /// The search may be taken up again.
    Paused,
    Abandoned,
}

/// An engine of the component's own, whose worker starts with the first request.
#[hook]
pub fn use_engine() -> Engine {
    (*use_memo((), |()| Engine::default())).clone()
}

impl Engine {
    /// `on_reply` hears replies up to a last one, unless another request comes first.
    pub fn send(&self, request: Request, on_reply: Callback<Reply>) {
        self.silence();
        self.ask_to_stop(match request.options().resume {
            true => Stopping::Paused,
            false => Stopping::Abandoned,
        });
        self.0.borrow_mut().next = Some((request, on_reply));
        self.start_next();
    }

    /// Gives a request a worker of its own, which lives until it has answered.
    pub fn ask_once(request: Request, on_reply: impl Fn(Reply) + 'static) {
        let engine = Self::default();
        let kept = engine.clone();
        let on_reply = move |reply| {
            let _ = &kept;
            on_reply(reply);
        };
        engine.send(request, on_reply.into());
    }

    /// Stops the current request, and drops its replies.
    pub fn abandon(&self) {
        self.silence();
        self.0.borrow_mut().next = None;
        self.ask_to_stop(Stopping::Abandoned);
    }

    /// Ends its worker at once, unheard.
    pub fn end(&self) {
        drop(self.0.take());
    }

    /// Brings on the latest request's last reply.
    pub fn stop(&self) {
        let next = self.0.borrow_mut().next.take();
        if let Some((_, on_reply)) = next {
            on_reply.emit(Reply::Lost(Loss::Stopped));
        }
        self.ask_to_stop(Stopping::Paused);
    }

    /// Gives whoever would have heard the current request's replies.
    fn silence(&self) -> Option<Callback<Reply>> {
        self.0.borrow_mut().current.as_mut()?.on_reply.take()
    }

    fn ask_to_stop(&self, how: Stopping) {
        let Inner {
            worker: Some(live),
            current: Some(current),
            ..
        } = &mut *self.0.borrow_mut()
        else {
            return;
        };
        if current.stopping.is_none() {
            live.worker.post_message(&"stop".into()).ok();
        }
        if current.stopping < Some(how) {
            current.stopping = Some(how);
            current.deadline = Some(match how {
                Stopping::Paused => self.linger_after(PATIENCE_MS),
                Stopping::Abandoned => self.lose_after(PATIENCE_MS, Loss::Stopped),
            });
        }
    }

    /// Answers for a worker that is slow to stop, and lets it finish unheard.
    fn linger_after(&self, milliseconds: u32) -> Timeout {
        let engine = Rc::downgrade(&self.0);
        Timeout::new(milliseconds, move || {
            let Some(engine) = engine.upgrade().map(Engine) else {
                return;
            };
            if let Some(current) = &mut engine.0.borrow_mut().current {
                current.deadline = Some(engine.lose_after(LINGER_MS, Loss::Stopped));
            }
            if let Some(on_reply) = engine.silence() {
                on_reply.emit(Reply::Lost(Loss::Stopped));
            }
        })
    }

    fn start_next(&self) {
        let inner = &mut *self.0.borrow_mut();
        if inner.current.is_some() {
            return;
        }
        let Some((request, on_reply)) = inner.next.take() else {
            return;
        };
        let text = serde_json::to_string(&request).expect("a request is plain data");
        let stored = (inner.worker.is_none()).then(|| bridge::stored_reply(&text));
        let stored = stored
            .flatten()
            .and_then(|it| serde_json::from_str(&it).ok());
        let deadline = stored.map(|reply| self.deliver_after(0, reply));
        if deadline.is_none() {
            let live = inner.worker.get_or_insert_with(|| self.spawn());
            live.worker.post_message(&text.into()).ok();
        }
        inner.current = Some(Current {
            on_reply: Some(on_reply),
            patience: request.patience(),
            stopping: None,
            deadline,
        });
    }

    fn spawn(&self) -> Live {
        let worker = bridge::start_worker();
        let listen = |name: &'static str, read: fn(&Event) -> Reply| {
            let engine = Rc::downgrade(&self.0);
            EventListener::new(&worker, name, move |event| deliver(&engine, read(event)))
        };
        let _listeners = [
            listen("message", |event| {
                let text = event.unchecked_ref::<MessageEvent>().data().as_string();
                serde_json::from_str(&text.unwrap_or_default())
                    .unwrap_or_else(|error| Reply::Lost(Loss::Crash(error.to_string())))
            }),
            listen("error", |_| {
                Reply::Lost(Loss::Download("its worker did not start".into()))
            }),
        ];
        Live {
            worker,
            bloated: false,
            _listeners,
        }
    }

    fn lose_after(&self, milliseconds: u32, loss: Loss) -> Timeout {
        self.deliver_after(milliseconds, Reply::Lost(loss))
    }

    fn deliver_after(&self, milliseconds: u32, reply: Reply) -> Timeout {
        let engine = Rc::downgrade(&self.0);
        Timeout::new(milliseconds, move || deliver(&engine, reply))
    }
}

fn deliver(engine: &Weak<RefCell<Inner>>, reply: Reply) {
    let Some(engine) = engine.upgrade().map(Engine) else {
        return;
    };
    let on_reply = {
        let inner = &mut *engine.0.borrow_mut();
        inner.worker.take_if(|live| {
            live.bloated |= matches!(reply, Reply::Bloated);
            matches!(reply, Reply::Lost(_)) || (live.bloated && reply.is_last())
        });
        let Some(current) = &mut inner.current else {
            return;
        };
        if matches!(reply, Reply::Started) && current.stopping.is_none() {
            let overrun = |seconds| engine.lose_after((seconds * 1000.0) as u32, Loss::Overran);
            current.deadline = current.patience.map(overrun);
        }
        let on_reply = current.on_reply.clone();
        if reply.is_last() {
            inner.current = None;
        }
        on_reply
    };
    engine.start_next();
    if let Some(on_reply) = on_reply {
        on_reply.emit(reply);
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
