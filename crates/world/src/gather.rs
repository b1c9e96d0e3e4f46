//! Finds the modules that a script can come to import.
//!
//! A module is *reached* if the script or a reached module has an import of it. Reaching any module
//! of a package takes the whole package, as it may import its own parts by names that it works out.
//! A package that cannot be taken is an error if the script has a *need* of it. Otherwise it is left
//! out, as if it were not installed, since most such imports are of optional extras.
//!
//! Invariant: nothing is read but reached modules and the files of their packages, so a shelf may be
//! all of `site-packages`.
//!
//! A script imports `cache.lru`, which imports `locks`. That takes `cache/` and `locks.py`. It leaves
//! `pytest`, though `cache/tests/test_lru.py` imports it, since nothing reaches that module.

use std::collections::{BTreeMap, BTreeSet};

use photofinish_report::world::{Contents, SCRIPT, World, WorldError, check_name, check_size};
use photofinish_syntax::imports::{Standing, imports};
use photofinish_syntax::{check_nesting, paste};

use crate::error::GatherError;
use crate::files::{Files, is_native};
use crate::shelf::Shelf;

/// Adds to `files`, whose own modules come first. `is_standard` knows the names that are not sought.
pub fn gather(
    script: &str,
    shelves: &[Shelf],
    is_standard: impl Fn(&str) -> bool,
    files: &mut Files,
) -> Result<(), GatherError> {
    let mut gathering = Gathering {
        shelves,
        is_settled: BTreeMap::new(),
        bytes: files.values().map(Contents::size).sum(),
        files,
    };
    // In order of need, so that no extra takes the room of what the script cannot do without.
    let mut pending = wanted(script, None, Need::Certain);
    let mut reached = BTreeSet::new();
    while let Some((need, module)) = pending.pop_first() {
        let path = module.replace('.', "/");
        let top = path.split('/').next().unwrap_or_default();
        if is_standard(top) || !path.split('/').all(is_name) || !reached.insert(module.clone()) {
            continue;
        }
        pending.extend((module.rsplit_once('.')).map(|(parent, _)| (need, parent.to_owned())));
        if let Some(file) = gathering.take(top, &path, need)? {
            let text = gathering.files[&file].text().unwrap_or_default();
            pending.extend(wanted(text, Some(&file), need));
        }
    }
    Ok(())
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    /// The script cannot start without it.
    Certain,
    /// The script itself imports it, but may have a way to do without.
    Likely,
    Possible,
}

fn is_name(part: &str) -> bool {
    !part.is_empty() && part.chars().all(|it| it == '_' || it.is_alphanumeric())
}

/// The modules that the imports of the script, or else of `file`, may mean.
fn wanted(text: &str, file: Option<&str>, own_need: Need) -> BTreeSet<(Need, String)> {
    let text = match file {
        Some(_) => Some(paste::as_module(text)).filter(|text| check_nesting(text).is_ok()),
        None => paste::tidy(text).ok().map(|tidied| tidied.source),
    };
    let mut found = BTreeSet::new();
    for import in imports(&text.unwrap_or_default()).all {
        let relative_to = file.filter(|_| import.level > 0);
        let mut parts: Vec<&str> = relative_to.iter().flat_map(|it| it.split('/')).collect();
        parts.truncate(parts.len().saturating_sub(import.level as usize));
        parts.extend(Some(import.module.as_str()).filter(|it| !it.is_empty()));
        let module = parts.join(".");
        let need = match (import.standing, file) {
            (Standing::Leading, _) => own_need,
            (_, None) => Need::Likely,
            (_, Some(_)) => Need::Possible,
        };
        found.extend((import.names.iter()).map(|name| (need, format!("{module}.{name}"))));
        found.insert((need, module));
    }
    found
}

struct Gathering<'a> {
    shelves: &'a [Shelf],
    /// For each top-level name that has been met. A folder with no `__init__.py` is never settled, as
    /// it may be any folder, and nor is a package that was given: their modules are taken one by one.
    is_settled: BTreeMap<String, bool>,
    files: &'a mut Files,
    bytes: usize,
}

impl<'a> Gathering<'a> {
    /// Gives the module's file, if there is one.
    fn take(&mut self, top: &str, path: &str, need: Need) -> Result<Option<String>, GatherError> {
        let files_for = |path: &str| [format!("{path}/__init__.py"), format!("{path}.py")];
        let held = |files: &Files, path: &str| {
            (files_for(path).into_iter()).find(|file| files.contains_key(file))
        };
        if !self.is_settled.contains_key(top) {
            let given = held(self.files, top);
            let home = self.find(files_for(top)).filter(|_| given.is_none());
            let is_settled = home.is_some() || given.is_some_and(|file| !file.contains('/'));
            self.is_settled.insert(top.into(), is_settled);
            if let Some((shelf, file)) = home {
                excuse(self.take_whole(shelf, top, file), need)?;
            }
        }
        if !self.is_settled[top]
            && held(self.files, path).is_none()
            && let Some((shelf, file)) = self.find(files_for(path))
        {
            excuse(self.add(shelf, top, &[file]), need)?;
        }
        Ok(held(self.files, path))
    }

    fn find(&self, files: [String; 2]) -> Option<(&'a Shelf, String)> {
        self.shelves.iter().find_map(|shelf| {
            let file = files.iter().find(|file| shelf.has(file))?;
            Some((shelf, file.clone()))
        })
    }

    fn take_whole(&mut self, shelf: &Shelf, top: &str, file: String) -> Result<(), GatherError> {
        let records = shelf.records_of(top);
        // The real one needs sockets. A module of the user's own by that name has no record.
        if top == "requests" && !records.is_empty() {
            return Ok(());
        }
        let names = match file.as_str() {
            SCRIPT => return Err(WorldError::Script.into()),
            _ if file.contains('/') => shelf.files_of(top)?,
            _ => vec![file],
        };
        if let Some(name) = names.iter().find(|name| is_native(name)) {
            return Err(GatherError::Native {
                package: top.into(),
                name: name.clone(),
            });
        }
        self.add(shelf, top, &names)?;
        for record in records {
            let empty = Contents::Text(String::new());
            self.files.insert(format!("{record}/METADATA"), empty);
        }
        Ok(())
    }

    /// All of them, or none.
    fn add(&mut self, shelf: &Shelf, top: &str, names: &[String]) -> Result<(), GatherError> {
        let past = |limit| GatherError::PastLimit(top.into(), limit);
        check_size(names.len(), 0).map_err(past)?;
        let (mut taken, mut bytes) = (Files::new(), self.bytes);
        for name in names {
            if check_name(name).is_ok() && !self.files.contains_key(name) {
                let contents = shelf.read(name)?;
                bytes += contents.size();
                taken.insert(name.clone(), contents);
                check_size(self.files.len() + taken.len(), bytes).map_err(past)?;
            }
        }
        let taken = World {
            files: taken,
            ..World::default()
        };
        taken.check_files().map_err(past)?;
        self.files.extend(taken.files);
        self.bytes = bytes;
        Ok(())
    }
}

/// Drops a failure to take what the script may never ask for.
fn excuse(taken: Result<(), GatherError>, need: Need) -> Result<(), GatherError> {
    match (taken, need) {
        (Err(GatherError::Native { .. }), Need::Likely | Need::Possible)
        | (Err(GatherError::PastLimit(..)), Need::Possible) => Ok(()),
        (taken, _) => taken,
    }
}
