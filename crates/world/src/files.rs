//! Which files are taken, and how their bytes are read.

use std::collections::BTreeMap;

use photofinish_report::world::Contents;
use photofinish_syntax::paste;

use crate::error::GatherError;

pub type Files = BTreeMap<String, Contents>;

/// A module may be in any encoding that Python reads. Any other file keeps its bytes.
pub fn contents(name: &str, bytes: Vec<u8>) -> Result<Contents, GatherError> {
    if !name.ends_with(".py") || str::from_utf8(&bytes).is_ok() {
        return Ok(Contents::of_bytes(bytes));
    }
    paste::decode(&bytes)
        .map(Contents::Text)
        .map_err(|error| GatherError::Unreadable {
            path: name.into(),
            why: error.message.trim_end_matches('.').into(),
        })
}

pub fn is_native(name: &str) -> bool {
    [".so", ".pyd", ".dylib", ".dll"]
        .iter()
        .any(|suffix| name.ends_with(suffix))
}

/// What no run reads: hidden files, caches and type stubs.
pub fn is_clutter(name: &str) -> bool {
    name.split('/')
        .any(|part| part.starts_with('.') || part == "__pycache__" || part == "__MACOSX")
        || [".pyc", ".pyi", "py.typed"]
            .iter()
            .any(|suffix| name.ends_with(suffix))
}
