//! What a survey needs to know of the current step, and that its accesses do not tell.

use photofinish_program::Access;

use super::RunState;

#[derive(Debug, Default)]
pub struct Trail {
    /// The sum of a digest of each line that it finished.
    pub output: u64,
    pub works: bool,
    pub turns_for_ever: bool,
    /// Something has happened that a survey cannot describe.
    pub is_obscure: bool,
}

impl RunState {
    /// Those of the current step, and its line if it is coarse.
    pub fn accesses(&self) -> (&[Access], Option<u32>) {
        let line = self.step.point.position.line;
        (&self.step.accesses, self.step.coarse.then_some(line))
    }
}
