//! One input, indexed and ready for questions.

use photofinish_report::Verdict;

use super::input::{Facts, Input};
use super::race::Evidence;
use super::stuck::Standstill;
use super::timeline::Timeline;

pub struct Case<'a> {
    pub run: Timeline<'a>,
    pub passing: Option<Timeline<'a>>,
    pub standstill: Standstill,
    pub kind: Verdict,
    pub facts: &'a Facts,
}

impl<'a> Case<'a> {
    pub fn of(input: &Input<'a>) -> Self {
        let run = Timeline::new(input.source, input.recording);
        Self {
            passing: (input.passing).map(|passing| Timeline::new(input.source, passing.recording)),
            standstill: Standstill::of(&run, input.kind, input.facts.suspected),
            run,
            kind: input.kind,
            facts: input.facts,
        }
    }

    pub fn evidence(&self) -> Evidence<'_> {
        Evidence {
            run: &self.run,
            passing: self.passing.as_ref(),
            facts: self.facts,
        }
    }
}
