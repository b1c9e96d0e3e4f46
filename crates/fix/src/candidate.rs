//! A script with one patch, or with several that were each made for what the last left wrong.

use photofinish_explain::words;
use photofinish_report::{Finding, Report};

use crate::patch::{Guarding, Means, Outcomes, Patch};
use crate::presenting::size;

#[derive(Clone, Default)]
pub struct Candidate {
    pub patches: Vec<Patch>,
    /// Against the original. The less, the sooner it is tried.
    pub size: (usize, usize),
}

impl Candidate {
    pub fn source(&self) -> Option<&str> {
        Some(&self.patches.last()?.source)
    }

    pub fn with(&self, patch: Patch, original: &str) -> Self {
        let (lines, moved) = size(original, &patch.source);
        let patches = Vec::from_iter(self.patches.iter().cloned().chain([patch]));
        let handicap: usize = patches.iter().map(|it| it.handicap).sum();
        Self {
            patches,
            size: (lines + handicap, moved),
        }
    }

    pub fn new_locks(&self) -> Vec<String> {
        let all = self.patches.iter().filter_map(Patch::guarding);
        all.filter(|it| it.is_new)
            .map(|it| it.lock.clone())
            .collect()
    }

    pub fn only_waits(&self) -> bool {
        self.patches.iter().all(|it| it.outcomes == Outcomes::Fewer)
    }

    /// A wait that did not cure the script is no start, and one that only picks an output is no end.
    pub fn can_take(&self, next: &Patch, found: &Report) -> bool {
        let breaks = found.findings.iter().any(Finding::breaks);
        match self.patches.last() {
            Some(last) if last.means == Means::Order => next.means == Means::Order,
            Some(_) => next.means != Means::Order || breaks,
            // Where either order passes, only a value that is not there yet says which was meant.
            None => {
                next.means != Means::Order
                    || breaks
                    || found.findings.iter().any(|it| it.pattern.is_some())
            }
        }
    }

    /// Whether they are two ways to spell one idea.
    pub fn is_like(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.patches[0], &other.patches[0]);
        own.title == theirs.title || own.guarding().is_some() && theirs.guarding().is_some()
    }

    /// Its title and its advice. Patches that widen one lock are told as one.
    pub fn words(&self) -> (String, String) {
        let mut groups: Vec<Vec<&Patch>> = Vec::new();
        for patch in &self.patches {
            let lock = |it: &Patch| it.guarding().map(|it| it.lock.clone());
            let is_own = |group: &&mut Vec<&Patch>| {
                group[0].title == patch.title
                    || lock(patch).is_some() && lock(group[0]) == lock(patch)
            };
            match groups.iter_mut().find(is_own) {
                Some(group) => group.push(patch),
                None => groups.push(vec![patch]),
            }
        }
        let (titles, advice): (Vec<_>, Vec<_>) = groups.iter().map(|it| words_of(it)).unzip();
        (titles.join(". "), advice.join(" "))
    }
}

fn words_of(group: &[&Patch]) -> (String, String) {
    let all: Vec<&Guarding> = group.iter().filter_map(|it| it.guarding()).collect();
    let [first, _, ..] = all[..] else {
        return (group[0].title.clone(), group[0].advice.clone());
    };
    let data = listed(all.iter().map(|it| &it.data));
    let places = listed(all.iter().flat_map(|it| &it.places));
    let lock = if first.is_new {
        "one lock"
    } else {
        &first.spelling
    };
    (
        format!("Guard {data} with {lock}"),
        format!(
            "Hold {} across the uses of {data} that belong together, {places}.",
            first.spelling
        ),
    )
}

fn listed<'a>(items: impl Iterator<Item = &'a String>) -> String {
    let mut distinct = Vec::new();
    for item in items {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    words::list(distinct)
}
