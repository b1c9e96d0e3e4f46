//! Wheels, and other zip files.

use std::io::{Cursor, Read};

use photofinish_report::world::{MOST_BYTES, WorldError, check_name, check_size};
use zip::ZipArchive;

use crate::error::GatherError;
use crate::files::{Files, contents, is_clutter, is_native};

pub fn is_archive(name: &str) -> bool {
    [".whl", ".zip"]
        .iter()
        .any(|suffix| name.to_ascii_lowercase().ends_with(suffix))
}

/// The files as an installer would lay them out. `path` is for messages.
pub fn unpack(path: &str, bytes: &[u8]) -> Result<Files, GatherError> {
    let damaged = |why: &dyn std::error::Error| GatherError::Damaged {
        path: path.into(),
        why: why.to_string(),
    };
    let past = |limit| GatherError::PastLimit(path.into(), limit);
    check_size(0, bytes.len()).map_err(past)?;
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    check_size(archive.len(), 0).map_err(past)?;
    let (mut files, mut total) = (Files::new(), 0);
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| damaged(&error))?;
        let name = entry
            .name()
            .map_err(|error| damaged(&error))?
            .replace('\\', "/");
        if name.starts_with('/') || name.contains(':') || name.split('/').any(|part| part == "..") {
            return Err(GatherError::Escapes {
                path: path.into(),
                name,
            });
        } else if is_native(&name) {
            return Err(GatherError::Native {
                package: path.into(),
                name,
            });
        }
        let Some(name) = installed_name(&name).filter(|_| entry.is_file()) else {
            continue;
        };
        // A script of that name is in the way, and no package imports it.
        match check_name(name) {
            Err(WorldError::Script) => continue,
            checked => checked?,
        }
        // The sizes that an archive declares need not be true.
        let mut bytes = Vec::new();
        let room = if name.ends_with("/METADATA") {
            0
        } else {
            (MOST_BYTES - total) as u64 + 1
        };
        entry
            .take(room)
            .read_to_end(&mut bytes)
            .map_err(|error| damaged(&error))?;
        total += bytes.len();
        check_size(0, total).map_err(past)?;
        files.insert(name.into(), contents(name, bytes)?);
    }
    Ok(files)
}

/// Of a wheel's records, only the name of their folder is used, for its version.
fn installed_name(name: &str) -> Option<&str> {
    match name.split_once('/') {
        _ if is_clutter(name) => None,
        Some((top, rest)) if top.ends_with(".dist-info") => (rest == "METADATA").then_some(name),
        Some((top, rest)) if top.ends_with(".data") => rest.strip_prefix("purelib/"),
        _ => Some(name),
    }
}
