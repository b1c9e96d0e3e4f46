//! Gathers the files of a script's world. Nothing here runs Python, or writes to a disk.

mod archive;
mod disk;
mod error;
mod files;
mod gather;
mod shelf;

use photofinish_report::world::{Contents, WorldError};

pub use archive::{is_archive, unpack};
pub use disk::{read_given, read_text};
pub use error::GatherError;
use files::is_native;
pub use files::{Files, contents, is_clutter};
pub use gather::gather;
pub use shelf::Shelf;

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
