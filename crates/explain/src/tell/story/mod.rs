//! Chooses the events that tell a finding, and makes numbered steps of them.

mod access;
mod chapters;
mod diff;
mod ending;
mod plan;
mod switch;
mod teller;
mod weights;

pub use access::access;
pub use chapters::chapters;
pub use diff::diff;
pub use teller::Teller;
