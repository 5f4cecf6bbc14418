//! Learns a program's dialect by running it many times.
//!
//! `search` looks for an opening and for two answers that move the guess down and up. `right` looks
//! for the answer that ends the game, and `failure` explains why no dialect was found.

mod candidates;
mod directions;
mod failure;
mod opening;
mod other_game;
mod right;
mod search;

use std::time::Duration;

use anyhow::Result;
pub use candidates::{
    CandidateGroup, candidates, is_common_answer, marked, nonsense_like, presented_like,
};
pub use failure::LearningFailure;
use opening::Opening;

use super::clues::Clues;
use super::dialect::{Dialect, HIGH, LOW, SECRET};
use super::interpretation::Interpretation;
use super::range::SecretRange;
use super::runs::{BatchRunner, MAX_HANG_COST};

/// The search starts no new experiment after this many dialogues.
const MAX_DIALOGUES: usize = 300;
/// The limit on dialogues within one second, for a program whose random seed may come from the
/// clock.
const MAX_DIALOGUES_PER_SECOND: usize = 60;

/// Runs experiments on one program.
pub struct ProgramTester<'a> {
    pub runs: BatchRunner<'a>,
    pub range: SecretRange,
    pub clues: Clues,
}

/// The possible interpretations of the program, with the most likely first, or the reason why there
/// is none.
pub type Learned = Result<Vec<Interpretation>, LearningFailure>;

impl ProgramTester<'_> {
    pub fn learn(&mut self) -> Result<Learned> {
        // One second's seed may give a first guess of 100, which no answer can move up. So learning
        // is tried in several seconds.
        let seconds = if self.clues.uses_clock && self.clues.uses_random { 2 } else { 0 };
        for _ in 0..seconds {
            let mut search = search::DialectSearch::new(self)?;
            if let Some(interpretations) = search.run(self, MAX_DIALOGUES_PER_SECOND)? {
                return Ok(Ok(with_other_openings(interpretations)));
            }
            if self.has_hung_too_often() {
                break;
            }
            wait_for_next_second();
            self.runs.forget();
        }
        let mut search = search::DialectSearch::new(self)?;
        let interpretations = match search.run(self, MAX_DIALOGUES)? {
            None => search.accept_weaker_evidence(self)?,
            found => found,
        };
        match interpretations {
            Some(interpretations) => Ok(Ok(with_other_openings(interpretations))),
            None => Ok(Err(failure::why(self, search)?)),
        }
    }

    /// Uses the given answers, and learns only where the guess is printed. It also returns whether
    /// the guess was seen to follow the answers.
    pub fn adopt(&mut self, dialect: &Dialect) -> Result<(Interpretation, bool)> {
        let mut opening = Opening::reach(self, dialect.start.clone())?;
        opening.probe(
            self,
            vec![dialect.lower.clone(), dialect.higher.clone()],
            CandidateGroup::Offered,
        )?;
        let pair = directions::pair(&opening, self.range);
        let follows = pair.as_ref().is_some_and(|pair| pair.lower == dialect.lower);
        let directions = pair.or_else(|| directions::without_direction(&opening, self));
        let reader = directions
            .map_or_else(|| opening.first_reader(self.range), |directions| directions.reader);
        let interpretation =
            Interpretation::new(dialect.clone(), reader, self.range, self.clues.uses_random);
        Ok((Interpretation { written_down: true, ..interpretation }, follows))
    }

    /// Whether so many runs have hung that only essential ones should be started.
    pub fn has_hung_too_often(&self) -> bool {
        self.runs.hang_cost() >= MAX_HANG_COST
    }
}

/// Adds interpretations in which the numbers typed in the opening have another meaning.
fn with_other_openings(mut interpretations: Vec<Interpretation>) -> Vec<Interpretation> {
    let first = interpretations[0].clone();
    let at = |name: &str| first.dialect.start.iter().position(|line| line == name);
    if let Some(secret) = at(SECRET) {
        // The prompt may have asked for a number of tries, or for a bound that does not affect the
        // first guess.
        let mut other = first.clone();
        other.dialect.start[secret] = HIGH.to_owned();
        interpretations.extend((!other.dialect.right.is_empty()).then_some(other));
    }
    if let (Some(low), Some(high)) = (at(LOW), at(HIGH)) {
        // With its bounds swapped, a program still searches, but its directions are reversed.
        let mut other = first.clone();
        other.dialect.start.swap(low, high);
        std::mem::swap(&mut other.dialect.lower, &mut other.dialect.higher);
        interpretations.push(other);
    }
    let number = first.dialect.start.iter().rposition(|line| line.parse::<i64>().is_ok());
    if let (None, Some(_), Some(number)) = (at(LOW), at(HIGH), number) {
        // What seemed to be a menu choice may have been the lower bound.
        let mut other = first.clone();
        other.dialect.start[number] = LOW.to_owned();
        interpretations.push(other);
    }
    interpretations
}

/// Waits until `time()` returns a new value. It waits slightly longer, because the clock that a
/// program reads may lag by a tick.
pub fn wait_for_next_second() {
    let elapsed_ms = u64::from(jiff::Timestamp::now().subsec_millisecond().unsigned_abs());
    std::thread::sleep(Duration::from_millis(1020 - elapsed_ms));
}
