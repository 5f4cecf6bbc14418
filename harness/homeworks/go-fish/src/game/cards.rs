//! Cards, hands and deals.

use std::fmt;

use super::SeededRandom;

/// A card's rank, from 0 to 12. Suits play no part in the game.
pub type Rank = u8;

pub const RANKS: Rank = 13;
/// The number of cards of each rank. Together they make a book.
pub const BOOK: u8 = 4;
/// The number of cards that each player is dealt.
pub const FIRST_HAND: usize = 7;

/// How many cards of each rank a player holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hand([u8; RANKS as usize]);

impl Hand {
    pub fn count(&self, rank: Rank) -> u8 {
        self.0.get(usize::from(rank)).copied().unwrap_or(0)
    }

    /// The ranks held, lowest first.
    pub fn ranks(&self) -> Vec<Rank> {
        (0..RANKS).filter(|&rank| self.count(rank) > 0).collect()
    }

    pub fn is_empty(&self) -> bool {
        *self == Hand::default()
    }

    pub fn add(&mut self, rank: Rank, count: u8) {
        self.0[usize::from(rank)] += count;
    }

    /// Removes every card of the rank, and returns how many there were.
    pub fn take(&mut self, rank: Rank) -> u8 {
        std::mem::take(&mut self.0[usize::from(rank)])
    }
}

impl fmt::Display for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cards = (0..RANKS).flat_map(|rank| vec![rank.to_string(); self.count(rank).into()]);
        let cards = cards.collect::<Vec<_>>().join(" ");
        f.write_str(if cards.is_empty() { "(empty)" } else { &cards })
    }
}

/// The starting position of every card. A prepared deal may use fewer than 52 cards.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Deal {
    /// The hand of the player who goes first, then the other's.
    pub hands: [[Rank; FIRST_HAND]; 2],
    /// The cards that are left to draw, with the top card first.
    pub pond: Vec<Rank>,
}

impl Deal {
    pub fn shuffled(random: &mut SeededRandom) -> Deal {
        let mut pond: Vec<Rank> = (0..RANKS * BOOK).map(|card| card / BOOK).collect();
        random.shuffle(&mut pond);
        let hands = [(); 2].map(|()| std::array::from_fn(|_| pond.pop().expect("52 cards")));
        Deal { hands, pond }
    }

    /// Whether all of these cards could come from one deck.
    pub fn fits_a_deck(&self) -> bool {
        let cards = [self.hands.as_flattened(), &self.pond].concat();
        let copies = |rank: &Rank| cards.iter().filter(|card| *card == rank).count();
        cards.iter().all(|rank| *rank < RANKS && copies(rank) <= BOOK.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_the_same_deal_in_every_release() {
        let deal = Deal::shuffled(&mut SeededRandom::new(1, 0));
        assert_eq!(deal.hands, [[12, 9, 8, 3, 9, 12, 0], [0, 6, 11, 3, 4, 2, 3]]);
        assert!(deal.pond.len() == 38 && deal.fits_a_deck());
        assert_ne!(deal, Deal::shuffled(&mut SeededRandom::new(1, 1)));
    }

    #[test]
    fn a_deal_with_a_fifth_card_of_a_rank_or_an_unknown_rank_is_invalid() {
        let deal = |pond| Deal { hands: [[0, 0, 0, 0, 1, 1, 1], [2, 2, 2, 2, 3, 3, 3]], pond };
        assert!(deal(vec![1, 12]).fits_a_deck());
        assert!(!deal(vec![0]).fits_a_deck());
        assert!(!deal(vec![13]).fits_a_deck());
    }
}
