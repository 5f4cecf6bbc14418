//! Arithmetic models of the usual ways to write the search. If a model makes exactly the program's
//! guesses, it shows which bound or rounding causes the missed secrets.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use crate::evidence::GuessEvidence;
use crate::game::GuessGame;
use crate::range::side;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rounding {
    Down,
    Up,
    ToEven,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SearchMethod {
    /// Guesses the middle of two bounds. A bound then moves `past_low` or `past_high` beyond the
    /// guess.
    Bounds { low: i64, high: i64, past_low: i64, past_high: i64 },
    /// Moves the guess by a step that it halves each time.
    Steps { first: i64, step: i64 },
}

#[derive(Clone, Copy, Debug)]
pub struct SearchModel {
    pub method: SearchMethod,
    pub rounding: Rounding,
    /// For a program that only compares, the direction that is used when the secret equals the
    /// guess.
    pub tie: Option<Ordering>,
}

const ROUNDINGS: [Rounding; 3] = [Rounding::Down, Rounding::Up, Rounding::ToEven];

impl SearchModel {
    /// Returns the simplest model that makes the same guesses as the program in every game.
    pub fn fit(evidence: &GuessEvidence) -> Option<SearchModel> {
        let (range, tie) = (evidence.interpretation.range, evidence.interpretation.dialect.tie());
        let first = evidence.games.iter().find_map(|game| game.values().next())? as i64;
        let mut methods = Vec::new();
        for (low, high) in [0, 1, -1].into_iter().flat_map(|low| [0, -1, 1].map(|high| (low, high)))
        {
            for (past_low, past_high) in
                [1, 0, -1, 2].into_iter().flat_map(|a| [1, 0, -1, 2].map(|b| (a, b)))
            {
                methods.push(SearchMethod::Bounds {
                    low: range.low + low,
                    high: range.high + high,
                    past_low,
                    past_high,
                });
            }
        }
        methods.extend(
            [0, 1].map(|more| SearchMethod::Steps { first, step: first - range.low + more }),
        );
        let mut models = methods
            .into_iter()
            .flat_map(|method| ROUNDINGS.map(|rounding| SearchModel { method, rounding, tie }));
        models.find(|model| evidence.games.iter().all(|game| model.matches_game(game)))
    }

    /// Whether this model finds none of these secrets, but would find all of them with another
    /// rounding.
    pub fn blames_rounding_for(&self, secrets: &[i64]) -> bool {
        let finds_all = |rounding| {
            secrets.iter().all(|&secret| SearchModel { rounding, ..*self }.finds(secret))
        };
        !secrets.iter().any(|&secret| self.finds(secret)) && ROUNDINGS.into_iter().any(finds_all)
    }

    pub fn finds(&self, secret: i64) -> bool {
        self.states(secret).any(|state| match (state, self.tie) {
            (SearchMethod::Bounds { low, high, .. }, Some(_)) => low == secret && high == secret,
            _ => self.guess(state) == secret,
        })
    }

    fn matches_game(&self, game: &GuessGame) -> bool {
        let asked =
            game.guesses.iter().take_while(|guess| guess.known_position || self.tie.is_none());
        asked
            .zip(self.states(game.secret))
            .all(|(real, state)| real.value == self.guess(state) as f64)
    }

    /// Returns the model's state in each of 40 rounds, which is more than any binary search needs.
    fn states(&self, secret: i64) -> impl Iterator<Item = SearchMethod> {
        std::iter::successors(Some(self.method), move |&state| Some(self.next(state, secret)))
            .take(40)
    }

    fn guess(&self, method: SearchMethod) -> i64 {
        match method {
            SearchMethod::Bounds { low, high, .. } => self.half(low + high),
            SearchMethod::Steps { first, .. } => first,
        }
    }

    fn next(&self, mut method: SearchMethod, secret: i64) -> SearchMethod {
        let guess = self.guess(method);
        let way = side(secret, guess as f64).then(self.tie.unwrap_or(Equal));
        match (&mut method, way) {
            (SearchMethod::Bounds { low, high, .. }, _) if self.tie.is_some() && low == high => {}
            (SearchMethod::Bounds { low, past_low, .. }, Greater) => *low = guess + *past_low,
            (SearchMethod::Bounds { high, past_high, .. }, Less) => *high = guess - *past_high,
            (SearchMethod::Bounds { .. }, Equal) => {}
            (SearchMethod::Steps { first, step }, _) => {
                *step = self.half(*step);
                *first += way as i64 * *step;
            }
        }
        method
    }

    fn half(&self, sum: i64) -> i64 {
        match self.rounding {
            Rounding::Down => sum / 2,
            Rounding::Up => (sum + 1).div_euclid(2),
            Rounding::ToEven => (sum as f64 / 2.0).round_ties_even() as i64,
        }
    }
}
