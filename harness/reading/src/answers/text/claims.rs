//! What one reply says about each of the possible answers.

use std::ops::Range;

use super::choices::Choices;
use super::passage::{Negation, Passage, Phrase};
use crate::answers::grammar;

/// A reply that names an answer more often than this is read only up to there.
const MAX_CLAIMS: usize = 50;
/// The most answers that a prompt is taken to list.
const MAX_OFFERED: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stance {
    Says,
    Denies,
    /// A "not" earlier in the clause may apply to it.
    Doubtful,
}

#[derive(Clone, Debug)]
pub struct Claim {
    /// The index of the answer among the choices.
    pub choice: usize,
    pub stance: Stance,
    pub span: Range<usize>,
    pub is_negated: bool,
    /// It may be no answer at all: an "A" that starts a sentence, or a word in "even or odd?".
    pub is_weak: bool,
    pub is_shortened: bool,
}

pub fn claims(passage: &Passage, choices: &Choices) -> Vec<Claim> {
    let mut found = Vec::new();
    for (index, choice) in choices.all.iter().enumerate() {
        let has_opposite = choices.opposite(index).is_some();
        for (nth, form) in choice.forms.iter().enumerate() {
            for span in passage.find(&form.phrase).into_iter().take(MAX_CLAIMS) {
                let Some(is_weak) = weakness(passage, &span) else { continue };
                let negation = passage.negation(&span, &form.phrase);
                let stance = stance(&form.phrase, negation, has_opposite);
                let is_negated = negation != Negation::None;
                // "The triangle is invalid" does not deny the synonym "not a triangle".
                let is_weak = is_weak || nth > 0 && form.phrase.is_negated && !is_negated;
                // "You can't win them all" is no rival to "You lose".
                let is_weak = is_weak
                    || negation == Negation::Modal
                        && stance == Stance::Says
                        && !form.phrase.is_negated;
                found.push(Claim {
                    choice: index,
                    stance,
                    span,
                    is_negated,
                    is_weak,
                    is_shortened: form.is_shortened,
                });
            }
        }
    }
    // "Fizz Buzz" does not say "Fizz".
    let covers = |long: &Claim, short: &Claim| {
        long.span.len() > short.span.len()
            && (!long.is_weak || short.is_weak)
            && long.span.start <= short.span.start
            && short.span.end <= long.span.end
    };
    let mut kept: Vec<_> =
        found.iter().filter(|it| !found.iter().any(|long| covers(long, it))).cloned().collect();
    kept.sort_by_key(|it| it.span.start);
    kept
}

fn stance(phrase: &Phrase, negation: Negation, has_opposite: bool) -> Stance {
    let starts_with_negation = phrase.words.first().is_some_and(|it| grammar::is_negation(it));
    match negation {
        _ if starts_with_negation => Stance::Says,
        Negation::None if phrase.is_negated => Stance::Denies,
        Negation::None => Stance::Says,
        _ if phrase.is_negated => Stance::Says,
        Negation::Direct => Stance::Denies,
        _ if has_opposite => Stance::Denies,
        Negation::Modal => Stance::Says,
        Negation::Distant => Stance::Doubtful,
    }
}

/// Whether the words at `span` may be no answer. `None` if they surely are not.
fn weakness(passage: &Passage, span: &Range<usize>) -> Option<bool> {
    let (first, last) = (span.start, span.end - 1);
    let (before, after) =
        (passage.beside(first, first.wrapping_sub(1)), passage.beside(last, span.end));
    let next_word = after.filter(|it| !it.is_sign()).map(|it| it.text.as_str());
    if let (1, Some(next)) = (span.len(), next_word) {
        let word = &passage.0[first];
        let precedes_letter = next.trim_end_matches(['+', '-']).len() == 1;
        match word.text.as_str() {
            "a" if !word.is_capital || precedes_letter => return None,
            "a" | "i" if before.is_none() && !grammar::is_copula(next) => return Some(true),
            "no" => return Some(true),
            _ => {}
        }
    }
    let end = passage.clause_around(span).last().filter(|&at| at > last).unwrap_or(last);
    let is_answered = passage.0.get(end + 1).is_some_and(|it| {
        !grammar::is_content(&it.text) || it.text == "true" || it.text == "false"
    });
    let is_question = passage.0[end].mark == Some('?') && !is_answered;
    Some(is_question || is_offered(passage, span) || is_in_condition(passage, first))
}

/// "even or odd", "yes/no", or the first of "red, green or blue".
fn is_offered(passage: &Passage, span: &Range<usize>) -> bool {
    let is_or = |at: usize| {
        passage.0.get(at).is_some_and(|it| {
            it.line == passage.0[span.start].line && matches!(it.text.as_str(), "or" | "/")
        })
    };
    let mut next = span.end;
    while next < span.end + MAX_OFFERED
        && passage.0.get(next - 1).is_some_and(|it| it.mark == Some(','))
        && !is_or(next)
    {
        next += 1;
    }
    is_or(span.start.wrapping_sub(1)) || is_or(next)
}

/// Whether an "if" or a "whether" comes before this word, with no punctuation between them.
fn is_in_condition(passage: &Passage, at: usize) -> bool {
    let before = passage.0[..at].iter().rev().take(MAX_OFFERED * 2);
    let mut before = before.take_while(|it| {
        it.line == passage.0[at].line && it.mark.is_none() && !grammar::starts_clause(&it.text)
    });
    before.any(|it| matches!(it.text.as_str(), "if" | "whether"))
}

impl Claim {
    /// "You win", or "You have won".
    pub fn is_about_you(&self, passage: &Passage) -> bool {
        self.subject(passage) == Some("you")
    }

    /// "The computer wins", or "Player 2 has won".
    pub fn is_about_another(&self, passage: &Passage) -> bool {
        self.subject(passage).is_some_and(grammar::is_content)
            && !self.frame(passage).contains(&"you")
    }

    fn subject<'a>(&self, passage: &'a Passage) -> Option<&'a str> {
        let start = self.span.start;
        let before = (0..start).rev().map_while(|at| passage.beside(start, at));
        let mut before = before.take(3).filter(|it| !it.is_number);
        let word = before.find(|it| !matches!(it.text.as_str(), "has" | "have"))?;
        (!word.is_echo).then_some(&word.text)
    }

    /// The word before its colon: "length", in "Length: valid".
    pub fn label<'a>(&self, passage: &'a Passage) -> Option<&'a str> {
        let word = &passage.0[self.span.start.checked_sub(1)?];
        let is_label = word.mark == Some(':') && word.line == passage.0[self.span.start].line;
        (is_label && !word.is_echo && !word.is_number).then_some(&word.text)
    }

    /// Whether nothing but a label is on its line, as in "Password: valid".
    pub fn is_labelled_answer(&self, passage: &Passage) -> bool {
        let line = passage.0[self.span.start].line;
        let ends_line = passage.0.get(self.span.end).is_none_or(|it| it.line != line);
        ends_line && !self.is_weak && self.label(passage).is_some()
    }

    /// The other words of its clause, with `#` for each number.
    pub fn frame<'a>(&self, passage: &'a Passage) -> Vec<&'a str> {
        let words =
            passage.clause_around(&self.span).map(|at| &passage.0[at]).filter(|it| !it.is_sign());
        let words = words.map(|it| if it.is_number || it.is_echo { "#" } else { it.text.as_str() });
        words.filter(|it| !grammar::is_article(it) && !grammar::is_negation(it)).collect()
    }
}
