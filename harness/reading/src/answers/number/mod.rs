//! Which of the numbers in a reply are the program's answer.

mod arithmetic;
mod label;
mod list;
mod mentions;
mod near_miss;
mod reference;
mod rivals;
mod roles;
mod sentence;
mod single;
#[cfg(test)]
mod tests;

use label::Label;
pub use reference::{Stated, last_number_of_each, numbers_of_each};
pub(super) use roles::masked;
use roles::{Numbers, Role, Said};

use super::{Doubt, Reading, Rule};
use crate::numbers::{Commas, Notation, Number};
use crate::reply::Reply;

/// A number that a reply must give.
#[derive(Clone, Debug, PartialEq)]
pub struct Wanted {
    pub number: Number,
    pub within: Option<f64>,
    /// What the teacher or the reference calls it. This may be empty.
    pub label: String,
}

/// One run's reply, and the numbers that it must give, in order.
pub struct Question<'a> {
    pub reply: &'a Reply,
    pub wanted: &'a [Wanted],
    /// Numbers that other steps expect in the same reply.
    pub also_right: &'a [Wanted],
    /// Those of them that earlier checks expect.
    pub wanted_earlier: &'a [Wanted],
}

/// What is known about the assignment.
pub struct Context<'a> {
    pub rule: &'a Rule,
    /// The labels of the numbers that the assignment asks for elsewhere.
    pub other_labels: &'a [String],
    /// Whether the replies were cut down to the lines that have a label which the teacher gave.
    pub is_label_demanded: bool,
    /// Whether the runs are the rows of one case, so that they surely ask the same question.
    pub is_one_table: bool,
}

impl Wanted {
    fn is(&self, said: &Said) -> bool {
        said.number.is(&self.number, self.within)
    }
}

/// One reading for each question. A program keeps to one notation, so this takes the notation in
/// which most of its answers are right.
pub fn read(questions: &[Question], context: &Context) -> Vec<Reading> {
    let right = |readings: &[Reading]| readings.iter().filter(|it| **it == Reading::Right).count();
    let mut best = read_in(Commas::GroupThousands, questions, context);
    for commas in [Commas::AlwaysMarkDecimals, Commas::GroupAnyDigits, Commas::SeparateNumbers] {
        let is_list = questions.iter().any(|it| it.wanted.len() > 1);
        if right(&best) == best.len() || commas == Commas::SeparateNumbers && !is_list {
            break;
        }
        let mut other = read_in(commas, questions, context);
        if right(&other) > right(&best) {
            if commas == Commas::AlwaysMarkDecimals && could_be_thousandths(questions) {
                other.iter_mut().filter(|it| **it == Reading::Right).for_each(|it| {
                    *it = Reading::Unclear(Doubt::Labels("#.### for thousands".into()));
                });
            }
            best = other;
        }
    }
    best
}

/// `1.234` may be a German 1234, or an answer that is a thousand times too small.
fn could_be_thousandths(questions: &[Question]) -> bool {
    questions.iter().all(|question| {
        let has_comma = question.reply.text.as_bytes().windows(3).any(|it| {
            it[0].is_ascii_digit() && matches!(it[1], b',' | b' ') && it[2].is_ascii_digit()
        });
        !has_comma && question.wanted.iter().all(|it| (1e3..1e6).contains(&it.number.value.abs()))
    })
}

fn read_in(commas: Commas, questions: &[Question], context: &Context) -> Vec<Reading> {
    let values =
        |it: &Question| it.wanted.iter().map(|it| it.number.identity()).collect::<Vec<_>>();
    let Some(first) = questions.first() else { return Vec::new() };
    let first_values = values(first);
    let answers_differ = questions.iter().any(|it| values(it) != first_values);
    let replies: Vec<_> = questions.iter().map(|it| it.reply).collect();
    let runs = roles::read(&replies, Notation::with(commas), answers_differ);
    let count = first.wanted.len();
    let mut readings =
        if questions.iter().all(|it| it.wanted.len() == count && are_named(it.wanted)) {
            single::read(questions, &runs, context)
        } else {
            list::read(questions, &runs, context)
        };
    near_miss::reconsider(&mut readings, questions, &runs, context.rule);
    readings
}

/// Whether each number is a quantity of its own, and not a member of a list.
fn are_named(wanted: &[Wanted]) -> bool {
    const MAX_NAMED: usize = 12;
    let is_unique = |(at, it): (usize, &Wanted)| {
        !it.label.is_empty() && wanted[..at].iter().all(|earlier| earlier.label != it.label)
    };
    wanted.len() == 1 || wanted.len() <= MAX_NAMED && wanted.iter().enumerate().all(is_unique)
}

/// The reading of a reply in which no number is right.
fn wrong_or_missing(numbers: &Numbers) -> Reading {
    let is_answer = |it: &Said| numbers.reply.lines[it.line].is_new() && it.role == Role::Stated;
    if numbers.said.iter().any(is_answer) { Reading::Wrong } else { Reading::Missing }
}
