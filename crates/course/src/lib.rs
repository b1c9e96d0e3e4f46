//! Courses as files, and the goals of their exercises. Nothing here runs Python.

mod conduct;
mod file;
mod goals;

pub use conduct::Conduct;
pub use file::{CourseError, check, digest, read, write};
pub use goals::{Standing, standing};
pub use photofinish_report::course::{Attempt, Course, Exercise, Goal};
