//! Picks the guess from the numbers of a turn, using the positions at which guesses and other
//! numbers appeared before.

use super::range::SecretRange;
use super::screen::{GuessScreen, MAX_SIMILARITY, ScreenNumber, TextPosition};

#[derive(Clone, Debug, Default)]
pub struct GuessReader {
    guesses: Vec<TextPosition>,
    /// The positions of counters, bounds, menu entries and other numbers that are not guesses.
    others: Vec<TextPosition>,
}

impl GuessReader {
    /// Remembers that this number is a guess, and that the screen's numbers with other values are
    /// not.
    pub fn learn(&mut self, screen: &GuessScreen, guess: &ScreenNumber) {
        self.others.retain(|position| *position != guess.position);
        if !self.knows(guess) {
            self.guesses.push(guess.position);
        }
        for number in &screen.numbers {
            if number.value != guess.value && !self.knows(number) && !self.rules_out(number) {
                self.others.push(number.position);
            }
        }
    }

    /// Whether a guess has appeared at exactly this position.
    pub fn knows(&self, number: &ScreenNumber) -> bool {
        self.guesses.contains(&number.position)
    }

    /// Whether something other than a guess has appeared at exactly this position.
    pub fn rules_out(&self, number: &ScreenNumber) -> bool {
        self.others.contains(&number.position)
    }

    /// Returns the last number at a known position. In a new sentence it returns the most likely
    /// guess, judging by the nearby words and by how well the number halves the `remaining`
    /// secrets.
    pub fn read(&self, screen: &GuessScreen, remaining: SecretRange) -> Option<ScreenNumber> {
        let nearest = |positions: &[TextPosition], number: &ScreenNumber| {
            positions
                .iter()
                .map(|position| position.similarity(&number.position))
                .max()
                .unwrap_or(0)
        };
        let score = |number: &&ScreenNumber| {
            if self.knows(number) {
                return 2 * MAX_SIMILARITY;
            }
            let fit = 4 * i32::from(remaining.is_halved_by(number.value))
                + 2 * i32::from(remaining.contains(number.value));
            fit + nearest(&self.guesses, number) - nearest(&self.others, number)
        };
        screen.numbers.iter().filter(|number| !self.rules_out(number)).max_by_key(score).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, low: i64, high: i64) -> Option<f64> {
        let example =
            GuessScreen::new("Guess 2 of 7 (51 to 100): is it 75?\n1 = yes, 2 = up, 3 = down");
        let mut reader = GuessReader::default();
        reader.learn(&example, &example.numbers[4]);
        reader.read(&GuessScreen::new(text), SecretRange { low, high }).map(|number| number.value)
    }

    #[test]
    fn a_counter_that_equals_the_secret_is_not_the_guess() {
        assert_eq!(
            read("Guess 7 of 7 (6 to 8): is it 6?\n1 = yes, 2 = up, 3 = down", 7, 7),
            Some(6.0)
        );
    }

    #[test]
    fn a_guess_is_found_in_a_new_sentence() {
        assert_eq!(read("Not 75? Then 62, with 4 tries left", 51, 74), Some(62.0));
    }

    #[test]
    fn a_menu_alone_contains_no_guess() {
        assert_eq!(read("Pardon?\n1 = yes, 2 = up, 3 = down", 1, 3), None);
    }
}
