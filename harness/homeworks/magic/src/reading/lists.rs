//! Finds the lists in a text, and separates them from the headings, counters and menus around them.

use std::collections::BTreeSet;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;
use viva_model::dialogue::text::expand_tabs;

use super::rows::{self, Row};
use crate::{LIST_COUNT, MAX_SECRET, belongs, members};

const LIST_LENGTH: usize = 128;
/// A list needs at least this many numbers.
const MIN_LENGTH: usize = 8;

#[derive(Debug)]
pub struct List {
    /// The numbers in the order in which they were printed. There is at least one.
    pub numbers: Vec<i64>,
    /// The bit whose correct list is most similar to this one.
    pub bit: usize,
    pub missing: Vec<i64>,
    pub extra: Vec<i64>,
    pub lines: Vec<ListLine>,
    /// Whether the right digits were printed without separators between the numbers.
    pub run_together: bool,
}

/// One line of a list, as the program printed it.
#[derive(Debug)]
pub struct ListLine {
    /// The text, with tabs expanded to spaces and trailing spaces removed.
    pub text: String,
    pub width: usize,
    pub numbers: usize,
}

impl List {
    fn new(numbers: Vec<i64>, bit: usize, lines: Vec<ListLine>) -> List {
        let shown: BTreeSet<_> = numbers.iter().copied().collect();
        let missing = members(bit).filter(|number| !shown.contains(number)).collect();
        let extra = shown.into_iter().filter(|&number| !belongs(number, bit)).collect();
        List { numbers, bit, missing, extra, lines, run_together: false }
    }

    pub fn is_right(&self) -> bool {
        self.missing.is_empty() && self.extra.is_empty()
    }

    pub fn contains(&self, number: i64) -> bool {
        self.numbers.contains(&number)
    }

    pub fn same_as(&self, other: &List) -> bool {
        (self.bit, &self.missing, &self.extra) == (other.bit, &other.missing, &other.extra)
    }
}

/// Returns the lists in the text, and the byte ranges of their rows.
pub fn find(text: &str) -> (Vec<List>, Vec<Range<usize>>) {
    let mut lists = Vec::new();
    let mut spans = Vec::new();
    for block in blocks(rows::find(text)) {
        let bit = most_similar_bit(&block);
        let rows = member_rows(block, bit);
        let numbers: Vec<_> = rows.iter().flat_map(Row::values).collect();
        if numbers.len() >= MIN_LENGTH {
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

/// Groups rows into lists. If there are too many numbers for one list, a new list starts wherever
/// the numbers stop rising.
fn blocks(rows: Vec<Row>) -> Vec<Vec<Row>> {
    if rows.iter().map(|row| row.numbers.len()).sum::<usize>() <= LIST_LENGTH * 3 / 2 {
        return vec![rows];
    }
    let mut blocks = Vec::new();
    let (mut block, mut length) = (Vec::<Row>::new(), 0);
    for row in rows {
        let starts_lower = block.last().is_some_and(|last| row.first().value < last.last().value);
        if starts_lower && length >= LIST_LENGTH / 4 {
            blocks.push(std::mem::take(&mut block));
            length = 0;
        }
        length += row.numbers.len();
        block.push(row);
    }
    blocks.push(block);
    blocks
}

fn most_similar_bit(rows: &[Row]) -> usize {
    let shown: BTreeSet<_> = rows.iter().flat_map(Row::values).collect();
    let matches = |&bit: &usize| shown.iter().filter(|&&number| belongs(number, bit)).count();
    (0..LIST_COUNT).rev().max_by_key(matches).unwrap_or(0)
}

/// Keeps the rows that a person would read as part of the list. A single number before or after the
/// list is a heading or a counter. A number that continues the list's order is a member, even if it
/// is wrong.
fn member_rows(mut rows: Vec<Row>, bit: usize) -> Vec<Row> {
    for row in rows.iter_mut().filter(|row| row.follows_word && row.numbers.len() > 1) {
        let first = row.first().value;
        if (1..=LIST_COUNT as i64).contains(&first)
            && (!belongs(first, bit) || first >= row.numbers[1].value)
        {
            row.numbers.remove(0);
        }
    }
    let fits = |row: &Row| row.values().all(|number| belongs(number, bit));
    let fitting: BTreeSet<_> = rows.iter().filter(|row| fits(row)).flat_map(Row::values).collect();
    let complete = fitting.len() == LIST_LENGTH;
    let mut seen: BTreeSet<_> = rows.iter().filter(|r| r.is_long()).flat_map(Row::values).collect();
    let mut kept: Vec<Row> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let previous = kept.last().map(|row| row.last().value);
        let next = rows.get(index + 1).map(|next| next.first().value);
        let continues_previous = previous.is_some_and(|previous| previous < row.first().value);
        let precedes_next = next.is_none_or(|next| row.last().value < next);
        let keep = if row.is_long() {
            fits(row)
                || !complete
                || row.has_no_label && (continues_previous || row.last().value == 0)
        } else if fits(row) {
            // The `1 and 255` in the opening lines must not fill in a number that the list lacks.
            let in_place =
                row.has_no_label || continues_previous || previous.is_none() && precedes_next;
            in_place && row.values().all(|number| seen.insert(number))
        } else {
            let overruns =
                row.last().value > MAX_SECRET && previous.is_some_and(|p| p > MAX_SECRET - 8);
            continues_previous && (overruns || row.has_no_label && precedes_next)
        };
        if keep {
            kept.push(row.clone());
        }
    }
    kept
}

/// Returns the line that contains these rows, without any question that was printed on the same
/// line.
fn line(text: &str, rows: &[Row]) -> ListLine {
    let (first, last) = (&rows[0], &rows[rows.len() - 1]);
    let before = &text[first.line..first.first().span.start];
    let after = text[last.last().span.end..].split('\n').next().unwrap_or_default();
    // A question that was not flushed appears at the start of the next turn.
    let late_question = first.line == 0 && before.contains(['?', ')']) && before.len() > 8;
    let start = if late_question { first.first().span.start } else { first.line };
    let end =
        last.last().span.end + if after.contains(char::is_alphabetic) { 0 } else { after.len() };
    let shown = expand_tabs(text[start..end].trim_end());
    let width = shown.width();
    ListLine { text: shown, width, numbers: rows.iter().map(|row| row.numbers.len()).sum() }
}

/// Finds a correct list that is printed with nothing, or with letters, between its numbers.
fn run_together(text: &str) -> Option<List> {
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    let bit = (0..LIST_COUNT).find(|&bit| {
        let expected = || members(bit).map(|number| number.to_string()).collect::<String>();
        digits.len() > LIST_LENGTH && digits.contains(&expected())
    })?;
    let spaced = text.split(|c: char| !c.is_alphanumeric()).filter(|w| w.parse::<u8>().is_ok());
    // If the numbers are separated, they were already read as a list, and a wrong number in it is a
    // real mistake.
    (spaced.count() < LIST_LENGTH)
        .then(|| List { run_together: true, ..List::new(members(bit).collect(), bit, Vec::new()) })
}
