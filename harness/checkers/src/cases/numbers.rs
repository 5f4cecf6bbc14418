//! The numbers in a program's output, each whole and with the words around it.

use std::sync::LazyLock;

use regex::Regex;

/// A sign counts unless it joins two things, as in `1-4`. A currency sign may follow it.
static NUMBER: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let thousands = r"[0-9]{1,3}(?:,[0-9]{3})+(?-u:\b)|";
    [thousands, "", &format!("{thousands}[0-9]+,[0-9]+|")].map(|grouped| {
        let digits = format!(r"(?:{grouped}[0-9]+)(?:\.[0-9]+)?|\B\.[0-9]+");
        Regex::new(&format!(r"(\B[-−]\p{{Sc}}?)?((?:{digits})(?:[eE][-+]?[0-9]+)?)"))
            .expect("a valid pattern")
    })
});

/// How to read `100,200`.
#[derive(Clone, Copy)]
pub enum Commas {
    GroupThousands,
    SeparateNumbers,
    /// As in `98,6`. Before exactly three digits, a comma still groups thousands.
    MarkDecimals,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    /// With a plain minus, and no commas.
    pub text: String,
    value: f64,
}

impl Number {
    pub fn parse(text: &str) -> Option<Number> {
        let value = text.trim().parse().ok().filter(|value: &f64| value.is_finite())?;
        Some(Number { text: text.trim().to_owned(), value })
    }

    /// Without `within`, only the noise of floating point is forgiven.
    pub fn is(&self, wanted: &Number, within: Option<f64>) -> bool {
        if let (Ok(a), Ok(b), None) =
            (self.text.parse::<i128>(), wanted.text.parse::<i128>(), within)
        {
            return a == b;
        }
        let noise = (wanted.value.abs() * 1e-6).clamp(1e-9, 1e-3);
        (self.value - wanted.value).abs() <= within.unwrap_or(0.0) + noise
    }

    /// Equal for equal values, however they are written.
    pub fn identity(&self) -> u64 {
        (self.value + 0.0).to_bits()
    }

    /// How far a number may lie from this one and still round to it, if this one has decimals.
    pub fn rounding(&self) -> Option<f64> {
        let decimals = self.text.split_once('.')?.1;
        let plain = decimals.bytes().all(|digit| digit.is_ascii_digit());
        plain.then(|| 0.5 / 10f64.powi(decimals.len() as i32))
    }
}

/// One number in one line.
#[derive(Clone, Debug)]
pub struct Mention<'a> {
    pub number: Number,
    pub line: &'a str,
    /// Where it starts and ends in the line.
    pub span: std::ops::Range<usize>,
    /// What leads up to it and the word after it. Two numbers in one frame say the same thing,
    /// and so do the members of a list.
    pub frame: std::rc::Rc<str>,
}

pub fn mentions(line: &str, commas: Commas) -> Vec<Mention<'_>> {
    let mut found: Vec<Mention> = Vec::new();
    for parts in NUMBER[commas as usize].captures_iter(line) {
        let mut span = parts.get_match().range();
        let decimal =
            parts[2].rsplit_once(',').is_some_and(|(_, end)| end.len() != 3 && !end.contains('.'));
        let mut digits = parts[2].replace(',', if decimal { "." } else { "" });
        // The last dot of "so...5" is no decimal point.
        if digits.starts_with('.') && line[..span.start].ends_with('.') {
            digits.remove(0);
            span.start += 1;
        }
        let ruled = line[..span.start].ends_with('-');
        let sign = if parts.get(1).is_some() && !ruled { "-" } else { "" };
        let Some(number) = Number::parse(&format!("{sign}{digits}")) else { continue };
        let before = &line[found.last().map_or(0, |last| last.span.end)..span.start];
        let frame = match found.last() {
            Some(last) if before.chars().all(|c| c.is_whitespace() || c == ',') => {
                last.frame.clone()
            }
            _ => frame(before, &line[span.end..]).into(),
        };
        found.push(Mention { number, line, span, frame });
    }
    found
}

fn frame(before: &str, after: &str) -> String {
    let before = before.chars().filter(|c| !c.is_whitespace());
    let after = after.trim_start_matches([' ', '°']).chars().take_while(|c| c.is_alphabetic());
    before.chain(['#']).chain(after).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    fn read(line: &str) -> Vec<String> {
        mentions(line, Commas::GroupThousands).into_iter().map(|found| found.number.text).collect()
    }

    #[test]
    fn numbers_are_read_as_people_write_them() {
        assert_eq!(read("-$1,234.50, $-3 or −7."), ["-1234.50", "-3", "-7"]);
        assert_eq!(read("(1-4) 212F 1e3 .5 so...5 ---8"), ["1", "4", "212", "1e3", ".5", "5", "8"]);
        let decimals = mentions("98,6 1,000", Commas::MarkDecimals);
        assert_eq!([&decimals[0].number.text, &decimals[1].number.text], ["98.6", "1000"]);
        assert_eq!(read("1,2,3 1,2345"), ["1", "2", "3", "1", "2345"]);
    }

    #[test]
    fn only_noise_is_forgiven() {
        let is = |a, b| Number::parse(a).unwrap().is(&Number::parse(b).unwrap(), None);
        assert!(is("212.00", "212") && is("98.599998", "98.6") && is("-0.0", "0"));
        assert!(!is("123456.79", "123456.78") && !is("98.61", "98.6"));
        assert!(!is("2432902008176640001", "2432902008176640000"));
    }

    #[test]
    fn a_printed_number_is_read_back_whatever_surrounds_it() {
        let pieces = [" ", "is ", ": ", "é ", "= $", "(", "\t"];
        let mut chance = ChaCha8Rng::seed_from_u64(8);
        for _ in 0..2000 {
            let number = (f64::from(chance.next_u32() as i32) / 1000.0).to_string();
            let mut piece = || pieces[chance.next_u32() as usize % pieces.len()];
            let line = format!("{}{}{number}{}", piece(), piece(), piece());
            assert_eq!(read(&line), [number], "{line}");
        }
    }
}
