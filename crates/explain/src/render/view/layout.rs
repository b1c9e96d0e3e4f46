//! The choices that a reader has of how a report is laid out.

use photofinish_report::world::World;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum View {
    Lines,
    /// Gives way to `Lines` when narrow.
    #[default]
    Columns,
    Chapters,
    Diff,
    Schedule,
}

impl View {
    pub const ALL: [Self; 5] = [
        Self::Lines,
        Self::Columns,
        Self::Chapters,
        Self::Diff,
        Self::Schedule,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Columns => "columns",
            Self::Chapters => "chapters",
            Self::Diff => "diff",
            Self::Schedule => "schedule",
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Level {
    /// The sentence alone.
    Quiet,
    #[default]
    Normal,
    /// Every step, library frames and local variables.
    Verbose,
}

#[derive(Debug, Clone, Copy)]
pub struct Layout<'a> {
    pub view: View,
    pub level: Level,
    /// In a terminal's columns.
    pub width: usize,
    pub source: &'a str,
    /// Without it, no module or file is quoted.
    pub world: Option<&'a World>,
    /// The script's name, for the command that replays a finding.
    pub file: &'a str,
    /// The words that give that command the script's world.
    pub options: &'a [String],
}
