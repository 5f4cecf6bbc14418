//! The game of Go Fish: its rules, its built-in players, its protocol and its server.
//!
//! Only `server` does any input or output. The server, the checker and tournaments all run their
//! games through [`GameSession`].

mod cards;
mod message;
mod players;
pub mod protocol;
mod random;
mod rules;
pub mod server;
mod session;

pub(crate) use cards::{Deal, Hand, RANKS, Rank};
pub(crate) use message::{ErrorCode, GameResult, Message};
pub(crate) use players::BuiltInPlayer;
pub use players::Strategy;
pub(crate) use random::SeededRandom;
pub(crate) use rules::{GameState, PlayerIndex};
pub(crate) use session::{GameSession, IllegalRequest};
