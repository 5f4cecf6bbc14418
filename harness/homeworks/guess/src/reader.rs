//! Picks the guess out of a turn's numbers, by where guesses and other numbers stood before.

use super::range::Range;
use super::screen::{Number, SAME, Screen, Spot};

#[derive(Clone, Debug, Default)]
pub struct Reader {
    guesses: Vec<Spot>,
    /// Counters, bounds, menu entries and the like.
    others: Vec<Spot>,
}

impl Reader {
    /// Remembers that this number of the screen is a guess, and that those of other values are not.
    pub fn learn(&mut self, screen: &Screen, guess: &Number) {
        self.others.retain(|spot| *spot != guess.spot);
        if !self.knows(guess) {
            self.guesses.push(guess.spot);
        }
        for number in &screen.numbers {
            if number.value != guess.value && !self.knows(number) && !self.rules_out(number) {
                self.others.push(number.spot);
            }
        }
    }

    /// Whether a guess has stood in this very spot.
    pub fn knows(&self, number: &Number) -> bool {
        self.guesses.contains(&number.spot)
    }

    /// Whether something other than a guess has stood in this very spot.
    pub fn rules_out(&self, number: &Number) -> bool {
        self.others.contains(&number.spot)
    }

    /// The last number in a known spot. In a sentence never seen before, it is the number most
    /// like a guess, by its neighbours and by how it splits the secrets that are still `open`.
    pub fn read(&self, screen: &Screen, open: Range) -> Option<Number> {
        let nearest = |spots: &[Spot], number: &Number| {
            spots.iter().map(|spot| spot.likeness(&number.spot)).max().unwrap_or(0)
        };
        let promise = |number: &&Number| {
            if self.knows(number) {
                return 2 * SAME;
            }
            let fit = 4 * i32::from(open.is_halved_by(number.value))
                + 2 * i32::from(open.holds(number.value));
            fit + nearest(&self.guesses, number) - nearest(&self.others, number)
        };
        screen.numbers.iter().filter(|number| !self.rules_out(number)).max_by_key(promise).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, low: i64, high: i64) -> Option<f64> {
        let lesson = Screen::new("Guess 2 of 7 (51 to 100): is it 75?\n1 = yes, 2 = up, 3 = down");
        let mut reader = Reader::default();
        reader.learn(&lesson, &lesson.numbers[4]);
        reader.read(&Screen::new(text), Range { low, high }).map(|number| number.value)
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
    fn a_menu_alone_holds_no_guess() {
        assert_eq!(read("Pardon?\n1 = yes, 2 = up, 3 = down", 1, 3), None);
    }
}
