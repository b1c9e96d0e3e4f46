//! What a thread did with a value that it read. Local variables leave no events, so this is judged
//! from the lines of the innermost call that both events are in.

use photofinish_report::recording::Frame;

use crate::run::Run;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// It decided whether the later event happens.
    Tests,
    /// The later event uses it.
    Feeds,
    Unrelated,
    /// The two are in separate calls, or the line is not the script's.
    Unknown,
}

/// How far back a function's text is followed.
const MOST_LINES: u32 = 60;

pub fn flow(run: &Run<'_>, read: usize, later: usize) -> Flow {
    let event = &run.events[read];
    if event.tested && !event.library {
        return Flow::Tests;
    }
    let (from, to, library) = match common_call(&event.stack, &run.events[later].stack) {
        Some((from, to)) if from.library.is_some() => (from.span.line, to.span.line, true),
        Some((from, to)) => (
            run.first_line(from.span.line),
            run.first_line(to.span.line),
            false,
        ),
        None => (run.line(read), run.line(later), false),
    };
    let asks = event.tested || event.raised || matches!(run.call(read), "in" | "get" | "hasattr");
    if library {
        return if from != to && asks {
            Flow::Tests
        } else {
            Flow::Feeds
        };
    }
    if to.abs_diff(from) > MOST_LINES {
        return if event.raised {
            Flow::Tests
        } else {
            Flow::Unknown
        };
    }
    let texts: Vec<String> = (from..=to.max(from))
        .filter(|&line| run.first_line(line) == line)
        .map(|line| run.source.statement(line))
        .collect();
    let mut statements = texts.iter().map(|text| Statement::of(text));
    let Some(first) = statements.next() else {
        return Flow::Unknown;
    };
    if from == to {
        // A lookup that misses, and stores what it then makes, is a cache.
        let stores =
            !run.is_data(later) || run.events[later].span == event.span && !first.augmented;
        return if asks && (stores || first.targets.is_empty()) && run.call(read) != "get" {
            Flow::Tests
        } else {
            Flow::Feeds
        };
    }
    if first.is_condition || event.raised {
        return Flow::Tests;
    }
    let Some(last) = statements.next_back() else {
        return Flow::Unknown;
    };
    let mut tainted = first.targets;
    let mut tested = false;
    for statement in statements {
        if statement.uses_any(&tainted) {
            tested |= statement.is_condition;
            tainted.extend(statement.targets);
        }
    }

    match (last.uses_any(&tainted), tested) {
        (true, _) if last.value.iter().any(|name| tainted.contains(name)) => Flow::Feeds,
        (_, true) => Flow::Tests,
        (true, _) => Flow::Feeds,
        // A long statement is only seen in part.
        _ if run.source.statement(to).ends_with(['(', '[', '{', ',']) => Flow::Unknown,
        _ => Flow::Unrelated,
    }
}

/// The frames where the two stacks part, or the innermost if they do not.
fn common_call<'a>(one: &'a [Frame], other: &'a [Frame]) -> Option<(&'a Frame, &'a Frame)> {
    let mut common = None;
    for (own, that) in one.iter().rev().zip(other.iter().rev()) {
        if own.function != that.function {
            break;
        }
        common = Some((own, that));
        if own.span != that.span {
            break;
        }
    }
    common
}

/// One line of Python, as far as its words tell.
struct Statement<'a> {
    is_condition: bool,
    augmented: bool,
    /// The plain names that it assigns.
    targets: Vec<&'a str>,
    /// The names in what it assigns.
    value: Vec<&'a str>,
    all: Vec<&'a str>,
}

impl<'a> Statement<'a> {
    fn of(code: &'a str) -> Self {
        let all = names(code);
        let keyword = all
            .first()
            .copied()
            .filter(|first| code.starts_with(first))
            .unwrap_or_default();
        let (left, right) = match keyword {
            "for" => code.split_once(" in "),
            "with" => code
                .rsplit_once(" as ")
                .map(|(value, target)| (target, value)),
            _ => assignment(code).map(|at| (&code[..at], &code[at + 1..])),
        }
        .unwrap_or_default();
        let plain = left
            .split([',', '='])
            .filter(|target| !target.contains(['.', '[']));
        Self {
            is_condition: matches!(keyword, "if" | "elif" | "while" | "match"),
            augmented: left.ends_with(['+', '-', '*', '/', '%', '&', '|', '^', '<', '>', '@']),
            targets: plain
                .flat_map(names)
                .filter(|&name| name != "for")
                .collect(),
            value: names(right),
            all,
        }
    }

    fn uses_any(&self, tainted: &[&str]) -> bool {
        self.all.iter().any(|name| tainted.contains(name))
    }
}

/// The last `=` outside brackets and strings that is no comparison.
fn assignment(code: &str) -> Option<usize> {
    let bytes = code.as_bytes();
    let (mut depth, mut quote, mut found) = (0, None, None);
    for (at, &byte) in bytes.iter().enumerate() {
        match (quote, byte) {
            (Some(open), _) => quote = (open != byte).then_some(open),
            (_, b'\'' | b'"') => quote = Some(byte),
            (_, b'#') => break,
            (_, b'(' | b'[' | b'{') => depth += 1,
            (_, b')' | b']' | b'}') => depth -= 1,
            (_, b'=') if depth == 0 && bytes.get(at + 1) != Some(&b'=') => {
                let before = &code[..at];
                if !before.ends_with(['=', '!', '<', '>'])
                    || before.ends_with("<<")
                    || before.ends_with(">>")
                {
                    found = Some(at);
                }
            }
            _ => {}
        }
    }
    found
}

/// The identifiers in some code, attributes aside.
pub fn names(code: &str) -> Vec<&str> {
    let code = code.split(" #").next().unwrap_or_default();
    let words =
        code.split(|character: char| !character.is_alphanumeric() && !"_.".contains(character));
    let roots = words.filter_map(|word| word.split('.').next());
    roots
        .filter(|root| root.starts_with(|first: char| !first.is_ascii_digit()))
        .collect()
}
