//! Lays a report out as text. A view computes nothing that the report lacks.

mod backtrace;
mod cell;
mod finding;
mod layout;
mod page;
mod patch;
mod report;
mod steps;
mod tables;
mod xref;

pub use finding::explanation;
pub(crate) use finding::headline;
pub use layout::{Layout, Level, View};
pub(crate) use page::Ink;
pub use page::{Page, inert, is_unruly};
pub use patch::{paragraphs, patch};
pub(crate) use report::picture;
pub use report::report;
pub use xref::xref;
