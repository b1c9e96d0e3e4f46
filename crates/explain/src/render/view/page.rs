//! Lines of styled text. Everything enters through [`inert`], so no script can steer a terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use photofinish_report::Tone;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ink {
    Plain,
    Dim,
    Strong,
    Bad,
    Good,
    /// An access, and whether it is one half of the conflicting pair.
    Access(Tone, bool),
}

impl Ink {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Dim => Style::new().dimmed(),
            Self::Strong => Style::new().bold(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
            Self::Good => AnsiColor::Green.on_default().bold(),
            Self::Access(tone, marked) => {
                let style = match tone {
                    Tone::Read => AnsiColor::BrightBlue.on_default(),
                    Tone::Write => AnsiColor::Red.on_default(),
                    Tone::Sync => AnsiColor::Yellow.on_default(),
                    Tone::Plain => Style::new(),
                };
                if marked {
                    style.bold().underline()
                } else {
                    style
                }
            }
        }
    }
}

/// Control characters, and those that reorder text, become escapes as Python writes them.
pub fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => safe.push(' '),
            '\n' => safe.push_str("\\n"),
            _ if character.is_control() => safe += &format!("\\x{:02x}", character as u32),
            _ if is_unruly(character) => safe += &format!("\\u{:04x}", character as u32),
            _ => safe.push(character),
        }
    }
    safe
}

/// It changes the direction of text, breaks a line, or is not allowed in XML.
pub fn is_unruly(character: char) -> bool {
    matches!(
        character,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}'
    )
}

#[derive(Debug, Clone, Default)]
pub struct Line {
    pub(crate) pieces: Vec<(Ink, String)>,
}

impl Line {
    pub fn of(ink: Ink, text: impl AsRef<str>) -> Self {
        Self::default().with(ink, text)
    }

    pub fn with(mut self, ink: Ink, text: impl AsRef<str>) -> Self {
        self.append(ink, &inert(text.as_ref()));
        self
    }

    pub fn then(mut self, other: Self) -> Self {
        self.pieces.extend(other.pieces);
        self
    }

    pub fn width(&self) -> usize {
        self.pieces.iter().map(|(_, text)| text.width()).sum()
    }

    pub fn padded(self, width: usize) -> Self {
        let missing = width.saturating_sub(self.width());
        self.with(Ink::Plain, " ".repeat(missing))
    }

    pub fn indented(self, by: usize) -> Self {
        Self::default().padded(by).then(self)
    }

    /// Ends in an ellipsis if it was too wide.
    pub fn clipped(self, width: usize) -> Self {
        if self.width() <= width {
            return self;
        }
        let mut clipped = Self::default();
        let mut used = 1;
        for (ink, grapheme) in self.graphemes() {
            used += grapheme.width();
            if used > width {
                break;
            }
            clipped.append(ink, grapheme);
        }
        clipped.with(Ink::Dim, "…")
    }

    /// Broken at spaces where possible. Lines after the first are indented by `hang`.
    pub fn wrapped(&self, width: usize, hang: usize) -> Vec<Self> {
        let hang = hang.min(width / 2);
        let graphemes: Vec<_> = self.graphemes().collect();
        let mut rest = graphemes.as_slice();
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let mut line = Self::default().padded(if lines.is_empty() { 0 } else { hang });
            let mut used = line.width();
            let fits = rest.iter().take_while(|(_, grapheme)| {
                used += grapheme.width();
                used <= width
            });
            let mut end = fits.count().max(1);
            if end < rest.len() {
                let margin = rest
                    .iter()
                    .take_while(|(_, grapheme)| *grapheme == " ")
                    .count();
                let space = rest[..=end]
                    .iter()
                    .rposition(|(_, grapheme)| *grapheme == " ");
                // A line's number is not left alone above a word that has to be broken anyway.
                let is_worth = |space: usize| {
                    let word = rest[space + 1..].iter().take_while(|it| it.1 != " ");
                    space > margin + 4 || word.take(width + 1).count() + hang <= width
                };
                end = (space.filter(|&space| space > margin && is_worth(space))).unwrap_or(end);
            }
            rest[..end]
                .iter()
                .for_each(|&(ink, grapheme)| line.append(ink, grapheme));
            let spaces = rest[end..]
                .iter()
                .take_while(|(_, grapheme)| *grapheme == " ")
                .count();
            rest = &rest[end + spaces..];
            lines.push(line);
        }
        lines
    }

    fn graphemes(&self) -> impl Iterator<Item = (Ink, &str)> {
        self.pieces
            .iter()
            .flat_map(|(ink, text)| text.graphemes(true).map(|part| (*ink, part)))
    }

    fn append(&mut self, ink: Ink, text: &str) {
        match self.pieces.last_mut() {
            _ if text.is_empty() => {}
            Some((last, so_far)) if *last == ink => so_far.push_str(text),
            _ => self.pieces.push((ink, text.into())),
        }
    }
}

/// Text laid out for a width.
#[derive(Debug, Clone)]
pub struct Page {
    pub(crate) width: usize,
    pub(crate) lines: Vec<Line>,
}

impl Page {
    const NARROWEST: usize = 30;
    const WIDEST: usize = 400;

    pub(crate) fn new(width: usize) -> Self {
        Self {
            width: width.clamp(Self::NARROWEST, Self::WIDEST),
            lines: Vec::new(),
        }
    }

    pub fn plain(&self) -> String {
        self.written(|_| Style::new())
    }

    /// With a terminal's codes for colour.
    pub fn ansi(&self) -> String {
        self.written(Ink::style)
    }

    fn written(&self, style: fn(Ink) -> Style) -> String {
        let mut text = String::new();
        for line in &self.lines {
            for (ink, piece) in &line.pieces {
                let style = style(*ink);
                let _ = write!(text, "{style}{piece}{style:#}");
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text.truncate(text.trim_end().len());
        text + "\n"
    }

    /// Adds a line, cut off at the page's edge.
    pub(crate) fn row(&mut self, line: Line) {
        self.lines.push(line.clipped(self.width));
    }

    /// Adds a line, wrapped at the page's edge.
    pub(crate) fn prose(&mut self, line: Line, hang: usize) {
        self.lines.extend(line.wrapped(self.width, hang));
    }

    pub(crate) fn gap(&mut self) {
        if self
            .lines
            .last()
            .is_some_and(|line| !line.pieces.is_empty())
        {
            self.lines.push(Line::default());
        }
    }
}
