//! Schedules written by hand, as pairs of a thread and a marker: `Thread-1:read, Thread-2:read`.
//!
//! A thread waits at each marker that the schedule uses. A pair lets one through, and it goes on
//! until its next marker. Once the pairs are used up, the default policy finishes the run.

use photofinish_report::recording::{self, Recording, State};
use photofinish_report::schedule::{MAX_LENGTH, ScheduleError};
use photofinish_report::{Doubt, Error, Report};
use photofinish_search::{
    Choice, Ending, Guide, Position, Runner, Setup, Symptom, ThreadId, Witness,
};
use photofinish_syntax::markers::{Marker, markers};
use rustc_hash::FxHashMap;

use crate::loaded::{Loaded, error};
use crate::one_run;
use crate::schedules::stored;

/// How many pairs are listed in a report.
const LISTED: usize = 100;

#[derive(Debug, Clone)]
struct Pair {
    thread: ThreadId,
    thread_name: String,
    marker: String,
}

pub fn run(loaded: &mut Loaded<'_, '_>, text: &str) -> Result<Witness, Error> {
    Ok(follow(loaded, text)?.0)
}

pub fn replay(loaded: &mut Loaded<'_, '_>, text: &str) -> Result<Report, Error> {
    let (witness, marshal) = follow(loaded, text)?;
    let lines: Vec<_> = loaded.source.lines().collect();
    let passed = marshal.pairs.iter().zip(&marshal.passed).take(LISTED);
    let mut notes: Vec<_> = (passed.zip(1..))
        .map(|((pair, &line), number)| {
            let (thread, marker) = (&pair.thread_name, &pair.marker);
            let code = lines[line as usize - 1].trim();
            format!("{number}. {thread} passes {marker}, line {line}: {code}")
        })
        .collect();
    let unused = marshal.pairs.get(marshal.passed.len());
    if let Some(pair) = unused {
        let (recording, threads) = loaded.record_threads(&witness)?;
        notes.push(format!(
            "The schedule stalled at pair {}: {} was expected at {}.",
            marshal.passed.len() + 1,
            pair.thread_name,
            pair.marker
        ));
        for (thread, id) in recording.threads.iter().zip(threads) {
            let marker = id.and_then(|id| marshal.waits_at(id));
            notes.extend(
                id.map(|_| format!("{} {}.", thread.name, doing(thread, marker, &recording))),
            );
        }
    }
    let went_wrong = Symptom::of(&witness.run.ending).is_some();
    match unused {
        Some(_) if !went_wrong => Ok(one_run::unfinished(
            loaded,
            &witness,
            Doubt::StalledSchedule,
            notes,
        )),
        _ => one_run::report_on_steered(loaded, witness, notes),
    }
}

fn doing(thread: &recording::Thread, marker: Option<&Marker>, recording: &Recording) -> String {
    let frame = thread.stack.iter().find(|frame| frame.library.is_none());
    let place = frame.map_or(String::new(), |frame| {
        format!(" on line {}", frame.span.line)
    });
    match (&thread.state, marker) {
        (State::Ended, _) => "has ended".into(),
        (_, Some(Marker { name, line })) => format!("waits for its turn at {name}, line {line}"),
        (State::Exiting, _) => "waits for the other threads to end".into(),
        (State::Ready, _) => format!("is ready{place}"),
        (State::Sleeping, _) => format!("is asleep{place}"),
        (State::Spinning { line, .. }, _) => format!("is spinning on line {line}"),
        (State::Blocked { on, .. }, _) => {
            format!("waits for {}{place}", recording.places[on.0 as usize].name)
        }
    }
}

fn follow(loaded: &mut Loaded<'_, '_>, text: &str) -> Result<(Witness, Marshal), Error> {
    if text.len() > MAX_LENGTH {
        return Err(error(ScheduleError::TooLong.to_string(), None));
    }
    let setup = stored::plain_setup(loaded.options.seed);
    let mut runner = Runner::default();
    let whole = Setup {
        stop_at_failure: false,
        ..setup.clone()
    };
    let serial = runner.replay(&mut loaded.script, &whole, &[]);
    let (recording, ids) = loaded.record_threads(&serial)?;
    let threads = recording.threads.iter().zip(ids);
    let threads: Vec<_> = threads
        .filter_map(|(thread, id)| Some((&*thread.name, id?)))
        .collect();
    let mut markers = markers(loaded.source);
    let written = text.split([',', ';', '\n']).map(str::trim);
    let pairs = written.filter(|pair| !pair.is_empty());
    let pairs =
        pairs.map(|pair| read_pair(pair, &threads, &markers).map_err(|why| error(why, None)));
    let pairs: Vec<_> = pairs.collect::<Result<_, _>>()?;
    markers.retain(|marker| pairs.iter().any(|pair| pair.marker == marker.name));
    let marshal = Marshal {
        pairs,
        markers,
        ..Marshal::default()
    };
    let (witness, marshal) = runner.follow(&mut loaded.script, &setup, marshal);
    match witness.run.ending {
        Ending::Error { message, line } => Err(error(message, line)),
        _ => Ok((witness, marshal)),
    }
}

fn read_pair(text: &str, threads: &[(&str, ThreadId)], markers: &[Marker]) -> Result<Pair, String> {
    let Some((name, marker)) = text.rsplit_once(':') else {
        return Err(format!(
            "\"{text}\" is not a thread and a marker. Write pairs such as Thread-1:read, with \
             commas between them."
        ));
    };
    let (name, marker) = (name.trim(), marker.trim());
    if markers.iter().all(|known| known.name != marker) {
        let mut known: Vec<_> = markers.iter().map(|known| &*known.name).collect();
        known.sort_unstable();
        known.dedup();
        return Err(match known.join(", ") {
            known if known.is_empty() => format!(
                "The script has no markers. Put the comment # photofinish: {marker} on the line \
                 that you mean."
            ),
            known => format!("The script has no marker {marker}. Its markers are {known}."),
        });
    }
    // Python adds the target to a default name: `Thread-1 (work)`.
    let is_called = |full: &str| full == name || full.split(" (").next() == Some(name);
    let mut called = threads.iter().filter(|(full, _)| is_called(full));
    match (called.next(), called.next()) {
        (Some(&(_, thread)), None) => Ok(Pair {
            thread,
            thread_name: name.into(),
            marker: marker.into(),
        }),
        (Some(_), Some(_)) => Err(format!(
            "Several threads are named {name}. Give each its own name."
        )),
        (None, _) => {
            let known: Vec<_> = threads.iter().map(|(name, _)| *name).take(20).collect();
            Err(format!(
                "No thread is named {name}. The threads include {}.",
                known.join(", ")
            ))
        }
    }
}

/// Holds threads at their markers, and lets them through in the order of the pairs.
#[derive(Debug, Default)]
struct Marshal {
    pairs: Vec<Pair>,
    markers: Vec<Marker>,
    /// The line of each pair so far.
    passed: Vec<u32>,
    /// The marked line at whose start each thread waits.
    waiting: FxHashMap<ThreadId, u32>,
    /// Where each thread first entered each marked line. Coming back from a call is no new arrival.
    entries: FxHashMap<(ThreadId, u32), (Position, Option<usize>)>,
    stood: FxHashMap<ThreadId, Position>,
}

impl Marshal {
    fn waits_at(&self, thread: ThreadId) -> Option<&Marker> {
        let line = *self.waiting.get(&thread)?;
        self.markers.iter().find(|marker| marker.line == line)
    }

    fn note_arrival(&mut self, thread: ThreadId, position: Position, operation: Option<usize>) {
        let moved = self.stood.insert(thread, position) != Some(position) || operation.is_some();
        if self
            .markers
            .iter()
            .any(|marker| marker.line == position.line)
        {
            let entry = self.entries.entry((thread, position.line));
            if *entry.or_insert((position, operation)) == (position, operation) && moved {
                self.waiting.insert(thread, position.line);
            }
        }
    }
}

impl Guide for Marshal {
    fn pick(&mut self, choice: &Choice<'_>, usual: ThreadId) -> Option<ThreadId> {
        if let Some(at) = choice.at {
            self.note_arrival(choice.last, at.position, choice.operation);
        }
        let is_free =
            |thread: &ThreadId| choice.ready.contains(thread) && !self.waiting.contains_key(thread);
        let let_through = self
            .passed
            .len()
            .checked_sub(1)
            .map(|last| self.pairs[last].thread);
        if let Some(thread) = let_through.filter(|thread| *thread == choice.last && is_free(thread))
        {
            return Some(thread);
        }
        let Some(pair) = self.pairs.get(self.passed.len()) else {
            return Some(usual);
        };
        let names = |line| (self.markers.iter()).any(|m| m.line == line && m.name == pair.marker);
        match self.waiting.get(&pair.thread) {
            Some(&line) if !names(line) => None,
            Some(&line) if choice.ready.contains(&pair.thread) => {
                self.waiting.remove(&pair.thread);
                self.passed.push(line);
                Some(pair.thread)
            }
            _ => [pair.thread, usual]
                .iter()
                .chain(choice.ready)
                .copied()
                .find(is_free),
        }
    }
}
