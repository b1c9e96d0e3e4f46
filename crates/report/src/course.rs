//! Exercises, and what a student hands in. Files, links and the browser's storage hold these, so a
//! new field needs a default, and one that changes how work is judged needs a new [`FORMAT`].

use serde::{Deserialize, Serialize};

use crate::world::{Contents, SOLUTION, World};

pub const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Course {
    pub format: u32,
    #[serde(default)]
    pub title: String,
    pub exercises: Vec<Exercise>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exercise {
    /// The built-in lessons store progress under this.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub title: String,
    pub goals: Vec<Goal>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    /// Markdown, as the hints are.
    #[serde(default)]
    pub text: String,
    /// What the student starts from.
    pub script: String,
    /// Imports the student's script as `solution`, and drives it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub harness: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub answer: String,
    #[serde(default, skip_serializing_if = "World::is_empty")]
    pub world: World,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// Steer a run by hand into the bug.
    Break,
    /// Change the script so that some order goes wrong.
    Fail,
    /// Change it so that it is proved, and still does its work.
    Prove,
}

/// What a student met a goal with.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub goal: Goal,
    pub script: String,
    /// The run that was steered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub schedule: Option<String>,
}

impl Goal {
    pub const ALL: [Self; 3] = [Self::Break, Self::Fail, Self::Prove];

    /// As it is put to a student.
    pub fn task(self) -> &'static str {
        match self {
            Self::Break => "Break it by hand",
            Self::Fail => "Make it fail, in some orders",
            Self::Prove => "Fix it until it is safe",
        }
    }
}

impl Course {
    pub fn of(title: impl Into<String>, exercises: Vec<Exercise>) -> Self {
        Self {
            format: FORMAT,
            title: title.into(),
            exercises,
        }
    }
}

impl Exercise {
    pub fn has_harness(&self) -> bool {
        !self.harness.trim().is_empty()
    }

    /// The script and the world that a student's `work` is checked as.
    pub fn setting(&self, work: &str) -> (String, World) {
        let mut world = self.world.clone();
        world.harness = self.has_harness();
        if !world.harness {
            return (work.into(), world);
        }
        (world.files).insert(SOLUTION.into(), Contents::Text(work.into()));
        (self.harness.clone(), world)
    }

    /// The student's part of a setting. `None` if any other part of it has been changed.
    pub fn work_in<'a>(&self, source: &'a str, world: &'a World) -> Option<&'a str> {
        let work = match self.has_harness() {
            true => world.files.get(SOLUTION)?.text()?,
            false => source,
        };
        let setting = self.setting(work);
        (setting.0 == source && setting.1 == *world).then_some(work)
    }
}
