//! One place to import from.

use std::path::{Path, PathBuf};

use photofinish_report::world::{Contents, MOST_FILES};

use crate::archive::{is_archive, unpack};
use crate::disk::{self, names_under};
use crate::error::GatherError;
use crate::files::{Files, contents, is_native};

#[derive(Debug, Clone)]
pub enum Shelf {
    /// The script's own folder, of which only modules are read.
    Beside(PathBuf),
    Folder(PathBuf),
    /// A package's own folder, by its name. Nothing beside it is read.
    Package(String, PathBuf),
    Archive(Files),
}

impl Shelf {
    /// Those of a folder or a wheel. People name a package as often as the folder that holds it.
    pub fn open(path: &Path) -> Result<Vec<Self>, GatherError> {
        let shown = path.display().to_string();
        let real = (path.canonicalize()).map_err(|error| disk::unreadable(path, &error))?;
        if real.is_dir() {
            let name = real.file_name().and_then(|name| name.to_str());
            let name = name.filter(|_| real.join("__init__.py").is_file());
            let package = name.map(|name| Self::Package(name.into(), real.clone()));
            Ok(package.into_iter().chain([Self::Folder(real)]).collect())
        } else if is_archive(&shown) {
            Ok(vec![Self::Archive(unpack(&shown, &disk::read(path)?)?)])
        } else {
            Err(GatherError::NoShelf(shown))
        }
    }

    /// Where a file or folder of that name would be on the disk.
    fn path_of(&self, name: &str) -> Option<PathBuf> {
        match self {
            Self::Beside(root) | Self::Folder(root) => Some(root.join(name)),
            Self::Package(own, root) => Some(root.join(Path::new(name).strip_prefix(own).ok()?)),
            Self::Archive(_) => None,
        }
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        match self {
            Self::Archive(files) => files.contains_key(name),
            _ => self.path_of(name).is_some_and(|path| path.is_file()),
        }
    }

    /// Of a file that it has.
    pub(crate) fn read(&self, name: &str) -> Result<Contents, GatherError> {
        match self {
            Self::Archive(files) => Ok(files[name].clone()),
            _ => contents(name, disk::read(&self.path_of(name).unwrap_or_default())?),
        }
    }

    /// The names of the files in a package, and one more than the limit if it has too many.
    pub(crate) fn files_of(&self, package: &str) -> Result<Vec<String>, GatherError> {
        let inside = format!("{package}/");
        if let Self::Archive(files) = self {
            let names = files.keys().filter(|name| name.starts_with(&inside));
            return Ok(names.cloned().collect());
        }
        let folder = self.path_of(package).unwrap_or_default();
        let counts = |name: &String| {
            !matches!(self, Self::Beside(_)) || name.ends_with(".py") || is_native(name)
        };
        let names = names_under(&folder).filter(|name| name.as_ref().map_or(true, counts));
        let names = names.map(|name| Ok(format!("{inside}{}", name?)));
        names.take(MOST_FILES + 1).collect()
    }

    /// The folders that say which version of a package is installed.
    pub(crate) fn records_of(&self, package: &str) -> Vec<String> {
        let mut names: Vec<String> = match self {
            Self::Beside(_) | Self::Package(..) => Vec::new(),
            Self::Folder(root) => (root.read_dir().into_iter().flatten().flatten())
                .map(|entry| entry.file_name().to_string_lossy().into())
                .collect(),
            Self::Archive(files) => (files.keys())
                .filter_map(|name| Some(name.split_once('/')?.0.into()))
                .collect(),
        };
        names.retain(|name| {
            let (own, rest) = name.split_once('-').unwrap_or_default();
            own.eq_ignore_ascii_case(package) && rest.ends_with(".dist-info")
        });
        names
    }
}
