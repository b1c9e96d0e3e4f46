//! Looks for a fix of the bug that is shown. It has an engine of its own, so that the explanation
//! never waits for it.

use std::cell::RefCell;
use std::rc::Rc;

use photofinish_protocol::{FixWatch, Mending, Request};
use photofinish_report::options::Options;
use photofinish_report::world::SCRIPT;
use yew::prelude::*;

use crate::engine::use_engine;
use crate::state::{Action, Store};

/// Gives the callback that stops the search.
#[hook]
pub fn use_fixing(store: &Store, is_offered: bool) -> Callback<()> {
    let engine = use_engine();
    let wanted = store
        .current_fixing()
        .filter(|it| is_offered && it.fixes.is_none())
        .cloned();
    use_effect_with(wanted, {
        let (engine, dispatch) = (engine.clone(), store.dispatcher());
        move |wanted| {
            let Some(fixing) = wanted.clone() else {
                return engine.abandon();
            };
            let request = Request::Fix {
                source: fixing.source.to_string(),
                mending: Mending {
                    name: SCRIPT.into(),
                    wanted: 1,
                    is_broken: fixing.is_broken,
                },
                options: Options {
                    world: fixing.world.to_world(),
                    ..Options::default()
                },
            };
            let watch = RefCell::new(FixWatch::default());
            let hear = move |reply| {
                if let Some(fixes) = watch.borrow_mut().hear(reply) {
                    dispatch.dispatch(Action::Fixed(Rc::new(fixes)));
                }
            };
            engine.send(request, Callback::from(hear));
        }
    });
    (*use_memo((), |()| Callback::from(move |()| engine.stop()))).clone()
}
