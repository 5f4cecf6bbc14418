//! Reads a program across all of its runs.
//!
//! A column is one expectation in all the runs of a check, such as "the number after the first
//! input". The readers in `viva_reading::answers` get a whole column at once.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::mem::{Discriminant, discriminant};

use regex::RegexBuilder;
use viva_reading::answers::{Reading, Rule, layout, number, refusal, text};
use viva_reading::reply::Reply;

use super::case::Case;
use super::expected::{self, Expected};
use super::script::Run;

/// A column is compared with at most this many replies from other columns.
const MAX_OTHERS: usize = 64;

/// The runs of one check. There are fewer runs than cases if the first few all reached a limit.
pub struct CheckRuns<'a> {
    pub rule: &'a Rule,
    pub cases: &'a [Case],
    pub runs: &'a [Run],
}

/// An expectation that was not met.
pub struct Miss {
    /// The index of the reply.
    pub at: usize,
    pub expected: Expected,
    pub reading: Reading,
}

/// One expectation in one run.
struct Cell<'a> {
    check: usize,
    run: usize,
    at: usize,
    /// Its position among the expectations of the same reply.
    position: usize,
    expected: Expected,
    reply: Cow<'a, Reply>,
    /// What the other steps expect of the same reply.
    other_texts: Vec<String>,
    other_numbers: Vec<number::Wanted>,
}

#[derive(PartialEq, Eq, Hash)]
struct ColumnName {
    check: usize,
    /// The position of the reply among those of which something is expected.
    nth_reply: usize,
    kind: Discriminant<Expected>,
    nth_of_kind: usize,
    is_part_of_reply: bool,
    /// A reply that a crash or a limit left empty would hide what the others have in common.
    is_cut_off: bool,
}

/// For each check and each of its runs, the misses in the order of the steps.
pub fn misses(checks: &[CheckRuns]) -> Vec<Vec<Vec<Miss>>> {
    let columns = columns(checks);
    let table = Table { checks, columns: &columns };
    let readings: Vec<_> = columns.iter().flat_map(|column| table.read(column)).collect();
    let cells = columns.into_iter().flatten().zip(readings);
    let mut missed: Vec<_> = cells.filter(|(_, reading)| *reading != Reading::Right).collect();
    missed.sort_by_key(|(cell, _)| (cell.at, cell.position));
    let none = |check: &CheckRuns| check.runs.iter().map(|_| Vec::new()).collect::<Vec<_>>();
    let mut misses: Vec<_> = checks.iter().map(none).collect();
    for (Cell { check, run, at, expected, .. }, reading) in missed {
        misses[check][run].push(Miss { at, expected, reading });
    }
    misses
}

fn columns<'a>(checks: &[CheckRuns<'a>]) -> Vec<Vec<Cell<'a>>> {
    let mut columns: Vec<Vec<Cell>> = Vec::new();
    let mut places = HashMap::new();
    for (check, CheckRuns { cases, runs, .. }) in checks.iter().enumerate() {
        for (index, (case, run)) in cases.iter().zip(*runs).enumerate() {
            for (name, cell) in cells(check, index, case, run) {
                let place = *places.entry(name).or_insert(columns.len());
                columns.resize_with(columns.len().max(place + 1), Vec::new);
                columns[place].push(cell);
            }
        }
    }
    columns
}

fn cells<'a>(check: usize, index: usize, case: &Case, run: &'a Run) -> Vec<(ColumnName, Cell<'a>)> {
    let steps = case.steps_by_reply();
    let examined = run.replies.iter().enumerate().filter(|(at, _)| !steps[*at].is_empty());
    let mut cells = Vec::new();
    for (nth_reply, (at, reply)) in examined.enumerate() {
        let all = expected::all(case, &steps, at, reply);
        for (position, (expected, part)) in all.iter().enumerate() {
            let kind = discriminant(expected);
            let earlier = all[..position].iter().filter(|(it, _)| discriminant(it) == kind);
            let name = ColumnName {
                check,
                nth_reply,
                kind,
                nth_of_kind: earlier.count(),
                is_part_of_reply: matches!(part, Cow::Owned(_)),
                is_cut_off: run.is_cut_off(at),
            };
            let (mut other_texts, mut other_numbers) = (Vec::new(), Vec::new());
            for (other, _) in all[..position].iter().chain(&all[position + 1..]) {
                match other {
                    Expected::Text(it) | Expected::Label(it) => other_texts.push(it.text.clone()),
                    Expected::Numbers(numbers) => other_numbers.extend(numbers.iter().cloned()),
                    _ => {}
                }
            }
            let (expected, reply) = (expected.clone(), part.clone());
            let cell = Cell {
                check,
                run: index,
                at,
                position,
                expected,
                reply,
                other_texts,
                other_numbers,
            };
            cells.push((name, cell));
        }
    }
    cells
}

impl Cell<'_> {
    fn text_question(&self) -> Option<text::Question<'_>> {
        let (Expected::Text(wanted) | Expected::Label(wanted)) = &self.expected else {
            return None;
        };
        Some(text::Question { reply: &self.reply, wanted, also_right: &self.other_texts })
    }

    fn number_question(&self) -> Option<number::Question<'_>> {
        let Expected::Numbers(wanted) = &self.expected else { return None };
        Some(number::Question { reply: &self.reply, wanted, also_right: &self.other_numbers })
    }

    fn layout_question(&self) -> Option<layout::Question<'_>> {
        let Expected::Exact(wanted) = &self.expected else { return None };
        Some(layout::Question { reply: &self.reply, wanted })
    }

    fn has_prompt_of(&self, other: &Cell) -> bool {
        self.reply.has_question_of(&other.reply)
    }

    fn is_in_reply_of(&self, other: &Cell) -> bool {
        (self.check, self.run, self.at) == (other.check, other.run, other.at)
    }
}

/// All the columns of one program.
struct Table<'a> {
    checks: &'a [CheckRuns<'a>],
    columns: &'a [Vec<Cell<'a>>],
}

impl Table<'_> {
    /// One reading for each cell.
    fn read(&self, column: &[Cell]) -> Vec<Reading> {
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
            _ => column.iter().map(|cell| read_alone(cell, &[])).collect(),
        }
    }

    /// The cells of the other columns, taken from each in turn.
    fn others<'s>(&'s self, column: &'s [Cell]) -> impl Iterator<Item = &'s Cell<'s>> {
        let others = move || self.columns.iter().filter(move |it| !std::ptr::eq(&it[..], column));
        (0..MAX_OTHERS).flat_map(move |row| others().filter_map(move |other| other.get(row)))
    }

    fn read_texts(&self, column: &[Cell], rule: &Rule) -> Vec<Reading> {
        let first = &column[0];
        let is_apart = |other: &&Cell| !column.iter().any(|cell| cell.is_in_reply_of(other));
        let is_related = |other: &&Cell| {
            matches!(other.expected, Expected::Text(_))
                && other.position == first.position
                && other.has_prompt_of(first)
        };
        let related = self.others(column).filter(is_related).filter(is_apart).take(MAX_OTHERS);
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
        let questions: Vec<_> = column.iter().filter_map(Cell::number_question).collect();
        let others = self.others(column).filter_map(Cell::number_question).take(MAX_OTHERS);
        let labels = others.flat_map(|it| it.wanted).map(|it| &it.label);
        let is_own = |label: &String| questions[0].wanted.iter().any(|it| it.label == *label);
        let labels: BTreeSet<_> = labels.filter(|it| !it.is_empty() && !is_own(it)).collect();
        let context = number::Context {
            rule,
            other_labels: &labels.into_iter().take(MAX_OTHERS).cloned().collect::<Vec<_>>(),
            is_label_demanded: matches!(first.reply, Cow::Owned(_)),
            is_one_table: column.iter().all(|it| it.at == first.at && it.has_prompt_of(first)),
        };
        number::read(&questions, &context)
    }

    /// Replies that are surely no refusals: those that must give a computed answer, and the
    /// unmarked ones of a case in which the teacher marked the refusals.
    fn replies_to_good_input(&self) -> Vec<&Reply> {
        let mut replies = Vec::new();
        for (case, run) in self.checks.iter().flat_map(|it| it.cases.iter().zip(it.runs)) {
            let marks_refusals = case.steps.iter().any(|step| step.refused);
            for (reply, steps) in run.replies.iter().zip(case.steps_by_reply()).skip(1) {
                let is_answer = steps.iter().any(|it| it.number.is_some() || it.exact.is_some());
                if (is_answer || marks_refusals) && !steps.iter().any(|step| step.refused) {
                    replies.push(reply);
                }
            }
        }
        replies.into_iter().take(MAX_OTHERS * 4).collect()
    }
}

/// Reads an expectation for which the rest of its column does not matter.
fn read_alone(Cell { expected, reply, .. }: &Cell, accepted: &[&Reply]) -> Reading {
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
