//! The game of Go Fish: its rules, its built-in players, its wire protocol and its server.
//!
//! Only `server` does any input or output. Grading and tournaments seat their clients at the
//! same [`Table`] that the server does.

mod cards;
mod message;
mod players;
mod referee;
pub mod server;
mod table;
pub mod wire;

pub use cards::{Chance, Deal, Hand, RANKS, Rank};
pub use message::{Message, Outcome, Trouble};
pub use players::{BuiltIn, Strategy};
pub use referee::{Referee, Seat};
pub use table::{Foul, Table};
