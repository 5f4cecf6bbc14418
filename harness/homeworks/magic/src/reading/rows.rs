//! Finds the sequences of numbers in a text that may be rows of a list.

use std::collections::HashMap;
use std::ops::Range;

use viva_reading::numbers::{self, Notation};

use super::letters;

/// A sequence of at least this many numbers cannot be a heading, a counter or a menu.
const MIN_LONG_ROW: usize = 4;
/// Text that appears between numbers this many times on one screen is the list's separator.
const MIN_SEPARATOR_USES: usize = 32;

#[derive(Clone, Debug)]
pub struct WholeNumber {
    pub value: i64,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// The row's numbers, of which there is at least one. Their spans are offsets in the whole
    /// text.
    pub numbers: Vec<WholeNumber>,
    /// The offset in the text at which the row's line starts.
    pub line: usize,
    /// Whether the line has no words, or has the same words as a neighbouring line.
    pub has_no_label: bool,
    /// Whether the first number follows a word, and so may be part of a heading, as in `List 3 4 5
    /// 6 7`.
    pub follows_word: bool,
}

impl Row {
    pub fn is_long(&self) -> bool {
        self.numbers.len() >= MIN_LONG_ROW
    }

    pub fn values(&self) -> impl Iterator<Item = i64> + Clone {
        self.numbers.iter().map(|number| number.value)
    }

    pub fn first(&self) -> &WholeNumber {
        &self.numbers[0]
    }

    pub fn last(&self) -> &WholeNumber {
        &self.numbers[self.numbers.len() - 1]
    }
}

/// Returns the whole numbers in a text. `077` and `77.0` are both read as 77.
pub fn numbers(text: &str) -> Vec<WholeNumber> {
    let found = numbers::find(text, Notation::WHOLE).into_iter();
    found.map(|found| WholeNumber { value: found.number.value as i64, span: found.span }).collect()
}

pub fn find(text: &str) -> Vec<Row> {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let words: Vec<_> = lines.iter().map(|line| letters(line)).collect();
    let separators = SeparatorCounts::of(text);
    let mut rows = Vec::new();
    let mut start = 0;
    for (index, line) in lines.iter().enumerate() {
        let has_same_words = |other: usize| words.get(other) == Some(&words[index]);
        let has_numbers = |other: usize| lines[other].contains(|c: char| c.is_ascii_digit());
        let neighbours = [index.wrapping_sub(1), index + 1];
        let has_no_label = words[index].is_empty()
            || neighbours.iter().any(|&n| has_same_words(n) && has_numbers(n));
        for mut numbers in candidates(line, has_no_label, &separators) {
            let follows_word = ends_in_word(&line[..numbers[0].span.start]);
            for number in &mut numbers {
                number.span = start + number.span.start..start + number.span.end;
            }
            rows.push(Row { numbers, line: start, has_no_label, follows_word });
        }
        start += line.len();
    }
    rows
}

/// Returns the long sequences in a line. If there are none, it returns the one short sequence that
/// could start or end a list.
fn candidates(
    line: &str,
    has_no_label: bool,
    separators: &SeparatorCounts,
) -> Vec<Vec<WholeNumber>> {
    let (long, short): (Vec<_>, Vec<_>) = sequences(line, separators)
        .into_iter()
        .partition(|sequence| sequence.len() >= MIN_LONG_ROW);
    if !long.is_empty() {
        return long.into_iter().filter(|sequence| !is_debug_output(sequence)).collect();
    }
    let has_letters = |text: &str| text.contains(char::is_alphabetic);
    let at_an_edge = |sequence: &Vec<WholeNumber>| {
        let (before, after) =
            (&line[..sequence[0].span.start], &line[sequence[sequence.len() - 1].span.end..]);
        !has_letters(before) || !has_letters(after) && (sequence.len() > 1 || !ends_in_word(before))
    };
    let mut short = short.into_iter();
    let sequence = if has_no_label { short.max_by_key(Vec::len) } else { short.find(at_an_edge) };
    sequence.into_iter().collect()
}

fn ends_in_word(text: &str) -> bool {
    text.trim_end_matches([' ', '\t', '#']).ends_with(char::is_alphabetic)
}

/// Whether the numbers are binary digits or powers of two, as in debugging output. A long row of
/// zeros does not count, because it is a list that was never filled.
fn is_debug_output(sequence: &[WholeNumber]) -> bool {
    let unfilled = sequence.len() > 8 && sequence.iter().all(|number| number.value == 0);
    !unfilled && sequence.iter().all(|number| number.value.count_ones() <= 1)
}

/// Splits a line's numbers into sequences. Spaces, commas and any frequently used separator
/// continue a sequence.
fn sequences(line: &str, in_text: &SeparatorCounts) -> Vec<Vec<WholeNumber>> {
    let in_line = SeparatorCounts::of(line);
    let joins = |gap: &str| {
        let ends_label = gap.contains([':', ')', '.']);
        let usual = in_line.uses(gap) > 1 || !ends_label && in_text.uses(gap) >= MIN_SEPARATOR_USES;
        gap.is_empty() || gap == "," || usual && !gap.contains(char::is_alphabetic)
    };
    let numbers = numbers(line);
    numbers.chunk_by(|a, b| joins(&gap(line, a, b))).map(<[WholeNumber]>::to_vec).collect()
}

/// Counts how often each separator appears between two numbers on a line.
struct SeparatorCounts(HashMap<String, usize>);

impl SeparatorCounts {
    fn of(text: &str) -> SeparatorCounts {
        let mut uses = HashMap::new();
        for line in text.lines() {
            for pair in numbers(line).windows(2) {
                *uses.entry(gap(line, &pair[0], &pair[1])).or_insert(0) += 1;
            }
        }
        SeparatorCounts(uses)
    }

    fn uses(&self, gap: &str) -> usize {
        self.0.get(gap).copied().unwrap_or(0)
    }
}

/// Returns the text between two numbers, without spaces.
fn gap(line: &str, one: &WholeNumber, next: &WholeNumber) -> String {
    line[one.span.end..next.span.start].split_whitespace().collect()
}
