//! The parser asks for version 1 of this crate, and the interpreter for version 3. Each has a table
//! of half a megabyte, compressed, so the first is answered from the second.

pub use later::character;
