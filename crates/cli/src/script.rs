//! What a subcommand is asked about: a script, from a file or a link, and its world.

use std::path::Path;

use photofinish_explain::mask_source;
use photofinish_report::Error;
use photofinish_report::link::Link;
use photofinish_report::world::{Contents, World};
use photofinish_syntax::paste;

use crate::given::Given;
use crate::{error_of, terminal};

#[derive(Debug, Default)]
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

impl Script {
    /// `file` is a link, or holds a link or a script. Only a script's own file has modules beside
    /// it, so that a stranger's link can have nothing read from the disk.
    pub fn load(file: &Path, given: &Given) -> Result<Self, Error> {
        let name = file.to_string_lossy().into_owned();
        if let Some(link) = link_in(&name)? {
            return Self::of_link(link, "LINK".into(), given, None, Path::new(""));
        }
        let bytes = terminal::read(file)?;
        if let Some(link) = link_in(str::from_utf8(&bytes).unwrap_or_default())? {
            return Self::of_link(link, name, given, None, Path::new(""));
        }
        let source = paste::decode(&bytes).map_err(terminal::from_source_error)?;
        let real = file
            .canonicalize()
            .ok()
            .filter(|it| name != "-" && it.is_file());
        let home = real.as_deref().and_then(Path::parent);
        Self::of_link(Link::of_source(source), name, given, home, Path::new(""))
    }

    /// For a script in a page of docs, whose paths are relative to `folder`.
    pub fn of_text(source: &str, given: &Given, folder: &Path) -> Result<Self, Error> {
        Self::of_link(Link::of_source(source), "-".into(), given, None, folder)
    }

    fn of_link(
        mut link: Link,
        name: String,
        given: &Given,
        home: Option<&Path>,
        base: &Path,
    ) -> Result<Self, Error> {
        (given.apply(&mut link.world, &link.source, home, base)).map_err(error_of)?;
        Ok(Self {
            source: link.source,
            world: link.world,
            schedule: link.schedule,
            name,
            options: given.words(),
        })
    }

    /// Masks the strings that are named like secrets, in its text and in its world's.
    pub fn mask(&mut self) {
        let files = self.world.files.values_mut().filter_map(|it| match it {
            Contents::Text(text) => Some(text),
            Contents::Binary { .. } => None,
        });
        for text in files.chain([&mut self.source, &mut self.world.replies]) {
            *text = mask_source(text);
        }
    }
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
