//! A search and what has been spent on it. One that was stopped is kept, so that it can go on.

use std::cell::RefCell;

use photofinish_report::options::{self, Options, Progress};
use photofinish_report::world::{Comparison, World};
use photofinish_runtime::Suspended;
use photofinish_search::{Config, Runner, SamplerSeed, Search, Strategy, ValueSets};
use photofinish_syntax::shown_updates;

use crate::loaded::Loaded;

/// So that a share's seed is none that a user would try next.
const FAR_APART: u64 = 0x9e37_79b9_7f4a_7c15;

pub struct Effort {
    pub search: ValueSets,
    pub runner: Runner,
    /// The seconds that it has had before now.
    pub earlier: f64,
}

struct Paused {
    subject: Subject,
    effort: Effort,
    script: Suspended,
}

/// All that decides which runs a search makes.
type Subject = (String, World, options::Strategy, u64, bool);

thread_local! {
    /// Like the interpreter, it lasts from one request to the next.
    static PAUSED: RefCell<Option<Paused>> = const { RefCell::new(None) };
}

fn subject(loaded: &Loaded<'_, '_>) -> Subject {
    let &Options {
        strategy,
        seed,
        all,
        ..
    } = loaded.options;
    (
        loaded.source.into(),
        loaded.options.world.clone(),
        strategy,
        seed,
        all,
    )
}

impl Effort {
    pub fn new(loaded: &Loaded<'_, '_>) -> Self {
        let options = loaded.options;
        Self {
            search: ValueSets::new(Config {
                all: options.all,
                watched: match options.world.output {
                    Comparison::Ignored => Default::default(),
                    _ => shown_updates(&loaded.source_facts).into(),
                },
                sampler: SamplerSeed(options.seed ^ options.share.wrapping_mul(FAR_APART)),
                ..Config::new(strategy(options), options.seed)
            }),
            runner: Runner::default(),
            earlier: 0.0,
        }
    }

    /// The one that was paused, if it is asked for and fits. It is forgotten either way.
    pub fn resumed(loaded: &mut Loaded<'_, '_>) -> Option<Self> {
        let fits = |paused: &Paused| loaded.options.resume && paused.subject == subject(loaded);
        let Paused {
            mut effort, script, ..
        } = PAUSED.take().filter(fits)?;
        loaded.script.resume(script);
        effort.search.resume();
        Some(effort)
    }

    pub fn pause(self, loaded: &mut Loaded<'_, '_>, seconds: f64) {
        PAUSED.set(Some(Paused {
            subject: subject(loaded),
            effort: Self {
                earlier: seconds,
                ..self
            },
            script: loaded.script.suspend(),
        }));
    }

    pub fn progress(&self, seconds: f64) -> Progress {
        Progress {
            executions: self.search.total(|it| it.results().executions),
            abandoned: self.search.total(|it| it.results().abandoned),
            states: self.search.total(Search::states),
            seconds,
        }
    }
}

fn strategy(options: &Options) -> Strategy {
    match options.strategy {
        options::Strategy::Auto if options.share != 0 => Strategy::Samples,
        options::Strategy::Auto => Strategy::Auto,
        options::Strategy::Dpor => Strategy::Dpor,
        options::Strategy::Pct => Strategy::Pct,
        options::Strategy::Random => Strategy::Random,
        options::Strategy::Reductions => Strategy::Reductions,
    }
}
