//! Reads files and folders from the real disk, within the limits of a world.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use photofinish_report::world::{MOST_BYTES, WorldError, check_name, check_size};
use walkdir::{DirEntry, WalkDir};

use crate::error::GatherError;
use crate::files::{Files, contents, is_clutter};

/// A file that the user named, or every file in a folder, to be called `name`. A folder with an
/// empty name stands for the script's own.
pub fn read_given(name: &str, path: &Path) -> Result<Files, GatherError> {
    if !path.is_dir() {
        let bytes = read(path)?;
        check_name(name)?;
        return Ok([(name.into(), contents(name, bytes)?)].into());
    }
    let (mut files, mut total) = (Files::new(), 0);
    for inner in names_under(path) {
        let inner = inner?;
        let name = match name {
            "" => inner.clone(),
            _ => format!("{name}/{inner}"),
        };
        match check_name(&name) {
            // The script is there already.
            Err(WorldError::Script) => continue,
            checked => checked?,
        }
        let bytes = read(&path.join(inner))?;
        total += bytes.len();
        check_size(files.len() + 1, total).map_err(|limit| past(path, limit))?;
        files.insert(name.clone(), contents(&name, bytes)?);
    }
    Ok(files)
}

/// The text of a file in UTF-8, or in UTF-16 with a mark, as PowerShell writes it.
pub fn read_text(path: &Path) -> Result<String, GatherError> {
    match encoding_rs::UTF_8.decode(&read(path)?) {
        (text, _, false) => Ok(text.into()),
        _ => Err(unreadable(path, &"it is not saved as UTF-8")),
    }
}

/// A link could lead to anything on the disk, so only one that is named as a module is followed.
pub(crate) fn names_under(folder: &Path) -> impl Iterator<Item = Result<String, GatherError>> {
    let is_wanted =
        |entry: &DirEntry| entry.depth() == 0 || !is_clutter(&entry.file_name().to_string_lossy());
    let is_file = |entry: &DirEntry| {
        let is_module = entry.path().extension().is_some_and(|it| it == "py");
        entry.file_type().is_file() || (is_module && entry.path().is_file())
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(is_wanted);
    let entries = entries.filter(move |entry| entry.as_ref().map_or(true, is_file));
    entries.map(move |entry| {
        let entry = entry.map_err(|error| unreadable(folder, &error))?;
        let parts = entry.path().strip_prefix(folder).into_iter().flatten();
        let parts: Option<Vec<_>> = parts.map(|part| part.to_str()).collect();
        let parts = parts.ok_or_else(|| unreadable(entry.path(), &"its name is not UTF-8"))?;
        Ok(parts.join("/"))
    })
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, GatherError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
    check_size(1, bytes.len()).map_err(|limit| past(path, limit))?;
    Ok(bytes)
}

pub(crate) fn unreadable(path: &Path, why: &dyn std::fmt::Display) -> GatherError {
    GatherError::Unreadable {
        path: path.display().to_string(),
        why: why.to_string(),
    }
}

fn past(path: &Path, limit: WorldError) -> GatherError {
    GatherError::PastLimit(path.display().to_string(), limit)
}
