//! The check `strength`: the client beats the random player. It uses Wald's sequential test on the
//! games that were not tied.

use std::ops::Range;

use viva_model::result::Verdict;

use super::STRENGTH;
use crate::game::GameResult;

/// The two win rates that the test compares: that of a random client, and that of a strong one.
const RANDOM_WIN_RATE: f64 = 0.5;
const STRONG_WIN_RATE: f64 = 0.7;
/// The accepted probability of mistaking either kind of client for the other.
const ERROR_RATE: f64 = 0.001;
const MAX_GAMES: usize = 400;
/// The games of a batch run in parallel. Smaller batches would make grading slow for a client that
/// sleeps between moves.
const MIN_BATCH_SIZE: usize = 8;

/// Counts the results in order, and ignores those that come after the test has reached a decision.
#[derive(Default)]
pub struct StrengthTest {
    wins: usize,
    losses: usize,
    ties: usize,
}

impl StrengthTest {
    pub fn count(&mut self, outcome: GameResult) {
        match outcome {
            _ if self.is_strong().is_some() => {}
            GameResult::Win => self.wins += 1,
            GameResult::Loss => self.losses += 1,
            GameResult::Tie => self.ties += 1,
        }
    }

    /// Returns the numbers of the games to play next: the fewest that could decide the test, but at
    /// least [`MIN_BATCH_SIZE`]. They depend only on earlier results, and never on timing.
    pub fn next_batch(&self) -> Option<Range<usize>> {
        let played = self.games();
        if self.is_strong().is_some() || played >= MAX_GAMES {
            return None;
        }
        let decides = |&more: &usize| {
            StrengthTest { wins: self.wins + more, ..*self }.is_strong().is_some()
                || StrengthTest { losses: self.losses + more, ..*self }.is_strong().is_some()
        };
        let size = (MIN_BATCH_SIZE..).find(decides)?;
        Some(played..MAX_GAMES.min(played + size))
    }

    /// Returns `None` if the games stopped before the test was complete.
    pub fn verdict(&self) -> Option<Verdict> {
        let StrengthTest { wins, losses, ties } = self;
        let record =
            format!("Against the random player it won {wins}, lost {losses} and tied {ties}");
        Some(match self.is_strong() {
            Some(true) => Verdict::passed(STRENGTH, format!("{record}.")),
            Some(false) => Verdict::failed(STRENGTH, "weak", format!("{record}."))
                .expected("About 7 wins in every 10 games that are not tied.")
                .hint(
                    "Each `ASKED` names a rank that your opponent holds. Remember it, and use it.",
                ),
            None if self.games() < MAX_GAMES => return None,
            None => Verdict::review(
                STRENGTH,
                format!("{record}, which is neither clearly strong nor clearly weak."),
            ),
        })
    }

    fn games(&self) -> usize {
        self.wins + self.losses + self.ties
    }

    fn is_strong(&self) -> Option<bool> {
        let log_likelihood_ratio = self.wins as f64 * (STRONG_WIN_RATE / RANDOM_WIN_RATE).ln()
            + self.losses as f64 * ((1.0 - STRONG_WIN_RATE) / (1.0 - RANDOM_WIN_RATE)).ln();
        (log_likelihood_ratio.abs() >= ((1.0 - ERROR_RATE) / ERROR_RATE).ln())
            .then_some(log_likelihood_ratio > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use viva_model::result::Status;

    use super::super::plans::{Opponent, for_strength};
    use super::*;
    use crate::game::{BuiltInPlayer, GameSession, SeededRandom, Strategy};

    fn test(mut outcome: impl FnMut(usize) -> GameResult) -> (Status, usize) {
        let mut strength_test = StrengthTest::default();
        while let Some(batch) = strength_test.next_batch() {
            batch.for_each(|number| strength_test.count(outcome(number)));
        }
        (strength_test.verdict().unwrap().status, strength_test.games())
    }

    /// Counts how many of 200 seeded clients pass. `deals` maps a client's seed to the seed of its
    /// deals.
    fn passes_in_200_seeds(strategy: Strategy, deals: fn(u64) -> u64) -> usize {
        let status = |seed: u64| {
            let play = |number: usize| {
                let plan = for_strength(deals(seed), number);
                let Opponent::Plays(opponent) = plan.opponent else { unreachable!() };
                let client =
                    BuiltInPlayer::new(strategy, SeededRandom::new(1000 + seed, number as u64));
                GameSession::against(&plan.deal, 1 - plan.player_index, *opponent)
                    .play_out(plan.player_index, client)
            };
            test(play).0
        };
        (0..200).filter(|&seed| status(seed) == Status::Passed).count()
    }

    #[test]
    fn it_stops_as_soon_as_the_result_is_clear() {
        assert_eq!(test(|_| GameResult::Win), (Status::Passed, 21));
        assert_eq!(test(|_| GameResult::Loss), (Status::Failed, 14));
    }

    #[test]
    fn a_win_rate_between_random_and_strong_needs_review() {
        let three_in_five =
            |number| if number % 5 < 3 { GameResult::Win } else { GameResult::Loss };
        assert_eq!(test(three_in_five), (Status::Review, 400));
        assert_eq!(test(|_| GameResult::Tie), (Status::Review, 400));
    }

    #[test]
    fn a_random_client_rarely_passes() {
        let passes = [|seed| seed, |_| 0].map(|deals| passes_in_200_seeds(Strategy::Random, deals));
        println!("passes, on varied deals and on the bundled ones: {passes:?}");
        assert!(passes.iter().all(|&passes| passes <= 2));
    }

    #[test]
    fn a_client_with_memory_rarely_fails() {
        let passes = passes_in_200_seeds(Strategy::Memory, |seed| seed);
        println!("passes: {passes}");
        assert!(passes >= 198);
    }
}
