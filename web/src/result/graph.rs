//! Who holds what and who waits for whom, drawn on a ring.

use std::f64::consts::{PI, TAU};

use photofinish_report::lines::{Said, said};
use photofinish_report::{Finding, Wait};
use yew::prelude::*;

use crate::words::shortened_in_middle;

/// Beyond this the list of waits reads better than any picture.
const MOST_NODES: usize = 16;
const NODE_HEIGHT: f64 = 32.0;
/// Of the monospaced font, at the size that the style sheet gives it here.
const CHARACTER_WIDTH: f64 = 7.8;

#[derive(PartialEq)]
struct Node {
    name: String,
    is_thread: bool,
}

struct Edge {
    from: usize,
    to: usize,
    label: String,
    waiting: bool,
}

#[derive(Default)]
struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

pub fn view(finding: &Finding) -> Html {
    let graph = Graph::of(finding);
    if !(2..=MOST_NODES).contains(&graph.nodes.len()) {
        return Html::default();
    }
    let ring = Ring::of(&graph);
    let (width, height) = (
        2.0 * ring.across + ring.widest + 60.0,
        2.0 * ring.down + NODE_HEIGHT + 48.0,
    );
    let (width, height) = (width as i32, height as i32);
    html! {
        <svg class="graph" role="img" aria-label="Who holds what, and who waits for it. The same is listed after the steps."
            width={width.to_string()} viewBox={format!("{} {} {width} {height}", -width / 2, -height / 2)}>
            <defs>
                { for ["waits", "holds"].map(|id| html! {
                    <marker {id} class={id} viewBox="0 0 10 10" refX="8" refY="5" markerWidth="5" markerHeight="5" orient="auto">
                        <path d="M0 0L10 5L0 10z" />
                    </marker>
                }) }
            </defs>
            { for graph.edges.iter().map(|edge| ring.edge(edge)) }
            { for (0..graph.nodes.len()).map(|index| ring.node(index)) }
        </svg>
    }
}

impl Graph {
    /// The cycle comes first, so that it runs round the ring.
    fn of(finding: &Finding) -> Self {
        let waits = &finding.waits;
        let others = (0..waits.len()).filter(|index| !finding.cycle.contains(index));
        let ordered = finding
            .cycle
            .iter()
            .copied()
            .chain(others)
            .filter_map(|index| waits.get(index));
        let mut graph = Self::default();
        for wait in ordered.filter(|wait| !wait.bystander && !wait.target.is_empty()) {
            graph.add(wait, waits);
        }
        graph
    }

    fn add(&mut self, wait: &Wait, waits: &[Wait]) {
        let thread = self.node(&wait.thread, true);
        let holder_wait = wait.holder_wait.and_then(|index| waits.get(index));
        let holder = holder_wait
            .map(|held| &held.thread)
            .or(wait.holder.as_ref());
        let joined =
            holder.filter(|holder| holder.split(" (").next() == wait.target.split(" (").next());
        let target = self.node(joined.unwrap_or(&wait.target), joined.is_some());
        let verb = if wait.spinning { "spins on" } else { "waits" };
        let label = wait.span.map_or(verb.into(), |span| {
            format!("{verb}, line {}", Said(span.line))
        });
        self.edges.push(Edge {
            from: thread,
            to: target,
            label,
            waiting: true,
        });

        let Some(holder) = holder.filter(|_| joined.is_none()) else {
            return;
        };
        let to = self.node(holder, true);
        let hold =
            holder_wait.and_then(|held| held.holds.iter().find(|hold| hold.lock == wait.target));
        let label = hold.map_or("held by".into(), |hold| {
            format!("held since line {}", said(hold.line, hold.file.as_deref()))
        });
        if !self
            .edges
            .iter()
            .any(|edge| (edge.from, edge.to) == (target, to))
        {
            self.edges.push(Edge {
                from: target,
                to,
                label,
                waiting: false,
            });
        }
    }

    fn node(&mut self, name: &str, is_thread: bool) -> usize {
        let node = Node {
            name: name.into(),
            is_thread,
        };
        self.nodes
            .iter()
            .position(|known| *known == node)
            .unwrap_or_else(|| {
                self.nodes.push(node);
                self.nodes.len() - 1
            })
    }
}

struct Ring<'a> {
    graph: &'a Graph,
    /// The half axes.
    across: f64,
    down: f64,
    widest: f64,
}

impl<'a> Ring<'a> {
    fn of(graph: &'a Graph) -> Self {
        let count = graph.nodes.len() as f64;
        let widest = graph.nodes.iter().map(width).fold(0.0, f64::max);
        let down = if count > 2.0 { 16.0 * count } else { 0.0 };
        Self {
            graph,
            across: 130.0 + 16.0 * count,
            down,
            widest,
        }
    }

    fn centre(&self, index: usize) -> (f64, f64) {
        let angle = PI + TAU * index as f64 / self.graph.nodes.len() as f64;
        (self.across * angle.cos(), self.down * angle.sin())
    }

    /// Where a line from the node's centre towards `point` leaves it.
    fn rim(&self, index: usize, point: (f64, f64)) -> (f64, f64) {
        let (x, y) = self.centre(index);
        let (dx, dy) = (point.0 - x, point.1 - y);
        let half_width = width(&self.graph.nodes[index]) / 2.0 + 5.0;
        let share = (half_width / dx.abs())
            .min((NODE_HEIGHT / 2.0 + 5.0) / dy.abs())
            .min(1.0);
        (x + dx * share, y + dy * share)
    }

    fn node(&self, index: usize) -> Html {
        let node = &self.graph.nodes[index];
        let ((x, y), width) = (self.centre(index), width(node));
        html! {
            <g class={if node.is_thread { "thread" } else { "resource" }}>
                <rect x={pixels(x - width / 2.0)} y={pixels(y - NODE_HEIGHT / 2.0)} width={pixels(width)}
                    height={pixels(NODE_HEIGHT)} rx={if node.is_thread { "16" } else { "3" }} />
                <text x={pixels(x)} y={pixels(y)}>{ label(node) }</text>
            </g>
        }
    }

    /// It bows to its left, which is outwards, and keeps two opposite edges apart.
    fn edge(&self, edge: &Edge) -> Html {
        let (a, b) = (self.centre(edge.from), self.centre(edge.to));
        let (dx, dy) = (b.0 - a.0, b.1 - a.1);
        let bow = 44.0 / (dx * dx + dy * dy).sqrt().max(1.0);
        let bend = ((a.0 + b.0) / 2.0 + dy * bow, (a.1 + b.1) / 2.0 - dx * bow);
        let (from, to) = (self.rim(edge.from, bend), self.rim(edge.to, bend));
        let middle = (
            (from.0 + to.0) / 4.0 + bend.0 / 2.0,
            (from.1 + to.1) / 4.0 + bend.1 / 2.0,
        );
        // The label stands clear of the line, on its outer side.
        let (anchor, shift) = match dy * bow {
            out if out > 10.0 => ("start", 10.0),
            out if out < -10.0 => ("end", -10.0),
            _ => ("middle", 0.0),
        };
        let [from, bend, to] =
            [from, bend, to].map(|(x, y)| format!("{} {}", pixels(x), pixels(y)));
        let class = if edge.waiting { "waits" } else { "holds" };
        html! {
            <g class={classes!("edge", class)}>
                <path d={format!("M{from}Q{bend} {to}")} marker-end={format!("url(#{class})")} />
                <text x={pixels(middle.0 + shift)} y={pixels(middle.1 - dx * bow * 0.25)} text-anchor={anchor}>
                    { &edge.label }
                </text>
            </g>
        }
    }
}

fn label(node: &Node) -> String {
    shortened_in_middle(&node.name, 22)
}

fn width(node: &Node) -> f64 {
    label(node).chars().count() as f64 * CHARACTER_WIDTH + 24.0
}

fn pixels(length: f64) -> String {
    (length.round() as i32).to_string()
}
