//! Reads a program across all of its runs.
//!
//! A column is one expectation in all the runs of a check, such as "the number after the first
//! input". The readers in `viva_reading::answers` get a whole column at once.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::mem::{Discriminant, discriminant};

use viva_reading::answers::{Reading, Rule, layout, number, text};
use viva_reading::reply::Reply;

use super::case::{Case, Scalar};
use super::expected::{self, Expected};
use super::script::Run;
use super::table::Table;

/// The most expectations of one reply that are compared with each other.
const MAX_SHARING: usize = 32;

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
pub struct Cell<'a> {
    pub check: usize,
    run: usize,
    files: &'a BTreeMap<String, Scalar>,
    /// The index of the reply.
    pub at: usize,
    /// Its position among the expectations of the same reply.
    pub position: usize,
    pub expected: Expected,
    pub reply: Cow<'a, Reply>,
    /// What the other steps expect of the same reply.
    other_texts: Vec<String>,
    other_numbers: Vec<number::Wanted>,
    /// Those of the other numbers that earlier checks expect.
    earlier_numbers: Vec<number::Wanted>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ColumnName {
    check: usize,
    /// The position of the reply among those of which something is expected.
    nth_reply: usize,
    kind: Discriminant<Expected>,
    nth_of_kind: usize,
    /// The teacher's label, if the numbers are looked for only in the lines that have it.
    label: Option<String>,
    /// A reply that a crash or a limit left empty would hide what the others have in common.
    is_cut_off: bool,
}

/// For each check and each of its runs, the misses in the order of the steps.
pub fn misses(checks: &[CheckRuns]) -> Vec<Vec<Vec<Miss>>> {
    let mut columns = columns(checks);
    share_expectations(&mut columns, checks);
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
    let mut asked: HashMap<_, Vec<Expected>> = HashMap::new();
    for (check, &CheckRuns { cases, runs, .. }) in checks.iter().enumerate() {
        for (index, (case, run)) in cases.iter().zip(runs).enumerate() {
            for (name, cell) in cells(check, index, case, run) {
                // Cases that expect different things of the same input ask different questions.
                let earlier = asked
                    .entry((name.clone(), &run.replies[cell.at].typed, cell.files))
                    .or_default();
                let nth =
                    earlier.iter().position(|it| *it == cell.expected).unwrap_or(earlier.len());
                earlier.extend((nth == earlier.len()).then(|| cell.expected.clone()));
                let place = *places.entry((name, nth)).or_insert(columns.len());
                columns.resize_with(columns.len().max(place + 1), Vec::new);
                columns[place].push(cell);
            }
        }
    }
    columns
}

/// One check may ask for the tip and another for the total, after the same input. Each then learns
/// that the other's number belongs in the reply too.
fn share_expectations(columns: &mut [Vec<Cell>], checks: &[CheckRuns]) {
    let mut by_input: HashMap<_, Vec<&mut Cell>> = HashMap::new();
    for cell in columns.iter_mut().flatten().filter(|it| it.number_question().is_some()) {
        by_input.entry((cell.reply.typed.clone(), cell.files)).or_default().push(cell);
    }
    for mut cells in by_input.into_values().filter(|it| (2..=MAX_SHARING).contains(&it.len())) {
        let named = |cell: &&mut Cell| {
            let mut numbers = cell.number_question().expect("it was chosen so").wanted.to_vec();
            let rule = checks[cell.check].rule;
            if let [only] = &mut numbers[..]
                && only.label.is_empty()
                && rule.asks_for_output()
            {
                only.label = rule.names().join(" ");
            }
            ((cell.check, cell.run), numbers)
        };
        let all: Vec<_> = cells.iter().map(named).collect();
        for cell in &mut cells {
            let own = (cell.check, cell.run);
            for (place, numbers) in all.iter().filter(|(place, _)| *place != own) {
                cell.other_numbers.extend_from_slice(numbers);
                cell.earlier_numbers.extend(numbers.iter().filter(|_| *place < own).cloned());
            }
        }
    }
}

fn cells<'a>(
    check: usize,
    index: usize,
    case: &'a Case,
    run: &'a Run,
) -> Vec<(ColumnName, Cell<'a>)> {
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
                label: match (expected, part) {
                    (Expected::Numbers(wanted), Cow::Owned(_)) => Some(wanted[0].label.clone()),
                    _ => None,
                },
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
                files: &case.files,
                at,
                position,
                expected,
                reply,
                other_texts,
                other_numbers,
                earlier_numbers: Vec::new(),
            };
            cells.push((name, cell));
        }
    }
    cells
}

impl Cell<'_> {
    pub fn text_question(&self) -> Option<text::Question<'_>> {
        let (Expected::Text(wanted) | Expected::Label(wanted)) = &self.expected else {
            return None;
        };
        Some(text::Question { reply: &self.reply, wanted, also_right: &self.other_texts })
    }

    pub fn number_question(&self) -> Option<number::Question<'_>> {
        let Expected::Numbers(wanted) = &self.expected else { return None };
        Some(number::Question {
            reply: &self.reply,
            wanted,
            also_right: &self.other_numbers,
            wanted_earlier: &self.earlier_numbers,
        })
    }

    pub fn layout_question(&self) -> Option<layout::Question<'_>> {
        let Expected::Exact(wanted) = &self.expected else { return None };
        Some(layout::Question { reply: &self.reply, wanted })
    }

    pub fn has_prompt_of(&self, other: &Cell) -> bool {
        self.reply.has_question_of(&other.reply)
    }

    /// All that the program was given before the reply.
    pub fn input(&self) -> (&[String], &BTreeMap<String, Scalar>) {
        (&self.reply.typed, self.files)
    }

    /// Whether both ask for one number, under the same label and after the same prompt.
    pub fn asks_for_number_of(&self, other: &Cell) -> bool {
        let (Expected::Numbers(own), Expected::Numbers(theirs)) = (&self.expected, &other.expected)
        else {
            return false;
        };
        let is_whole = |cell: &Cell| matches!(cell.reply, Cow::Borrowed(_));
        (own.len(), theirs.len()) == (1, 1)
            && is_whole(self) == is_whole(other)
            && (is_whole(self) || own[0].label == theirs[0].label)
            && self.has_prompt_of(other)
    }
}
