//! Go Fish: the game and its server, the checker of students' clients, and tournaments.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod checker;
pub mod game;
pub mod tournament;

pub use checker::KIND;
