//! Cuts the inputs of a check into numbers, words and the text between them, and finds the lists
//! among them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// A number, a word, a sign that stands alone, or an escape such as `\n`.
static VALUE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:\B-)?[0-9]+(?:\.[0-9]+)?\b|\w+|\\.|[-+*/%^]").expect("a valid pattern")
});

/// One text that a program is given, such as a typed line or an argument.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub text: String,
    pub kind: FieldKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldKind {
    Text,
    /// A function call. Only its numbers and the words within quotes are values.
    Call,
    /// It may not change, like the choice in a menu that is the same in every row of a table.
    Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Number,
    Word,
    /// A number that says how many values follow.
    Count,
    Fixed,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub text: String,
    pub role: Role,
    /// The index of its field.
    pub field: usize,
}

/// All the fields of one run, in pieces. Every second piece of a field is the text between values.
#[derive(Clone, Debug)]
pub struct Pieces {
    pub all: Vec<Piece>,
    pub kinds: Vec<FieldKind>,
}

/// Values of one kind, in one field, with the same text between them.
pub struct List {
    /// The indexes of the pieces, from the first item to the last.
    pub pieces: Range<usize>,
    /// Whether it is written as `[1, 2]`, and is no row of a grid.
    pub has_brackets: bool,
}

impl Piece {
    pub fn is_value(&self) -> bool {
        matches!(self.role, Role::Number | Role::Word)
    }

    pub fn number(&self) -> Option<f64> {
        self.text.parse().ok().filter(|_| self.role == Role::Number)
    }
}

impl Pieces {
    pub fn of_rows(rows: &[Vec<Field>]) -> Vec<Pieces> {
        let mut rows: Vec<_> = rows.iter().map(|fields| Pieces::new(fields)).collect();
        mark_counts(&mut rows);
        rows
    }

    fn new(fields: &[Field]) -> Pieces {
        let mut all = Vec::new();
        for (field, Field { text, kind }) in fields.iter().enumerate() {
            let mut add = |text: &str, role| all.push(Piece { text: text.to_owned(), role, field });
            let (mut end, mut quote) = (0, None);
            let mut scanned = 0;
            for found in VALUE.find_iter(text).filter(|_| *kind != FieldKind::Fixed) {
                for mark in text[scanned..found.start()].chars().filter(|c| "\"'".contains(*c)) {
                    quote = if quote == Some(mark) { None } else { quote.or(Some(mark)) };
                }
                scanned = found.end();
                let role = role(text, found.range());
                let is_name = role == Role::Word && *kind == FieldKind::Call && quote.is_none();
                if role != Role::Fixed && !is_name {
                    add(&text[end..found.start()], Role::Fixed);
                    add(found.as_str(), role);
                    end = found.end();
                }
            }
            add(&text[end..], Role::Fixed);
        }
        Pieces { all, kinds: fields.iter().map(|field| field.kind).collect() }
    }

    /// The text of each field.
    pub fn texts(&self) -> Vec<String> {
        let mut texts = vec![String::new(); self.kinds.len()];
        self.all.iter().for_each(|piece| texts[piece.field] += &piece.text);
        texts
    }

    /// The indexes of the pieces that may be replaced.
    pub fn values(&self) -> Vec<usize> {
        (0..self.all.len()).filter(|&at| self.all[at].is_value()).collect()
    }

    pub fn count_in_field(&self, field: usize) -> usize {
        self.all.iter().filter(|it| it.field == field && it.is_value()).count()
    }

    pub fn lists(&self) -> Vec<List> {
        let (mut lists, mut end) = (Vec::new(), 0);
        for start in self.values() {
            if start < end {
                continue;
            }
            let first = &self.all[start];
            let separator = &self.all[start + 1].text;
            let continues = |at: usize| {
                let next = self.all.get(at + 1);
                next.is_some_and(|it| it.role == first.role && it.field == first.field)
                    && self.all[at].text == *separator
                    && separator.chars().all(|c| c == ',' || c.is_whitespace())
            };
            end = start + 1;
            while continues(end) {
                end += 2;
            }
            let (before, after) = (&self.all[start - 1].text, &self.all[end].text);
            let is_row = before.ends_with("[[")
                || before.ends_with("], [") && after.starts_with("]]")
                || before.trim_start().starts_with(']') && after.trim_end().ends_with('[');
            let has_brackets = before.ends_with('[') && after.starts_with(']') && !is_row;
            lists.push(List { pieces: start..end, has_brackets });
        }
        lists
    }
}

fn role(text: &str, bytes: Range<usize>) -> Role {
    let value = &text[bytes.clone()];
    let digits = value.trim_start_matches('-');
    if digits.starts_with(|c: char| c.is_ascii_digit()) {
        // Codes such as `007` keep their digits, and so do numbers that a float cannot hold.
        let is_code = digits.len() > 1 && digits.starts_with('0') && !digits.starts_with("0.");
        let is_plain = digits.chars().all(|c| c.is_ascii_digit() || c == '.');
        return if is_plain && !is_code && digits.len() <= 12 { Role::Number } else { Role::Fixed };
    }
    let (before, after) =
        (text[..bytes.start].chars().next_back(), text[bytes.end..].chars().next());
    let is_alone = [before, after].iter().flatten().all(|c| c.is_whitespace() || *c == '"');
    let is_word = value.starts_with(char::is_alphabetic) || is_alone && !value.starts_with('\\');
    if is_word { Role::Word } else { Role::Fixed }
}

/// Finds out whether the first numbers of every row say how many values follow.
fn mark_counts(rows: &mut [Pieces]) {
    // Each rule has the positions of the counts, and the number of values that follow the last.
    type Rule = (Range<usize>, fn(f64, f64) -> f64);
    let rules: [Rule; 6] = [
        (0..1, |n, _| n),
        (0..1, |n, _| n + 1.0),
        (0..1, |n, _| 2.0 * n),
        (0..1, |n, _| n * n),
        (0..2, |rows, columns| rows * columns),
        (1..2, |n, _| n),
    ];
    for (positions, following) in rules {
        let count = |row: &Pieces| {
            let values = row.values();
            let number = |nth: usize| row.all[*values.get(nth)?].number();
            let wanted = following(number(positions.start)?, number(positions.end - 1)?);
            let is_call = row.kinds.contains(&FieldKind::Call);
            (wanted == (values.len() - positions.end) as f64 && !is_call).then_some(wanted)
        };
        let counts: Option<Vec<_>> = rows.iter().map(count).collect();
        if counts.is_some_and(|counts| counts.iter().any(|count| *count > 2.0)) {
            for row in rows {
                for at in &row.values()[positions.clone()] {
                    row.all[*at].role = Role::Count;
                }
            }
            return;
        }
    }
}
