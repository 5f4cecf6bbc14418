//! The searches that generated programs make. Which secrets each finds is calculated without
//! running a program.

use super::random::SeededChoices;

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

/// A search that guesses `low + (high - low + round_up) / parts`, and then moves a bound `past_low`
/// or `past_high` beyond the guess.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    pub low: i64,
    pub high: i64,
    pub past_low: i64,
    pub past_high: i64,
    pub round_up: i64,
    pub parts: i64,
    pub until: Until,
    /// For a program that only compares: whether equality counts as "higher".
    pub tie_is_higher: Option<bool>,
}

impl Search {
    /// Generates a random search. About half of them are correct.
    pub fn generate(random: &mut SeededChoices, tie_is_higher: Option<bool>) -> Search {
        let mut search = Search {
            low: 0,
            high: 100,
            past_low: i64::from(tie_is_higher != Some(true)),
            past_high: i64::from(tie_is_higher != Some(false)),
            round_up: tie_is_higher.map_or(random.pick(&[0, 0, 1]), i64::from),
            parts: 2,
            until: match tie_is_higher {
                Some(_) => Until::Announces,
                None => {
                    random.pick(&[Until::Told, Until::Crossed, Until::Announces, Until::Tries(7)])
                }
            },
            tie_is_higher,
        };
        for _ in 0..random.pick(&[0, 0, 0, 1, 1, 2]) {
            match (random.pick(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]), tie_is_higher) {
                (0, _) => search.low = random.pick(&[1, 1, 5]),
                (1, _) => search.high = random.pick(&[99, 99, 101, 90]),
                (2 | 3, None) => (search.past_low, search.past_high) = (0, 0),
                (4, None) => search.past_low = random.pick(&[0, 2]),
                (5, None) => search.past_high = random.pick(&[0, 2]),
                (6, None) => search.until = random.pick(&[Until::Met, Until::Tries(6)]),
                (7, None) => search.parts = random.pick(&[3, 4]),
                (_, Some(_)) => search.round_up = 1 - search.round_up,
                _ => (search.low, search.high) = (1, 99),
            }
        }
        search
    }

    /// Returns how many questions the search needs for this secret, or `None` if it never finds it.
    pub fn cost(&self, secret: i64) -> Option<usize> {
        let (mut low, mut high) = (self.low, self.high);
        for asked in 0..200 {
            match self.until {
                Until::Crossed if low > high => return None,
                Until::Met if low >= high => return None,
                Until::Announces if low >= high => return (low == secret).then_some(asked),
                Until::Tries(max_tries) if asked == max_tries => return None,
                _ => {}
            }
            let guess = low + (high - low + self.round_up) / self.parts;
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
