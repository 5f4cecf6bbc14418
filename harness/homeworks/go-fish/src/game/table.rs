//! A game as clients meet it: messages go out in batches, and requests may be illegal.

use std::fmt;

use super::{BuiltIn, Deal, Message, Rank, Referee, Seat};

/// An illegal request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foul {
    RankNotHeld(i64),
    OutOfTurn,
}

impl fmt::Display for Foul {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Foul::RankNotHeld(rank) => write!(f, "requested rank {rank} without holding it"),
            Foul::OutOfTurn => f.write_str("made a request that no YOUR_TURN called for"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Table {
    pub referee: Referee,
    /// How many of each seat's messages have gone out.
    sent: [usize; 2],
    built_in: Option<(Seat, BuiltIn)>,
}

impl Table {
    /// A game between two clients.
    pub fn new(deal: &Deal) -> Table {
        Table { referee: Referee::new(deal), sent: [0; 2], built_in: None }
    }

    /// A game with a built-in player in one seat, who moves as soon as it may.
    pub fn against(deal: &Deal, seat: Seat, player: BuiltIn) -> Table {
        let mut table = Table { built_in: Some((seat, player)), ..Table::new(deal) };
        table.let_built_in_play();
        table
    }

    /// Plays a client's request, made after reading `read` messages. It is in turn only if the
    /// last of those was the open `YOUR_TURN`, so timing plays no part. A foul changes nothing.
    pub fn request(&mut self, seat: Seat, rank: i64, read: usize) -> Result<(), Foul> {
        if !self.awaits(seat, read) {
            return Err(Foul::OutOfTurn);
        }
        if !Rank::try_from(rank).is_ok_and(|rank| self.referee.request(rank)) {
            return Err(Foul::RankNotHeld(rank));
        }
        self.let_built_in_play();
        Ok(())
    }

    /// Whether a client that has read this many messages owes a request.
    pub fn awaits(&self, seat: Seat, read: usize) -> bool {
        self.referee.turn() == Some(seat) && read == self.referee.told(seat).len()
    }

    /// The messages for this seat that have not gone out yet.
    pub fn news(&mut self, seat: Seat) -> &[Message] {
        let told = self.referee.told(seat);
        &told[std::mem::replace(&mut self.sent[seat], told.len())..]
    }

    /// [`Table::news`], as lines for the wire.
    pub fn lines(&mut self, seat: Seat) -> Vec<String> {
        self.news(seat).iter().map(|message| message.line()).collect()
    }

    fn let_built_in_play(&mut self) {
        let Some((seat, player)) = &mut self.built_in else { return };
        while self.referee.turn() == Some(*seat) {
            let legal = self.referee.request(player.choose(self.referee.told(*seat)));
            assert!(legal, "a built-in player asks for a rank that it holds");
        }
    }

    /// Lets a built-in player stand in for the client.
    #[cfg(test)]
    pub fn play_out(mut self, seat: Seat, mut player: BuiltIn) -> super::Outcome {
        while self.referee.turn().is_some() {
            let told = self.referee.told(seat);
            self.request(seat, player.choose(told).into(), told.len()).unwrap();
        }
        let books = self.referee.books();
        super::Outcome::of(books[seat], books[1 - seat])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_in_turn_only_straight_after_your_turn() {
        let deal = Deal { hands: [[0, 0, 1, 1, 2, 2, 3], [3, 4, 4, 5, 5, 6, 6]], pond: vec![7] };
        let mut table = Table::new(&deal);
        assert_eq!(table.lines(0), ["2 0", "2 0", "2 1", "2 1", "2 2", "2 2", "2 3", "1"]);
        assert_eq!(table.request(0, 3, 7), Err(Foul::OutOfTurn));
        assert_eq!(table.request(1, 3, 7), Err(Foul::OutOfTurn));
        assert_eq!(table.request(0, 259, 8), Err(Foul::RankNotHeld(259)));
        assert_eq!(table.request(0, 3, 8), Ok(()));
        assert_eq!(table.request(0, 3, 8), Err(Foul::OutOfTurn));
        assert_eq!(table.lines(0), ["3 3 1", "1"]);
    }
}
