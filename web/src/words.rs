//! Small pieces of English.

use photofinish_report::Tone;

/// "1 run", "41,000 runs".
pub fn count(number: u64, noun: &str) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    format!("{text} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn duration(seconds: f64) -> String {
    match (seconds * 1000.0).ceil() as u64 {
        short @ ..1000 => format!("{short} ms"),
        long => format!("{}.{} s", long / 1000, long % 1000 / 100),
    }
}

pub fn capitalised(word: &str) -> String {
    word.char_indices()
        .map(|(at, c)| if at == 0 { c.to_ascii_uppercase() } else { c })
        .collect()
}

pub fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        return text.into();
    }
    text.chars().take(most - 1).chain(['…']).collect()
}

/// For a name, which most often differs from its fellows at its end.
pub fn shortened_in_middle(text: &str, most: usize) -> String {
    let letters = Vec::from_iter(text.chars());
    if letters.len() <= most {
        return text.into();
    }
    let (start, end) = (
        &letters[..most / 3],
        &letters[letters.len() - (most - most / 3 - 1)..],
    );
    start.iter().chain(&['…']).chain(end).collect()
}

/// The CSS class that gives a tone its colour.
pub fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Read => "read",
        Tone::Write => "write",
        Tone::Sync => "sync",
        Tone::Plain => "plain",
    }
}

/// "a", "a and b", "a, b, c and 4 more".
pub fn listed(names: &[&str]) -> String {
    match names {
        [] => String::new(),
        [only] => (*only).into(),
        [a, b, c, _, _, ..] => format!("{a}, {b}, {c} and {} more", names.len() - 3),
        [rest @ .., last] => format!("{} and {last}", rest.join(", ")),
    }
}
