//! The outcomes of a whole walk. Output is no part of a state, or no state that follows a `print`
//! could be met again. An outcome's lines are sorted, so the sum of their digests stands for it.

use photofinish_program::ThreadId;
use rustc_hash::FxHashSet;

use crate::states::graph::{END, Graph, START, State};

/// The most sums that are followed through one state, and the most that are beyond one for each.
const MOST_AT_ONE: u16 = 500;
const MOST_BESIDES: usize = 300_000;

/// A way to reach a state.
struct Way {
    state: State,
    sum: u64,
    /// The index of the way that it goes on from, and its last arc.
    last: Option<(u32, u32)>,
}

/// A path to the end for each outcome, and whether those are all of them.
pub fn paths_to_each(graph: &Graph) -> (Vec<Vec<ThreadId>>, bool) {
    let can_end = graph.can_end();
    let mut ways = vec![Way {
        state: START,
        sum: 0,
        last: None,
    }];
    let (mut known, mut counts) = (FxHashSet::default(), vec![0; graph.states()]);
    let (mut next, mut is_complete) = (0, true);
    while let Some(&Way { state, sum, .. }) = ways.get(next) {
        for index in graph.leaving(state) {
            let arc = &graph.arcs[index as usize];
            let (state, sum) = (arc.to, sum.wrapping_add(arc.output));
            if !can_end[state as usize] || known.contains(&(state, sum)) {
                continue;
            }
            // Two at each state are always followed, which is enough to show a difference.
            let most = if ways.len() < graph.states() + MOST_BESIDES {
                MOST_AT_ONE
            } else {
                2
            };
            if counts[state as usize] >= most {
                is_complete = false;
                continue;
            }
            counts[state as usize] += 1;
            known.insert((state, sum));
            ways.push(Way {
                state,
                sum,
                last: Some((next as u32, index)),
            });
        }
        next += 1;
    }
    let path = |way: &Way| {
        let back = std::iter::successors(way.last, |&(earlier, _)| ways[earlier as usize].last);
        graph.steps_of(Vec::from_iter(back).into_iter().rev().map(|(_, arc)| arc))
    };
    (
        ways.iter()
            .filter(|way| way.state == END)
            .map(path)
            .collect(),
        is_complete,
    )
}
