//! Gathers the files of a script's world. Nothing here runs Python, or writes to a disk.

mod archive;
mod disk;
mod gather;
mod shelf;

use std::collections::BTreeMap;

use photofinish_report::world::{Contents, WorldError};
use photofinish_syntax::paste;

pub use archive::{is_archive, unpack};
pub use disk::{read_given, read_text};
pub use gather::gather;
pub use shelf::Shelf;

pub type Files = BTreeMap<String, Contents>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum GatherError {
    #[error("{path} cannot be read: {why}.")]
    Unreadable { path: String, why: String },
    #[error("{path} is damaged, or is no wheel or zip file: {why}. Download it again.")]
    Damaged { path: String, why: String },
    #[error("{path} has a file named \"{name}\", which is outside the archive. It was not opened.")]
    Escapes { path: String, name: String },
    #[error(
        "{package} has native code ({name}), and only pure Python can be checked. Use its pure-Python wheel if it has one, which ends in -none-any.whl, or write a small module of the same name to stand in for it."
    )]
    Native { package: String, name: String },
    #[error(
        "{0} is no folder, wheel or zip file. To import from it, give the folder that holds it, or \
         that it unpacks to."
    )]
    NoShelf(String),
    #[error("{0} is too large to take. {1}")]
    PastLimit(String, WorldError),
    #[error(transparent)]
    World(#[from] WorldError),
}

/// Those of a wheel or a zip file, or else the one that was given.
pub fn files_in(name: &str, given: &Contents) -> Result<Files, GatherError> {
    let bytes = given
        .bytes()
        .ok_or_else(|| WorldError::Damaged(name.into()))?;
    if is_archive(name) {
        return unpack(name, &bytes);
    }
    match name.split_once('/') {
        Some(_) if is_clutter(name) => return Ok(Files::new()),
        folder if is_native(name) => {
            let (package, name) = (folder.map_or(name, |it| it.0).into(), name.into());
            return Err(GatherError::Native { package, name });
        }
        _ => {}
    }
    Ok([(name.into(), contents(name, bytes)?)].into())
}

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

fn is_native(name: &str) -> bool {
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
