//! What the cycles of a whole walk say of runs that never end.
//!
//! A cycle is *fair* if every thread that is willing at any point of it also moves in it. A *knot* is
//! a set of arcs in which each can be reached from each. Within a fair knot some cycle is fair.
//!
//! Invariant: a knot that starves a thread can only hold a fair cycle among those of its arcs on
//! which that thread is never willing. So dropping the others, and looking again, misses none.
//!
//! A thread spins on a flag that another is ready to set. That is a cycle, but the other is willing
//! all the while and never moves, so it is no livelock.

use std::collections::VecDeque;

use photofinish_program::{Cycle, ThreadId};
use rustc_hash::FxHashMap;

use crate::states::graph::{Arc, END, Graph, START, State};
use crate::states::model::{Crowd, only};

/// The arcs that are on some cycle, in order. Those that no cycle leads to are peeled off first.
pub fn cyclic_arcs(graph: &Graph) -> Vec<u32> {
    let mut arriving = vec![0_u32; graph.states()];
    graph
        .arcs
        .iter()
        .for_each(|arc| arriving[arc.to as usize] += 1);
    let mut free = vec![START];
    while let Some(state) = free.pop() {
        for index in graph.leaving(state) {
            let to = graph.arcs[index as usize].to;
            arriving[to as usize] -= 1;
            free.extend((arriving[to as usize] == 0).then_some(to));
        }
    }
    let left = graph
        .arcs
        .iter()
        .zip(0..)
        .filter(|(arc, _)| arriving[arc.from as usize] > 0 && !arc.counts_down);
    let mut cyclic = knots(graph, left.map(|(_, index)| index).collect()).concat();
    cyclic.sort_unstable();
    cyclic
}

/// A path that ends by going once round a fair cycle on which every loop has a way out.
pub fn livelock(graph: &Graph, cyclic: &[u32]) -> Option<(Vec<ThreadId>, Cycle)> {
    let knot = fair_knots(graph, cyclic, |arc| !arc.turns_for_ever)
        .into_iter()
        .min()?;
    let home = graph.arcs[knot[0] as usize].from;
    let (mut round, mut at) = (Vec::new(), home);
    loop {
        let starved = starved(graph, &round);
        round.extend(match (starved, at == home) {
            (0, true) if !round.is_empty() => break,
            (0, false) => shortest(graph, &knot, at, |arc| arc.to == home),
            _ => shortest(graph, &knot, at, |arc| {
                starved == 0 || arc.moved & starved != 0
            }),
        });
        at = graph.arcs[*round.last()? as usize].to;
    }
    let (before, round) = (graph.path_to(home), graph.steps_of(round));
    let cycle = Cycle {
        from: before.len() as u32,
        steps: round.len() as u32,
    };
    Some(([before, round].concat(), cycle))
}

/// With no livelock, a path into a fair cycle that is still not what a program that runs until it is
/// stopped would do: one that other runs avoid, that does no work, or that leaves a thread behind.
pub fn dead_end(graph: &Graph, cyclic: &[u32]) -> Option<Vec<ThreadId>> {
    let arc = |index: &u32| &graph.arcs[*index as usize];
    let can_end = graph.arcs.iter().any(|arc| arc.to == END);
    let leaves_behind = |knot: &Vec<u32>| {
        let moved = knot
            .iter()
            .fold(only(ThreadId::MAIN), |all, it| all | arc(it).moved);
        let is_inside = |it: u32| knot.binary_search(&it).is_ok();
        arc(&knot[0]).living & !moved != 0
            && knot
                .iter()
                .all(|it| graph.leaving(arc(it).from).all(is_inside))
    };
    let endless = fair_knots(graph, cyclic, |_| true).into_iter();
    let wrong = endless.filter(|knot| can_end || leaves_behind(knot));
    let knot = wrong
        .chain(fair_knots(graph, cyclic, |arc| !arc.works))
        .min()?;
    Some(graph.path_to(arc(&knot[0]).from))
}

fn starved(graph: &Graph, arcs: &[u32]) -> Crowd {
    let arcs = || arcs.iter().map(|&index| &graph.arcs[index as usize]);
    arcs().fold(0, |all, arc| all | arc.willing) & !arcs().fold(0, |all, arc| all | arc.moved)
}

/// Each as the indexes of its arcs, in order.
fn fair_knots(graph: &Graph, cyclic: &[u32], is_allowed: impl Fn(&Arc) -> bool) -> Vec<Vec<u32>> {
    let allowed = cyclic
        .iter()
        .copied()
        .filter(|&index| is_allowed(&graph.arcs[index as usize]));
    let (mut pending, mut fair) = (knots(graph, allowed.collect()), Vec::new());
    while let Some(mut knot) = pending.pop() {
        match starved(graph, &knot) {
            0 => fair.push(knot),
            starved => {
                knot.retain(|&arc| graph.arcs[arc as usize].willing & starved == 0);
                pending.extend(knots(graph, knot));
            }
        }
    }
    fair
}

/// Kosaraju's algorithm, on some arcs that are in order.
fn knots(graph: &Graph, arcs: Vec<u32>) -> Vec<Vec<u32>> {
    let arc = |index: u32| &graph.arcs[index as usize];
    let mut states: Vec<State> = arcs.iter().map(|&it| arc(it).from).collect();
    states.dedup();
    // An arc to a state that none leaves is on no cycle.
    let number = |state: State| states.binary_search(&state).ok();
    let links: Vec<_> = arcs
        .iter()
        .filter_map(|&it| Some((number(arc(it).from)?, number(arc(it).to)?, it)))
        .collect();
    let mut backwards: Vec<_> = links.iter().map(|&(from, to, it)| (to, from, it)).collect();
    backwards.sort_unstable();
    let mut roots = vec![None; states.len()];
    let finished = flood(&links, 0..states.len(), &mut roots.clone());
    flood(&backwards, finished.into_iter().rev(), &mut roots);
    let mut inner: Vec<_> = links
        .iter()
        .filter(|&&(from, to, _)| roots[from] == roots[to])
        .map(|&(from, _, it)| (roots[from], it))
        .collect();
    inner.sort_unstable();
    let knots = inner.chunk_by(|one, other| one.0 == other.0);
    knots
        .map(|knot| knot.iter().map(|&(_, it)| it).collect())
        .collect()
}

/// Depth first from each of `starts`. Notes the start that each state was reached from, and gives the
/// states in the order that they were finished with.
fn flood(
    links: &[(usize, usize, u32)],
    starts: impl Iterator<Item = usize>,
    roots: &mut [Option<usize>],
) -> Vec<usize> {
    let first = |state: usize| links.partition_point(|link| link.0 < state);
    let (mut finished, mut stack) = (Vec::new(), Vec::new());
    for start in starts {
        if roots[start].is_none() {
            roots[start] = Some(start);
            stack.push((start, first(start)));
        }
        while let Some((state, next)) = stack.pop() {
            let Some(&(_, to, _)) = links.get(next).filter(|link| link.0 == state) else {
                finished.push(state);
                continue;
            };
            stack.push((state, next + 1));
            if roots[to].is_none() {
                roots[to] = Some(start);
                stack.push((to, first(to)));
            }
        }
    }
    finished
}

/// The fewest arcs of a knot that lead from a state and end with one that is wanted.
fn shortest(
    graph: &Graph,
    knot: &[u32],
    from: State,
    is_wanted: impl Fn(&Arc) -> bool,
) -> Vec<u32> {
    let (mut parents, mut pending) = (FxHashMap::from_iter([(from, None)]), VecDeque::from([from]));
    while let Some(state) = pending.pop_front() {
        for index in graph
            .leaving(state)
            .filter(|it| knot.binary_search(it).is_ok())
        {
            let arc = &graph.arcs[index as usize];
            if is_wanted(arc) {
                let before = |&it: &u32| parents[&graph.arcs[it as usize].from];
                let mut path = Vec::from_iter(std::iter::successors(Some(index), before));
                path.reverse();
                return path;
            }
            parents.entry(arc.to).or_insert_with(|| {
                pending.push_back(arc.to);
                Some(index)
            });
        }
    }
    unreachable!("a fair knot has an arc for each willing thread, and a way back")
}
