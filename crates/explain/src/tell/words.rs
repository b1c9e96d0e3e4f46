//! Numbers, lists and lines as a sentence has them.

use photofinish_report::lines::{self, Said};
use photofinish_report::recording::Flavour;
use photofinish_report::world::Comparison;
use photofinish_report::{Guard, Report};

/// `99,998`
pub fn number(value: impl TryInto<u64>) -> String {
    let digits = value.try_into().unwrap_or(u64::MAX).to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 run`, `2 runs`
pub fn count(value: impl TryInto<u64>, noun: &str) -> String {
    let value = value.try_into().unwrap_or(u64::MAX);
    format!(
        "{} {noun}{}",
        number(value),
        if value == 1 { "" } else { "s" }
    )
}

/// `a, b and c`. A long list ends `and 7 more`.
pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    const MOST: usize = 5;
    let mut items: Vec<String> = items
        .into_iter()
        .map(|item| item.as_ref().to_owned())
        .collect();
    if items.len() > MOST {
        let more = items.split_off(MOST - 1).len();
        items.push(format!("{} more", number(more)));
    }
    match items.pop() {
        Some(last) if items.is_empty() => last,
        Some(last) => format!("{} and {last}", items.join(", ")),
        None => String::new(),
    }
}

/// `line 3`, `lines 3 and 7`, `line 3 and line 7 of cache.py`
pub fn lines(numbers: impl IntoIterator<Item = u32>) -> String {
    let mut numbers: Vec<u32> = numbers.into_iter().filter(|&line| line > 0).collect();
    numbers.sort_unstable();
    lines_in(
        numbers
            .into_iter()
            .map(|line| (lines::file_of(line), lines::own(line))),
    )
}

/// The same, for lines that are in order, each with its module.
pub fn lines_in(all: impl IntoIterator<Item = (Option<String>, u32)>) -> String {
    let mut all = Vec::from_iter(all);
    all.dedup();
    let of_one_file = |own: &[(Option<String>, u32)]| {
        let noun = if own.len() == 1 { "line" } else { "lines" };
        let file = own[0]
            .0
            .as_ref()
            .map_or(String::new(), |file| format!(" of {file}"));
        format!(
            "{noun} {}{file}",
            list(own.iter().map(|(_, line)| line.to_string()))
        )
    };
    match all[..] {
        [] => "a line of the library".into(),
        _ => list(all.chunk_by(|one, next| one.0 == next.0).map(of_one_file)),
    }
}

/// ` on line 3`, or nothing for a step with no place in the script.
pub fn on_line(line: u32) -> String {
    if line == 0 {
        String::new()
    } else {
        format!(" on line {}", Said(line))
    }
}

pub fn actor(flavour: Flavour) -> &'static str {
    match flavour {
        Flavour::Threading => "thread",
        Flavour::Asyncio => "task",
    }
}

/// `0.25 s`
pub fn seconds(value: f64) -> String {
    let digits = if value < 0.001 {
        format!("{value:.6}")
    } else {
        format!("{value:.3}")
    };
    format!("{} s", digits.trim_end_matches('0').trim_end_matches('.'))
}

/// At most `most` characters of the first line.
pub fn clip(text: &str, most: usize) -> String {
    let line = text.lines().next().unwrap_or_default();
    if line.len() == text.len() && line.chars().count() <= most {
        return line.into();
    }
    line.chars().take(most - 1).chain(['…']).collect()
}

/// How many characters to leave off two lines, so that the first `most` of the rest show a difference.
pub fn shared_start(one: &str, other: &str, most: usize) -> usize {
    let alike = one
        .chars()
        .zip(other.chars())
        .take_while(|(a, b)| a == b)
        .count();
    match alike + most / 4 > most && one.chars().count().max(other.chars().count()) > most {
        true => alike - most / 2,
        false => 0,
    }
}

/// As [`clip`], after leaving off the first `skipped` characters.
pub fn clip_from(text: &str, skipped: usize, most: usize) -> String {
    match skipped {
        0 => clip(text, most),
        _ => clip(
            &format!("…{}", String::from_iter(text.chars().skip(skipped))),
            most,
        ),
    }
}

/// As [`clip`], but a container or an object loses whole items, and keeps its closing bracket.
pub fn clip_value(text: &str, most: usize) -> String {
    abridge(text, most).unwrap_or_else(|| clip(text, most))
}

/// The text if it fits, or else its first whole items. This only finds where to break a line: a
/// stored report has nothing but the text, and a view may need it shorter.
pub fn abridge(text: &str, most: usize) -> Option<String> {
    if clip(text, most) == text {
        return Some(text.into());
    }
    let close = text
        .chars()
        .next_back()
        .filter(|last| ")]}".contains(*last))?;
    let (mut depth, mut quote, mut end) = (0, None, None);
    for (at, character) in text.char_indices().take(most.saturating_sub(3)) {
        match (quote, character) {
            (Some(open), _) => quote = (open != character).then_some(open),
            (_, '\'' | '"') => quote = Some(character),
            (_, '(' | '[' | '{') => depth += 1,
            (_, ')' | ']' | '}') => depth -= 1,
            (_, ',') if depth == 1 => end = Some(at),
            _ => {}
        }
    }
    end.map(|end| format!("{}, …{close}", &text[..end]))
}

/// A sentence that begins with a plain word, made to follow a comma.
pub fn mid_sentence(sentence: &str) -> String {
    let (first, rest) = sentence.split_at(sentence.ceil_char_boundary(1));
    first.to_lowercase() + rest
}

pub fn lines_of(guard: &Guard) -> String {
    let own = guard.lines.iter().map(|&line| (None, line));
    lines_in(
        own.chain(
            guard
                .elsewhere
                .iter()
                .map(|it| (Some(it.file.clone()), it.line)),
        ),
    )
}

/// What goes before the lines of a report's one outcome.
pub fn only_outcome(report: &Report, lines: usize) -> &'static str {
    let is_sorted = lines > 1 && report.comparison != Comparison::Ordered;
    match (
        report.harmless_differences || report.comparison == Comparison::Ignored,
        is_sorted,
    ) {
        (true, true) => "One run printed these lines, in some order:",
        (true, false) => "One run printed:",
        (false, true) => "Each run printed these lines, in some order:",
        (false, false) => "Each run printed:",
    }
}
