//! Learning how to talk to a program, by running it again and again.
//!
//! `search` looks for an opening and for two answers that move the guess down and up, `right`
//! for the answer that ends the game, and `stuck` says why nothing was found.

mod candidates;
mod moves;
mod opening;
mod right;
mod search;
mod stuck;

use std::time::Duration;

use anyhow::Result;
pub use candidates::{Wave, candidates};
use opening::Opening;
pub use stuck::Stuck;

use super::clues::Clues;
use super::dialect::{Dialect, HIGH, LOW, SECRET};
use super::game::Reading;
use super::range::Range;
use super::runs::{MOST_WASTE, Runs};

/// The search starts no new experiment after this many dialogues.
const BUDGET: usize = 300;
/// The budget for one second of a program that may be seeded from the clock.
const BUDGET_OF_A_SECOND: usize = 60;

/// A program under study.
pub struct Lab<'a> {
    pub runs: Runs<'a>,
    pub range: Range,
    pub clues: Clues,
}

/// The ways to read the program, the likeliest first, or why there is none.
pub type Learned = Result<Vec<Reading>, Stuck>;

impl Lab<'_> {
    pub fn learn(&mut self) -> Result<Learned> {
        // One second's seed may give a first guess of 100, from which no answer leads up.
        let seconds = if self.clues.clock && self.clues.chance { 2 } else { 0 };
        for _ in 0..seconds {
            let mut search = search::Search::new(self)?;
            if let Some(readings) = search.run(self, BUDGET_OF_A_SECOND)? {
                return Ok(Ok(with_other_openings(readings)));
            }
            if self.is_spent() {
                break;
            }
            wait_for_next_second();
            self.runs.forget();
        }
        let mut search = search::Search::new(self)?;
        let readings = match search.run(self, BUDGET)? {
            None => search.settle(self)?,
            found => found,
        };
        match readings {
            Some(readings) => Ok(Ok(with_other_openings(readings))),
            None => Ok(Err(stuck::why(self, search)?)),
        }
    }

    /// Takes the answers as given, and learns only where the guess stands. Also says whether
    /// the guess was seen to follow them.
    pub fn adopt(&mut self, dialect: &Dialect) -> Result<(Reading, bool)> {
        let mut opening = Opening::reach(self, dialect.start.clone())?;
        opening.probe(self, vec![dialect.lower.clone(), dialect.higher.clone()], Wave::Offered)?;
        let pair = moves::pair(&opening, self.range);
        let follows = pair.as_ref().is_some_and(|pair| pair.lower == dialect.lower);
        let moves = pair.or_else(|| moves::without_direction(&opening, self));
        let reader = moves.map_or_else(|| opening.first_reader(self.range), |moves| moves.reader);
        Ok((Reading::new(dialect.clone(), reader, self.range, self.clues.chance), follows))
    }

    /// Whether so many runs have hung that only the most needed ones may follow.
    pub fn is_spent(&self) -> bool {
        self.runs.waste() >= MOST_WASTE
    }
}

/// Adds the readings in which the numbers of the opening were asked for in another sense.
fn with_other_openings(mut readings: Vec<Reading>) -> Vec<Reading> {
    let first = readings[0].clone();
    let at = |name: &str| first.dialect.start.iter().position(|line| line == name);
    if let Some(secret) = at(SECRET) {
        // It may have been a number of tries, or a bound that the first guess does not use.
        let mut other = first.clone();
        other.dialect.start[secret] = HIGH.to_owned();
        readings.extend((!other.dialect.right.is_empty()).then_some(other));
    }
    if let (Some(low), Some(high)) = (at(LOW), at(HIGH)) {
        // Bounds given the wrong way round still make a search, but a mirrored one.
        let mut other = first.clone();
        other.dialect.start.swap(low, high);
        std::mem::swap(&mut other.dialect.lower, &mut other.dialect.higher);
        readings.push(other);
    }
    let number = first.dialect.start.iter().rposition(|line| line.parse::<i64>().is_ok());
    if let (None, Some(_), Some(number)) = (at(LOW), at(HIGH), number) {
        // What passed for a menu's choice may have been the lower bound.
        let mut other = first.clone();
        other.dialect.start[number] = LOW.to_owned();
        readings.push(other);
    }
    readings
}

/// Waits until `time()` gives a new number, in a program too: its clock may lag by a tick.
pub fn wait_for_next_second() {
    let gone = u64::from(jiff::Timestamp::now().subsec_millisecond().unsigned_abs());
    std::thread::sleep(Duration::from_millis(1020 - gone));
}
