//! Lessons: the built-in course, those of teachers, and the writing of one.

mod author;
mod goals;
mod kept;
mod menu;
mod panel;

use std::rc::Rc;

use photofinish_course::{Attempt, Course, Exercise, Goal, digest};
use photofinish_report::link::Link;

pub use author::{Author, Writing};
pub use menu::LessonMenu;
pub use panel::LessonPanel;

use crate::address::Entry;
use crate::drafts;
use crate::opening::Opening;
use crate::state::Playing;

thread_local! {
    static BUILT_IN: Rc<Course> = photofinish_course::read(include_str!("../../lessons.toml"))
        .expect("the build has read it")
        .into();
}

/// One exercise of a course.
#[derive(Clone)]
pub struct Lesson {
    course: Rc<Course>,
    index: usize,
    origin: Origin,
}

#[derive(Clone, PartialEq)]
enum Origin {
    BuiltIn,
    /// It came in a link or a file, and is kept in this browser.
    Followed,
    /// Its author is trying it.
    Tried,
    /// It is in an embed, or is someone's hand-in with these attempts. Nothing of it is stored.
    Passing(Rc<[Attempt]>),
}

impl PartialEq for Lesson {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.course, &other.course) && self.index == other.index
    }
}

impl Lesson {
    fn all_of(course: Rc<Course>, origin: Origin) -> impl Iterator<Item = Self> {
        (0..course.exercises.len()).map(move |index| Self {
            course: course.clone(),
            index,
            origin: origin.clone(),
        })
    }

    fn built_in() -> impl Iterator<Item = Self> {
        Self::all_of(BUILT_IN.with(Rc::clone), Origin::BuiltIn)
    }

    /// By what it is [stored as](Self::stored_as).
    pub fn find(id: &str) -> Option<Self> {
        let followed = || {
            kept::followed()
                .into_iter()
                .flat_map(|(_, it)| Self::all_of(it.into(), Origin::Followed))
        };
        let is_it = |lesson: &Self| lesson.stored_as().as_deref() == Some(id);
        Self::built_in()
            .find(is_it)
            .or_else(|| followed().find(is_it))
    }

    /// The link has a course. `can_store` is false in an embed.
    pub fn open_link(link: Link, can_store: bool) -> Opening {
        let course = link.course.expect("the link has a course");
        let is_followed = can_store && link.attempts.is_none();
        let is_kept = is_followed && kept::follow(&course).is_ok();
        let lesson = Self {
            course: course.into(),
            index: 0,
            origin: match is_kept {
                true => Origin::Followed,
                false => Origin::Passing(link.attempts.clone().unwrap_or_default().into()),
            },
        };
        let unkept = "This course cannot be kept, as the browser's storage is full or forbidden. \
                      Your progress lasts until you leave it.";
        match link.attempts {
            Some(_) => lesson.with_work(&link.source),
            None => Opening {
                notice: (is_followed && !is_kept).then(|| unkept.into()),
                ..lesson.resumed()
            },
        }
    }

    pub fn in_passing(self) -> Self {
        Self {
            origin: Origin::Passing(Rc::default()),
            ..self
        }
    }

    pub fn exercise(&self) -> &Exercise {
        &self.course.exercises[self.index]
    }

    /// What its drafts and its progress are stored under, if they are.
    pub fn stored_as(&self) -> Option<String> {
        match self.origin {
            Origin::BuiltIn => Some(self.exercise().name.clone()),
            Origin::Followed => Some(digest(self.exercise())),
            Origin::Tried | Origin::Passing(_) => None,
        }
    }

    /// Alike for two lessons if they share their progress.
    pub fn key(&self) -> String {
        format!("{:p} {}", self.course, self.index)
    }

    fn next(&self) -> Option<Self> {
        Self::all_of(self.course.clone(), self.origin.clone()).nth(self.index + 1)
    }

    fn with_work(&self, work: &str) -> Opening {
        let (source, world) = self.exercise().setting(work);
        Opening {
            world: world.into(),
            entry: self.stored_as().map_or(Entry::Other, Entry::Lesson),
            lesson: Some(self.clone()),
            ..Opening::of_source(source)
        }
    }

    pub fn afresh(&self) -> Opening {
        let exercise = self.exercise();
        Opening {
            playing: (exercise.goals.first() == Some(&Goal::Break)).then(Playing::default),
            ..self.with_work(&exercise.script)
        }
    }

    /// Where the reader left it.
    pub fn resumed(&self) -> Opening {
        let id = self.stored_as();
        match (drafts::all().into_iter()).find(|it| id.is_some() && it.lesson == id) {
            Some(draft) => Opening {
                lesson: Some(self.clone()),
                ..Opening::of_draft(draft)
            },
            None => self.afresh(),
        }
    }
}
