//! Text as Python literals. Whatever it holds, it is read back as the same text, and never as code.

use std::fmt::Write;

use photofinish_explain::view::is_unruly;

fn is_unprintable(letter: char) -> bool {
    letter.is_control() || is_unruly(letter) || letter == '\u{feff}'
}

fn escaped(text: &str, kept: &[char]) -> String {
    let mut inside = String::new();
    for letter in text.chars() {
        match letter {
            _ if kept.contains(&letter) => inside.push(letter),
            '\\' | '"' => inside.extend(['\\', letter]),
            '\n' => inside.push_str("\\n"),
            _ if is_unprintable(letter) => write!(inside, "\\u{:04x}", letter as u32).unwrap_or(()),
            _ => inside.push(letter),
        }
    }
    inside
}

/// On one line.
pub fn string(text: &str) -> String {
    format!("\"{}\"", escaped(text, &[]))
}

/// On its own lines, and letter for letter where Python's quotes allow that.
pub fn block(text: &str) -> String {
    let is_plain = |letter| matches!(letter, '\n' | '\t') || !is_unprintable(letter);
    let quotes = ["\"\"\"", "'''"].into_iter().find(|it| !text.contains(it));
    match quotes.filter(|_| text.ends_with('\n') && text.chars().all(is_plain)) {
        Some(quotes) if text.contains('\\') => format!("r{quotes}{text}{quotes}"),
        Some(quotes) => format!("{quotes}\\\n{text}{quotes}"),
        None => format!("\"\"\"\\\n{}\"\"\"", escaped(text, &['\n', '\t'])),
    }
}

/// Quotes are left as they are, where that is safe.
pub fn docstring(text: &str) -> String {
    match text.contains(['\\']) || text.contains("\"\"\"") {
        true => format!("\"\"\"{}\"\"\"", escaped(text, &['\n'])),
        false => format!("\"\"\"{}\"\"\"", escaped(text, &['\n', '"'])),
    }
}

pub fn list<T>(items: impl IntoIterator<Item = T>, each: impl Fn(T) -> String) -> String {
    format!(
        "[{}]",
        Vec::from_iter(items.into_iter().map(each)).join(", ")
    )
}
