//! The values that a teacher's cases have in one place of the input, and other values like them.

use super::pieces::Piece;

/// What is written in the reference. Its behaviour is likely to change at these values.
#[derive(Default)]
pub struct Constants {
    /// Without their signs.
    pub numbers: Vec<f64>,
    /// The strings that are one word or one sign.
    pub words: Vec<String>,
    /// Whether it takes an absolute value, or tests whether a number is below zero.
    pub expects_negatives: bool,
}

/// How far a new input is from the teacher's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    /// Its values are among the teacher's, or between two of them.
    Usual,
    Near,
    Far,
}

/// The values of one place, which are all numbers or all words.
#[derive(Default)]
pub struct Pool {
    texts: Vec<String>,
    /// The least and the greatest number.
    range: Option<(f64, f64)>,
    decimals: usize,
    has_whole_number: bool,
}

impl Pool {
    pub fn add(&mut self, piece: &Piece) {
        if !self.texts.contains(&piece.text) {
            self.texts.push(piece.text.clone());
        }
        let Some(number) = piece.number() else { return };
        let (least, greatest) = self.range.unwrap_or((number, number));
        self.range = Some((least.min(number), greatest.max(number)));
        let decimals = piece.text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        self.decimals = self.decimals.max(decimals);
        self.has_whole_number |= decimals == 0;
    }

    pub fn distance(&self, text: &str) -> Distance {
        match (self.range, text.parse::<f64>()) {
            (Some((least, greatest)), Ok(it)) if (least..=greatest).contains(&it) => {
                Distance::Usual
            }
            (Some(_), Ok(number)) if self.near([number]).is_empty() => Distance::Far,
            _ if self.texts.iter().any(|it| it == text) => Distance::Usual,
            _ => Distance::Near,
        }
    }

    /// Whether the two places have numbers of one size, so that they probably allow the same ones.
    pub fn overlaps(&self, other: &Pool) -> bool {
        self.range.zip(other.range).is_some_and(|(a, b)| a.0 <= b.1 && b.0 <= a.1)
    }

    /// Those of the numbers that are of the teacher's kind and not far from the teacher's range.
    pub fn near(&self, numbers: impl IntoIterator<Item = f64>) -> Vec<String> {
        let Some((least, greatest)) = self.range else { return Vec::new() };
        let reach = (greatest - least).max(greatest.abs() / 10.0).max(10.0);
        let near = numbers.into_iter().filter(|it| (least - reach..=greatest + reach).contains(it));
        near.filter_map(|number| self.written(number)).collect()
    }

    /// The number as the teacher would write it. It is negative, or has a fraction, only if one of
    /// the teacher's does.
    fn written(&self, number: f64) -> Option<String> {
        let (least, _) = self.range?;
        if number < 0.0 && least >= 0.0 || self.decimals == 0 && number.fract() != 0.0 {
            return None;
        }
        // Adding zero turns -0 into 0.
        let rounded = format!("{number:.*}", self.decimals).parse::<f64>().ok()? + 0.0;
        let needs_point = rounded.fract() == 0.0 && !self.has_whole_number;
        Some(if needs_point { format!("{rounded:.1}") } else { rounded.to_string() })
    }

    /// The reference's constants with their neighbours, and their multiples around the value.
    pub fn constants(&self, value: &Piece, constants: &Constants) -> Vec<String> {
        let (Some(own), Some((least, greatest))) = (value.number(), self.range) else {
            let is_sign = |text: &str| !text.starts_with(char::is_alphabetic);
            let alike = constants.words.iter().filter(|it| is_sign(it) == is_sign(&value.text));
            return alike.cloned().collect();
        };
        let reach = 10.0 * greatest.max(-least).max(10.0);
        let numbers = || constants.numbers.iter().copied().filter(|it| *it <= reach);
        let unit = 0.1f64.powi(self.decimals as i32);
        let around = [0.0, -1.0, 1.0, -unit, unit].into_iter();
        let around = around.flat_map(|by| numbers().flat_map(move |it| [it + by, -it - by]));
        let multiples = numbers()
            .filter(|it| *it >= 2.0)
            .flat_map(|step| [0.0, 1.0, -1.0].map(|offset| ((own / step).floor() + offset) * step));
        around.filter_map(|it| self.written(it)).chain(self.near(multiples)).collect()
    }

    /// Zero, the neighbours of a number and of the range, or other spellings of a word.
    pub fn edges(&self, value: &Piece, constants: &Constants) -> Vec<String> {
        let (Some(own), Some((least, greatest))) = (value.number(), self.range) else {
            return self.spellings(&value.text, constants);
        };
        let small = [0.0, 1.0, 2.0, -1.0, 0.5].into_iter().filter_map(|it| self.written(it));
        let around = [own - 1.0, own + 1.0, own + 0.5, own.trunc(), -own];
        let ends = [least, greatest, least - 1.0, greatest + 1.0, 2.0 * greatest + 1.0];
        let negatives =
            [1.0, own].into_iter().filter(|it| *it > 0.0 && constants.expects_negatives);
        let negatives = negatives.filter_map(|it| Some(format!("-{}", self.written(it)?)));
        negatives.chain(small).chain(self.near(around.into_iter().chain(ends))).collect()
    }

    fn spellings(&self, word: &str, constants: &Constants) -> Vec<String> {
        let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
        let mut all = vec![word.to_lowercase(), first.to_uppercase() + rest, word.to_uppercase()];
        // A word that the reference names is a command, and any other spelling is a typing error.
        let is_command = constants.words.iter().any(|it| it.eq_ignore_ascii_case(word));
        if !is_command && first.starts_with(char::is_alphabetic) {
            let reversed = word.chars().rev().collect();
            all.extend([first.to_owned(), format!("{word}{first}"), format!("{word}z"), reversed]);
        }
        all.extend(self.texts.iter().take(8).cloned());
        all
    }

    /// The smallest three neighbouring whole numbers that start within the range.
    pub fn three_small(&self) -> Vec<String> {
        let Some((least, greatest)) = self.range else { return Vec::new() };
        let start = 1f64.min(greatest - 2.0).max(least).ceil();
        self.near([start, start + 1.0, start + 2.0])
    }

    /// The number at this fraction of the way through the range, or the word at that place.
    pub fn at(&self, fraction: f64) -> Option<String> {
        let Some((least, greatest)) = self.range else {
            return self.texts.get((fraction * self.texts.len() as f64) as usize).cloned();
        };
        let number = least + fraction * (greatest - least);
        self.written(if self.decimals == 0 { number.round() } else { number })
    }
}
