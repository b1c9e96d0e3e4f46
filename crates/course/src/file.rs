//! A course as a TOML file.

use photofinish_report::course::{Course, Exercise, FORMAT};
use serde::Deserialize;

const MOST_BYTES: usize = 2_000_000;
const MOST_EXERCISES: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CourseError {
    #[error("This course holds more than 2 MB or 200 exercises, which is the limit.")]
    TooLarge,
    #[error("This course was made by a later version of Photofinish than this one.")]
    Newer,
    #[error("This course cannot be read: on line {line}, {why}.")]
    Unreadable { line: usize, why: String },
    #[error("This course has no exercise.")]
    Empty,
    #[error("Exercise {0} has no {1}.")]
    Lacks(usize, &'static str),
}

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

pub fn read(text: &str) -> Result<Course, CourseError> {
    if text.len() > MOST_BYTES {
        return Err(CourseError::TooLarge);
    }
    // A string keeps its line ends, and an exercise must be the same one wherever it was saved.
    let text = text.replace("\r\n", "\n");
    let unreadable = |error: toml::de::Error| CourseError::Unreadable {
        line: text[..error.span().map_or(0, |it| it.start)]
            .split('\n')
            .count(),
        why: error.message().into(),
    };
    if toml::from_str::<Versioned>(&text)
        .map_err(unreadable)?
        .format
        > FORMAT
    {
        return Err(CourseError::Newer);
    }
    let course = toml::from_str(&text).map_err(unreadable)?;
    check(&course).map(|()| course)
}

/// Whether it is fit to be given to students.
pub fn check(course: &Course) -> Result<(), CourseError> {
    match course.exercises.len() {
        0 => return Err(CourseError::Empty),
        1..=MOST_EXERCISES => {}
        _ => return Err(CourseError::TooLarge),
    }
    for (exercise, number) in course.exercises.iter().zip(1..) {
        let lacks = [
            (exercise.title.trim().is_empty(), "title"),
            (exercise.script.trim().is_empty(), "script"),
            (exercise.goals.is_empty(), "goal"),
        ];
        if let Some((_, part)) = lacks.into_iter().find(|it| it.0) {
            return Err(CourseError::Lacks(number, part));
        }
    }
    Ok(())
}

pub fn write(course: &Course) -> String {
    toml::to_string_pretty(course).expect("a course is strings and tables")
}

/// Stands for what an exercise asks, whatever its words. Progress is stored under it, so it must
/// never change: this is FNV-1a.
pub fn digest(exercise: &Exercise) -> String {
    let asked = (
        &exercise.script,
        &exercise.harness,
        &exercise.goals,
        &exercise.world,
    );
    let bytes = serde_json::to_vec(&asked).expect("plain data");
    let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix))
}
