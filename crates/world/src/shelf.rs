//! One place to import from.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use photofinish_report::world::{Contents, MOST_BYTES, MOST_FILES, WorldError, check_size};
use walkdir::WalkDir;

use crate::{Files, GatherError, contents, is_clutter, unpack};

#[derive(Debug, Clone)]
pub enum Shelf {
    /// The script's own folder, of which only modules are read.
    Beside(PathBuf),
    Folder(PathBuf),
    Archive(Files),
}

impl Shelf {
    /// A folder or a wheel.
    pub fn open(path: &Path) -> Result<Self, GatherError> {
        if path.is_dir() {
            return Ok(Self::Folder(path.into()));
        }
        unpack(&path.to_string_lossy(), &read(path)?).map(Self::Archive)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        match self {
            Self::Beside(root) | Self::Folder(root) => root.join(name).is_file(),
            Self::Archive(files) => files.contains_key(name),
        }
    }

    pub(crate) fn read(&self, name: &str) -> Result<Contents, GatherError> {
        match self {
            Self::Beside(root) | Self::Folder(root) => contents(name, read(&root.join(name))?),
            Self::Archive(files) => Ok(files[name].clone()),
        }
    }

    /// The names of the files in a package, and one more than the limit if it has too many.
    pub(crate) fn files_of(&self, package: &str) -> Vec<String> {
        match self {
            Self::Beside(root) | Self::Folder(root) => {
                let folder = root.join(package);
                let names = names_under(&folder).map(|(name, _)| format!("{package}/{name}"));
                names.take(MOST_FILES + 1).collect()
            }
            Self::Archive(files) => {
                let is_inside = |name: &&String| name.split_once('/').is_some_and(|(top, _)| top == package);
                files.keys().filter(is_inside).cloned().collect()
            }
        }
    }

    /// The folders that say which version of a package is installed.
    pub(crate) fn records(&self) -> Vec<String> {
        let names: Vec<String> = match self {
            Self::Beside(_) => Vec::new(),
            Self::Folder(root) => {
                let entries = root.read_dir().into_iter().flatten().flatten();
                entries.map(|entry| entry.file_name().to_string_lossy().into()).collect()
            }
            Self::Archive(files) => files.keys().filter_map(|name| Some(name.split_once('/')?.0.into())).collect(),
        };
        names.into_iter().filter(|name| name.ends_with(".dist-info")).collect()
    }
}

/// A file that the user named, or every file in a folder, to be called `name`.
pub fn read_given(name: &str, path: &Path) -> Result<Files, GatherError> {
    if !path.is_dir() {
        return Ok([(name.into(), contents(name, read(path)?)?)].into());
    }
    let (mut files, mut total) = (Files::new(), 0);
    for (inner, path) in names_under(path) {
        let (name, bytes) = (format!("{name}/{inner}"), read(&path)?);
        total += bytes.len();
        check_size(files.len() + 1, total)?;
        files.insert(name.clone(), contents(&name, bytes)?);
    }
    Ok(files)
}

/// A link could lead to anything on the disk, so only one that is named as a module is followed.
fn names_under(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let is_wanted = |entry: &walkdir::DirEntry| entry.depth() == 0 || !is_clutter(&entry.file_name().to_string_lossy());
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted).flatten();
    entries.filter_map(move |entry| {
        let parts = entry.path().strip_prefix(folder).ok()?.iter();
        let name = parts.map(|part| part.to_str()).collect::<Option<Vec<_>>>()?.join("/");
        let is_file = entry.file_type().is_file() || (name.ends_with(".py") && entry.path().is_file());
        is_file.then(|| (name, entry.into_path()))
    })
}

fn read(path: &Path) -> Result<Vec<u8>, GatherError> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes));
    match read {
        Ok(length) if length > MOST_BYTES => Err(WorldError::TooLarge.into()),
        Ok(_) => Ok(bytes),
        Err(error) => Err(GatherError::Unreadable { path: path.display().to_string(), why: error.to_string() }),
    }
}
