//! A run's own copy of the disk, and how a call on it becomes a part of the current step.

use std::collections::BTreeMap;
use std::rc::Rc;

use photofinish_program::{Ending, Limit};
use photofinish_report::world::{Comparison, SCRIPT};

use super::{RunState, Voice};
use crate::disk::{Caller, Descriptor, Disk, SystemCall, Told};
use crate::{digest, sources};

/// Steps for which a run goes on after it fails for want of a file, in case another thread makes it.
const PATIENCE: u64 = 20_000;
const MOST_NAMED: usize = 3;

lend!(fn given -> Option<Rc<Disk>> = SCRIPT.disk);

#[derive(Default)]
pub struct Files {
    /// Copied when the run first uses it.
    disk: Option<Box<Disk>>,
    /// The run has failed, and it may only be for want of these.
    wanted: Vec<String>,
    is_changed: bool,
    /// The names that threads have written of themselves.
    voice: Voice,
}

/// Every run begins with this.
fn first_disk() -> Rc<Disk> {
    let make = || {
        let (world, script) = (sources::world(), sources::text(0));
        let script = script.map(|script| (SCRIPT, script.text.clone().into_bytes()));
        let files = world.files.iter();
        let files = files.filter_map(|(name, contents)| Some((name.as_str(), contents.bytes()?)));
        Disk::new(files.chain(script)).into()
    };
    given(|given| given.get_or_insert_with(make).clone())
}

impl RunState {
    /// `None` if the run has not used it.
    pub fn disk(&self) -> Option<&Disk> {
        self.files.disk.as_deref()
    }

    #[inline]
    pub fn has_loose_files(&self) -> bool {
        self.disk().is_some_and(Disk::has_loose_streams)
    }

    #[inline]
    pub fn take_dropped_files(&mut self) -> Vec<Descriptor> {
        (self.files.disk.as_mut()).map_or(Vec::new(), |disk| disk.take_dropped())
    }

    pub fn orders_lines(&self) -> bool {
        self.comparison == Comparison::Ordered
    }

    pub fn ignores_output(&self) -> bool {
        self.comparison == Comparison::Ignored
    }

    /// Makes a call within the current step.
    pub fn call_disk<R>(
        &mut self,
        is_recorded: bool,
        calling: impl FnOnce(&mut SystemCall<'_>) -> R,
    ) -> (R, Vec<Told>) {
        let caller = Caller {
            thread: self.thread().signature,
            clock: i64::try_from(self.clock).unwrap_or(i64::MAX),
            is_alone: self.alone(),
            is_surveyed: self.is_surveyed(),
            is_recorded,
            orders_lines: self.orders_lines(),
        };
        let disk = (self.files.disk).get_or_insert_with(|| Disk::clone(&first_disk()).into());
        let mut call = disk.call(caller);
        let result = calling(&mut call);
        let trace = call.trace;
        for access in trace.accesses.repeat(1 + usize::from(trace.is_coarse)) {
            self.touch_as(access.object, access.part, access.kind);
        }
        self.step.follows_values |= !trace.accesses.is_empty();
        self.step.coarse |= trace.is_coarse;
        self.files.is_changed |= !trace.changes.is_empty();
        trace
            .changes
            .into_iter()
            .for_each(|born| self.changed(born));
        (result, trace.told)
    }

    /// Whether it has done more than look at what is there.
    pub fn has_changed_disk(&self) -> bool {
        self.files.is_changed
    }

    /// The running thread is writing this to a file. Its own name in it is no part of the gist.
    pub fn note_names(&mut self, text: &str, voice: Voice) {
        let known = &mut self.files.voice;
        for (said, known) in [
            (voice.own, &mut known.own),
            (voice.workers, &mut known.workers),
        ] {
            let is_new = |name: &String| text.contains(name) && !known.contains(name);
            known.extend(Vec::from_iter(said.into_iter().filter(is_new)));
        }
    }

    /// The run is about to fail, and is no finding unless it has made one of `paths` by its end.
    pub fn suspect_missing(&mut self, message: &str, paths: Vec<String>) {
        if self.failure.is_some() || self.facts.suspect.is_some() {
            return;
        }
        (self.facts.suspect, self.files.wanted) = (Some(message.to_owned()), paths);
        let (length, is_concurrent) = (self.length, self.actors > 1);
        if let Some(setup) = self.setup.as_mut().filter(|_| is_concurrent) {
            setup.stop_at_failure = false;
            setup.step_bound = setup.step_bound.min(length + PATIENCE);
        }
    }

    /// The part of the outcome that is on the disk.
    pub fn files_left(&self) -> String {
        let outcome = |disk: &Disk| disk.outcome(&first_disk(), self.orders_lines());
        self.disk().map(outcome).unwrap_or_default()
    }

    /// The lines of `files_left` with the writers' names masked. `None` if that changes nothing.
    pub fn gist_of_files(&self, left: &str) -> Option<Vec<String>> {
        let masked = self.files.voice.mask(left)?;
        Some(masked.split('\n').map(Into::into).collect())
    }

    /// Which thread made a temporary file shows in its name, and would not in CPython. The result is a
    /// digest of the lines that had one, or 0.
    pub(super) fn mask_temporary_names(&self, lines: &mut [&mut String]) -> u64 {
        let mut left_out = 0_u64;
        for line in lines {
            let masked = self.disk().map(|it| it.without_temporary_names(line));
            if let Some(masked) = masked.filter(|masked| masked != *line) {
                left_out = left_out.wrapping_add(digest::of_bytes(line.as_bytes()));
                **line = masked;
            }
        }
        left_out
    }

    pub fn changed_files(&self) -> BTreeMap<String, String> {
        let changed = |disk: &Disk| disk.changed_files(&first_disk());
        self.disk().map(changed).unwrap_or_default()
    }

    /// Settles, once the run is over, what is to be said of the files that it did not find.
    pub(super) fn account_for_missing_files(&mut self) {
        let Some(disk) = &self.files.disk else {
            return;
        };
        let missing: Vec<&str> = disk.never_found().collect();
        let is_missing = |path: &String| missing.contains(&path.as_str());
        if !self.files.wanted.iter().all(is_missing) {
            self.facts.suspect = None;
        }
        // One that was cut short might have gone on to make them.
        let is_whole = match self.ending {
            Some(Ending::Finished | Ending::Hang(_) | Ending::Limit(Limit::Steps)) => true,
            Some(Ending::Failed(_)) => self.actors == 1 || !self.files.wanted.is_empty(),
            _ => false,
        };
        let remark = |path: &&str| {
            format!(
                "The script looked for {path}, and did not find it. It has only the files that it \
                 is given: with --file, or by dropping them on the page."
            )
        };
        let named = missing.iter().filter(|_| is_whole).take(MOST_NAMED);
        self.facts.remarks.extend(named.map(remark));
    }
}
