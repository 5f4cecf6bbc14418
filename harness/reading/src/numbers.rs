//! The number reader: finds the numbers in a program's output, as a person would read them.

use std::ops::Range;

/// Between digits, these marks can only group thousands: three narrow or unbreakable spaces, and
/// the Swiss apostrophes.
const GROUP_MARKS: [&str; 5] = ["\u{a0}", "\u{202f}", "\u{2009}", "'", "’"];

/// A number, with the digits that it was written with.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    /// With an ASCII minus sign and a decimal point, and without separators of thousands.
    pub text: String,
    pub value: f64,
}

/// A number, and where it starts and ends in the text.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub number: Number,
    pub span: Range<usize>,
}

/// What the reader assumes where a text could be read in more than one way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Notation {
    pub expect: Expect,
    pub commas: Commas,
}

/// The numbers that the assignment deals with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expect {
    /// A dash before a number is a minus sign, unless it joins two things, as in `1-4`.
    AnyNumber,
    /// Negative numbers and numbers such as `.5` are rare. So the dashes in `is:-50` and
    /// `-50-` are only decoration.
    Positive,
    /// Like `Positive`, and a dot separates two numbers unless only zeros follow it.
    Whole,
}

/// What a comma between two digits means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Commas {
    /// `100,200` is one number, and `1,2,3` are three.
    GroupThousands,
    /// `1,024` is one number, because `024` would be a strange one. `25,100` are two.
    GroupBeforeZero,
    SeparateNumbers,
    /// `98,6` is one number. Before exactly three digits, a comma still groups thousands.
    MarkDecimals,
    /// `1.234,5` and `1 234,5` are one number, as they are in much of Europe.
    AlwaysMarkDecimals,
    /// `1 234.5` and the Indian `1,23,456` are one number.
    GroupAnyDigits,
}

impl Notation {
    pub const USUAL: Notation = Notation::with(Commas::GroupThousands);
    /// For lists of whole numbers.
    pub const WHOLE: Notation = Notation { expect: Expect::Whole, commas: Commas::SeparateNumbers };

    pub const fn with(commas: Commas) -> Notation {
        Notation { expect: Expect::AnyNumber, commas }
    }
}

impl Number {
    /// Reads a text that is nothing but one number, such as a value that a teacher wrote.
    pub fn parse(text: &str) -> Option<Number> {
        let value = text.trim().parse().ok().filter(|value: &f64| value.is_finite())?;
        Some(Number { text: text.trim().to_owned(), value })
    }

    /// Without `within`, only the rounding errors of floating point are allowed.
    pub fn is(&self, wanted: &Number, within: Option<f64>) -> bool {
        if let (Ok(a), Ok(b), None) =
            (self.text.parse::<i128>(), wanted.text.parse::<i128>(), within)
        {
            return a == b;
        }
        let noise = (wanted.value.abs() * 1e-6).clamp(1e-9, 1e-3);
        (self.value - wanted.value).abs() <= within.unwrap_or(0.0) + noise
    }

    /// A key that is equal for equal values, however they are written.
    pub fn identity(&self) -> u64 {
        // Adding zero turns -0 into 0.
        (self.value + 0.0).to_bits()
    }

    /// How far a number may lie from this one and still round to it, if this one has decimals.
    pub fn rounding(&self) -> Option<f64> {
        let decimals = self.text.split_once('.')?.1;
        let plain = decimals.bytes().all(|digit| digit.is_ascii_digit());
        plain.then(|| 0.5 / 10f64.powi(decimals.len() as i32))
    }
}

/// All the numbers in a text, in order.
pub fn find(text: &str, notation: Notation) -> Vec<Found> {
    let mut found = Vec::new();
    let mut from = 0;
    while let Some(skipped) = text.as_bytes()[from..].iter().position(u8::is_ascii_digit) {
        let next = read(text, from, from + skipped, notation);
        from = next.span.end;
        found.push(next);
    }
    found
}

/// Reads the number whose first digit is at `first_digit`. It starts no earlier than `from`.
fn read(text: &str, from: usize, first_digit: usize, notation: Notation) -> Found {
    let before = text[..first_digit].strip_suffix('.');
    // The first dots in `no.5`, `so...5` and `($).5.25` are not decimal points.
    let rest = text[first_digit..].trim_start_matches(|c: char| c.is_ascii_digit());
    let has_own_point =
        rest.strip_prefix('.').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let starts_with_point = notation.expect == Expect::AnyNumber
        && first_digit > from
        && !has_own_point
        && !text[..first_digit].ends_with(". .")
        && before.is_some_and(|before| !before.ends_with(|c| c == '.' || is_in_word(c)));
    let mut digits = Digits { text, end: first_digit, read: String::new() };
    if starts_with_point {
        digits.read.push('.');
        digits.take("", "");
    } else {
        digits.take_whole_part_and_fraction(notation);
    }
    if notation.expect != Expect::Whole {
        digits.take_exponent();
    }
    let Digits { end, mut read, .. } = digits;
    let mut start = first_digit - usize::from(starts_with_point);
    if let Some(sign) = minus_sign(text, start..end, notation.expect).filter(|&at| at >= from) {
        read.insert(0, '-');
        start = sign;
    }
    let value = read.parse::<f64>().expect("only digits were read").clamp(f64::MIN, f64::MAX);
    Found { number: Number { text: read, value }, span: start..end }
}

/// The part of a number that has been read so far.
struct Digits<'a> {
    text: &'a str,
    end: usize,
    read: String,
}

impl Digits<'_> {
    /// The digits that follow `mark`, if the text continues with it.
    fn after(&self, mark: &str) -> &str {
        let rest = self.text[self.end..].strip_prefix(mark).unwrap_or_default();
        &rest[..rest.bytes().take_while(u8::is_ascii_digit).count()]
    }

    /// Reads `mark` and the digits after it, if there are any. `mark` is kept as `spelling`.
    fn take(&mut self, mark: &str, spelling: &str) -> bool {
        let digits = self.after(mark).to_owned();
        if !digits.is_empty() {
            self.end += mark.len() + digits.len();
            self.read.extend([spelling, &digits]);
        }
        !digits.is_empty()
    }

    fn take_whole_part_and_fraction(&mut self, notation: Notation) {
        self.take("", "");
        let first_group = self.read.len();
        while let Some(mark) = self.group_mark(notation.commas).filter(|_| first_group <= 3) {
            self.take(mark, "");
        }
        let marks_decimals = match notation.commas {
            Commas::MarkDecimals => self.read.len() == first_group,
            commas => commas == Commas::AlwaysMarkDecimals,
        };
        if marks_decimals && self.take(",", ".") {
            return;
        }
        if notation.expect != Expect::Whole || self.after(".").bytes().all(|digit| digit == b'0') {
            self.take(".", ".");
        }
    }

    /// The mark that separates the digits so far from a further group, if one follows.
    fn group_mark(&self, commas: Commas) -> Option<&'static str> {
        let marks: &[_] = match commas {
            Commas::SeparateNumbers => return None,
            Commas::AlwaysMarkDecimals => &[".", " "],
            Commas::GroupAnyDigits => &[",", " "],
            _ => &[","],
        };
        let starts_group = |mark: &&str| match (commas, self.after(mark)) {
            _ if self.read.starts_with('0') && *mark != "," => false,
            (Commas::GroupBeforeZero, group) => group.len() == 3 && group.starts_with('0'),
            (Commas::GroupAnyDigits, group) if group.len() == 2 && *mark == "," => {
                self.text[self.end + 3..].starts_with(',')
            }
            (_, group) => group.len() == 3,
        };
        marks.iter().chain(&GROUP_MARKS).copied().find(starts_group)
    }

    fn take_exponent(&mut self) {
        for mark in ["e", "e-", "e+", "E", "E-", "E+"] {
            // A longer run of digits is no exponent of any number that a program prints.
            if self.after(mark).len() <= 3 && self.take(mark, mark) {
                return;
            }
        }
    }
}

/// Where the minus sign of the number at `span` starts, if it has one.
fn minus_sign(text: &str, span: Range<usize>, expect: Expect) -> Option<usize> {
    let before = &text[..span.start];
    let before = before.strip_suffix(is_currency).unwrap_or(before).strip_suffix(['-', '−'])?;
    let is_minus = match (expect, before.chars().next_back()) {
        (Expect::AnyNumber, previous) => previous.is_none_or(|c| c != '-' && !is_in_word(c)),
        _ if text[span.end..].starts_with('-') => false,
        (_, previous) => previous.is_none_or(|c| c.is_whitespace() || "([='\",".contains(c)),
    };
    is_minus.then_some(before.len())
}

fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '₠'..='⃀')
}

/// Scripts without spaces are left out, because a number follows their words directly.
fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() && !crate::words::is_unspaced(c) || c == '_'
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn texts(text: &str, notation: Notation) -> String {
        let found = find(text, notation).into_iter().map(|found| found.number.text);
        found.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn numbers_are_read_as_people_write_them() {
        let positive = Notation { expect: Expect::Positive, commas: Commas::GroupBeforeZero };
        for (text, notation, expected) in [
            ("-$1,234.50, $-3 or −7.", Notation::USUAL, "-1234.50 -3 -7"),
            ("(1-4) 212F 1e3 .5 so...5 ---8", Notation::USUAL, "1 4 212 1e3 .5 5 8"),
            ("1,2,3 1,2345 结果是-5", Notation::USUAL, "1 2 3 1 2345 -5"),
            ("98,6 1,000", Notation::with(Commas::MarkDecimals), "98.6 1000"),
            (
                "1.234,50 1 234,5 0,125",
                Notation::with(Commas::AlwaysMarkDecimals),
                "1234.50 1234.5 0.125",
            ),
            ("1,23,456 or 1 234.5", Notation::with(Commas::GroupAnyDigits), "123456 1234.5"),
            ("1\u{202f}234 1'000 1 234", Notation::USUAL, "1234 1000 1 234"),
            ("Sum ($).12.50, tax . . .7", Notation::USUAL, "12.50 7"),
            ("1-100, it is:-50. --25--", positive, "1 100 50 25"),
            ("(-1/0/1) 62.500000 是4.5e-05吗", positive, "-1 0 1 62.500000 4.5e-05"),
            ("51..100 of 1,024 [25,100]", positive, "51 100 1024 25 100"),
            ("077,101 77.0 1.3.5 -2", Notation::WHOLE, "077 101 77.0 1 3 5 -2"),
        ] {
            assert_eq!(texts(text, notation), expected, "{text}");
        }
    }

    #[test]
    fn only_rounding_errors_are_allowed() {
        let is = |a, b| Number::parse(a).unwrap().is(&Number::parse(b).unwrap(), None);
        assert!(is("212.00", "212") && is("98.599998", "98.6") && is("-0.0", "0"));
        assert!(!is("123456.79", "123456.78") && !is("98.61", "98.6"));
        assert!(!is("2432902008176640001", "2432902008176640000"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_printed_number_is_read_back_whatever_surrounds_it(
            thousandths: i32,
            before in "( |is |: |é |= \\$|\\(|\t){0,2}",
            after in "( |is |: |é |= \\$|\\(|\t)?",
        ) {
            let number = (f64::from(thousandths) / 1000.0).to_string();
            prop_assert_eq!(texts(&format!("{before}{number}{after}"), Notation::USUAL), number);
        }

        #[test]
        fn every_digit_of_any_text_is_in_exactly_one_number(text in "[0-9.,eE+$−é -]{0,24}") {
            for notation in [Notation::USUAL, Notation::WHOLE, Notation::with(Commas::MarkDecimals)] {
                let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
                let found = find(&text, notation);
                prop_assert!(found.windows(2).all(|two| two[0].span.end <= two[1].span.start));
                prop_assert_eq!(digits(&texts(&text, notation)), digits(&text));
            }
        }
    }
}
