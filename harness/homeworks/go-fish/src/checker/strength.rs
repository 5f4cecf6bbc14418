//! The check `strength`: Wald's sequential test of the share of decided games that a client
//! wins against the random player.

use std::ops::Range;

use viva_model::result::Verdict;

use super::STRENGTH;
use crate::game::Outcome;

/// The share of decided games that a client no better than chance wins, and a strong one.
const EVEN: f64 = 0.5;
const STRONG: f64 = 0.7;
/// How often either of the two may be taken for the other.
const ERROR: f64 = 0.001;
const MOST_GAMES: usize = 400;
/// Games overlap within a batch. Smaller ones would leave a client that pauses waiting in line.
const SMALLEST_BATCH: usize = 8;

/// The games that count, taken in order up to the one that makes the result clear.
#[derive(Default)]
pub struct Tally {
    wins: usize,
    losses: usize,
    ties: usize,
}

impl Tally {
    pub fn count(&mut self, outcome: Outcome) {
        match outcome {
            _ if self.is_strong().is_some() => {}
            Outcome::Win => self.wins += 1,
            Outcome::Loss => self.losses += 1,
            Outcome::Tie => self.ties += 1,
        }
    }

    /// The numbers of the games to play next: as many as it must take, at the least, to settle
    /// the matter. They depend on the results alone, and never on timing.
    pub fn next_batch(&self) -> Option<Range<usize>> {
        let played = self.games();
        if self.is_strong().is_some() || played >= MOST_GAMES {
            return None;
        }
        let settles = |&more: &usize| {
            Tally { wins: self.wins + more, ..*self }.is_strong().is_some()
                || Tally { losses: self.losses + more, ..*self }.is_strong().is_some()
        };
        let size = (SMALLEST_BATCH..).find(settles)?;
        Some(played..MOST_GAMES.min(played + size))
    }

    /// `None` if the games broke off before the test was over.
    pub fn verdict(&self) -> Option<Verdict> {
        let Tally { wins, losses, ties } = self;
        let record =
            format!("Against the random player it won {wins}, lost {losses} and tied {ties}");
        Some(match self.is_strong() {
            Some(true) => Verdict::passed(STRENGTH, format!("{record}.")),
            Some(false) => Verdict::failed(STRENGTH, "weak", format!("{record}."))
                .expected("About 7 wins in every 10 games that are not tied.")
                .hint(
                    "Each `ASKED` names a rank that your opponent holds. Remember it, and use it.",
                ),
            None if self.games() < MOST_GAMES => return None,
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
        let evidence = self.wins as f64 * (STRONG / EVEN).ln()
            + self.losses as f64 * ((1.0 - STRONG) / (1.0 - EVEN)).ln();
        (evidence.abs() >= ((1.0 - ERROR) / ERROR).ln()).then_some(evidence > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use viva_model::result::Status;

    use super::super::plans::{Opponent, for_strength};
    use super::*;
    use crate::game::{BuiltIn, Chance, Strategy, Table};

    fn test(mut outcome: impl FnMut(usize) -> Outcome) -> (Status, usize) {
        let mut tally = Tally::default();
        while let Some(batch) = tally.next_batch() {
            batch.for_each(|number| tally.count(outcome(number)));
        }
        (tally.verdict().unwrap().status, tally.games())
    }

    /// Each seed is the client's, and `deals` gives the rubric's for it.
    fn passes_in_200_seeds(strategy: Strategy, deals: fn(u64) -> u64) -> usize {
        let status = |seed: u64| {
            let play = |number: usize| {
                let plan = for_strength(deals(seed), number);
                let Opponent::Plays(opponent) = plan.opponent else { unreachable!() };
                let client = BuiltIn::new(strategy, Chance::new(1000 + seed, number as u64));
                Table::against(&plan.deal, 1 - plan.seat, *opponent).play_out(plan.seat, client)
            };
            test(play).0
        };
        (0..200).filter(|&seed| status(seed) == Status::Passed).count()
    }

    #[test]
    fn it_stops_as_soon_as_the_result_is_clear() {
        assert_eq!(test(|_| Outcome::Win), (Status::Passed, 21));
        assert_eq!(test(|_| Outcome::Loss), (Status::Failed, 14));
    }

    #[test]
    fn a_record_between_the_two_goes_to_a_person() {
        let three_in_five = |number| if number % 5 < 3 { Outcome::Win } else { Outcome::Loss };
        assert_eq!(test(three_in_five), (Status::Review, 400));
        assert_eq!(test(|_| Outcome::Tie), (Status::Review, 400));
    }

    #[test]
    fn chance_hardly_ever_passes() {
        let passes = [|seed| seed, |_| 0].map(|deals| passes_in_200_seeds(Strategy::Random, deals));
        println!("passes, on varied deals and on the bundled ones: {passes:?}");
        assert!(passes.iter().all(|&passes| passes <= 2));
    }

    #[test]
    fn memory_hardly_ever_fails() {
        let passes = passes_in_200_seeds(Strategy::Memory, |seed| seed);
        println!("passes: {passes}");
        assert!(passes >= 198);
    }
}
