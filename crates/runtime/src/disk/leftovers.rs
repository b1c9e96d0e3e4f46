//! What a run leaves on the disk, and what it looked for there in vain.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::cells::digest;
use super::{Data, Disk, NodeId, TOP, shown};

/// A longer file is compared by a digest of its lines.
const LONGEST_TEXT: usize = 1_000_000;
const ANY_NAME: &str = "XXXXXXXX";

enum Left<'a> {
    File(&'a [u8]),
    Folder,
    Nothing,
}

impl Disk {
    /// Each path at which it is not as `before` is.
    fn differences<'a>(&'a self, before: &Self) -> Vec<(String, Left<'a>)> {
        let root = |disk: &Self| disk.entry(TOP, "").node;
        let (mut found, mut pending) =
            (Vec::new(), vec![(String::new(), root(self), root(before))]);
        while let Some((path, now, then)) = pending.pop() {
            let old = then.map(|node| &before.nodes[&node].data);
            let left = match (now.map(|node| &self.nodes[&node].data), old) {
                (Some(Data::File(new)), Some(Data::File(old)))
                    if Rc::ptr_eq(new, old) || new == old =>
                {
                    None
                }
                (Some(Data::File(contents)), _) => Some(Left::File(contents)),
                (Some(Data::Folder(_)), Some(Data::Folder(_))) | (Some(Data::Null), _) => None,
                (Some(Data::Folder(_)), _) => Some(Left::Folder),
                (None, _) => Some(Left::Nothing),
            };
            let mut inside = BTreeMap::<&str, [Option<NodeId>; 2]>::new();
            for (side, (disk, folder)) in [(self, now), (before, then)].into_iter().enumerate() {
                for (name, node) in folder.into_iter().flat_map(|it| disk.children(it)) {
                    inside.entry(name).or_default()[side] = Some(node);
                }
            }
            let inside = inside.into_iter().rev();
            pending.extend(inside.map(|(name, [now, then])| (format!("{path}/{name}"), now, then)));
            found.extend(left.map(|left| (path, left)));
        }
        found
    }

    pub fn without_temporary_names(&self, text: &str) -> String {
        let names = self.temporary_names.iter();
        names.fold(text.to_owned(), |text, name| match text.contains(name) {
            true => text.replace(name, ANY_NAME),
            false => text,
        })
    }

    /// What has changed since `before`, with a line for each line of a file.
    pub fn outcome(&self, before: &Self, orders_lines: bool) -> String {
        let mut files: Vec<Vec<String>> = Vec::new();
        for (path, left) in self.differences(before) {
            let name = self
                .without_temporary_names(shown(&path))
                .replace('\n', " ");
            files.push(match left {
                Left::Nothing => vec![format!("{name} is removed")],
                Left::Folder => vec![format!("{name} is a folder")],
                Left::File([]) => vec![format!("{name} is empty")],
                Left::File(contents) => self.lines_of(&name, contents, orders_lines),
            });
        }
        files.sort_unstable();
        let mut lines = files.concat();
        if !orders_lines {
            lines.sort_unstable();
        }
        lines.join("\n")
    }

    fn lines_of(&self, name: &str, contents: &[u8], orders_lines: bool) -> Vec<String> {
        let short = Some(contents).filter(|it| it.len() <= LONGEST_TEXT);
        let Some(text) = short.and_then(|it| str::from_utf8(it).ok()) else {
            return vec![format!(
                "{name} has {}",
                fingerprint(contents, orders_lines)
            )];
        };
        let line = |line: &str| match line.strip_suffix('\n') {
            Some(line) => format!("{name}: {line}"),
            None => format!("{name} ends with {line}"),
        };
        let text = self.without_temporary_names(text);
        text.split_inclusive('\n').map(line).collect()
    }

    /// The files that have been made, changed or deleted since `before`, and new empty folders.
    pub fn changed_files(&self, before: &Self) -> BTreeMap<String, String> {
        let text = |contents: &[u8]| match str::from_utf8(contents) {
            Ok(text) => text.to_owned(),
            Err(_) => format!("<{}>", fingerprint(contents, true)),
        };
        let all = self.differences(before);
        let mut files = BTreeMap::new();
        for (at, (path, left)) in all.iter().enumerate() {
            let (name, inside) = (shown(path), format!("{path}/"));
            files.extend(match left {
                Left::File(contents) => Some((name.to_owned(), text(contents))),
                Left::Nothing => Some((format!("{name} (deleted)"), String::new())),
                // What it holds shows that it is there.
                Left::Folder if all.get(at + 1).is_some_and(|it| it.0.starts_with(&inside)) => None,
                Left::Folder => Some((format!("{name}/"), String::new())),
            });
        }
        files
    }

    /// The paths that the script has looked for, and at which there has never been anything.
    pub fn never_found(&self) -> impl Iterator<Item = &str> {
        let is_temporary = |path: &str| self.temporary_names.iter().any(|it| path.contains(it));
        let paths = self.sought.iter();
        let paths = paths.filter(move |path| !self.altered.contains(*path) && !is_temporary(path));
        paths.map(|path| shown(path))
    }
}

/// Its digest is in letters, as numbers that differ could be put down to the clock.
fn fingerprint(contents: &[u8], orders_lines: bool) -> String {
    let lines = contents.split_inclusive(|&byte| byte == b'\n');
    let bits = match orders_lines {
        true => digest(contents),
        false => lines.map(digest).fold(0, u64::wrapping_add),
    };
    let letter = |at: u64| char::from(b'a' + (bits >> (4 * at) & 15) as u8);
    let letters: String = (0..16).map(letter).collect();
    format!("{} bytes with the digest {letters}", contents.len())
}
