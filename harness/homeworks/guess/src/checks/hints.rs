//! Hints for faults that show directly in the dialogues, without a model of the search. What they
//! say about the source is marked as a possibility.

use viva_model::dialogue::Transcript;
use viva_model::result::possibility;

use super::exhibits;
use crate::dialect::is_no;
use crate::evidence::GuessEvidence;
use crate::game::GuessGame;
use crate::range::SecretRange;
use crate::screen::{GuessScreen, template};

/// The guesses of a program that goes through the same evenly spaced numbers in every game.
pub struct Counting {
    first: f64,
    step: f64,
    /// Whether the program asks for more than a plain "no", and so was meant to search.
    pub ignores_directions: bool,
}

impl Counting {
    pub fn of(evidence: &GuessEvidence) -> Option<Counting> {
        let dialect = &evidence.interpretation.dialect;
        let longest = evidence.games.iter().max_by_key(|game| game.guesses.len())?;
        let [first, second, _, ..] = &longest.guesses[..] else { return None };
        let (first, step) = (first.value, second.value - first.value);
        let counts = |game: &GuessGame| {
            game.values().zip(0..).all(|(value, round)| value == first + step * f64::from(round))
        };
        (dialect.lower == dialect.higher && step != 0.0 && evidence.games.iter().all(counts))
            .then(|| Counting { first, step, ignores_directions: !is_no(&dialect.lower) })
    }

    /// Returns the first numbers, as in "1, 2, 3 and so on".
    pub fn numbers(&self) -> String {
        let [a, b, c] = [0.0, 1.0, 2.0].map(|round| self.first + round * self.step);
        format!("{a}, {b}, {c} and so on")
    }

    pub fn hint(&self, range: SecretRange) -> String {
        let like_a_counter = self.step == 1.0 && [0.0, 1.0].contains(&self.first);
        if self.ignores_directions && like_a_counter {
            return possibility(
                "Your program prints the number of the round in place of its guess. Check which \
                 variable it prints, and that each answer changes the next guess.",
            );
        }
        format!(
            "Your program tries {}. Start with the bounds {} and {}, and guess their middle each time.",
            self.numbers(),
            range.low,
            range.high
        )
    }
}

/// Gives a hint if one answer brings two questions with different numbers, of which only the second
/// waits. The first question of the game is in the turn `first`.
pub fn question_is_skipped(run: &Transcript, first: usize) -> Option<String> {
    let opening = GuessScreen::of(run.turns.get(first)?);
    let asks_twice = |screen: &GuessScreen| {
        let (text, values) = (template(&screen.text), screen.values());
        let first_text = template(&opening.text);
        let words: Vec<&str> = first_text.split(' ').collect();
        (0..words.len()).any(|from| {
            let question = words[from..].join(" ");
            let count = question.matches('#').count();
            let mut numbers = values.rchunks(count.max(1));
            count > 0
                && text.ends_with(&format!("{question} {question}"))
                && numbers.next() != numbers.next()
        })
    };
    let next = GuessScreen::of(run.turns.get(first + 1)?);
    (asks_twice(&next) && !asks_twice(&opening)).then(|| {
        let guess = "It reads one character at a time, and takes the newline from the Enter key as \
                     another answer. Read a whole line, or skip the newline.";
        format!(
            "After one answer, your program prints two questions and waits only at the second. {}",
            possibility(guess)
        )
    })
}

/// Gives a hint if the program's result is the same distance from the secret in every game.
pub fn result_is_shifted(evidence: &GuessEvidence) -> Option<String> {
    let error = |game: &GuessGame| Some(game.announced? - game.secret as f64);
    let shift = error(evidence.games.first()?)?;
    (shift != 0.0 && evidence.games.iter().all(|game| error(game) == Some(shift))).then(|| {
        format!(
            "The number that your program names is always {} too {}. Check what it prints after the search.",
            shift.abs(),
            if shift > 0.0 { "high" } else { "low" }
        )
    })
}

/// Gives a hint about the first guess that earlier answers had already ruled out.
pub fn ruled_out_guess(game: &GuessGame) -> Option<String> {
    let guess =
        game.counted_guesses().skip(1).find(|guess| !guess.remaining.contains(guess.value))?;
    Some(format!(
        "The guess {} came when only {} was still possible. Check how each answer changes your bounds, and \
         that each new guess is the middle of both.",
        guess.value,
        exhibits::list(&guess.remaining.secrets().collect::<Vec<_>>())
    ))
}
