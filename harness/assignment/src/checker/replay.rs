//! Names cases, so that a student can ask viva to run one of them again.

use std::fmt;
use std::ops::RangeInclusive;

use viva_model::dialogue::{Setup, Transcript};

/// A range of numbered cases. A case is named by its number, such as `100`, or by a check and a
/// number, such as `converts:3`.
pub struct CaseRange {
    pub check: Option<String>,
    pub numbers: RangeInclusive<i64>,
}

/// The result of running one case again.
pub struct ReplayedCase {
    pub caption: String,
    pub setup: Setup,
    pub transcript: Transcript,
    /// For a case that calls functions, what each call did. Its transcript is then empty.
    pub calls: Option<String>,
}

impl CaseRange {
    pub fn name(check: Option<&str>, number: i64) -> String {
        check.map_or(number.to_string(), |check| format!("{check}:{number}"))
    }

    pub fn number_of(&self, name: &str) -> Option<i64> {
        let number = match &self.check {
            Some(check) => name.strip_prefix(check.as_str())?.strip_prefix(':')?,
            None => name,
        };
        number.parse().ok().filter(|number| self.numbers.contains(number))
    }

    /// Whether any of these cases affects one of `checks`, which belong to the same checker.
    pub fn is_about(&self, checks: &[String]) -> bool {
        !self.numbers.is_empty()
            && checks.iter().any(|id| self.check.as_ref().is_none_or(|check| check == id))
    }
}

impl fmt::Display for CaseRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = |number: &i64| CaseRange::name(self.check.as_deref(), *number);
        match (name(self.numbers.start()), name(self.numbers.end())) {
            (first, last) if first == last => f.write_str(&first),
            (first, last) => write!(f, "{first} to {last}"),
        }
    }
}

impl ReplayedCase {
    /// Creates a case that runs the program with no arguments, files or other setup.
    pub fn new(caption: String, transcript: Transcript) -> ReplayedCase {
        ReplayedCase { caption, setup: Setup::default(), transcript, calls: None }
    }
}
