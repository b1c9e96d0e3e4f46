//! Masks strings that are named like secrets, wherever a report shows them.
//!
//! It reads text and not a syntax tree, as it must also cover sentences, values that were cut
//! short, and scripts that do not parse.

use std::collections::HashMap;

use serde_json::Value;

use crate::report::Report;
use crate::world::{Contents, World};

const MASK: &str = "***";
/// A shorter secret is masked only beside its name, as it could be any word elsewhere.
const DISTINCTIVE: usize = 6;
/// Or where it is the whole of a string, unless it is shorter still.
const WHOLE: usize = 3;
const MOST_SECRETS: usize = 200;
/// Fields that hold Photofinish's own words, which a stored report must keep.
const OWN_FIELDS: [&str; 9] = [
    "verdict",
    "kind",
    "pattern",
    "gil",
    "op",
    "row",
    "schedule",
    "fingerprint",
    "version",
];

/// `password`, `db_password`, `self.apiKey`, `config['token']`; but not `tokens` or `tokenizer`.
pub fn is_secret_name(name: &str) -> bool {
    let mut spaced = String::new();
    let mut after_lower = false;
    for character in name.chars() {
        if character.is_uppercase() && after_lower || !character.is_alphabetic() {
            spaced.push(' ');
        }
        spaced.extend(
            character
                .to_lowercase()
                .filter(|letter| letter.is_alphabetic()),
        );
        after_lower = character.is_lowercase();
    }
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let alone = [
        "password",
        "passwd",
        "pwd",
        "passphrase",
        "secret",
        "token",
        "apikey",
        "credential",
        "credentials",
        "authorization",
    ];
    words.iter().any(|word| alone.contains(word))
        || words.windows(2).any(|pair| {
            pair[1] == "key" && ["api", "access", "private", "auth", "signing"].contains(&pair[0])
        })
}

/// Whether the script gives a string to a name like a secret's.
pub fn has_secret(source: &str) -> bool {
    source.lines().any(|line| !named_strings(line).is_empty())
}

pub fn mask_secrets(report: &mut Report, source: &str) {
    let Ok(mut json) = serde_json::to_value(&*report) else {
        return;
    };
    let mut secrets = in_source(source);
    collect(&json, &mut secrets);
    if secrets.is_empty() {
        return;
    }
    mask(&mut json, &distinctive(secrets));
    *report = serde_json::from_value(json).expect("only the text of a report was changed");
}

/// The script with the same strings masked.
pub fn mask_source(source: &str) -> String {
    Masks::of([source]).apply(source)
}

/// Masks a script and its world alike.
pub fn mask_given(source: &mut String, world: &mut World) {
    let masks = Masks::of([source.as_str()].into_iter().chain(world.texts()));
    let files = world.files.values_mut().filter_map(|it| match it {
        Contents::Text(text) => Some(text),
        Contents::Binary { .. } => None,
    });
    let rest = [source, &mut world.replies, &mut world.input];
    for text in files.chain(&mut world.arguments).chain(rest) {
        *text = masks.apply(text);
    }
}

/// Gives each secret a mask of its own, `***`, `***2` and so on, so that a masked script finds the
/// same ones equal and the same ones different.
pub struct Masks {
    numbers: HashMap<String, usize>,
    distinctive: Vec<String>,
}

impl Masks {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let secrets = Vec::from_iter(texts.into_iter().flat_map(in_source));
        let mut numbers = HashMap::new();
        for secret in &secrets {
            let next = numbers.len() + 1;
            numbers.entry(secret.clone()).or_insert(next);
        }
        let distinctive = distinctive(secrets);
        Self {
            numbers,
            distinctive,
        }
    }

    pub fn apply(&self, text: &str) -> String {
        if self.numbers.is_empty() {
            return text.into();
        }
        let mask = |secret: &str| match self.numbers.get(secret) {
            Some(number @ 2..) => format!("{MASK}{number}"),
            _ => MASK.into(),
        };
        let mask_line = |line: &str| {
            let (named, mut whole) = (named_strings(line), strings(line));
            whole.retain(|it| {
                let is_known = it.len() >= WHOLE && self.numbers.contains_key(&line[it.clone()]);
                is_known || named.contains(it)
            });
            let line = replace(line, whole, mask);
            (self.distinctive.iter()).fold(line, |line, it| line.replace(it, &mask(it)))
        };
        Vec::from_iter(text.split('\n').map(mask_line)).join("\n")
    }
}

fn in_source(source: &str) -> Vec<String> {
    source
        .lines()
        .flat_map(|line| {
            named_strings(line)
                .into_iter()
                .map(|range| line[range].into())
        })
        .collect()
}

/// Longest first, so that one which contains another is masked whole.
fn distinctive(mut secrets: Vec<String>) -> Vec<String> {
    secrets.retain(|secret| secret.chars().count() >= DISTINCTIVE);
    secrets.sort_by(|one, other| other.len().cmp(&one.len()).then(one.cmp(other)));
    secrets.dedup();
    secrets.truncate(MOST_SECRETS);
    secrets
}

fn holds_secret(fields: &serde_json::Map<String, Value>) -> bool {
    ["name", "target"].iter().any(|field| {
        fields
            .get(*field)
            .and_then(Value::as_str)
            .is_some_and(is_secret_name)
    })
}

fn collect(json: &Value, secrets: &mut Vec<String>) {
    match json {
        Value::String(text) => secrets.extend(
            named_strings(text)
                .into_iter()
                .map(|range| text[range].into()),
        ),
        Value::Array(items) => items.iter().for_each(|item| collect(item, secrets)),
        Value::Object(fields) => {
            if let Some(Value::String(value)) = fields.get("value").filter(|_| holds_secret(fields))
            {
                secrets.extend(strings(value).into_iter().map(|range| value[range].into()));
            }
            fields.values().for_each(|field| collect(field, secrets));
        }
        _ => {}
    }
}

fn mask(json: &mut Value, secrets: &[String]) {
    match json {
        Value::String(text) => *text = mask_text(text, secrets),
        Value::Array(items) => items.iter_mut().for_each(|item| mask(item, secrets)),
        Value::Object(fields) => {
            if holds_secret(fields)
                && let Some(Value::String(value)) = fields.get_mut("value")
            {
                *value = blank(value, strings(value));
            }
            let theirs = fields
                .iter_mut()
                .filter(|(name, _)| !OWN_FIELDS.contains(&name.as_str()));
            theirs.for_each(|(_, field)| mask(field, secrets));
        }
        _ => {}
    }
}

fn mask_text(text: &str, secrets: &[String]) -> String {
    let mut text = blank(text, named_strings(text));
    for secret in secrets {
        text = text.replace(secret, MASK);
        // A long value may have been cut short.
        let start: String = secret.chars().take(DISTINCTIVE).collect();
        let cut = text.match_indices(&start).filter_map(|(from, _)| {
            let length = text[from..].find('…')?;
            secret
                .starts_with(&text[from..from + length])
                .then_some(from..from + length)
        });
        text = blank(&text, cut.collect());
    }
    text
}

type Ranges = Vec<std::ops::Range<usize>>;

fn blank(text: &str, ranges: Ranges) -> String {
    replace(text, ranges, |_| MASK.into())
}

fn replace(text: &str, ranges: Ranges, mask: impl Fn(&str) -> String) -> String {
    let mut blanked = String::new();
    let mut from = 0;
    for range in ranges {
        if range.start >= from {
            blanked.extend([&text[from..range.start], &mask(&text[range.clone()])]);
            from = range.end;
        }
    }
    blanked + &text[from..]
}

/// The insides of the string literals in some text. One that is cut short runs to the end.
fn strings(text: &str) -> Ranges {
    let mut found = Vec::new();
    let mut characters = text.char_indices();
    while let Some((at, quote)) = characters.next() {
        if !matches!(quote, '\'' | '"') {
            continue;
        }
        let word = text[..at]
            .rsplit(|character: char| !character.is_alphanumeric())
            .next()
            .unwrap_or_default();
        if !["", "b", "f", "r", "rb"].contains(&word) {
            continue;
        }
        let mut escaped = false;
        let close = characters.find(|&(_, character)| {
            let closes = character == quote && !escaped;
            escaped = character == '\\' && !escaped;
            closes
        });
        found.push(
            at + 1..close.map_or(text.trim_end_matches('…').len().max(at + 1), |(end, _)| end),
        );
    }
    found.retain(|range| !range.is_empty());
    found
}

/// The strings that follow a name like a secret's: `token = 'x'`, `'token': 'x'`, `token ('x')`.
fn named_strings(text: &str) -> Ranges {
    let mut found = strings(text);
    found.retain(|range| {
        let before = text[..range.start - 1]
            .trim_end_matches(['b', 'f', 'r'])
            .trim_end_matches(['\'', '"']);
        let joined = before
            .strip_suffix(" (")
            .or_else(|| before.trim_end().strip_suffix(['=', ':']));
        let name = joined
            .unwrap_or_default()
            .trim_end_matches(['=', '!', '+', ' '])
            .trim_end_matches(": str");
        let mut parts =
            name.rsplit(|character: char| character.is_whitespace() || "(,{.".contains(character));
        parts.next().is_some_and(is_secret_name)
    });
    found
}
