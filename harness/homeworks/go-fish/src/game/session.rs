//! One game as clients see it: messages are sent in batches, and requests may be illegal.

use std::fmt;

use super::{BuiltInPlayer, Deal, GameState, Message, PlayerIndex, Rank};

/// An illegal request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IllegalRequest {
    RankNotHeld(i64),
    OutOfTurn,
}

impl fmt::Display for IllegalRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            IllegalRequest::RankNotHeld(rank) => {
                write!(f, "requested rank {rank} without holding it")
            }
            IllegalRequest::OutOfTurn => f.write_str("made a request that no YOUR_TURN called for"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct GameSession {
    pub state: GameState,
    /// How many messages have been sent to each player.
    sent: [usize; 2],
    built_in: Option<(PlayerIndex, BuiltInPlayer)>,
}

impl GameSession {
    /// Starts a game between two clients.
    pub fn new(deal: &Deal) -> GameSession {
        GameSession { state: GameState::new(deal), sent: [0; 2], built_in: None }
    }

    /// Starts a game against a built-in player, which moves as soon as it is its turn.
    pub fn against(deal: &Deal, player_index: PlayerIndex, player: BuiltInPlayer) -> GameSession {
        let mut session =
            GameSession { built_in: Some((player_index, player)), ..GameSession::new(deal) };
        session.let_built_in_play();
        session
    }

    /// Plays a request that a client made after reading `read` messages. The request is in turn
    /// only if the last of those messages is an unanswered `YOUR_TURN`, so timing does not matter.
    /// An illegal request changes nothing.
    pub fn request(
        &mut self,
        player_index: PlayerIndex,
        rank: i64,
        read: usize,
    ) -> Result<(), IllegalRequest> {
        if !self.awaits(player_index, read) {
            return Err(IllegalRequest::OutOfTurn);
        }
        if !Rank::try_from(rank).is_ok_and(|rank| self.state.request(rank)) {
            return Err(IllegalRequest::RankNotHeld(rank));
        }
        self.let_built_in_play();
        Ok(())
    }

    /// Whether a client that has read `read` messages must make a request.
    pub fn awaits(&self, player_index: PlayerIndex, read: usize) -> bool {
        self.state.turn() == Some(player_index) && read == self.state.messages(player_index).len()
    }

    /// Returns the messages for this player that have not been sent yet, and marks them as sent.
    pub fn new_messages(&mut self, player_index: PlayerIndex) -> &[Message] {
        let messages = self.state.messages(player_index);
        &messages[std::mem::replace(&mut self.sent[player_index], messages.len())..]
    }

    /// Returns [`GameSession::new_messages`] as lines of the protocol.
    pub fn lines(&mut self, player_index: PlayerIndex) -> Vec<String> {
        self.new_messages(player_index).iter().map(|message| message.line()).collect()
    }

    fn let_built_in_play(&mut self) {
        let Some((player_index, player)) = &mut self.built_in else { return };
        while self.state.turn() == Some(*player_index) {
            let legal = self.state.request(player.choose(self.state.messages(*player_index)));
            assert!(legal, "a built-in player asks for a rank that it holds");
        }
    }

    /// Finishes the game with a built-in player in place of the client.
    #[cfg(test)]
    pub fn play_out(
        mut self,
        player_index: PlayerIndex,
        mut player: BuiltInPlayer,
    ) -> super::GameResult {
        while self.state.turn().is_some() {
            let messages = self.state.messages(player_index);
            self.request(player_index, player.choose(messages).into(), messages.len()).unwrap();
        }
        let books = self.state.books();
        super::GameResult::of(books[player_index], books[1 - player_index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_in_turn_only_straight_after_your_turn() {
        let deal = Deal { hands: [[0, 0, 1, 1, 2, 2, 3], [3, 4, 4, 5, 5, 6, 6]], pond: vec![7] };
        let mut session = GameSession::new(&deal);
        assert_eq!(session.lines(0), ["2 0", "2 0", "2 1", "2 1", "2 2", "2 2", "2 3", "1"]);
        assert_eq!(session.request(0, 3, 7), Err(IllegalRequest::OutOfTurn));
        assert_eq!(session.request(1, 3, 7), Err(IllegalRequest::OutOfTurn));
        assert_eq!(session.request(0, 259, 8), Err(IllegalRequest::RankNotHeld(259)));
        assert_eq!(session.request(0, 3, 8), Ok(()));
        assert_eq!(session.request(0, 3, 8), Err(IllegalRequest::OutOfTurn));
        assert_eq!(session.lines(0), ["3 3 1", "1"]);
    }
}
