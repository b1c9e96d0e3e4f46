//! What a run must do to show the same thing as another.

use photofinish_program::{Ending, Run};

use crate::findings::symptom::Symptom;
use crate::running::witness::Witness;

#[derive(Debug, Clone, Copy)]
pub enum Goal<'a> {
    Shows(Symptom),
    Finishes,
    Prints(&'a str),
    PrintsOtherThan(&'a str),
}

impl<'a> Goal<'a> {
    /// To end exactly as `witness` did.
    pub fn of(witness: &'a Witness) -> Self {
        let run = &witness.run;
        Symptom::of(&run.ending).map_or(Self::Prints(&run.outcome), Self::Shows)
    }

    pub fn is_met_by(self, run: &Run) -> bool {
        let finished = run.ending == Ending::Finished;
        match self {
            Self::Shows(symptom) => Symptom::of(&run.ending) == Some(symptom),
            Self::Finishes => finished,
            Self::Prints(outcome) => finished && run.outcome == outcome,
            Self::PrintsOtherThan(outcome) => finished && run.outcome != outcome,
        }
    }
}
