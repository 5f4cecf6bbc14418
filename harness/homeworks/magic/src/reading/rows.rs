//! The runs of numbers in a text that may be rows of a list.

use std::collections::HashMap;
use std::ops::Range;

use viva_reading::numbers::{self, Notation};

use super::letters;

/// A run of this many numbers is no heading, counter or menu.
const LONG: usize = 4;
/// What stands between numbers this often on one screen is the list's separator.
const USUAL: usize = 32;

#[derive(Clone, Debug)]
pub struct Number {
    pub value: i64,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// Never empty. The spans are within the whole text.
    pub numbers: Vec<Number>,
    /// Where its line starts in the text.
    pub line: usize,
    /// Its line has no words, or the same words as a neighbour.
    pub bare: bool,
    /// Its first number may be part of a heading, as in `List 3 4 5 6 7`.
    pub follows_word: bool,
}

impl Row {
    pub fn is_long(&self) -> bool {
        self.numbers.len() >= LONG
    }

    pub fn values(&self) -> impl Iterator<Item = i64> + Clone {
        self.numbers.iter().map(|number| number.value)
    }

    pub fn first(&self) -> &Number {
        &self.numbers[0]
    }

    pub fn last(&self) -> &Number {
        &self.numbers[self.numbers.len() - 1]
    }
}

/// The whole numbers in a text. `077` and `77.0` are 77.
pub fn numbers(text: &str) -> Vec<Number> {
    let found = numbers::find(text, Notation::WHOLE).into_iter();
    found.map(|found| Number { value: found.number.value as i64, span: found.span }).collect()
}

pub fn find(text: &str) -> Vec<Row> {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let words: Vec<_> = lines.iter().map(|line| letters(line)).collect();
    let gaps = Gaps::of(text);
    let mut rows = Vec::new();
    let mut start = 0;
    for (index, line) in lines.iter().enumerate() {
        let like = |other: usize| words.get(other) == Some(&words[index]);
        let has_numbers = |other: usize| lines[other].contains(|c: char| c.is_ascii_digit());
        let neighbours = [index.wrapping_sub(1), index + 1];
        let bare = words[index].is_empty() || neighbours.iter().any(|&n| like(n) && has_numbers(n));
        for mut numbers in candidates(line, bare, &gaps) {
            let follows_word = ends_in_word(&line[..numbers[0].span.start]);
            for number in &mut numbers {
                number.span = start + number.span.start..start + number.span.end;
            }
            rows.push(Row { numbers, line: start, bare, follows_word });
        }
        start += line.len();
    }
    rows
}

/// The long runs of a line, or else the one short run that could start or end a list.
fn candidates(line: &str, bare: bool, gaps: &Gaps) -> Vec<Vec<Number>> {
    let (long, short): (Vec<_>, Vec<_>) =
        runs(line, gaps).into_iter().partition(|run| run.len() >= LONG);
    if !long.is_empty() {
        return long.into_iter().filter(|run| !shows_workings(run)).collect();
    }
    let worded = |text: &str| text.contains(char::is_alphabetic);
    let at_an_edge = |run: &Vec<Number>| {
        let (before, after) = (&line[..run[0].span.start], &line[run[run.len() - 1].span.end..]);
        !worded(before) || !worded(after) && (run.len() > 1 || !ends_in_word(before))
    };
    let mut short = short.into_iter();
    let run = if bare { short.max_by_key(Vec::len) } else { short.find(at_an_edge) };
    run.into_iter().collect()
}

fn ends_in_word(text: &str) -> bool {
    text.trim_end_matches([' ', '\t', '#']).ends_with(char::is_alphabetic)
}

/// Binary digits, or powers of two. A long row of zeros is an array that was never filled.
fn shows_workings(run: &[Number]) -> bool {
    let unfilled = run.len() > 8 && run.iter().all(|number| number.value == 0);
    !unfilled && run.iter().all(|number| number.value.count_ones() <= 1)
}

/// Numbers run on over blanks, commas, and any separator that is used again and again.
fn runs(line: &str, in_text: &Gaps) -> Vec<Vec<Number>> {
    let in_line = Gaps::of(line);
    let joins = |gap: &str| {
        let ends_label = gap.contains([':', ')', '.']);
        let usual = in_line.uses(gap) > 1 || !ends_label && in_text.uses(gap) >= USUAL;
        gap.is_empty() || gap == "," || usual && !gap.contains(char::is_alphabetic)
    };
    let numbers = numbers(line);
    numbers.chunk_by(|a, b| joins(&gap(line, a, b))).map(<[Number]>::to_vec).collect()
}

/// How often each separator stands between two numbers of a line.
struct Gaps(HashMap<String, usize>);

impl Gaps {
    fn of(text: &str) -> Gaps {
        let mut uses = HashMap::new();
        for line in text.lines() {
            for pair in numbers(line).windows(2) {
                *uses.entry(gap(line, &pair[0], &pair[1])).or_insert(0) += 1;
            }
        }
        Gaps(uses)
    }

    fn uses(&self, gap: &str) -> usize {
        self.0.get(gap).copied().unwrap_or(0)
    }
}

/// What stands between two numbers, without its blanks.
fn gap(line: &str, one: &Number, next: &Number) -> String {
    line[one.span.end..next.span.start].split_whitespace().collect()
}
