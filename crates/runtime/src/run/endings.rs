//! How a run ends.

use photofinish_program::{Ending, Fingerprint, Limit};

use super::{RunState, Wait};
use crate::digest;

impl RunState {
    /// The first ending stands.
    pub fn end(&mut self, ending: Ending) {
        if self.ending.is_some() {
            return;
        }
        self.report_step();
        self.facts.endless_loop = self.endless_loop();
        if let (Some(scheduler), true) = (&self.scheduler, self.concurrent()) {
            scheduler.borrow_mut().ended(&self.pending(true));
        }
        self.ending = Some(match (ending, self.failure) {
            _ if self.step.is_void => Ending::Void,
            (ending @ (Ending::Error { .. } | Ending::Void | Ending::Stopped), _) => ending,
            (_, Some(failure)) => Ending::Failed(failure),
            // A cycle among some threads is a deadlock, whatever became of the rest.
            (ending @ (Ending::Finished | Ending::Hang(_) | Ending::Limit(Limit::Steps)), None) => {
                self.lock_cycle()
                    .map_or(ending, |cycle| Ending::Deadlock(self.fingerprint(cycle)))
            }
            (ending, None) => ending,
        });
    }

    /// The ending of a run in which nothing more can change.
    pub(super) fn stuck(&self) -> Ending {
        let all = 0..self.threads.len();
        let sleepers = self.deadlines().map(|(_, index)| index);
        let spinners = all
            .clone()
            .filter(|&index| self.threads[index].wait == Wait::Spin);
        let loops = spinners
            .chain(sleepers)
            .filter_map(|index| self.spinning_on(index));
        let loops: Vec<u32> = loops.map(|(line, _)| line).collect();
        if !loops.is_empty() {
            return Ending::Hang(fingerprint_of_lines(loops));
        }
        let blocked = all.filter(|&index| self.threads[index].wait != Wait::Ended);
        Ending::Deadlock(self.fingerprint(self.lock_cycle().unwrap_or_else(|| blocked.collect())))
    }

    fn fingerprint(&self, threads: Vec<usize>) -> Fingerprint {
        let lines = threads
            .into_iter()
            .map(|index| self.threads[index].position.line);
        fingerprint_of_lines(lines.collect())
    }

    /// Two or more threads that each wait, with no timeout, for a lock that the next one holds.
    fn lock_cycle(&self) -> Option<Vec<usize>> {
        let waits_on = |index: usize| match self.threads[index].wait {
            Wait::Gate {
                gate,
                deadline: None,
                ..
            } => self.gates[gate.0 as usize].holder,
            _ => None,
        };
        (0..self.threads.len()).find_map(|first| {
            let chain = std::iter::successors(waits_on(first), |&holder| waits_on(holder));
            let chain: Vec<usize> = chain.take(self.threads.len()).collect();
            let last = chain.iter().position(|&holder| holder == first)?;
            (last > 0).then(|| chain[..=last].to_vec())
        })
    }
}

pub(super) fn fingerprint_of_lines(mut lines: Vec<u32>) -> Fingerprint {
    lines.sort_unstable();
    lines.dedup();
    Fingerprint(lines.into_iter().map(u64::from).fold(0, digest::mix) as u32)
}
