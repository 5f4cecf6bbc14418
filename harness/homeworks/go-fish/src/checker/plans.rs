//! The games that a client is put through.
//!
//! Chance hardly ever deals a book or empties the pond, so those games are stacked. Each
//! stacked deal forces its result, whatever legal ranks the client picks.

use crate::game::{BuiltIn, Chance, Deal, Rank, Seat, Strategy};

/// The name that is typed in most games, and another, so that no client can assume it.
pub const NAMES: [&str; 2] = ["bob", "marisol"];
const SHUFFLED_GAMES: u64 = 16;

pub struct Plan {
    /// Follows "In", as in "a stacked game with an empty pond".
    pub title: String,
    /// The name to type.
    pub name: &'static str,
    pub deal: Deal,
    /// The client's.
    pub seat: Seat,
    pub opponent: Opponent,
    /// Only the result is wanted, so the client is stopped as soon as there is one.
    pub cut_short: bool,
}

pub enum Opponent {
    Plays(Box<BuiltIn>),
    /// Is lost when its first turn comes.
    Leaves,
    Unknown,
}

/// A win, a loss and a tie in which the client never has to request a card, so that its last
/// line can be judged even if it cannot play; and a game that never starts.
pub fn without_a_turn() -> Vec<Plan> {
    vec![
        stacked("a book in the first hand", 1, [0, 0, 0, 0, 1, 2, 3], [4, 5, 6, 7, 8, 9, 10], &[]),
        stacked("a quick loss", 1, [0, 0, 5, 6, 7, 8, 9], [0, 0, 1, 2, 3, 4, 10], &[]),
        stacked("a quick tie", 1, [0, 5, 5, 5, 5, 7, 8], [0, 0, 0, 1, 2, 3, 4], &[]),
        Plan {
            title: "a game whose opponent is unknown".to_owned(),
            opponent: Opponent::Unknown,
            ..shuffled(0, 0)
        },
    ]
}

/// The long games come first: they are the likeliest to show that a client is hopeless.
pub fn with_turns(seed: u64) -> Vec<Plan> {
    let (low, high) = ([0, 1, 2, 3, 4, 5, 6], [7, 8, 9, 10, 11, 12, 12]);
    let stacked = [
        stacked(
            "a hand that is booked away",
            0,
            [0, 0, 0, 1, 1, 1, 2],
            [0, 1, 2, 2, 2, 3, 4],
            &[9],
        ),
        stacked("a hand that is asked away", 1, [0, 0, 1, 1, 2, 2, 2], [0, 0, 1, 1, 2, 3, 4], &[9]),
        stacked("lucky draws", 1, [0, 0, 0, 1, 1, 1, 7], low, &[12, 7, 7, 7, 11]),
        stacked(
            "luck on both sides",
            1,
            [0, 7, 7, 7, 7, 8, 8],
            [0, 0, 0, 1, 1, 1, 2],
            &[1, 9, 8, 8],
        ),
        stacked("a dealt book of 0s", 0, [0, 0, 0, 0, 5, 5, 5], high, &[5, 6]),
        stacked("a dealt book of 12s", 0, [8, 8, 8, 12, 12, 12, 12], low, &[8, 6]),
        won_lost_and_drawn_again(5),
        won_lost_and_drawn_again(9),
        stacked("an empty pond", 0, low, high, &[]),
        Plan {
            opponent: Opponent::Leaves,
            ..stacked("an opponent who leaves", 0, low, high, &[7, 8])
        },
    ];
    (0..SHUFFLED_GAMES).map(|number| shuffled(seed, number)).chain(stacked).collect()
}

/// The client catches a 6, loses both of its 6s, and is left with a third as its only card. One
/// that did not count the catch then believes that its hand is empty. This needs it to ask for
/// `other` at one point, so `other` is lower than 6 in one game and higher in the next.
fn won_lost_and_drawn_again(other: Rank) -> Plan {
    let pond = [12, other, 6, 2, 3, 6, 10, other, other, other];
    stacked("a rank that comes and goes", 1, [0, 0, 0, 1, 1, 1, 6], [0, 1, 2, 2, 2, 6, 11], &pond)
}

pub fn for_strength(seed: u64, number: usize) -> Plan {
    Plan { name: NAMES[0], cut_short: true, ..shuffled(seed, SHUFFLED_GAMES + number as u64) }
}

/// Each deal is played from both seats, so that the luck of a seed favours no one.
fn shuffled(seed: u64, number: u64) -> Plan {
    let chance = Chance::new(!seed, number);
    Plan {
        title: format!("shuffled game {}", number + 1),
        name: NAMES[usize::from(number % 3 == 2)],
        deal: Deal::shuffled(&mut Chance::new(seed, number / 2)),
        seat: number as Seat % 2,
        opponent: Opponent::Plays(Box::new(BuiltIn::new(Strategy::Random, chance))),
        cut_short: false,
    }
}

/// A game against the player who always asks for its lowest rank.
fn stacked(what: &str, seat: Seat, mine: [Rank; 7], theirs: [Rank; 7], pond: &[Rank]) -> Plan {
    let mut hands = [mine, theirs];
    hands.rotate_left(seat);
    Plan {
        title: format!("a stacked game with {what}"),
        name: NAMES[0],
        deal: Deal { hands, pond: pond.to_vec() },
        seat,
        opponent: Opponent::Plays(Box::new(BuiltIn::new(Strategy::Weak, Chance::new(0, 0)))),
        cut_short: false,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::game::{Outcome, Table};

    /// The result of every game that legal requests can bring about.
    fn ends(table: &Table, seat: Seat) -> BTreeSet<&'static str> {
        let told = table.referee.told(seat);
        if table.referee.turn().is_none() {
            let books = table.referee.books();
            return [Outcome::of(books[seat], books[1 - seat]).noun()].into();
        }
        let after = |rank: Rank| {
            let mut table = table.clone();
            table.request(seat, rank.into(), told.len()).unwrap();
            ends(&table, seat)
        };
        table.referee.hand(seat).ranks().into_iter().flat_map(after).collect()
    }

    #[test]
    fn each_stacked_deal_forces_its_result() {
        let plans = without_a_turn().into_iter().chain(with_turns(0));
        let mut results = Vec::new();
        for plan in plans.filter(|plan| plan.title.contains("stacked")) {
            assert!(plan.deal.fits_a_deck(), "{}", plan.title);
            if let Opponent::Plays(player) = plan.opponent {
                results
                    .extend(ends(&Table::against(&plan.deal, 1 - plan.seat, *player), plan.seat));
            }
        }
        assert_eq!(results.join(" "), "win loss tie win loss loss tie win win loss loss tie");
    }
}
