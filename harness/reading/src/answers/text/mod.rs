//! Whether a reply gives an answer in words.

mod choices;
mod chosen;
mod claims;
mod computed;
mod keys;
mod labels;
mod meaning;
mod passage;
mod runs;
#[cfg(test)]
mod tests;

use choices::Choices;
pub use keys::varying_parts;
pub use labels::{lines_with, read_labels};
use meaning::Reader;
use passage::{Negation, Passage, Phrase};
use runs::Run;

use super::{Doubt, Reading, Rule};
use crate::reply::Reply;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wanted {
    pub text: String,
    pub synonyms: Vec<String>,
    /// Other answers that a program might give, beyond those that other runs expect.
    pub rivals: Vec<String>,
    /// The text comes from a file that the program reads.
    pub is_from_file: bool,
}

/// One run's reply, and the answer that it must give.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub reply: &'a Reply,
    pub wanted: &'a Wanted,
    /// Texts that other steps expect in the same reply.
    pub also_right: &'a [String],
}

/// What is known about the assignment.
pub struct Context<'a> {
    pub rule: &'a Rule,
    /// Replies to the same prompt, in other checks or at other steps.
    pub related: &'a [Question<'a>],
    /// Replies in which something else is expected.
    pub elsewhere: &'a [&'a Reply],
}

/// One reading for each question.
pub fn read(questions: &[Question], context: &Context) -> Vec<Reading> {
    if choices::are_computed(questions) {
        return computed::read(questions, context.rule);
    }
    let related = if choices::are_computed(context.related) { &[] } else { context.related };
    let choices = Choices::of(questions, related);
    let runs =
        Run::all(&questions.iter().chain(related).collect::<Vec<_>>(), questions.len(), &choices);
    Reader::new(&choices, &runs, questions.len(), context).read()
}

/// Whether the reply says this in a line that is not a menu. "No errors" does not say "errors".
pub fn says(reply: &Reply, text: &str) -> bool {
    let (passage, phrase) = (Passage::of(reply), Phrase::flexible(text));
    passage.find(&phrase).iter().any(|span| {
        let is_negated = passage.negation(span, &phrase) == Negation::Direct;
        runs::is_readable(reply, passage.0[span.start].line) && is_negated == phrase.is_negated
    })
}

/// Whether those of the answers that the reply has come in this order.
pub fn are_in_order(reply: &Reply, wanted: &[Wanted]) -> bool {
    let passage = Passage::of(reply);
    let mut from = 0;
    wanted.iter().all(|wanted| {
        let texts = [&wanted.text].into_iter().chain(&wanted.synonyms);
        let spans = texts.flat_map(|text| passage.find(&Phrase::flexible(text)));
        let spans: Vec<_> =
            spans.filter(|it| runs::is_readable(reply, passage.0[it.start].line)).collect();
        let next = spans.iter().filter(|it| it.start >= from).map(|it| it.end).min();
        from = next.unwrap_or(from);
        next.is_some() || spans.is_empty()
    })
}
