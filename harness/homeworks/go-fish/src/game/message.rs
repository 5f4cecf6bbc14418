//! The messages that the server sends to a player.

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
    Error(ErrorCode),
}

/// Why a game ended without a result. The numbers are the codes of `ERROR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorCode {
    UnknownOpponent = 1,
    LostOpponent = 2,
    IllegalRequest = 3,
    /// The server closed the connection, because the client was too slow or sent an invalid line,
    /// or because the server is full.
    Disconnected = 4,
}

/// How a game went for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    Win,
    Loss,
    Tie,
}

impl GameResult {
    pub const ALL: [GameResult; 3] = [GameResult::Win, GameResult::Loss, GameResult::Tie];

    pub fn of(mine: u8, theirs: u8) -> GameResult {
        match mine.cmp(&theirs) {
            Ordering::Greater => GameResult::Win,
            Ordering::Less => GameResult::Loss,
            Ordering::Equal => GameResult::Tie,
        }
    }

    /// Returns the result of the same game for the other player.
    pub fn reversed(self) -> GameResult {
        match self {
            GameResult::Win => GameResult::Loss,
            GameResult::Loss => GameResult::Win,
            GameResult::Tie => GameResult::Tie,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            GameResult::Win => "win",
            GameResult::Loss => "loss",
            GameResult::Tie => "tie",
        }
    }
}

impl Message {
    /// Returns the message's name in the handout, and the numbers that a client receives. The first
    /// number is the type.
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
            Message::Error(error_code) => ("ERROR", vec![9, error_code as u8]),
        }
    }

    pub fn name(self) -> &'static str {
        self.parts().0
    }

    /// Returns the message as it is sent, such as `5 4 2`.
    pub fn line(self) -> String {
        self.parts().1.iter().map(u8::to_string).collect::<Vec<_>>().join(" ")
    }

    /// Whether this message ends the game.
    pub fn is_last(self) -> bool {
        matches!(self, Message::GameOver { .. } | Message::Error(_))
    }

    /// Updates a hand with the change that the message reports.
    pub fn apply(self, hand: &mut Hand) {
        match self {
            Message::Dealt(rank) | Message::Drew(rank) => hand.add(rank, 1),
            Message::Received(rank, count) => hand.add(rank, count),
            Message::Asked(rank, _) | Message::Booked(rank) => _ = hand.take(rank),
            _ => {}
        }
    }
}

/// Shows the message as the handout writes it, such as `ASKED 4 2`.
impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, numbers) = self.parts();
        f.write_str(name)?;
        numbers[1..].iter().try_for_each(|number| write!(f, " {number}"))
    }
}
