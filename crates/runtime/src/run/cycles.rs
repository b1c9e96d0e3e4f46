//! A run that is to go once round a cycle, and end there.

use photofinish_program::{Ending, Manner};

use super::RunState;
use super::endings::fingerprint_of_lines;

impl RunState {
    /// Comes before each choice. The threads that move in the cycle end as spinning.
    #[inline]
    pub(super) fn follow_cycle(&mut self) -> Result<(), Ending> {
        let Manner::Cycling(cycle) = self.manner else {
            return Ok(());
        };
        if self.steps == cycle.from {
            for thread in &mut self.threads {
                thread.steps_before_cycle = thread.steps;
            }
        }
        if self.steps != cycle.from.saturating_add(cycle.steps) {
            return Ok(());
        }
        let mut lines = Vec::new();
        for index in 0..self.threads.len() {
            let thread = &self.threads[index];
            if thread.steps > thread.steps_before_cycle {
                lines.push(self.settle_since(index, thread.steps_before_cycle));
            }
        }
        Err(Ending::Hang(fingerprint_of_lines(lines)))
    }
}
