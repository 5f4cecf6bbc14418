//! What the referee tells a player.

use std::cmp::Ordering;
use std::fmt;

use super::{Hand, Rank};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Message {
    GameOver { mine: u8, theirs: u8 },
    YourTurn,
    Dealt(Rank),
    Received(Rank, u8),
    Drew(Rank),
    Asked(Rank, u8),
    OpponentDrew { lucky: bool },
    Booked(Rank),
    OpponentBooked(Rank),
    Error(Trouble),
}

/// Why a game is over without a result. The numbers are the codes of `ERROR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    UnknownOpponent = 1,
    LostOpponent = 2,
    IllegalRequest = 3,
    /// The server hung up: the client was too slow or unreadable, or there is no room.
    Disconnected = 4,
}

/// How a game went for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Win,
    Loss,
    Tie,
}

impl Outcome {
    pub const ALL: [Outcome; 3] = [Outcome::Win, Outcome::Loss, Outcome::Tie];

    pub fn of(mine: u8, theirs: u8) -> Outcome {
        match mine.cmp(&theirs) {
            Ordering::Greater => Outcome::Win,
            Ordering::Less => Outcome::Loss,
            Ordering::Equal => Outcome::Tie,
        }
    }

    /// How the same game went for the other player.
    pub fn reversed(self) -> Outcome {
        match self {
            Outcome::Win => Outcome::Loss,
            Outcome::Loss => Outcome::Win,
            Outcome::Tie => Outcome::Tie,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Outcome::Win => "win",
            Outcome::Loss => "loss",
            Outcome::Tie => "tie",
        }
    }
}

impl Message {
    /// The type's name in the handout, and the numbers that a client gets, the type first.
    fn parts(self) -> (&'static str, Vec<u8>) {
        match self {
            Message::GameOver { mine, theirs } => ("GAME_OVER", vec![0, mine, theirs]),
            Message::YourTurn => ("YOUR_TURN", vec![1]),
            Message::Dealt(rank) => ("DEALT", vec![2, rank]),
            Message::Received(rank, count) => ("RECEIVED", vec![3, rank, count]),
            Message::Drew(rank) => ("DREW", vec![4, rank]),
            Message::Asked(rank, count) => ("ASKED", vec![5, rank, count]),
            Message::OpponentDrew { lucky } => ("OPPONENT_DREW", vec![6, lucky.into()]),
            Message::Booked(rank) => ("BOOKED", vec![7, rank]),
            Message::OpponentBooked(rank) => ("OPPONENT_BOOKED", vec![8, rank]),
            Message::Error(trouble) => ("ERROR", vec![9, trouble as u8]),
        }
    }

    pub fn name(self) -> &'static str {
        self.parts().0
    }

    /// The message as it goes over the wire, such as `5 4 2`.
    pub fn line(self) -> String {
        self.parts().1.iter().map(u8::to_string).collect::<Vec<_>>().join(" ")
    }

    /// Whether no message follows it.
    pub fn is_last(self) -> bool {
        matches!(self, Message::GameOver { .. } | Message::Error(_))
    }

    /// Does to a hand what the message says has happened to it.
    pub fn apply(self, hand: &mut Hand) {
        match self {
            Message::Dealt(rank) | Message::Drew(rank) => hand.add(rank, 1),
            Message::Received(rank, count) => hand.add(rank, count),
            Message::Asked(rank, _) | Message::Booked(rank) => _ = hand.take(rank),
            _ => {}
        }
    }
}

/// The message as the handout names it, such as `ASKED 4 2`.
impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, numbers) = self.parts();
        f.write_str(name)?;
        numbers[1..].iter().try_for_each(|number| write!(f, " {number}"))
    }
}
