//! Hands each column to its reader, together with what the other columns show about the program.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};

use regex::RegexBuilder;
use viva_reading::answers::refusal::{self, Accepted};
use viva_reading::answers::{Reading, Rule, layout, number, text};
use viva_reading::reply::Reply;

use super::columns::{Cell, CheckRuns};
use super::expected::Expected;

/// A column is compared with at most this many replies from other columns.
const MAX_OTHERS: usize = 64;
/// A column with fewer different answers is read together with others that ask the same.
const ENOUGH_ANSWERS: usize = 4;

/// All the columns of one program.
pub struct Table<'a> {
    pub checks: &'a [CheckRuns<'a>],
    pub columns: &'a [Vec<Cell<'a>>],
}

impl Table<'_> {
    /// One reading for each cell.
    pub fn read(&self, column: &[Cell]) -> Vec<Reading> {
        let rule = self.checks[column[0].check].rule;
        match column[0].expected {
            Expected::Text(_) | Expected::Label(_) => self.read_texts(column, rule),
            Expected::Numbers(_) => self.read_numbers(column, rule),
            Expected::Exact(_) => {
                let questions: Vec<_> = column.iter().filter_map(Cell::layout_question).collect();
                layout::read(&questions, rule)
            }
            Expected::Refusal { .. } => {
                let accepted = self.replies_to_good_input();
                column.iter().map(|cell| read_alone(cell, &accepted)).collect()
            }
            _ => column.iter().map(|cell| read_alone(cell, &Accepted::default())).collect(),
        }
    }

    /// The cells of the other columns, taken from each in turn.
    fn others<'s>(&'s self, column: &'s [Cell]) -> impl Iterator<Item = &'s Cell<'s>> {
        let others = move || self.columns.iter().filter(move |it| !std::ptr::eq(&it[..], column));
        (0..MAX_OTHERS).flat_map(move |row| others().filter_map(move |other| other.get(row)))
    }

    fn read_texts(&self, column: &[Cell], rule: &Rule) -> Vec<Reading> {
        let first = &column[0];
        let is_apart = has_other_input(column);
        let is_related = |other: &&Cell| {
            matches!(other.expected, Expected::Text(_))
                && other.position == first.position
                && other.has_prompt_of(first)
        };
        let related = self.others(column).filter(is_related).filter(&is_apart).take(MAX_OTHERS);
        let related: Vec<_> = related.filter_map(Cell::text_question).collect();
        let elsewhere = self.others(column).filter(is_apart).take(MAX_OTHERS);
        let elsewhere: Vec<_> = elsewhere.map(|cell| &*cell.reply).collect();
        let questions: Vec<_> = column.iter().filter_map(Cell::text_question).collect();
        let context = text::Context { rule, related: &related, elsewhere: &elsewhere };
        match first.expected {
            Expected::Label(_) => text::read_labels(&questions, &context),
            _ => text::read(&questions, &context),
        }
    }

    fn read_numbers(&self, column: &[Cell], rule: &Rule) -> Vec<Reading> {
        let first = &column[0];
        let mut questions: Vec<_> = column.iter().filter_map(Cell::number_question).collect();
        let answers: HashSet<_> =
            questions.iter().map(|it| it.wanted[0].number.identity()).collect();
        if answers.len() < ENOUGH_ANSWERS {
            let related = self.others(column).filter(|other| other.asks_for_number_of(first));
            let related = related.filter(has_other_input(column)).take(MAX_OTHERS);
            questions.extend(related.filter_map(Cell::number_question));
        }
        let others = self.others(column).filter_map(Cell::number_question).take(MAX_OTHERS);
        let labels = others.flat_map(|it| it.wanted).map(|it| &it.label);
        let is_own = |label: &String| questions[0].wanted.iter().any(|it| it.label == *label);
        let labels: BTreeSet<_> = labels.filter(|it| !it.is_empty() && !is_own(it)).collect();
        let context = number::Context {
            rule,
            other_labels: &labels.into_iter().take(MAX_OTHERS).cloned().collect::<Vec<_>>(),
            is_label_demanded: matches!(first.reply, Cow::Owned(_)),
            is_one_table: questions.len() == column.len()
                && column.iter().all(|it| it.at == first.at && it.has_prompt_of(first)),
        };
        let mut readings = number::read(&questions, &context);
        readings.truncate(column.len());
        readings
    }

    /// Replies that are surely no refusals: those that must give a computed answer, and the
    /// unmarked ones of a case in which the teacher marked the refusals.
    fn replies_to_good_input(&self) -> Accepted<'_> {
        let is_refusal = |it: &&Cell| matches!(it.expected, Expected::Refusal { .. });
        let refusals = self.columns.iter().flatten().filter(is_refusal);
        let refusals: HashSet<_> = refusals.map(|cell| &cell.reply.text).collect();
        let mut replies = Vec::new();
        for (case, run) in self.checks.iter().flat_map(|it| it.cases.iter().zip(it.runs)) {
            let marks_refusals = case.steps.iter().any(|step| step.refused);
            for (reply, steps) in run.replies.iter().zip(case.steps_by_reply()).skip(1) {
                let is_asked = steps.iter().any(|it| it.number.is_some() || it.exact.is_some());
                // The program may also refuse a good input, in the very words that it uses for bad ones.
                let is_good =
                    (is_asked || marks_refusals) && !(is_asked && refusals.contains(&reply.text));
                if is_good && !steps.iter().any(|step| step.refused) {
                    replies.push(reply);
                }
            }
        }
        replies.truncate(MAX_OTHERS * 4);
        let mut accepted = Accepted { replies, ..Accepted::default() };
        for question in self.others(&[]).filter_map(Cell::number_question).take(MAX_OTHERS) {
            accepted.add_answer(question.reply, question.wanted);
        }
        accepted
    }
}

/// Two checks that give the same input look at different parts of the same reply.
fn has_other_input<'a>(column: &'a [Cell]) -> impl Fn(&&Cell) -> bool + 'a {
    let inputs: HashSet<_> = column.iter().map(Cell::input).collect();
    move |other| !inputs.contains(&other.input())
}

/// Reads an expectation for which the rest of its column does not matter.
fn read_alone(Cell { expected, reply, .. }: &Cell, accepted: &Accepted) -> Reading {
    match expected {
        &Expected::Refusal { is_tested_later } => {
            refusal::read(&refusal::Question { reply, is_tested_later }, accepted)
        }
        Expected::Pattern { pattern, .. } if !matches(pattern, reply) => Reading::Missing,
        Expected::Absent(text) if text::says(reply, text) => Reading::Wrong,
        Expected::Order(texts) if !text::are_in_order(reply, texts) => Reading::WrongOrder,
        _ => Reading::Right,
    }
}

fn matches(pattern: &str, reply: &Reply) -> bool {
    let regex = RegexBuilder::new(pattern).multi_line(true).build().expect("it was checked");
    regex.is_match(&reply.text)
        || !reply.late_prompt.is_empty() && regex.is_match(&reply.late_prompt)
}
