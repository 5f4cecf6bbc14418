//! Finds an answer that is computed from the input, such as a reversed word or a list of names.

use std::collections::HashSet;
use std::ops::Range;

use super::chosen::Chosen;
use super::passage::{Negation, Passage, Phrase, Word};
use super::runs::{is_readable, passages};
use super::{Doubt, Question, Reading, Rule};
use crate::answers::grammar;

pub fn read(questions: &[Question], rule: &Rule) -> Vec<Reading> {
    let passages = passages(&questions.iter().collect::<Vec<_>>());
    let words =
        |passage: &Passage| passage.0.iter().map(|it| it.text.clone()).collect::<HashSet<_>>();
    let wording =
        passages.iter().map(words).reduce(|all, run| &all & &run).filter(|_| passages.len() > 1);
    let answers = questions.iter().flat_map(|it| Passage::of_text(&it.wanted.text).0);
    let answers: Vec<_> = answers.collect();
    let has_numbers = answers.iter().any(|it| it.is_number);
    let vocabulary: HashSet<_> = answers.into_iter().map(|it| it.text).collect();
    let reading = |(question, passage)| {
        let (vocabulary, wording) = (&vocabulary, wording.as_ref());
        Search { question, passage, vocabulary, has_numbers, wording, rule }.read()
    };
    questions.iter().zip(&passages).map(reading).collect()
}

struct Search<'a> {
    question: &'a Question<'a>,
    passage: &'a Passage,
    /// The words of all the expected answers.
    vocabulary: &'a HashSet<String>,
    /// Beside answers that have none, a number only counts or describes them.
    has_numbers: bool,
    /// The words that the program says in every run. `None` if there is only one run.
    wording: Option<&'a HashSet<String>>,
    rule: &'a Rule,
}

impl Search<'_> {
    fn read(&self) -> Reading {
        let (reply, wanted) = (self.question.reply, self.question.wanted);
        let typed: HashSet<_> =
            Passage::of_text(&reply.typed.join("\n")).0.into_iter().map(|it| it.text).collect();
        let mut found = Vec::new();
        for text in [&wanted.text].into_iter().chain(&wanted.synonyms) {
            let literal = Phrase::literal(text);
            // A sentence of the teacher's has grammar. Words that come from the input have none.
            let is_sentence =
                literal.words.iter().any(|it| !typed.contains(it) && grammar::is_copula(it));
            let phrase = if is_sentence { Phrase::flexible(text) } else { literal };
            let may_be_negated = !typed.iter().any(|it| grammar::is_negation(it));
            let is_meant = |span: &Range<usize>| {
                let is_negated = self.passage.negation(span, &phrase) == Negation::Direct;
                let line = self.passage.0[span.start].line;
                (is_readable(reply, line)
                    || reply.lines[line].has_changing_numbers
                    || self.wording.is_none() && !reply.lines[line].is_prompt)
                    && (is_negated == phrase.is_negated || phrase.is_literal && !may_be_negated)
            };
            found.extend(self.passage.find(&phrase).into_iter().filter(is_meant).take(100));
        }
        let Search { question, passage, rule, .. } = *self;
        let chosen = self.wording.map(|wording| Chosen { question, passage, wording, rule });
        let readings = found.iter().map(|span| {
            let as_choice = chosen.as_ref().map(|it| it.read(span));
            Reading::worst([self.neighbours(span, &typed)].into_iter().chain(as_choice))
        });
        Reading::best(readings).unwrap_or_else(|| self.without_the_answer())
    }

    /// More of the same kind of words beside the answer make it a longer, wrong answer.
    fn neighbours(&self, span: &Range<usize>, typed: &HashSet<String>) -> Reading {
        let words = &self.passage.0;
        let is_item = |it: &Word| {
            let is_known = self.vocabulary.contains(&it.text) || typed.contains(&it.text);
            !it.is_echo && if it.is_number { self.has_numbers } else { is_known }
        };
        let is_wanted_too = |it: &Word| {
            self.question
                .also_right
                .iter()
                .any(|text| Phrase::literal(text).words.contains(&it.text))
        };
        let has_lines = words[span.start].line != words[span.end - 1].line;
        let extra = |edge: usize, beside: Option<usize>| {
            let word = &words[beside?];
            let line = || {
                words
                    .iter()
                    .enumerate()
                    .filter(|(at, it)| it.line == word.line && !span.contains(at) && !it.is_sign())
            };
            let is_labelled = beside < Some(edge) && matches!(word.mark, Some(':' | '?'))
                || beside > Some(edge) && words[edge].mark == Some('(');
            if !is_item(word)
                || is_labelled
                || is_wanted_too(word)
                || !self.question.reply.lines[word.line].is_new()
            {
                return None;
            }
            let is_bare = line().all(|(_, it)| is_item(it));
            let is_wording = self.wording.is_none_or(|it| it.contains(&word.text));
            match (word.line == words[edge].line, is_bare) {
                (true, true)
                    if !word.is_number
                        || span.len() > 2
                        || beside > Some(edge)
                        || !typed.contains(&word.text) =>
                {
                    Some(Reading::Wrong)
                }
                (false, true) if has_lines => Some(Reading::Wrong),
                (true, false)
                    if !is_wording && !word.is_number && grammar::is_content(&word.text) =>
                {
                    Some(Reading::Unclear(Doubt::SeveralAnswers))
                }
                (true, false) if span.len() > 2 && word.is_number && words[edge].is_number => {
                    Some(Reading::Wrong)
                }
                _ => None,
            }
        };
        let before = (0..span.start).rfind(|&at| !words[at].is_sign());
        let after = (span.end..words.len()).find(|&at| !words[at].is_sign());
        Reading::worst(
            [extra(span.start, before), extra(span.end - 1, after)].into_iter().flatten(),
        )
    }

    fn without_the_answer(&self) -> Reading {
        let is_new = |it: &&Word| self.question.reply.lines[it.line].is_new();
        let said: Vec<_> = self.passage.0.iter().filter(is_new).map(|it| it.text.clone()).collect();
        if Phrase::literal(&self.question.wanted.text).words.starts_with(&said) {
            Reading::Missing
        } else {
            Reading::Wrong
        }
    }
}
