//! The searches that generated programs make, and what each finds, by arithmetic alone.

use super::chance::Chance;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Until {
    /// Loops until it is told "right".
    Told,
    /// Gives up once its bounds have crossed.
    Crossed,
    /// Gives up once its bounds have met, without trying the number that is left.
    Met,
    /// Names the number that is left once its bounds have met.
    Announces,
    /// Gives up after this many guesses.
    Tries(usize),
}

/// `guess = low + (high - low + lean) / parts`, and a bound moves this far past the guess.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    pub low: i64,
    pub high: i64,
    pub past_low: i64,
    pub past_high: i64,
    pub lean: i64,
    pub parts: i64,
    pub until: Until,
    /// For a program that only compares: whether equality counts as "higher".
    pub tie_is_higher: Option<bool>,
}

impl Search {
    /// About half of them are right.
    pub fn draw(chance: &mut Chance, tie_is_higher: Option<bool>) -> Search {
        let mut search = Search {
            low: 0,
            high: 100,
            past_low: i64::from(tie_is_higher != Some(true)),
            past_high: i64::from(tie_is_higher != Some(false)),
            lean: tie_is_higher.map_or(chance.pick(&[0, 0, 1]), i64::from),
            parts: 2,
            until: match tie_is_higher {
                Some(_) => Until::Announces,
                None => {
                    chance.pick(&[Until::Told, Until::Crossed, Until::Announces, Until::Tries(7)])
                }
            },
            tie_is_higher,
        };
        for _ in 0..chance.pick(&[0, 0, 0, 1, 1, 2]) {
            match (chance.pick(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]), tie_is_higher) {
                (0, _) => search.low = chance.pick(&[1, 1, 5]),
                (1, _) => search.high = chance.pick(&[99, 99, 101, 90]),
                (2 | 3, None) => (search.past_low, search.past_high) = (0, 0),
                (4, None) => search.past_low = chance.pick(&[0, 2]),
                (5, None) => search.past_high = chance.pick(&[0, 2]),
                (6, None) => search.until = chance.pick(&[Until::Met, Until::Tries(6)]),
                (7, None) => search.parts = chance.pick(&[3, 4]),
                (_, Some(_)) => search.lean = 1 - search.lean,
                _ => (search.low, search.high) = (1, 99),
            }
        }
        search
    }

    /// How many questions find this secret, if any number does.
    pub fn cost(&self, secret: i64) -> Option<usize> {
        let (mut low, mut high) = (self.low, self.high);
        for asked in 0..200 {
            match self.until {
                Until::Crossed if low > high => return None,
                Until::Met if low >= high => return None,
                Until::Announces if low >= high => return (low == secret).then_some(asked),
                Until::Tries(most) if asked == most => return None,
                _ => {}
            }
            let guess = low + (high - low + self.lean) / self.parts;
            let higher = match self.tie_is_higher {
                None if guess == secret => return Some(asked + 1),
                Some(tie) if guess == secret => tie,
                _ => secret > guess,
            };
            if higher {
                low = guess + self.past_low;
            } else {
                high = guess - self.past_high;
            }
        }
        None
    }

    pub fn missed(&self) -> Vec<i64> {
        (0..=100).filter(|&secret| self.cost(secret).is_none()).collect()
    }

    pub fn worst(&self) -> Option<usize> {
        (0..=100).filter_map(|secret| self.cost(secret)).max()
    }
}
