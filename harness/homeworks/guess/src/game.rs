//! The record of one game: what the program guessed, and how its search ended.

use std::cmp::Ordering;

use viva_model::dialogue::Transcript;

use super::range::SecretRange;
use super::screen::{GuessScreen, TextPosition};

#[derive(Clone, Debug)]
pub struct RecordedGuess {
    pub value: f64,
    pub turn: usize,
    pub position: TextPosition,
    /// The secrets that were still possible before this guess.
    pub remaining: SecretRange,
    /// Whether the guess was at a position where guesses are known to appear.
    pub known_position: bool,
    /// The direction that the player answered.
    pub side: Ordering,
    /// The prompt, as [`GuessScreen::question`] gives it.
    pub question: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SearchEnd {
    /// The program named the secret.
    Found,
    /// The program ended, or waited for input with no guess on the screen.
    Stopped,
    /// The program made the same guess again and again.
    Repeats,
    /// The guesses left the range, or there were more of them than trying every number would take.
    Diverges,
}

#[derive(Clone, Debug)]
pub struct GuessGame {
    pub secret: i64,
    pub guesses: Vec<RecordedGuess>,
    pub search_end: SearchEnd,
    /// The turn in which the search was over: the one after "right", or else the program's closing
    /// output.
    pub closing: usize,
    /// The secrets that were still possible after the last answer.
    pub remaining: SecretRange,
    /// The number that the program gave as its result without asking about it.
    pub announced: Option<f64>,
    pub transcript: Transcript,
}

impl GuessGame {
    pub fn found(&self) -> bool {
        self.search_end == SearchEnd::Found
    }

    /// Whether the player mistook the program's closing output for a guess, and answered it.
    pub fn went_past_the_end(&self) -> bool {
        self.closing + 1 < self.transcript.turns.len()
    }

    /// Removes the guess at this index and all later ones, because that turn was really the closing
    /// output.
    pub fn end_before(&mut self, guess: usize) {
        self.closing = self.guesses[guess].turn;
        self.remaining = self.guesses[guess].remaining;
        self.guesses.truncate(guess);
        self.search_end = SearchEnd::Stopped;
    }

    pub fn values(&self) -> impl Iterator<Item = f64> + Clone {
        self.guesses.iter().map(|guess| guess.value)
    }

    /// Returns the guesses that count. Two questions about the same number are one guess, and an
    /// announced result is not a guess.
    pub fn counted_guesses(&self) -> impl Iterator<Item = &RecordedGuess> {
        let is_follow_up = |pair: &&[RecordedGuess]| {
            pair[0].value == pair[1].value && pair[0].known_position != pair[1].known_position
        };
        let later = self.guesses.windows(2).filter(move |pair| !is_follow_up(pair));
        self.guesses.first().into_iter().chain(later.map(|pair| &pair[1]))
    }

    pub fn cost(&self) -> usize {
        self.counted_guesses().count()
    }

    pub fn screen(&self, turn: usize) -> GuessScreen {
        GuessScreen::of(self.transcript.turns.get(turn).unwrap_or(self.transcript.last()))
    }
}
