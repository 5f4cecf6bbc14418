//! The record of one game: what the program showed, what the player answered, and what the program
//! printed at the end.

use std::sync::Arc;

use viva_model::dialogue::{End, Transcript};

use super::LIST_COUNT;
use super::reading::{List, MagicScreen, PrintedNumber};

#[derive(Default)]
pub struct MagicGame {
    pub secret: i64,
    pub transcript: Transcript,
    /// The parsed output of each turn.
    pub screens: Vec<Arc<MagicScreen>>,
    pub questions: Vec<Question>,
    /// The numbers that the program printed after the last answer.
    pub printed_numbers: Vec<PrintedNumber>,
    /// Whether the player stopped because the program kept asking and named no result.
    pub gave_up: bool,
}

pub struct Question {
    pub turn: usize,
    /// The list that the question is about, or `None` if the program showed no numbers.
    pub list: Option<Arc<List>>,
    pub yes: bool,
}

impl MagicGame {
    /// Returns the screens after the last answer.
    pub fn ending(&self) -> &[Arc<MagicScreen>] {
        &self.screens[self.questions.last().map_or(0, |question| question.turn + 1)..]
    }

    /// Returns the distinct lists in order. Lists in a closing summary or a second round are left
    /// out.
    pub fn lists(&self) -> Vec<&List> {
        let over = self.questions.len() >= LIST_COUNT;
        let screens =
            &self.screens[..self.screens.len() - if over { self.ending().len() } else { 0 }];
        let mut lists: Vec<&List> = Vec::new();
        for list in screens.iter().flat_map(|screen| &screen.lists) {
            if lists.len() < 4 * LIST_COUNT && !lists.iter().any(|known| known.same_as(list)) {
                lists.push(list);
            }
        }
        lists
    }

    /// Whether the program showed a list without waiting for an answer to it.
    pub fn skipped_a_list(&self) -> bool {
        self.lists().len() > self.questions.len()
    }

    /// Whether the program crashed or exceeded a limit.
    pub fn crashed_or_hit_limit(&self) -> bool {
        matches!(self.transcript.end, End::Crashed(_) | End::Limit(_))
    }

    pub fn finished(&self) -> bool {
        !self.crashed_or_hit_limit() && !self.gave_up
    }

    /// Returns the results that the program may name: the secret, followed by the possible sums of
    /// the answers. Sums are included only if a list is wrong. A list's value may then be its first
    /// number, its bit or its position in the game.
    pub fn acceptable_results(&self) -> Vec<i64> {
        let list_values: [fn(usize, &List) -> i64; 4] = [
            |_, list| list.numbers[0],
            |_, list| 1 << list.bit,
            |place, _| 1 << place,
            |place, _| 128 >> place,
        ];
        let wrong =
            |question: &Question| question.list.as_ref().is_none_or(|list| !list.is_right());
        let right_lists = self.lists().len() == LIST_COUNT && !self.questions.iter().any(wrong);
        let sums = list_values.iter().filter(|_| !right_lists).map(|list_value| {
            let said_yes = self.questions.iter().enumerate().filter(|(_, question)| question.yes);
            let parts = said_yes.filter_map(|(at, q)| Some(list_value(at, q.list.as_ref()?)));
            parts.fold(0, i64::saturating_add)
        });
        std::iter::once(self.secret).chain(sums).collect()
    }

    /// Whether the output after the last answer contains a number that is probably the result.
    pub fn seems_over(&self) -> bool {
        self.printed_numbers.iter().any(|said| said.announced || said.value == self.secret)
    }

    pub fn caption(&self) -> String {
        format!("With the secret {}", self.secret)
    }
}

impl AsRef<Transcript> for MagicGame {
    fn as_ref(&self) -> &Transcript {
        &self.transcript
    }
}
