//! What a run must do to show the same thing as another.

use photofinish_program::{Ending, Outcome, Run};

use crate::findings::symptom::Symptom;
use crate::running::witness::Witness;

#[derive(Debug, Clone, Copy)]
pub enum Goal<'a> {
    Shows(Symptom),
    Finishes,
    Prints(&'a Outcome),
    PrintsOtherThan(&'a Outcome),
}

impl<'a> Goal<'a> {
    /// To end exactly as `witness` did.
    pub fn of(witness: &'a Witness) -> Self {
        let run = &witness.run;
        Symptom::of(&run.ending).map_or(Self::Prints(&run.outcome), Self::Shows)
    }

    /// To differ from `usual` as `witness` does. Where the clock may show, any run could differ.
    pub fn differing(witness: &'a Witness, usual: &'a Outcome) -> Self {
        if witness.setup.hold_up.is_some() || witness.run.read_clock {
            Self::of(witness)
        } else {
            Self::PrintsOtherThan(usual)
        }
    }

    pub fn is_met_by(self, run: &Run) -> bool {
        let finished = run.ending == Ending::Finished;
        match self {
            _ if run.supposed.is_some() => false,
            Self::Shows(symptom) => Symptom::of(&run.ending) == Some(symptom),
            Self::Finishes => finished,
            Self::Prints(outcome) => finished && run.outcome.is_like(outcome),
            Self::PrintsOtherThan(outcome) => finished && !run.outcome.is_like(outcome),
        }
    }
}
