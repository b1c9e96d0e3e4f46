//! Lays a finished report out. All that it shows is in the report, or is a line of the script.

pub mod export;
pub mod view;
