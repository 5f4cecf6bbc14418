//! The lists in a text, told from the headings, counters and menus around them.

use std::collections::BTreeSet;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;
use viva_model::dialogue::text::expand_tabs;

use super::rows::{self, Row};
use crate::{LARGEST, LISTS, belongs, members};

const LENGTH: usize = 128;
/// Fewer numbers than this are no list at all.
const SHORTEST: usize = 8;

#[derive(Debug)]
pub struct List {
    /// As printed. Never empty.
    pub numbers: Vec<i64>,
    /// The bit whose list it is most like.
    pub bit: usize,
    pub missing: Vec<i64>,
    pub extra: Vec<i64>,
    pub lines: Vec<Line>,
    /// The right digits were printed, but not as numbers that can be told apart.
    pub run_together: bool,
}

/// One of the program's own lines of a list.
#[derive(Debug)]
pub struct Line {
    /// With its tabs as blanks, and no blanks at its end.
    pub text: String,
    pub width: usize,
    pub numbers: usize,
}

impl List {
    fn new(numbers: Vec<i64>, bit: usize, lines: Vec<Line>) -> List {
        let shown: BTreeSet<_> = numbers.iter().copied().collect();
        let missing = members(bit).filter(|number| !shown.contains(number)).collect();
        let extra = shown.into_iter().filter(|&number| !belongs(number, bit)).collect();
        List { numbers, bit, missing, extra, lines, run_together: false }
    }

    pub fn is_right(&self) -> bool {
        self.missing.is_empty() && self.extra.is_empty()
    }

    pub fn holds(&self, number: i64) -> bool {
        self.numbers.contains(&number)
    }

    pub fn same_as(&self, other: &List) -> bool {
        (self.bit, &self.missing, &self.extra) == (other.bit, &other.missing, &other.extra)
    }
}

/// The lists, and the bytes of the text that their rows take.
pub fn find(text: &str) -> (Vec<List>, Vec<Range<usize>>) {
    let mut lists = Vec::new();
    let mut spans = Vec::new();
    for block in blocks(rows::find(text)) {
        let bit = likest_bit(&block);
        let rows = without_noise(block, bit);
        let numbers: Vec<_> = rows.iter().flat_map(Row::values).collect();
        if numbers.len() >= SHORTEST {
            spans.extend(rows.iter().map(|row| row.first().span.start..row.last().span.end));
            let lines = rows.chunk_by(|a, b| a.line == b.line).map(|rows| line(text, rows));
            lists.push(List::new(numbers, bit, lines.collect()));
        }
    }
    if !lists.iter().any(List::is_right)
        && let Some(list) = run_together(text)
    {
        lists = vec![list];
    }
    (lists, spans)
}

/// Where there are too many numbers for one list, a new one starts wherever they fall back.
fn blocks(rows: Vec<Row>) -> Vec<Vec<Row>> {
    if rows.iter().map(|row| row.numbers.len()).sum::<usize>() <= LENGTH * 3 / 2 {
        return vec![rows];
    }
    let mut blocks = Vec::new();
    let (mut block, mut length) = (Vec::<Row>::new(), 0);
    for row in rows {
        let falls_back = block.last().is_some_and(|last| row.first().value < last.last().value);
        if falls_back && length >= LENGTH / 4 {
            blocks.push(std::mem::take(&mut block));
            length = 0;
        }
        length += row.numbers.len();
        block.push(row);
    }
    blocks.push(block);
    blocks
}

fn likest_bit(rows: &[Row]) -> usize {
    let shown: BTreeSet<_> = rows.iter().flat_map(Row::values).collect();
    let matches = |&bit: &usize| shown.iter().filter(|&&number| belongs(number, bit)).count();
    (0..LISTS).rev().max_by_key(matches).unwrap_or(0)
}

/// Keeps the rows that a reader would take for the list. A stray number before or after it is
/// a heading or a counter; one that carries on the list's order is a member, right or wrong.
fn without_noise(mut rows: Vec<Row>, bit: usize) -> Vec<Row> {
    for row in rows.iter_mut().filter(|row| row.follows_word && row.numbers.len() > 1) {
        let first = row.first().value;
        if (1..=LISTS as i64).contains(&first)
            && (!belongs(first, bit) || first >= row.numbers[1].value)
        {
            row.numbers.remove(0);
        }
    }
    let fits = |row: &Row| row.values().all(|number| belongs(number, bit));
    let fitting: BTreeSet<_> = rows.iter().filter(|row| fits(row)).flat_map(Row::values).collect();
    let complete = fitting.len() == LENGTH;
    let mut seen: BTreeSet<_> = rows.iter().filter(|r| r.is_long()).flat_map(Row::values).collect();
    let mut kept: Vec<Row> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let previous = kept.last().map(|row| row.last().value);
        let next = rows.get(index + 1).map(|next| next.first().value);
        let carries_on = previous.is_some_and(|previous| previous < row.first().value);
        let leads_on = next.is_none_or(|next| row.last().value < next);
        let keep = if row.is_long() {
            fits(row) || !complete || row.bare && (carries_on || row.last().value == 0)
        } else if fits(row) {
            // `1 and 255` in the opening must not stand in for a list's missing end.
            let in_place = row.bare || carries_on || previous.is_none() && leads_on;
            in_place && row.values().all(|number| seen.insert(number))
        } else {
            let overruns = row.last().value > LARGEST && previous.is_some_and(|p| p > LARGEST - 8);
            carries_on && (overruns || row.bare && leads_on)
        };
        if keep {
            kept.push(row.clone());
        }
    }
    kept
}

/// The line that these rows share, without a question that has strayed onto it.
fn line(text: &str, rows: &[Row]) -> Line {
    let (first, last) = (&rows[0], &rows[rows.len() - 1]);
    let before = &text[first.line..first.first().span.start];
    let after = text[last.last().span.end..].split('\n').next().unwrap_or_default();
    // A question that was not flushed comes out at the start of the next turn.
    let late_question = first.line == 0 && before.contains(['?', ')']) && before.len() > 8;
    let start = if late_question { first.first().span.start } else { first.line };
    let end =
        last.last().span.end + if after.contains(char::is_alphabetic) { 0 } else { after.len() };
    let shown = expand_tabs(text[start..end].trim_end());
    let width = shown.width();
    Line { text: shown, width, numbers: rows.iter().map(|row| row.numbers.len()).sum() }
}

/// A right list that is printed with nothing, or with letters, between its numbers.
fn run_together(text: &str) -> Option<List> {
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    let bit = (0..LISTS).find(|&bit| {
        let expected = || members(bit).map(|number| number.to_string()).collect::<String>();
        digits.len() > LENGTH && digits.contains(&expected())
    })?;
    let spaced = text.split(|c: char| !c.is_alphanumeric()).filter(|w| w.parse::<u8>().is_ok());
    // Numbers that stand apart were read already, and a wrong one among them is no doubt.
    (spaced.count() < LENGTH)
        .then(|| List { run_together: true, ..List::new(members(bit).collect(), bit, Vec::new()) })
}
