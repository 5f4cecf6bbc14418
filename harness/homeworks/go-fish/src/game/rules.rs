//! The rules of the game, as a state machine with no input or output.

use super::cards::BOOK;
use super::{Deal, ErrorCode, Hand, Message, RANKS, Rank};

/// Identifies a player: 0 for the one who goes first, and 1 for the other.
pub type PlayerIndex = usize;

#[derive(Clone, Debug)]
pub struct GameState {
    hands: [Hand; 2],
    books: [u8; 2],
    /// The cards that are left to draw, with the top card last.
    pond: Vec<Rank>,
    turn: Option<PlayerIndex>,
    messages: [Vec<Message>; 2],
}

impl GameState {
    pub fn new(deal: &Deal) -> GameState {
        let mut state = GameState {
            hands: Default::default(),
            books: [0; 2],
            pond: deal.pond.iter().rev().copied().collect(),
            turn: None,
            messages: Default::default(),
        };
        for (player_index, cards) in deal.hands.iter().enumerate() {
            for &rank in cards {
                state.hands[player_index].add(rank, 1);
                state.messages[player_index].push(Message::Dealt(rank));
            }
        }
        for player_index in 0..2 {
            (0..RANKS).for_each(|rank| state.lay_down(player_index, rank));
        }
        state.start_turn(0);
        state
    }

    /// Returns the player who must request a rank, or `None` if the game is over.
    pub fn turn(&self) -> Option<PlayerIndex> {
        self.turn
    }

    pub fn hand(&self, player_index: PlayerIndex) -> &Hand {
        &self.hands[player_index]
    }

    pub fn books(&self) -> [u8; 2] {
        self.books
    }

    /// Returns every message for this player so far.
    pub fn messages(&self, player_index: PlayerIndex) -> &[Message] {
        &self.messages[player_index]
    }

    /// Plays the request of the player whose turn it is. It returns false and changes nothing if
    /// the game is over, or if that player does not have the rank.
    #[must_use]
    pub fn request(&mut self, rank: Rank) -> bool {
        let Some(player_index) =
            self.turn.filter(|&player_index| self.hands[player_index].count(rank) > 0)
        else {
            return false;
        };
        let count = self.hands[1 - player_index].take(rank);
        self.send(player_index, Message::Received(rank, count), Message::Asked(rank, count));
        if count > 0 {
            self.hands[player_index].add(rank, count);
            self.lay_down(player_index, rank);
            self.start_turn(player_index);
        } else if let Some(card) = self.pond.pop() {
            let lucky = card == rank;
            self.send(player_index, Message::Drew(card), Message::OpponentDrew { lucky });
            self.hands[player_index].add(card, 1);
            self.lay_down(player_index, card);
            self.start_turn(if lucky { player_index } else { 1 - player_index });
        } else {
            self.finish();
        }
        true
    }

    /// Ends the game without a result because of this player. It does nothing if the game is
    /// already over.
    pub fn abandon(&mut self, player_index: PlayerIndex, error_code: ErrorCode) {
        if self.turn.take().is_some() {
            self.send(
                player_index,
                Message::Error(error_code),
                Message::Error(ErrorCode::LostOpponent),
            );
        }
    }

    fn send(&mut self, player_index: PlayerIndex, to_player: Message, to_opponent: Message) {
        self.messages[player_index].push(to_player);
        self.messages[1 - player_index].push(to_opponent);
    }

    fn lay_down(&mut self, player_index: PlayerIndex, rank: Rank) {
        if self.hands[player_index].count(rank) == BOOK {
            self.hands[player_index].take(rank);
            self.books[player_index] += 1;
            self.send(player_index, Message::Booked(rank), Message::OpponentBooked(rank));
        }
    }

    fn start_turn(&mut self, player_index: PlayerIndex) {
        if self.hands[player_index].is_empty() {
            return self.finish();
        }
        self.turn = Some(player_index);
        self.messages[player_index].push(Message::YourTurn);
    }

    fn finish(&mut self) {
        self.turn = None;
        let [first, second] = self.books;
        self.send(
            0,
            Message::GameOver { mine: first, theirs: second },
            Message::GameOver { mine: second, theirs: first },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::SeededRandom;

    /// Plays seeded random games with full and short decks, and calls `visit` in each state.
    fn in_every_state(mut visit: impl FnMut(&Deal, &GameState, &[Rank])) {
        for game in 0..200 {
            let mut random = SeededRandom::new(7, game);
            let mut deal = Deal::shuffled(&mut random);
            if game % 2 == 1 {
                deal.pond.truncate(random.below(38));
            }
            let (mut state, mut requests) = (GameState::new(&deal), Vec::new());
            visit(&deal, &state, &requests);
            while let Some(player_index) = state.turn() {
                requests.push(random.pick(&state.hand(player_index).ranks()));
                assert!(state.request(requests[requests.len() - 1]));
                visit(&deal, &state, &requests);
            }
        }
    }

    #[test]
    fn cards_are_conserved() {
        in_every_state(|deal, state, _| {
            let messages = state.messages(0);
            for rank in 0..RANKS {
                let copies = |cards: &[Rank]| cards.iter().filter(|&&card| card == rank).count();
                let booked = [Message::Booked(rank), Message::OpponentBooked(rank)];
                let booked = messages.iter().filter(|message| booked.contains(message)).count();
                let held = state.hands[0].count(rank) + state.hands[1].count(rank);
                assert_eq!(
                    usize::from(held) + copies(&state.pond) + 4 * booked,
                    copies(deal.hands.as_flattened()) + copies(&deal.pond)
                );
            }
        });
    }

    #[test]
    fn every_game_ends_with_one_last_message_for_each_player() {
        in_every_state(|_, state, requests| {
            // Each request draws one of 38 cards, or takes cards from the opponent (which joins two
            // groups of a rank, at most three times for each rank), or ends the game.
            assert!(requests.len() <= 38 + 3 * 13 + 1);
            for messages in &state.messages {
                let end = messages.iter().position(|message| message.is_last());
                assert_eq!(end, state.turn().is_none().then(|| messages.len() - 1));
            }
        });
    }

    #[test]
    fn a_hand_tracked_from_the_messages_is_the_true_hand() {
        in_every_state(|_, state, _| {
            for player_index in 0..2 {
                let mut hand = Hand::default();
                state.messages(player_index).iter().for_each(|message| message.apply(&mut hand));
                assert_eq!(&hand, state.hand(player_index));
            }
        });
    }

    /// Swapping two cards that a player has never seen, whether they lie in the pond or in the
    /// other hand, must change nothing that the player was told.
    #[test]
    fn no_message_leaks_a_hidden_card() {
        let mut swaps = 0;
        in_every_state(|deal, state, requests| {
            for player_index in 0..2 {
                let unseen = |rank: Rank| {
                    let theirs = state.hands[1 - player_index].count(rank);
                    !requests.contains(&rank)
                        && theirs < 3
                        && !state.messages(player_index).contains(&Message::OpponentBooked(rank))
                };
                let drawn = deal.pond.len() - state.pond.len();
                let mut other = deal.clone();
                let (taken, left) = other.pond.split_at_mut(drawn);
                let drew = |rank: Rank| state.messages(player_index).contains(&Message::Drew(rank));
                let from_pond = taken.iter_mut().filter(|card| !drew(**card));
                let mut theirs = from_pond.chain(&mut other.hands[1 - player_index]);
                let held = theirs.find(|card| unseen(**card));
                let (Some(held), Some(in_pond)) =
                    (held, left.iter_mut().find(|card| unseen(**card)))
                else {
                    continue;
                };
                std::mem::swap(held, in_pond);
                let mut swapped_game = GameState::new(&other);
                assert!(requests.iter().all(|&rank| swapped_game.request(rank)));
                assert_eq!(swapped_game.messages(player_index), state.messages(player_index));
                swaps += usize::from(other != *deal);
            }
        });
        assert!(swaps > 1000, "{swaps}");
    }

    #[test]
    fn a_rank_that_is_not_held_changes_nothing() {
        let deal = Deal { hands: [[0, 0, 1, 1, 2, 2, 3], [3, 4, 4, 5, 5, 6, 6]], pond: vec![7] };
        let mut state = GameState::new(&deal);
        let before = state.messages.clone();
        assert!(!state.request(4) && !state.request(200));
        assert_eq!(state.messages, before);
    }

    #[test]
    fn the_turn_passes_only_on_an_unlucky_draw() {
        let deal = Deal { hands: [[0, 0, 1, 1, 2, 2, 3], [3, 4, 4, 5, 5, 6, 6]], pond: vec![0, 9] };
        let mut state = GameState::new(&deal);
        let turns = [3, 0, 0, 4].map(|rank| (state.request(rank), state.turn()));
        assert_eq!(turns, [(true, Some(0)), (true, Some(0)), (true, Some(1)), (true, None)]);
    }
}
