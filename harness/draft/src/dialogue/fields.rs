//! Splits typed lines into numbers and words.

use viva_model::call::Value;

/// What can stand between the numbers of a line, apart from spaces.
const SEPARATORS: [&str; 5] = [", ", ",", ";", ":", "/"];
/// A longer number is text, since no type of number holds it exactly in every language.
const MAX_DIGITS: usize = 15;
/// A line with more fields than this is not a record.
const MAX_RECORD: usize = 4;

/// Several lines, which are all split in the same way.
#[derive(Clone, Debug)]
pub struct Fields<'a> {
    pub separator: &'static str,
    pub lines: Vec<Vec<&'a str>>,
}

/// The number that a word is. `007` is none, because typing 7 would not be the same.
fn number(word: &str) -> Option<Value> {
    let (whole, decimals) = word.split_once('.').map_or((word, None), |(a, b)| (a, Some(b)));
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    let is_digits = |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_digit());
    let is_plain = digits.len() <= MAX_DIGITS && (digits == "0" || !digits.starts_with('0'));
    match decimals {
        _ if !is_digits(digits) || !is_plain => None,
        None => word.parse().ok().map(Value::Int),
        Some(decimals) => word.parse().ok().filter(|_| is_digits(decimals)).map(Value::Float),
    }
}

/// The words as numbers if all of them are numbers, and otherwise as texts.
pub fn same_kind(words: &[&str]) -> Vec<Value> {
    let is_binary = words.iter().all(|it| it.bytes().all(|it| b"01".contains(&it)))
        && words.iter().any(|it| it.len() >= 3 && it[1..].contains('1'));
    let numbers = words.iter().map(|it| number(it)).collect::<Option<_>>().filter(|_| !is_binary);
    numbers.unwrap_or_else(|| words.iter().map(|it| Value::Text((*it).to_owned())).collect())
}

impl<'a> Fields<'a> {
    pub fn of_each(lines: impl Iterator<Item = &'a str> + Clone) -> Fields<'a> {
        let split = |separator| Fields {
            separator,
            lines: lines.clone().map(|it| it.trim().split(separator).collect()).collect(),
        };
        let is_split = |it: &Fields| it.are_numbers() && it.lines.iter().any(|it| it.len() > 1);
        SEPARATORS.into_iter().map(split).find(is_split).unwrap_or_else(|| Fields {
            separator: " ",
            lines: lines.clone().map(|it| it.split_whitespace().collect()).collect(),
        })
    }

    pub fn widths(&self) -> Vec<usize> {
        self.lines.iter().map(Vec::len).collect()
    }

    pub fn are_numbers(&self) -> bool {
        self.lines.iter().flatten().all(|it| number(it).is_some())
    }

    /// Each line without so many fields at its start and at its end.
    pub fn without(&self, start: usize, end: usize) -> Fields<'a> {
        let lines = self.lines.iter().map(|it| it[start..it.len() - end].to_vec());
        Fields { separator: self.separator, lines: lines.collect() }
    }

    /// Each line as a list, unless numbers and words are mixed.
    pub fn lists(&self) -> Option<Vec<Value>> {
        let words = self.lines.concat();
        if !self.are_numbers() && words.iter().any(|it| number(it).is_some()) {
            return None;
        }
        let mut values = same_kind(&words).into_iter();
        Some(
            self.lines
                .iter()
                .map(|it| Value::List(values.by_ref().take(it.len()).collect()))
                .collect(),
        )
    }

    /// Each line as one value or as a tuple, if all have the same few fields.
    pub fn records(&self) -> Option<Vec<Value>> {
        let width = self.lines.first()?.len();
        let is_alike = self.lines.iter().all(|it| it.len() == width);
        if !is_alike || !(1..=MAX_RECORD).contains(&width) || self.separator != " " {
            return None;
        }
        let part = |at: usize| same_kind(&self.lines.iter().map(|it| it[at]).collect::<Vec<_>>());
        let mut parts: Vec<_> = (0..width).map(part).collect();
        if width == 1 {
            return parts.pop();
        }
        let record = |line: usize| Value::Tuple(parts.iter().map(|it| it[line].clone()).collect());
        let has_number = parts.iter().any(|it| it[0].number().is_some());
        has_number.then(|| (0..self.lines.len()).map(record).collect())
    }
}
