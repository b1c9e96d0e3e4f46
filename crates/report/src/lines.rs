//! Lines of several files, each as one number.
//!
//! A *source* is a file of Python: the script is number 0, and its modules follow in the order of
//! their names. Inside the engine a *line* has its source's number in its high bits, so that a run, a
//! schedule and a diagnosis need not know that there are several files.
//!
//! Invariant: no such number reaches a reader. A sentence has [`Said`], a span is taken apart when
//! it is serialised, and [`locate`] takes apart the other lines of a report.
//!
//! With one module, `cache.py`, its line 7 is 1,048,583. A sentence has "line 7 of cache.py", and a
//! step has `line` 7 and `file` "cache.py".

use std::cell::RefCell;
use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

const LINE_BITS: u32 = 20;
/// A module with no more bytes than this cannot have too many lines.
pub const MOST_LINES: usize = (1 << LINE_BITS) - 2;

thread_local! {
    /// The modules of the script that is loaded. Every sentence about a line would otherwise have to
    /// be handed them.
    static MODULES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

pub const fn in_source(source: u32, line: u32) -> u32 {
    source << LINE_BITS | line
}

pub const fn source_of(line: u32) -> u32 {
    line >> LINE_BITS
}

/// As its own file counts it.
pub const fn own(line: u32) -> u32 {
    line & ((1 << LINE_BITS) - 1)
}

/// Says what the sources from 1 on are called, until this is called again.
pub fn name_modules<'a>(names: impl IntoIterator<Item = &'a str>) {
    MODULES.set(names.into_iter().map(Into::into).collect());
}

/// `None` for a line of the script.
pub fn file_of(line: u32) -> Option<String> {
    let index = source_of(line).checked_sub(1)?;
    MODULES.with_borrow(|names| names.get(index as usize).cloned())
}

/// `7`, or `7 of cache.py`: what follows the word "line".
#[derive(Debug, Clone, Copy)]
pub struct Said(pub u32);

impl fmt::Display for Said {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&said(own(self.0), file_of(self.0).as_deref()))
    }
}

/// The same, for a line that has been taken apart.
pub fn said(line: u32, file: Option<&str>) -> String {
    file.map_or_else(|| line.to_string(), |file| format!("{line} of {file}"))
}

/// Gives each `line` of a module a `file` beside it, and moves those of `lines` to `elsewhere`.
pub fn locate<T: Serialize + DeserializeOwned>(data: T) -> T {
    if MODULES.with_borrow(Vec::is_empty) {
        return data;
    }
    let mut tree = serde_json::to_value(&data).expect("it is plain data");
    take_apart(&mut tree);
    serde_json::from_value(tree).expect("only its lines were changed")
}

fn take_apart(tree: &mut Value) {
    let in_module = |value: &Value| {
        let line = u32::try_from(value.as_u64()?).ok()?;
        Some((own(line), file_of(line)?))
    };
    match tree {
        Value::Array(items) => items.iter_mut().for_each(take_apart),
        Value::Object(fields) => {
            fields.values_mut().for_each(take_apart);
            for name in ["line", "endless_loop"] {
                if let Some((line, file)) = fields.get(name).and_then(in_module) {
                    fields.extend([(name.into(), line.into()), ("file".into(), file.into())]);
                }
            }
            if let Some(Value::Array(lines)) = fields.get_mut("lines") {
                let elsewhere = lines.iter().filter_map(in_module);
                let elsewhere = elsewhere.map(|(line, file)| json!({ "file": file, "line": line }));
                let elsewhere: Vec<_> = elsewhere.collect();
                lines.retain(|line| in_module(line).is_none());
                fields.extend(
                    (!elsewhere.is_empty()).then(|| ("elsewhere".into(), elsewhere.into())),
                );
            }
        }
        _ => {}
    }
}
