//! Finds the modules that a script can come to import.
//!
//! A module is *reached* if the script or a reached module has an import of it. Reaching any module of
//! a package takes the whole package, as it may import its own parts by names that it works out.
//!
//! Invariant: nothing is read but reached modules and the files of their packages, so a shelf may be
//! all of `site-packages`.
//!
//! A script imports `cache.lru`, which imports `locks`. That takes `cache/` and `locks.py`. It leaves
//! `pytest`, though `cache/tests/test_lru.py` imports it, since nothing reaches that module.

use std::collections::{BTreeMap, BTreeSet};

use photofinish_report::world::{Contents, SCRIPT, check_name, check_size};
use photofinish_syntax::imports::{Import, Standing, imports};
use photofinish_syntax::{check_nesting, paste};

use crate::{Files, GatherError, Shelf, is_native};

/// Adds to `files`, whose own modules come first. `is_standard` knows the names that are not sought.
pub fn gather(
    script: &str,
    shelves: &[Shelf],
    is_standard: impl Fn(&str) -> bool,
    files: &mut Files,
) -> Result<(), GatherError> {
    let mut gathering = Gathering { shelves, homes: BTreeMap::new(), bytes: files.values().map(Contents::size).sum(), files };
    let mut pending = wanted(script, None);
    let mut reached = BTreeSet::new();
    while let Some((module, is_needed)) = pending.pop() {
        let path = module.replace('.', "/");
        let top = path.split('/').next().unwrap_or_default();
        let is_name = |part: &str| !part.is_empty() && part.chars().all(|it| it == '_' || it.is_alphanumeric());
        if is_standard(top) || !path.split('/').all(is_name) || !reached.insert(module.clone()) {
            continue;
        }
        pending.extend(module.rsplit_once('.').map(|(parent, _)| (parent.to_owned(), is_needed)));
        if let Some(file) = gathering.take(top, &path, is_needed)? {
            let text = gathering.files[&file].text().unwrap_or_default();
            pending.extend(wanted(text, Some(&file)));
        }
    }
    Ok(())
}

/// The modules that a text's imports may mean, and whether the script cannot start without each.
fn wanted(text: &str, file: Option<&str>) -> Vec<(String, bool)> {
    let text = match file {
        Some(_) => Some(paste::as_module(text)).filter(|text| check_nesting(text).is_ok()),
        None => paste::tidy(text).ok().map(|tidied| tidied.source),
    };
    let mut found = Vec::new();
    for Import { module, level, names, standing } in imports(&text.unwrap_or_default()).all {
        let mut parts: Vec<&str> = file.filter(|_| level > 0).into_iter().flat_map(|it| it.split('/')).collect();
        parts.truncate(parts.len().saturating_sub(level as usize));
        parts.extend(Some(module.as_str()).filter(|it| !it.is_empty()));
        let (module, is_needed) = (parts.join("."), file.is_none() && standing == Standing::Leading);
        found.extend(names.iter().map(|name| (format!("{module}.{name}"), is_needed)));
        found.push((module, is_needed));
    }
    found
}

struct Gathering<'a> {
    shelves: &'a [Shelf],
    /// For each top-level name that has been met, whether it is settled. A folder with no
    /// `__init__.py` never is, as it may be any folder, so its modules are taken one by one.
    homes: BTreeMap<String, bool>,
    files: &'a mut Files,
    bytes: usize,
}

impl<'a> Gathering<'a> {
    /// Gives the module's file, if there is one.
    fn take(&mut self, top: &str, path: &str, is_needed: bool) -> Result<Option<String>, GatherError> {
        let files_for = |path: &str| [format!("{path}/__init__.py"), format!("{path}.py")];
        if !self.homes.contains_key(top) {
            let is_given = files_for(top).iter().any(|file| self.files.contains_key(file));
            let home = self.find(files_for(top)).filter(|_| !is_given);
            self.homes.insert(top.into(), is_given || home.is_some());
            match home {
                Some((shelf, file)) if file.contains('/') => self.take_package(shelf, top, is_needed)?,
                Some((shelf, file)) => self.add(shelf, &file)?,
                None => {}
            }
        }
        if !self.homes[top] && let Some((shelf, file)) = self.find(files_for(path)) {
            self.add(shelf, &file)?;
        }
        Ok(files_for(path).into_iter().find(|file| self.files.contains_key(file)))
    }

    fn find(&self, files: [String; 2]) -> Option<(&'a Shelf, String)> {
        let on = |shelf: &'a Shelf| Some((shelf, files.iter().find(|file| shelf.has(file))?.clone()));
        self.shelves.iter().find_map(on)
    }

    /// One with native code is left out, as if it were not installed, unless the script needs it.
    fn take_package(&mut self, shelf: &Shelf, package: &str, is_needed: bool) -> Result<(), GatherError> {
        let names = shelf.files_of(package);
        if let Some(name) = names.iter().find(|name| is_native(name)) {
            let error = GatherError::Native { package: package.into(), name: name.clone() };
            return if is_needed { Err(error) } else { Ok(()) };
        }
        let is_wanted = |name: &&String| name.ends_with(".py") || !matches!(shelf, Shelf::Beside(_));
        names.iter().filter(is_wanted).try_for_each(|name| self.add(shelf, name))?;
        for record in shelf.records() {
            if record.split('-').next().is_some_and(|name| name.eq_ignore_ascii_case(package)) {
                self.files.insert(format!("{record}/METADATA"), Contents::Text(String::new()));
            }
        }
        Ok(())
    }

    fn add(&mut self, shelf: &Shelf, name: &str) -> Result<(), GatherError> {
        if name != SCRIPT && check_name(name).is_ok() && !self.files.contains_key(name) {
            let contents = shelf.read(name)?;
            self.bytes += contents.size();
            check_size(self.files.len() + 1, self.bytes)?;
            self.files.insert(name.into(), contents);
        }
        Ok(())
    }
}
