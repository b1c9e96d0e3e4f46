//! Courses and progress, in local storage.

use photofinish_course::{Attempt, Course, Goal, digest};
use serde::{Deserialize, Serialize};

use crate::storage::{self, Refused};

const FOLLOWED: &str = "photofinish.followed.v1.";
const WRITTEN: &str = "photofinish.course.v1.";

#[derive(Serialize, Deserialize)]
struct Dated<C> {
    course: C,
    /// Milliseconds since 1970.
    saved: f64,
}

/// Each with its key, latest first.
fn courses(prefix: &str) -> Vec<(String, Course)> {
    let read = |key: String| Some((storage::read::<Dated<Course>>(&key).ok()??, key));
    let mut all = Vec::from_iter(storage::keys(prefix).into_iter().filter_map(read));
    all.sort_unstable_by(|a, b| b.0.saved.total_cmp(&a.0.saved));
    all.retain(|it| !it.0.course.exercises.is_empty());
    all.into_iter().map(|(it, key)| (key, it.course)).collect()
}

fn write(key: &str, course: &Course) -> Result<(), Refused> {
    let saved = js_sys::Date::now();
    storage::write(key, &Dated { course, saved })
}

pub fn followed() -> Vec<(String, Course)> {
    courses(FOLLOWED)
}

/// It replaces any course that asks the same things.
pub fn follow(course: &Course) -> Result<(), Refused> {
    write(
        &format!(
            "{FOLLOWED}{}",
            String::from_iter(course.exercises.iter().map(digest))
        ),
        course,
    )
}

pub fn written() -> Vec<(String, Course)> {
    courses(WRITTEN)
}

/// `last` is its key and what this tab last saw there. If another tab has changed that, both are
/// kept. Gives the key.
pub fn save(course: &Course, last: Option<&(String, Course)>) -> Result<String, Refused> {
    let is_untouched = |(key, seen): &&(String, Course)| matches!(storage::read::<Dated<Course>>(key), Ok(Some(it)) if it.course == *seen);
    let key =
        (last.filter(is_untouched)).map_or_else(|| storage::new_key(WRITTEN), |it| it.0.clone());
    write(&key, course).map(|()| key)
}

/// A key for each goal, so that two tabs cannot undo each other's progress.
fn key(kind: &str, lesson: &str, goal: Goal) -> String {
    let goal = match goal {
        Goal::Break => "broken",
        Goal::Fail => "failed",
        Goal::Prove => "fixed",
    };
    format!("photofinish.{kind}.v1.{lesson}.{goal}")
}

pub fn has_met(lesson: &str, goal: Goal) -> bool {
    matches!(storage::read(&key("lesson", lesson, goal)), Ok(Some(true)))
}

pub fn attempt(lesson: &str, goal: Goal) -> Option<Attempt> {
    storage::read(&key("attempt", lesson, goal)).ok()?
}

pub fn note_met(lesson: &str, attempt: &Attempt) -> Result<(), Refused> {
    storage::write(&key("attempt", lesson, attempt.goal), attempt)?;
    storage::write(&key("lesson", lesson, attempt.goal), &true)
}
