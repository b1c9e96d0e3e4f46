//! What threads are called: in full at the head of a column, and briefly in a sentence.

use std::ops::Deref;

use photofinish_report::recording::{Naming, Thread, ThreadIndex};
use rustc_hash::FxHashMap;

use super::listing::Listing;
use super::words;
use crate::diagnose::{Party, Timeline};

const LONGEST_NAME: usize = 60;
const LONGEST_FUNCTION: usize = 40;

/// A timeline whose threads and places can be spoken of.
pub struct Named<'a> {
    timeline: &'a Timeline<'a>,
    pub listing: Listing<'a>,
    /// The run that this one is compared with.
    pub passing: Option<Box<Named<'a>>>,
    /// Each thread's full name and its short one, both unique.
    names: Vec<(String, String)>,
}

impl<'a> Deref for Named<'a> {
    type Target = Timeline<'a>;

    fn deref(&self) -> &Timeline<'a> {
        self.timeline
    }
}

impl<'a> Named<'a> {
    pub fn new(timeline: &'a Timeline<'a>, passing: Option<&'a Timeline<'a>>) -> Self {
        Self {
            timeline,
            listing: Listing(timeline.source),
            passing: passing.map(|passing| Self::new(passing, None).into()),
            names: unique(&timeline.recording.threads),
        }
    }

    /// "thread", or "task" in a script that has no others.
    pub fn actor(&self) -> &'static str {
        words::actor(self.usual_flavour())
    }

    pub fn full_name(&self, thread: ThreadIndex) -> &str {
        &self.names[thread.0 as usize].0
    }

    pub fn name(&self, thread: ThreadIndex) -> &str {
        &self.names[thread.0 as usize].1
    }

    pub fn party(&self, party: Party) -> &str {
        match party {
            Party::Here(thread) => self.name(thread),
            Party::InPassingRun(thread) => {
                (self.passing.as_ref()).map_or("another thread", |passing| passing.name(thread))
            }
        }
    }

    /// The short name of the event's thread.
    pub fn who(&self, at: usize) -> &str {
        self.name(self.events[at].thread)
    }

    /// The name of what the event touched.
    pub fn what(&self, at: usize) -> &'a str {
        self.place_of(at).map_or("", |place| &place.name)
    }

    /// The name of the event's method or built-in; empty if it has none.
    pub fn method(&self, at: usize) -> &'a str {
        self.call(at).map_or("", |call| call.name())
    }

    /// ` on line 3`
    pub fn on_line(&self, at: usize) -> String {
        words::on_line(self.line(at))
    }
}

/// What a story calls each thread.
pub fn thread_names(threads: &[Thread]) -> Vec<String> {
    unique(threads).into_iter().map(|it| it.1).collect()
}

fn unique(threads: &[Thread]) -> Vec<(String, String)> {
    let mut seen = FxHashMap::<String, usize>::default();
    let names = |thread: &Thread| {
        let (mut short, detail) = parts(thread);
        while let Some(uses) = seen.get_mut(&short) {
            *uses += 1;
            short = format!("{short} #{uses}");
        }
        seen.insert(short.clone(), 1);
        let full = detail.map_or(short.clone(), |detail| format!("{short} ({detail})"));
        (full, short)
    };
    threads.iter().map(names).collect()
}

/// The short name, and what the full one adds in brackets.
fn parts(thread: &Thread) -> (String, Option<String>) {
    let name = words::clip(&thread.name, LONGEST_NAME);
    match &thread.naming {
        _ if name != thread.name => (name, None),
        Naming::Plain => (name, None),
        Naming::WithTarget { stem, target } => (stem.clone(), Some(target.clone())),
        Naming::Numbered { function } => (
            name,
            function
                .as_ref()
                .map(|it| words::clip(it, LONGEST_FUNCTION)),
        ),
        Naming::Worker { pool: 0, number } => (format!("Worker-{number}"), Some(name)),
        Naming::Worker { pool, number } => (format!("Worker-{pool}_{number}"), Some(name)),
    }
}
