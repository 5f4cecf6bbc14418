//! Results and grades, for people and for other systems. Nothing here decides anything.

pub mod terminal;
