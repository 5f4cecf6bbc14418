//! An interpretation: a dialect, together with the other facts that were learned about a program.

use super::dialect::Dialect;
use super::range::SecretRange;
use super::reader::GuessReader;

/// One way to understand a program. It contains everything that the player needs to play with it.
#[derive(Clone, Debug)]
pub struct Interpretation {
    pub dialect: Dialect,
    pub reader: GuessReader,
    pub range: SecretRange,
    /// Whether the program may use random numbers.
    pub uses_random: bool,
    /// Whether comparisons are answered with yes or no according to their English wording.
    pub by_wording: bool,
    /// For a program that only compares, the answer to a last question "is it 37?" when it is not
    /// 37.
    pub denial: Option<Vec<String>>,
    /// Whether the answer "right" makes the program hang, in which case most games stop before it.
    pub hangs_when_right: bool,
    /// Whether a person wrote the dialect down.
    pub written_down: bool,
}

impl Interpretation {
    pub fn new(
        dialect: Dialect,
        reader: GuessReader,
        range: SecretRange,
        uses_random: bool,
    ) -> Interpretation {
        Interpretation {
            dialect,
            reader,
            range,
            uses_random,
            by_wording: false,
            denial: None,
            hangs_when_right: false,
            written_down: false,
        }
    }
}
