//! Steps through a run, for time travel and for playing the scheduler. No state is kept between
//! calls: each makes the run again from its start.
//!
//! A thread is named by its index in [`Recording::threads`].

use photofinish_report::options::Options;
use photofinish_report::recording::Recording;
use photofinish_report::source::Source;
use photofinish_report::{Error, Report};
use photofinish_search::{Choice, Edition, Ending, Guide, Runner, Setup, ThreadId, Witness};

use crate::loaded::{Loaded, error, with_loaded};
use crate::schedules::{Notation, counted, named, stored};
use crate::{cut_short, one_run};

#[derive(Debug, Clone)]
pub struct Stepped<T> {
    /// As they were made, with those that finished a line.
    pub choices: Vec<u32>,
    /// The threads that could go next.
    pub ready: Vec<u32>,
    /// What was made of the recording, which has each thread's state and stack as they now stand.
    pub view: T,
    /// If the run has ended.
    pub report: Option<Report>,
}

/// The thread that takes each step of the run that `schedule` names.
pub fn choices(source: &str, schedule: &str, options: &Options) -> Result<Vec<u32>, Error> {
    with_loaded(source, options, |loaded| {
        let witness = match Notation::of(schedule) {
            Notation::Named => named::run(loaded, schedule)?,
            Notation::Counted => counted::run(loaded, schedule)?,
            Notation::Stored => {
                let stored = loaded.read_schedule(schedule)?;
                Runner::default().replay(&mut loaded.script, &stored.setup, &stored.switches)
            }
        };
        let (_, threads) = loaded.record_threads(&witness)?;
        Ok(taken(&witness, &threads))
    })
}

/// Makes `choices` and stops. With `by_line`, the last thread first finishes its line if it can.
/// `schedule` gives only the edition, the values, the hold-up and the step bound. `viewing` makes what is wanted
/// of the recording and the tidied source.
pub fn step<T: Send>(
    source: &str,
    schedule: Option<&str>,
    choices: &[u32],
    by_line: bool,
    options: &Options,
    viewing: impl FnOnce(&Recording, &Source) -> T + Send,
) -> Result<Stepped<T>, Error> {
    with_loaded(source, options, |loaded| {
        let Steered {
            witness,
            ready,
            recording,
            threads,
        } = steer(loaded, schedule, choices, by_line)?;
        let choices = taken(&witness, &threads);
        let report = match witness.run.ending {
            Ending::Stopped => None,
            _ => Some(one_run::report_on_steered(loaded, witness, Vec::new())?),
        };
        Ok(Stepped {
            choices,
            ready: ready
                .iter()
                .map(|&thread| index(&threads, thread))
                .collect(),
            view: viewing(&recording, &loaded.source_facts),
            report,
        })
    })
}

/// A run that has made some choices, and stopped.
pub struct Steered {
    pub witness: Witness,
    ready: Vec<ThreadId>,
    recording: Recording,
    /// By their indexes. A task has none.
    pub threads: Vec<Option<ThreadId>>,
}

pub fn steer(
    loaded: &mut Loaded<'_, '_>,
    schedule: Option<&str>,
    choices: &[u32],
    by_line: bool,
) -> Result<Steered, Error> {
    let is_stored = |text: &&str| Notation::of(text) == Notation::Stored;
    let mut setup = match schedule {
        Some(text) if is_stored(&text) => loaded.read_schedule(text)?.setup,
        Some(_) => stored::plain_setup(loaded.options.seed),
        // Links hold choices that were counted with no schedule to name an edition.
        None => Setup {
            edition: Edition::First,
            ..stored::plain_setup(loaded.options.seed)
        },
    };
    // Tasks have indexes too, so a thread's is known only once a run has got as far as it.
    let mut threads = vec![Some(ThreadId::MAIN)];
    loop {
        let known = |&index: &u32| threads.get(index as usize).copied().flatten();
        let wanted: Vec<_> = choices.iter().map_while(known).collect();
        let complete = wanted.len() == choices.len();
        let guide = Chosen::new(wanted, by_line && complete);
        let (witness, guide) = Runner::default().follow(&mut loaded.script, &setup, guide);
        if cut_short::is_in_vain(loaded, &witness) {
            setup = cut_short::without_cut(&setup);
            continue;
        }
        let (recording, seen) = loaded.record_threads(&witness)?;
        let learnt = seen.len() > threads.len();
        threads = seen;
        if complete && guide.wanted.len() == 0 && !guide.refused {
            return Ok(Steered {
                witness,
                ready: guide.ready,
                recording,
                threads,
            });
        }
        if complete || !learnt {
            return Err(error(
                "Those steps do not fit this script. Start again.",
                None,
            ));
        }
    }
}

fn index(threads: &[Option<ThreadId>], thread: ThreadId) -> u32 {
    let index = threads.iter().position(|&known| known == Some(thread));
    index.expect("a recording has every thread of its run") as u32
}

pub fn taken(witness: &Witness, threads: &[Option<ThreadId>]) -> Vec<u32> {
    let stints = witness.stints.iter();
    stints
        .flat_map(|stint| std::iter::repeat_n(index(threads, stint.thread), stint.steps as usize))
        .collect()
}

struct Chosen {
    wanted: std::vec::IntoIter<ThreadId>,
    by_line: bool,
    /// The line that each thread last stood on.
    lines: rustc_hash::FxHashMap<ThreadId, u32>,
    ready: Vec<ThreadId>,
    refused: bool,
}

impl Chosen {
    fn new(wanted: Vec<ThreadId>, by_line: bool) -> Self {
        Self {
            by_line: by_line && !wanted.is_empty(),
            wanted: wanted.into_iter(),
            lines: Default::default(),
            ready: Vec::new(),
            refused: false,
        }
    }
}

impl Guide for Chosen {
    fn pick(&mut self, choice: &Choice<'_>, _: ThreadId) -> Option<ThreadId> {
        let line = choice.at.map_or(0, |at| at.position.line);
        let same_line = self.lines.insert(choice.last, line) == Some(line);
        if let Some(thread) = self.wanted.next() {
            self.refused = !choice.ready.contains(&thread);
            return (!self.refused).then_some(thread);
        }
        if self.by_line && same_line && choice.can_continue {
            return Some(choice.last);
        }
        self.ready = choice.ready.to_vec();
        None
    }
}
