//! The record of one game: what was shown, what was answered, and what the program said last.

use std::sync::Arc;

use viva_model::dialogue::{End, Transcript};

use super::LISTS;
use super::reading::{List, Screen, Statement};

#[derive(Default)]
pub struct Game {
    pub secret: i64,
    pub transcript: Transcript,
    /// One for each turn.
    pub screens: Vec<Arc<Screen>>,
    pub questions: Vec<Question>,
    /// The numbers that the program printed after the last answer.
    pub statements: Vec<Statement>,
    /// The player left while the program was still asking, with no result in sight.
    pub gave_up: bool,
}

pub struct Question {
    pub turn: usize,
    /// `None` if it was asked with no numbers shown.
    pub list: Option<Arc<List>>,
    pub yes: bool,
}

impl Game {
    /// The screens after the last answer.
    pub fn ending(&self) -> &[Arc<Screen>] {
        &self.screens[self.questions.last().map_or(0, |question| question.turn + 1)..]
    }

    /// The distinct lists, in order, but for those of a summary or of another round.
    pub fn lists(&self) -> Vec<&List> {
        let over = self.questions.len() >= LISTS;
        let screens =
            &self.screens[..self.screens.len() - if over { self.ending().len() } else { 0 }];
        let mut lists: Vec<&List> = Vec::new();
        for list in screens.iter().flat_map(|screen| &screen.lists) {
            if lists.len() < 4 * LISTS && !lists.iter().any(|known| known.same_as(list)) {
                lists.push(list);
            }
        }
        lists
    }

    /// Some list went by with no chance to answer.
    pub fn skipped_a_list(&self) -> bool {
        self.lists().len() > self.questions.len()
    }

    /// It crashed or ran into a limit.
    pub fn broke(&self) -> bool {
        matches!(self.transcript.end, End::Crashed(_) | End::Limit(_))
    }

    pub fn finished(&self) -> bool {
        !self.broke() && !self.gave_up
    }

    /// The secret, then what the answers add up to. They differ only if a list is wrong, and
    /// then a list may stand for its first number, its bit or its place in the row.
    pub fn sound_results(&self) -> Vec<i64> {
        let worths: [fn(usize, &List) -> i64; 4] = [
            |_, list| list.numbers[0],
            |_, list| 1 << list.bit,
            |place, _| 1 << place,
            |place, _| 128 >> place,
        ];
        let wrong =
            |question: &Question| question.list.as_ref().is_none_or(|list| !list.is_right());
        let right_lists = self.lists().len() == LISTS && !self.questions.iter().any(wrong);
        let sums = worths.iter().filter(|_| !right_lists).map(|worth| {
            let said_yes = self.questions.iter().enumerate().filter(|(_, question)| question.yes);
            let parts = said_yes.filter_map(|(at, q)| Some(worth(at, q.list.as_ref()?)));
            parts.fold(0, i64::saturating_add)
        });
        std::iter::once(self.secret).chain(sums).collect()
    }

    /// Whether the closing words hold a number that may well be the result.
    pub fn seems_over(&self) -> bool {
        self.statements.iter().any(|said| said.announced || said.value == self.secret)
    }

    pub fn caption(&self) -> String {
        format!("With the secret {}", self.secret)
    }
}

impl AsRef<Transcript> for Game {
    fn as_ref(&self) -> &Transcript {
        &self.transcript
    }
}
