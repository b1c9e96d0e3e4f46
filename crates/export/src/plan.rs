//! A route as the harness's `Plan`, with a comment over each stint.

use std::fmt::Write;

use photofinish_explain::view::inert;
use photofinish_report::lines;
use photofinish_report::route::{Action, Draw, Spot, Stint, Stop, Visit};

use crate::charted::Charted;
use crate::literal::string;
use crate::words;

/// Past this many stints, comments would bury the schedule.
const MOST_COMMENTED: usize = 60;

/// The script's text and its modules', by the numbers of their sources.
pub struct Sources<'a>(pub Vec<&'a str>);

impl Sources<'_> {
    /// As CPython counts it, in bytes, and from the end of the indentation.
    fn end_column(&self, spot: &Spot) -> usize {
        let (line, column) = (spot.span.end_line, spot.span.end_column as usize);
        let text = self.0.get(lines::source_of(line) as usize);
        let index = (lines::own(line) as usize).saturating_sub(1);
        let line = text.and_then(|it| it.split('\n').nth(index));
        let start: String = line.unwrap_or_default().chars().take(column).collect();
        start.trim_start().len()
    }
}

pub fn plan(run: &Charted, sources: &Sources<'_>) -> String {
    let route = &run.route;
    let mut text = String::from("Plan([\n");
    for (index, it) in route.stints.iter().enumerate() {
        if route.cycle == Some(index) {
            text += "        # From here on, they go round for ever.\n";
        }
        if route.stints.len() <= MOST_COMMENTED || !it.at_yield_point {
            let _ = writeln!(text, "        # {}", inert(&words::stint(run, index)));
        }
        let earlier = index.checked_sub(1).map_or(0, |at| route.stints[at].until);
        let _ = writeln!(text, "        {},", stint(it, earlier, sources));
    }
    let _ = write!(text, "    ], length={}", run.length);
    if let Some(cycle) = route.cycle {
        let _ = write!(text, ", cycle={cycle}");
    }
    if !route.draws.is_empty() {
        text += ", draws={\n";
        for (thread, draws) in &route.draws {
            let rows = draws.chunks(4).map(|row| {
                let row = row.iter().map(|draw| match draw {
                    Draw::Real(number) => format!("{number:?}"),
                    Draw::Bits(digits) => format!("0x{digits}"),
                });
                Vec::from_iter(row).join(", ")
            });
            let rows = Vec::from_iter(rows).join(",\n            ");
            let _ = writeln!(text, "        {thread}: [{rows}],");
        }
        text += "    }";
    }
    text + ")"
}

fn stint(stint: &Stint, earlier: u64, sources: &Sources<'_>) -> String {
    let visit = |it: &Visit| format!("({}, {})", spot(&it.spot, sources), it.nth);
    let mut parts = vec![stint.thread.to_string()];
    match &stint.stop {
        Stop::End | Stop::Wait => {}
        Stop::Before(it) => parts.push(format!("before={}", visit(it))),
        Stop::After { after, inside } => {
            let after = after.as_ref().map_or("(None, 0)".into(), visit);
            parts.push(format!("after={after}"));
            parts.extend(inside.as_ref().map(|it| format!("inside={}", visit(it))));
        }
    }
    parts.extend((stint.from > earlier).then(|| format!("at={}", words::seconds(stint.from))));
    let until = format!("until={}", words::seconds(stint.until));
    parts.extend((stint.until > stint.from).then_some(until));
    format!("Stint({})", parts.join(", "))
}

fn spot(spot: &Spot, sources: &Sources<'_>) -> String {
    let action = match spot.action {
        Action::Read => "read",
        Action::Write => "write",
        Action::Operator => "operator",
        Action::Call => "call",
        Action::Enter => "enter",
        Action::Exit => "exit",
        Action::Turn => "turn",
        Action::Await => "await",
        Action::Return => "return",
    };
    // The span of the write in `x.n += …` is all of the statement, and CPython's only its target.
    let is_on_first = spot.action == Action::Write && spot.span.line != spot.span.end_line;
    let line = if is_on_first {
        spot.span.line
    } else {
        spot.span.end_line
    };
    let column = match spot.function {
        Some(_) => spot.span.end_column as usize,
        None => sources.end_column(spot),
    };
    let place = (spot.function.clone()).or_else(|| lines::file_of(line));
    let place = place.map_or(String::new(), |it| format!(", {}", string(&it)));
    let (name, line) = (string(spot.name), lines::own(line));
    format!("Spot(\"{action}\", {name}, {line}, {column}{place})")
}
