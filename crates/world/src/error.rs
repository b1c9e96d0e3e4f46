//! Why files could not be gathered.

use photofinish_report::world::WorldError;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum GatherError {
    #[error("{path} cannot be read: {why}.")]
    Unreadable { path: String, why: String },
    #[error("{path} is damaged, or is no wheel or zip file: {why}. Download it again.")]
    Damaged { path: String, why: String },
    #[error("{path} has a file named \"{name}\", which is outside the archive. It was not opened.")]
    Escapes { path: String, name: String },
    #[error(
        "{package} has native code ({name}), and only pure Python can be checked. Use its pure-Python wheel if it has one, which ends in -none-any.whl, or write a small module of the same name to stand in for it."
    )]
    Native { package: String, name: String },
    #[error(
        "{0} is no folder, wheel or zip file. To import from it, give the folder that holds it, or \
         that it unpacks to."
    )]
    NoShelf(String),
    #[error("{0} is too large to take. {1}")]
    PastLimit(String, WorldError),
    #[error(transparent)]
    World(#[from] WorldError),
}
