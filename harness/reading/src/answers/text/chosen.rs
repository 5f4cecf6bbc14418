//! Reads an answer that is one of the words of a typed line, such as its longest word. The reply may
//! name the other words too, so the line that has the right one must be the program's answer.

use std::collections::HashSet;
use std::ops::Range;

use super::passage::{Passage, Word};
use super::{Doubt, Question, Reading, Rule};
use crate::answers::grammar;

/// Only this many lines of a reply are compared with the answer's.
const MAX_LINES: usize = 200;

pub struct Chosen<'a> {
    pub question: &'a Question<'a>,
    pub passage: &'a Passage,
    /// The words that the program says in every run.
    pub wording: &'a HashSet<String>,
    pub rule: &'a Rule,
}

impl Chosen<'_> {
    pub fn read(&self, span: &Range<usize>) -> Reading {
        let answer = &self.passage.0[span.start];
        let words =
            |line: &String| Passage::of_text(line).0.into_iter().map(|it| it.text).collect();
        let mut typed = self.question.reply.typed.iter().rev().map(words);
        let Some(typed) = typed.find(|it: &HashSet<String>| it.contains(&answer.text)) else {
            return Reading::Right;
        };
        if span.len() > 1 || !self.question.also_right.is_empty() {
            return Reading::Right;
        }
        let is_option = |it: &Word| {
            !it.is_echo
                && !it.is_number
                && typed.contains(&it.text)
                && !self.wording.contains(&it.text)
        };
        let lines: Vec<_> =
            self.passage.0.chunk_by(|a, b| a.line == b.line).take(MAX_LINES).collect();
        let Some(own) = lines.iter().find(|it| it[0].line == answer.line) else {
            return Reading::Right;
        };
        let is_rival = |line: &&&[Word]| {
            let mut options = line.iter().filter(|it| is_option(it));
            options.next().is_some_and(|it| it.text != answer.text) && options.next().is_none()
        };
        let rivals: Vec<_> = lines.iter().filter(is_rival).collect();
        if rivals.is_empty() {
            return Reading::Right;
        }
        let shape = |line: &[Word]| -> Vec<String> {
            let is_blank = |it: &Word| it.is_number || typed.contains(&it.text);
            line.iter()
                .map(|it| if is_blank(it) { String::new() } else { it.text.clone() })
                .collect()
        };
        let names = self.rule.names();
        let count_names = |line: &[Word]| {
            let is_there =
                |name: &&String| line.iter().any(|it| grammar::name_the_same(&it.text, name));
            names.iter().filter(is_there).count()
        };
        let is_one_of_many = rivals.iter().any(|line| shape(line) == shape(own));
        let is_named_elsewhere = rivals.iter().any(|line| count_names(line) > count_names(own));
        match (is_one_of_many, is_named_elsewhere) {
            (false, false) => Reading::Right,
            (true, true) => Reading::Wrong,
            (true, false) if count_names(own) > 0 => Reading::TwoAnswers,
            _ => Reading::Unclear(Doubt::SeveralAnswers),
        }
    }
}
