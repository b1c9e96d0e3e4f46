//! The ways in which the reader changes a world.

use std::collections::BTreeSet;

use photofinish_report::world::{Comparison, Contents, World, check_name};

use super::layout::{Files, is_under, top};
use crate::words::{count, listed};

/// A change to which files there are.
#[derive(Clone, PartialEq)]
pub enum Change {
    Add(Files),
    Create(String),
    /// Of a file or a folder.
    Rename {
        from: String,
        to: String,
    },
    /// Of a file or a folder.
    Remove(String),
}

pub struct Changed {
    pub world: World,
    /// What was done, if the reader may want to undo it.
    pub notice: Option<String>,
}

pub enum Setting {
    Input(String),
    Arguments(Vec<String>),
    Replies(String),
    Output(Comparison),
}

impl Change {
    /// All of the change is made, or none of it.
    pub fn apply(&self, before: &World) -> Result<Changed, String> {
        let mut world = before.clone();
        let files = &mut world.files;
        let notice = match self {
            Self::Add(new) => {
                files.retain(|name, _| !new.contains_key(name) && !is_superseded(name, new));
                let replaced = before.files.len() - files.len();
                files.extend(new.clone());
                Some(added(new, replaced))
            }
            Self::Create(name) => {
                check_free(name, files)?;
                files.insert(name.clone(), Contents::Text(String::new()));
                None
            }
            Self::Rename { from, to } => {
                files.retain(|name, _| !is_under(name, from));
                check_free(to, files)?;
                let moved = before.files.iter();
                files
                    .extend(moved.filter_map(|(name, it)| Some((self.renamed(name)?, it.clone()))));
                None
            }
            Self::Remove(path) => {
                files.retain(|name, _| !is_under(name, path));
                Some(format!("Removed {path}."))
            }
        };
        world.check_files().map_err(|error| error.to_string())?;
        Ok(Changed { world, notice })
    }

    /// The new name of a file that this moves.
    pub fn renamed(&self, name: &str) -> Option<String> {
        match self {
            Self::Rename { from, to } if is_under(name, from) => {
                Some(format!("{to}{}", &name[from.len()..]))
            }
            _ => None,
        }
    }
}

impl Setting {
    pub fn apply(self, world: &mut World) {
        match self {
            Self::Input(input) => world.input = input,
            Self::Arguments(arguments) => world.arguments = arguments,
            Self::Replies(replies) => world.replies = replies,
            Self::Output(output) => world.output = output,
        }
    }
}

fn check_free(path: &str, files: &Files) -> Result<(), String> {
    check_name(path).map_err(|error| error.to_string())?;
    if files.keys().any(|name| is_under(name, path)) {
        return Err(format!("The name {path} is taken."));
    }
    Ok(())
}

/// Another version of a package replaces all of the old one, as an installer would have it.
fn is_superseded(name: &str, new: &Files) -> bool {
    let folder = top(name);
    match folder.split_once('-') {
        Some((project, _)) if is_record(name) => {
            let versions = format!("{project}-");
            new.keys()
                .any(|it| it.starts_with(&versions) && is_record(it))
        }
        _ => new.contains_key(&format!("{folder}/__init__.py")),
    }
}

/// Whether it only says which version of a package this is.
pub fn is_record(name: &str) -> bool {
    top(name).ends_with(".dist-info")
}

fn added(new: &Files, replaced: usize) -> String {
    let mut notice = match new.first_key_value() {
        Some((only, _)) if new.len() == 1 => format!("Added {only}"),
        _ => format!("Added {}", count(new.len() as u64, "file")),
    };
    if replaced > 0 {
        notice += &format!(", in place of {}", count(replaced as u64, "older file"));
    }
    let modules = new.keys().filter_map(|name| name.strip_suffix(".py"));
    let modules: BTreeSet<&str> = modules.map(top).collect();
    if !modules.is_empty() {
        notice += &format!(
            ". The script can import {}",
            listed(&Vec::from_iter(modules))
        );
    }
    notice + "."
}
