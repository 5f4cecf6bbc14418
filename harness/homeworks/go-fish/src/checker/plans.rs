//! The games that each client plays during grading.
//!
//! A shuffled deck rarely deals a book or empties the pond, so those games use prepared deals. Each
//! prepared deal has the same result whichever legal ranks the client picks.

use crate::game::{BuiltInPlayer, Deal, PlayerIndex, Rank, SeededRandom, Strategy};

/// The opponent names that are typed. There are two, so that a client cannot pass with a hard-coded
/// name.
pub const NAMES: [&str; 2] = ["bob", "marisol"];
const SHUFFLED_GAMES: u64 = 16;

pub struct GamePlan {
    /// Describes the game in messages, as in "a stacked game with an empty pond".
    pub title: String,
    /// The opponent's name, which is typed at the client's prompt.
    pub name: &'static str,
    pub deal: Deal,
    /// Whether the client goes first or second.
    pub player_index: PlayerIndex,
    pub opponent: Opponent,
    /// Whether to stop the client as soon as the result is known, because only the result is
    /// needed.
    pub stop_at_result: bool,
}

pub enum Opponent {
    Plays(Box<BuiltInPlayer>),
    /// The opponent disconnects when its first turn comes.
    Leaves,
    Unknown,
}

/// Returns a win, a loss and a tie in which the client never has to request a card, and a game that
/// never starts. With these, the last line can be checked even if the client cannot play.
pub fn without_a_turn() -> Vec<GamePlan> {
    vec![
        stacked("a book in the first hand", 1, [0, 0, 0, 0, 1, 2, 3], [4, 5, 6, 7, 8, 9, 10], &[]),
        stacked("a quick loss", 1, [0, 0, 5, 6, 7, 8, 9], [0, 0, 1, 2, 3, 4, 10], &[]),
        stacked("a quick tie", 1, [0, 5, 5, 5, 5, 7, 8], [0, 0, 0, 1, 2, 3, 4], &[]),
        GamePlan {
            title: "a game whose opponent is unknown".to_owned(),
            opponent: Opponent::Unknown,
            ..shuffled(0, 0)
        },
    ]
}

/// Returns the games in which the client makes requests. The long games come first, because they
/// are the most likely to reveal a client that always exceeds a limit.
pub fn with_turns(seed: u64) -> Vec<GamePlan> {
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
        GamePlan {
            opponent: Opponent::Leaves,
            ..stacked("an opponent who leaves", 0, low, high, &[7, 8])
        },
    ];
    (0..SHUFFLED_GAMES).map(|number| shuffled(seed, number)).chain(stacked).collect()
}

/// In this game the client receives a 6, loses both of its 6s, and is left with a third 6 as its
/// only card. A client that did not count the received card then believes that its hand is empty.
/// The client must ask for `other` at one point, so `other` is lower than 6 in one game and higher
/// in the next.
fn won_lost_and_drawn_again(other: Rank) -> GamePlan {
    let pond = [12, other, 6, 2, 3, 6, 10, other, other, other];
    stacked("a rank that comes and goes", 1, [0, 0, 0, 1, 1, 1, 6], [0, 1, 2, 2, 2, 6, 11], &pond)
}

pub fn for_strength(seed: u64, number: usize) -> GamePlan {
    GamePlan {
        name: NAMES[0],
        stop_at_result: true,
        ..shuffled(seed, SHUFFLED_GAMES + number as u64)
    }
}

/// Plans a game with a shuffled deck. Each deal is played from both sides, so that a lucky deal
/// favours neither player.
fn shuffled(seed: u64, number: u64) -> GamePlan {
    let random = SeededRandom::new(!seed, number);
    GamePlan {
        title: format!("shuffled game {}", number + 1),
        name: NAMES[usize::from(number % 3 == 2)],
        deal: Deal::shuffled(&mut SeededRandom::new(seed, number / 2)),
        player_index: number as PlayerIndex % 2,
        opponent: Opponent::Plays(Box::new(BuiltInPlayer::new(Strategy::Random, random))),
        stop_at_result: false,
    }
}

/// Plans a game with a prepared deal, against the player that always asks for its lowest rank.
fn stacked(
    what: &str,
    player_index: PlayerIndex,
    mine: [Rank; 7],
    theirs: [Rank; 7],
    pond: &[Rank],
) -> GamePlan {
    let mut hands = [mine, theirs];
    hands.rotate_left(player_index);
    GamePlan {
        title: format!("a stacked game with {what}"),
        name: NAMES[0],
        deal: Deal { hands, pond: pond.to_vec() },
        player_index,
        opponent: Opponent::Plays(Box::new(BuiltInPlayer::new(
            Strategy::Weak,
            SeededRandom::new(0, 0),
        ))),
        stop_at_result: false,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::game::{GameResult, GameSession};

    /// Returns every result that a sequence of legal requests can lead to.
    fn possible_results(
        session: &GameSession,
        player_index: PlayerIndex,
    ) -> BTreeSet<&'static str> {
        let messages = session.state.messages(player_index);
        if session.state.turn().is_none() {
            let books = session.state.books();
            return [GameResult::of(books[player_index], books[1 - player_index]).noun()].into();
        }
        let after = |rank: Rank| {
            let mut session = session.clone();
            session.request(player_index, rank.into(), messages.len()).unwrap();
            possible_results(&session, player_index)
        };
        session.state.hand(player_index).ranks().into_iter().flat_map(after).collect()
    }

    #[test]
    fn each_stacked_deal_forces_its_result() {
        let plans = without_a_turn().into_iter().chain(with_turns(0));
        let mut results = Vec::new();
        for plan in plans.filter(|plan| plan.title.contains("stacked")) {
            assert!(plan.deal.fits_a_deck(), "{}", plan.title);
            if let Opponent::Plays(player) = plan.opponent {
                results.extend(possible_results(
                    &GameSession::against(&plan.deal, 1 - plan.player_index, *player),
                    plan.player_index,
                ));
            }
        }
        assert_eq!(results.join(" "), "win loss tie win loss loss tie win win loss loss tie");
    }
}
