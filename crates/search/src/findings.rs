//! What follows a finding: making it simpler, and asking more of it.

mod gamble;
pub mod goal;
pub mod passing;
mod rota;
pub mod shrink;
pub mod symptom;
pub mod yielding;
