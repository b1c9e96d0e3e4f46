//! Reports, schedules and links as plain data, with their encodings.

pub mod recording;
