//! The rules of the game, as a state machine with no input or output.

use super::cards::BOOK;
use super::{Deal, Hand, Message, RANKS, Rank, Trouble};

/// 0 for the player who goes first, 1 for the other.
pub type Seat = usize;

#[derive(Clone, Debug)]
pub struct Referee {
    hands: [Hand; 2],
    books: [u8; 2],
    /// The top card last.
    pond: Vec<Rank>,
    turn: Option<Seat>,
    told: [Vec<Message>; 2],
}

impl Referee {
    pub fn new(deal: &Deal) -> Referee {
        let mut referee = Referee {
            hands: Default::default(),
            books: [0; 2],
            pond: deal.pond.iter().rev().copied().collect(),
            turn: None,
            told: Default::default(),
        };
        for (seat, cards) in deal.hands.iter().enumerate() {
            for &rank in cards {
                referee.hands[seat].add(rank, 1);
                referee.told[seat].push(Message::Dealt(rank));
            }
        }
        for seat in 0..2 {
            (0..RANKS).for_each(|rank| referee.lay_down(seat, rank));
        }
        referee.prompt(0);
        referee
    }

    /// Who must request a rank now, or `None` once the game is over.
    pub fn turn(&self) -> Option<Seat> {
        self.turn
    }

    pub fn hand(&self, seat: Seat) -> &Hand {
        &self.hands[seat]
    }

    pub fn books(&self) -> [u8; 2] {
        self.books
    }

    /// Every message for this player so far.
    pub fn told(&self, seat: Seat) -> &[Message] {
        &self.told[seat]
    }

    /// Plays the request of the player whose turn it is. Gives false, and changes nothing, if
    /// the game is over or that player does not hold the rank.
    #[must_use]
    pub fn request(&mut self, rank: Rank) -> bool {
        let Some(seat) = self.turn.filter(|&seat| self.hands[seat].count(rank) > 0) else {
            return false;
        };
        let count = self.hands[1 - seat].take(rank);
        self.tell(seat, Message::Received(rank, count), Message::Asked(rank, count));
        if count > 0 {
            self.hands[seat].add(rank, count);
            self.lay_down(seat, rank);
            self.prompt(seat);
        } else if let Some(card) = self.pond.pop() {
            let lucky = card == rank;
            self.tell(seat, Message::Drew(card), Message::OpponentDrew { lucky });
            self.hands[seat].add(card, 1);
            self.lay_down(seat, card);
            self.prompt(if lucky { seat } else { 1 - seat });
        } else {
            self.finish();
        }
        true
    }

    /// Ends the game without a result, because of this player. A finished game stays as it is.
    pub fn abandon(&mut self, seat: Seat, trouble: Trouble) {
        if self.turn.take().is_some() {
            self.tell(seat, Message::Error(trouble), Message::Error(Trouble::LostOpponent));
        }
    }

    fn tell(&mut self, seat: Seat, to_player: Message, to_opponent: Message) {
        self.told[seat].push(to_player);
        self.told[1 - seat].push(to_opponent);
    }

    fn lay_down(&mut self, seat: Seat, rank: Rank) {
        if self.hands[seat].count(rank) == BOOK {
            self.hands[seat].take(rank);
            self.books[seat] += 1;
            self.tell(seat, Message::Booked(rank), Message::OpponentBooked(rank));
        }
    }

    fn prompt(&mut self, seat: Seat) {
        if self.hands[seat].is_empty() {
            return self.finish();
        }
        self.turn = Some(seat);
        self.told[seat].push(Message::YourTurn);
    }

    fn finish(&mut self) {
        self.turn = None;
        let [first, second] = self.books;
        self.tell(
            0,
            Message::GameOver { mine: first, theirs: second },
            Message::GameOver { mine: second, theirs: first },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Chance;

    /// Plays seeded games by chance, on full decks and short ones, and shows `look` each state.
    fn in_every_state(mut look: impl FnMut(&Deal, &Referee, &[Rank])) {
        for game in 0..200 {
            let mut chance = Chance::new(7, game);
            let mut deal = Deal::shuffled(&mut chance);
            if game % 2 == 1 {
                deal.pond.truncate(chance.below(38));
            }
            let (mut referee, mut requests) = (Referee::new(&deal), Vec::new());
            look(&deal, &referee, &requests);
            while let Some(seat) = referee.turn() {
                requests.push(chance.pick(&referee.hand(seat).ranks()));
                assert!(referee.request(requests[requests.len() - 1]));
                look(&deal, &referee, &requests);
            }
        }
    }

    #[test]
    fn cards_are_conserved() {
        in_every_state(|deal, referee, _| {
            let told = referee.told(0);
            for rank in 0..RANKS {
                let copies = |cards: &[Rank]| cards.iter().filter(|&&card| card == rank).count();
                let booked = [Message::Booked(rank), Message::OpponentBooked(rank)];
                let booked = told.iter().filter(|message| booked.contains(message)).count();
                let held = referee.hands[0].count(rank) + referee.hands[1].count(rank);
                assert_eq!(
                    usize::from(held) + copies(&referee.pond) + 4 * booked,
                    copies(deal.hands.as_flattened()) + copies(&deal.pond)
                );
            }
        });
    }

    #[test]
    fn every_game_ends_and_both_players_hear_of_it_once() {
        in_every_state(|_, referee, requests| {
            // A request draws one of 38 cards, or joins two piles of a rank (three times at
            // most for each rank), or ends the game.
            assert!(requests.len() <= 38 + 3 * 13 + 1);
            for told in &referee.told {
                let end = told.iter().position(|message| message.is_last());
                assert_eq!(end, referee.turn().is_none().then(|| told.len() - 1));
            }
        });
    }

    #[test]
    fn a_hand_tracked_from_the_messages_is_the_referees() {
        in_every_state(|_, referee, _| {
            for seat in 0..2 {
                let mut hand = Hand::default();
                referee.told(seat).iter().for_each(|message| message.apply(&mut hand));
                assert_eq!(&hand, referee.hand(seat));
            }
        });
    }

    /// Swapping two cards that a player has never seen, whether they lie in the pond or in the
    /// other hand, must change nothing that the player was told.
    #[test]
    fn no_message_leaks_a_hidden_card() {
        let mut swaps = 0;
        in_every_state(|deal, referee, requests| {
            for seat in 0..2 {
                let unseen = |rank: Rank| {
                    let theirs = referee.hands[1 - seat].count(rank);
                    !requests.contains(&rank)
                        && theirs < 3
                        && !referee.told(seat).contains(&Message::OpponentBooked(rank))
                };
                let drawn = deal.pond.len() - referee.pond.len();
                let mut other = deal.clone();
                let (taken, left) = other.pond.split_at_mut(drawn);
                let drew = |rank: Rank| referee.told(seat).contains(&Message::Drew(rank));
                let from_pond = taken.iter_mut().filter(|card| !drew(**card));
                let mut theirs = from_pond.chain(&mut other.hands[1 - seat]);
                let held = theirs.find(|card| unseen(**card));
                let (Some(held), Some(buried)) =
                    (held, left.iter_mut().find(|card| unseen(**card)))
                else {
                    continue;
                };
                std::mem::swap(held, buried);
                let mut twin = Referee::new(&other);
                assert!(requests.iter().all(|&rank| twin.request(rank)));
                assert_eq!(twin.told(seat), referee.told(seat));
                swaps += usize::from(other != *deal);
            }
        });
        assert!(swaps > 1000, "{swaps}");
    }

    #[test]
    fn a_rank_that_is_not_held_changes_nothing() {
        let deal = Deal { hands: [[0, 0, 1, 1, 2, 2, 3], [3, 4, 4, 5, 5, 6, 6]], pond: vec![7] };
        let mut referee = Referee::new(&deal);
        let before = referee.told.clone();
        assert!(!referee.request(4) && !referee.request(200));
        assert_eq!(referee.told, before);
    }

    #[test]
    fn the_turn_passes_only_on_an_unlucky_draw() {
        let deal = Deal { hands: [[0, 0, 1, 1, 2, 2, 3], [3, 4, 4, 5, 5, 6, 6]], pond: vec![0, 9] };
        let mut referee = Referee::new(&deal);
        let turns = [3, 0, 0, 4].map(|rank| (referee.request(rank), referee.turn()));
        assert_eq!(turns, [(true, Some(0)), (true, Some(0)), (true, Some(1)), (true, None)]);
    }
}
