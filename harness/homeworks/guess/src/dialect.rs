//! A dialect: the answers that one guessing program understands.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::range::SecretRange;

pub const LOW: &str = "{low}";
pub const HIGH: &str = "{high}";
pub const SECRET: &str = "{secret}";
const YES: [&str; 12] = ["y", "yes", "o", "oui", "j", "ja", "s", "si", "sí", "sim", "да", "true"];
const NO: [&str; 8] = ["n", "no", "non", "nein", "nee", "não", "нет", "false"];

/// What to type to a guessing program. Each is a list of lines, one for each prompt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dialect {
    /// Before the first guess. `{low}`, `{high}` and `{secret}` stand for those numbers.
    #[serde(default)]
    pub start: Vec<String>,
    /// When the secret is lower than the guess.
    pub lower: Vec<String>,
    /// When the secret is higher than the guess.
    pub higher: Vec<String>,
    /// When the secret equals the guess. For questions such as "greater than 50?" it is the
    /// same as `lower` or `higher`.
    pub right: Vec<String>,
}

impl Dialect {
    /// Validates a dialect that a person wrote. The error says why it cannot be used.
    pub fn check(&self) -> Result<(), String> {
        let mut lines = [&self.start, &self.lower, &self.higher, &self.right].into_iter().flatten();
        if self.lower.is_empty() || self.higher.is_empty() {
            Err("`lower` and `higher` each need a line to type, as in `lower = [\"l\"]`".to_owned())
        } else if lines.any(|line| line.len() > 200 || line.contains(char::is_control)) {
            Err("each string is one line to type, of at most 200 bytes and without `\\n`"
                .to_owned())
        } else {
            Ok(())
        }
    }

    pub fn answer(&self, side: Ordering) -> &[String] {
        match side {
            Ordering::Less => &self.lower,
            Ordering::Equal => &self.right,
            Ordering::Greater => &self.higher,
        }
    }

    /// For a program that only compares and never asks "is it?", returns the direction to give when
    /// the secret equals the guess.
    pub fn tie(&self) -> Option<Ordering> {
        [Ordering::Less, Ordering::Greater]
            .into_iter()
            .find(|&side| self.answer(side) == self.right)
    }

    /// Whether the two directions are a yes and a no, so that there cannot be a third answer.
    pub fn is_yes_or_no(&self) -> bool {
        self.has_among_directions(&YES) && self.has_among_directions(&NO)
    }

    /// Whether the two directions are 1 and 0, which may or may not mean yes and no.
    pub fn is_binary(&self) -> bool {
        self.has_among_directions(&["1"]) && self.has_among_directions(&["0"])
    }

    fn has_among_directions(&self, words: &[&str]) -> bool {
        let fits = |answer: &[String]| matches!(answer, [word] if words.contains(&word.to_lowercase().as_str()));
        fits(&self.lower) || fits(&self.higher)
    }

    pub fn tells_secret(&self) -> bool {
        tells_secret(&self.start)
    }

    /// Describes the dialect in a sentence for the student.
    pub fn sentence(&self) -> String {
        let (lower, higher, right) = (
            describe_lines(&self.lower),
            describe_lines(&self.higher),
            describe_lines(&self.right),
        );
        let answers = match self.tie() {
            Some(Ordering::Less) => format!(
                "{higher} when my number was higher than the one in the question, and {lower} \
                 when it was not"
            ),
            Some(_) => format!(
                "{lower} when my number was lower than the one in the question, and {higher} \
                 when it was not"
            ),
            None if self.lower == self.higher => {
                format!("{lower} when the guess was wrong, and {right} when it was right")
            }
            None => format!(
                "{lower} when the guess was too high, {higher} when it was too low, and {right} \
                 when it was right"
            ),
        };
        match self.start.as_slice() {
            [] => format!("I typed {answers}."),
            start => format!("I began with {}. Then I typed {answers}.", describe_lines(start)),
        }
    }
}

/// Whether the answer ends with a word for yes.
pub fn is_yes(answer: &[String]) -> bool {
    answer.last().is_some_and(|word| YES.contains(&word.to_lowercase().as_str()))
}

/// Whether the answer ends with a word for no.
pub fn is_no(answer: &[String]) -> bool {
    answer.last().is_some_and(|word| NO.contains(&word.to_lowercase().as_str()))
}

pub fn tells_secret(start: &[String]) -> bool {
    start.iter().any(|line| line.contains(SECRET))
}

/// Returns the opening lines with their placeholders replaced by numbers.
pub fn fill(start: &[String], range: SecretRange, secret: i64) -> Vec<String> {
    let numbers = [(LOW, range.low), (HIGH, range.high), (SECRET, secret)];
    let fill = |line: &String| {
        numbers.iter().fold(line.clone(), |line, (name, n)| line.replace(name, &n.to_string()))
    };
    start.iter().map(fill).collect()
}

/// Describes lines to type in words, as in "`n` then `h`".
pub fn describe_lines(lines: &[String]) -> String {
    let key = |line: &String| match line.as_str() {
        "" => "Enter".to_owned(),
        LOW => "the lowest number".to_owned(),
        HIGH => "the highest number".to_owned(),
        SECRET => "my number".to_owned(),
        _ if line.contains(LOW) => "both ends of the range".to_owned(),
        _ => format!("`{line}`"),
    };
    match lines {
        [] => "nothing".to_owned(),
        _ => lines.iter().map(key).collect::<Vec<_>>().join(" then "),
    }
}
