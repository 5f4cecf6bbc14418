//! What one reply says about each of the possible answers.

use std::ops::Range;

use super::choices::Choices;
use super::passage::{Negation, Passage, Phrase};
use crate::answers::grammar;

/// A reply that names an answer more often than this is read only up to there.
const MAX_CLAIMS: usize = 50;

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
        for form in &choice.forms {
            for span in passage.find(&form.phrase).into_iter().take(MAX_CLAIMS) {
                let Some(is_weak) = weakness(passage, &span) else { continue };
                let negation = passage.negation(&span, &form.phrase);
                let stance = stance(&form.phrase, negation, has_opposite);
                let is_negated = negation != Negation::None;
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
    let offers =
        [before, after].into_iter().flatten().any(|it| matches!(it.text.as_str(), "or" | "/"));
    let end = passage.clause_around(span).last().filter(|&at| at > last).unwrap_or(last);
    let is_answered = passage.0.get(end + 1).is_some_and(|it| {
        !grammar::is_content(&it.text) || it.text == "true" || it.text == "false"
    });
    let is_condition = passage
        .clause_around(span)
        .any(|at| at < first && matches!(passage.text(at), "if" | "whether"));
    Some(offers || is_condition || passage.0[end].mark == Some('?') && !is_answered)
}

impl Claim {
    /// The other words of its clause, with `#` for each number.
    pub fn frame<'a>(&self, passage: &'a Passage) -> Vec<&'a str> {
        let words =
            passage.clause_around(&self.span).map(|at| &passage.0[at]).filter(|it| !it.is_sign());
        let words = words.map(|it| if it.is_number || it.is_echo { "#" } else { it.text.as_str() });
        words.filter(|it| !grammar::is_article(it) && !grammar::is_negation(it)).collect()
    }
}
