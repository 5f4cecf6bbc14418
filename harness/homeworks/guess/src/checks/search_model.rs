//! The usual ways to write the search, as arithmetic. One that makes exactly the program's
//! guesses tells which bound or rounding loses the secrets.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use crate::evidence::Evidence;
use crate::game::Game;
use crate::range::side;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rounding {
    Down,
    Up,
    ToEven,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// Guesses the middle of two bounds, and moves one of them this far past the guess.
    Bounds { low: i64, high: i64, past_low: i64, past_high: i64 },
    /// Moves the guess by a step that it halves each time.
    Steps { first: i64, step: i64 },
}

#[derive(Clone, Copy, Debug)]
pub struct Model {
    pub method: Method,
    pub rounding: Rounding,
    /// The side that equality counts as, in a program that only compares.
    pub tie: Option<Ordering>,
}

const ROUNDINGS: [Rounding; 3] = [Rounding::Down, Rounding::Up, Rounding::ToEven];

impl Model {
    /// The simplest model that makes the guesses of every game.
    pub fn fit(evidence: &Evidence) -> Option<Model> {
        let (range, tie) = (evidence.reading.range, evidence.reading.dialect.tie());
        let first = evidence.games.iter().find_map(|game| game.values().next())? as i64;
        let mut methods = Vec::new();
        for (low, high) in [0, 1, -1].into_iter().flat_map(|low| [0, -1, 1].map(|high| (low, high)))
        {
            for (past_low, past_high) in
                [1, 0, -1, 2].into_iter().flat_map(|a| [1, 0, -1, 2].map(|b| (a, b)))
            {
                methods.push(Method::Bounds {
                    low: range.low + low,
                    high: range.high + high,
                    past_low,
                    past_high,
                });
            }
        }
        methods.extend([0, 1].map(|more| Method::Steps { first, step: first - range.low + more }));
        let mut models = methods
            .into_iter()
            .flat_map(|method| ROUNDINGS.map(|rounding| Model { method, rounding, tie }));
        models.find(|model| evidence.games.iter().all(|game| model.plays(game)))
    }

    /// Whether another rounding alone would find all of these secrets, where this one finds none.
    pub fn blames_rounding_for(&self, secrets: &[i64]) -> bool {
        let finds_all =
            |rounding| secrets.iter().all(|&secret| Model { rounding, ..*self }.finds(secret));
        !secrets.iter().any(|&secret| self.finds(secret)) && ROUNDINGS.into_iter().any(finds_all)
    }

    pub fn finds(&self, secret: i64) -> bool {
        self.states(secret).any(|state| match (state, self.tie) {
            (Method::Bounds { low, high, .. }, Some(_)) => low == secret && high == secret,
            _ => self.guess(state) == secret,
        })
    }

    fn plays(&self, game: &Game) -> bool {
        let asked = game.guesses.iter().take_while(|guess| guess.familiar || self.tie.is_none());
        asked
            .zip(self.states(game.secret))
            .all(|(real, state)| real.value == self.guess(state) as f64)
    }

    /// More rounds than any halving needs.
    fn states(&self, secret: i64) -> impl Iterator<Item = Method> {
        std::iter::successors(Some(self.method), move |&state| Some(self.next(state, secret)))
            .take(40)
    }

    fn guess(&self, method: Method) -> i64 {
        match method {
            Method::Bounds { low, high, .. } => self.half(low + high),
            Method::Steps { first, .. } => first,
        }
    }

    fn next(&self, mut method: Method, secret: i64) -> Method {
        let guess = self.guess(method);
        let way = side(secret, guess as f64).then(self.tie.unwrap_or(Equal));
        match (&mut method, way) {
            (Method::Bounds { low, high, .. }, _) if self.tie.is_some() && low == high => {}
            (Method::Bounds { low, past_low, .. }, Greater) => *low = guess + *past_low,
            (Method::Bounds { high, past_high, .. }, Less) => *high = guess - *past_high,
            (Method::Bounds { .. }, Equal) => {}
            (Method::Steps { first, step }, _) => {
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
