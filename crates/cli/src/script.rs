//! What a subcommand is asked about: a script, from a file or a link, and its world.

use std::path::{Path, PathBuf};

use photofinish_course::Exercise;
use photofinish_report::Error;
use photofinish_report::link::Link;
use photofinish_report::secrets::mask_given;
use photofinish_report::world::{SOLUTION, World};
use photofinish_syntax::paste;

use crate::given::Given;
use crate::{error_of, terminal};

#[derive(Debug, Default, Clone)]
pub struct Script {
    pub source: String,
    pub world: World,
    /// That of the link that it came from.
    pub schedule: Option<String>,
    /// What to call it in a command that replays it.
    pub name: String,
    /// The rest of that command.
    pub options: Vec<String>,
}

/// What a `FILE` holds, before the options have been applied.
pub struct Found {
    pub link: Link,
    name: String,
    /// Only a script's own file has modules beside it, so that a stranger's link can have nothing
    /// read from the disk.
    home: Option<PathBuf>,
}

impl Found {
    /// `file` is a link, or holds a link or a script.
    pub fn in_file(file: &Path) -> Result<Self, Error> {
        let (name, home) = (file.to_string_lossy().into_owned(), None);
        if let Some(link) = link_in(&name)? {
            let name = "LINK".into();
            return Ok(Self { link, name, home });
        }
        let bytes = terminal::read(file)?;
        let text = paste::decode(&bytes).map_err(terminal::from_source_error);
        // A link may be longer than a script can be.
        let written = text.as_deref().or(str::from_utf8(&bytes));
        if let Some(link) = link_in(written.unwrap_or_default())? {
            return Ok(Self { link, name, home });
        }
        let real = file.canonicalize().ok();
        let real = real.filter(|it| name != "-" && it.is_file());
        Ok(Self {
            link: Link::of_source(text?),
            home: real.and_then(|it| Some(it.parent()?.into())),
            name,
        })
    }

    /// That of its link, if it has one.
    pub fn exercise(&self) -> Option<&Exercise> {
        self.link.course.as_ref()?.exercises.first()
    }

    /// With `work` in the place of its own script. Paths are relative to `base`.
    pub fn script(
        &self,
        work: &str,
        exercise: Option<&Exercise>,
        given: &Given,
        base: &Path,
    ) -> Result<Script, Error> {
        let mut setting = exercise.cloned().unwrap_or_else(|| Exercise {
            world: self.link.world.clone(),
            ..Exercise::default()
        });
        if let Some(path) = &given.harness {
            setting.harness = read_harness(&base.join(path))?;
        }
        let (source, mut world) = match setting.has_harness() {
            true => setting.setting(&as_solution(work)?),
            false => (work.into(), setting.world),
        };
        (given.apply(&mut world, &source, self.home.as_deref(), base)).map_err(error_of)?;
        Ok(Script {
            source,
            world,
            schedule: self.link.schedule.clone(),
            name: self.name.clone(),
            options: given.words(),
        })
    }

    pub fn own_script(&self, given: &Given, base: &Path) -> Result<Script, Error> {
        self.script(&self.link.source, self.exercise(), given, base)
    }
}

impl Script {
    pub fn load(file: &Path, given: &Given) -> Result<Self, Error> {
        Found::in_file(file)?.own_script(given, Path::new(""))
    }

    /// For a script in a page of docs, whose paths are relative to `folder`.
    pub fn of_text(source: &str, given: &Given, folder: &Path) -> Result<Self, Error> {
        let found = Found {
            link: Link::of_source(source),
            name: "-".into(),
            home: None,
        };
        found.own_script(given, folder)
    }

    /// Masks the strings that are named like secrets, in its text and in its world's.
    pub fn mask(&mut self) {
        mask_given(&mut self.source, &mut self.world);
    }
}

pub fn read_harness(path: &Path) -> Result<String, Error> {
    let text = paste::decode(&terminal::read(path)?).map_err(terminal::from_source_error)?;
    match text.trim() {
        "" => Err(error_of("The harness is empty.")),
        _ => Ok(text),
    }
}

/// It is repaired as a script would be, and held to the same limits.
fn as_solution(work: &str) -> Result<String, Error> {
    let tidied = paste::tidy(work).map_err(|error| Error {
        file: error.line.map(|_| SOLUTION.into()),
        ..terminal::from_source_error(error)
    });
    Ok(tidied?.source)
}

/// No script is one word that begins as an address does.
fn link_in(text: &str) -> Result<Option<Link>, Error> {
    let text = text.trim_start_matches('\u{feff}').trim();
    let is_address = ["http://", "https://", "file://"]
        .iter()
        .any(|it| text.starts_with(it));
    if !is_address || text.contains(char::is_whitespace) {
        return Ok(None);
    }
    let (_, fragment) = text.split_once('#').unwrap_or_default();
    let link = Link::from_fragment(fragment).map_err(error_of)?;
    let why = "This address is no link to a script. Nothing is ever downloaded: save the script, \
               and give its file.";
    link.map(Some).ok_or_else(|| error_of(why))
}
