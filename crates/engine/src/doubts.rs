//! Why a search is no proof, as a report has it.

use photofinish_report::Doubt;
use photofinish_search::{Limit, Unproved, ValueSets};

/// `stop` is what ended the search from outside, if anything did.
pub fn of_search(search: &ValueSets, stop: Option<Doubt>) -> Vec<Doubt> {
    let lasting = match search.unproved() {
        None => return Vec::new(),
        Some(Unproved::Unfinished) if stop.is_some() => None,
        Some(Unproved::Unfinished) if search.bugs().is_empty() => Some(Doubt::Unfinished),
        Some(Unproved::Unfinished) => Some(Doubt::StoppedAtBug),
        Some(Unproved::Sampled) => Some(Doubt::Sampled),
        Some(Unproved::Diverged) => Some(Doubt::Diverged),
        Some(Unproved::TooLarge) => Some(Doubt::TooLarge),
        Some(Unproved::Coarse(line)) => Some(Doubt::Coarse(line)),
        Some(Unproved::Untracked(clause)) => Some(Doubt::Untracked(clause)),
        Some(Unproved::HiddenWait) => Some(Doubt::HiddenWait),
        Some(Unproved::Contradicted) => Some(Doubt::Contradicted),
        Some(Unproved::BacksOff) => Some(Doubt::BacksOff),
        Some(Unproved::NeverEnds) => Some(Doubt::NeverEnds),
        Some(Unproved::Limit(limit)) => Some(of_limit(limit)),
    };
    lasting.into_iter().chain(stop).collect()
}

pub fn of_limit(limit: Limit) -> Doubt {
    match limit {
        Limit::Steps => Doubt::StepLimit,
        Limit::Threads => Doubt::ThreadLimit,
    }
}
