//! What the solution's source suggests about its inputs.

use viva_languages::Source;
use viva_languages::syntax::{self, NumberUse};

/// A constant with one of these in its name is the size of something, and not a threshold.
const SIZE_WORDS: [&str; 6] = ["max", "size", "len", "dim", "buf", "cap"];

#[derive(Clone, Debug, Default)]
pub struct Clues {
    /// Numbers at which the solution may change its behaviour, such as the 90 of `score >= 90`.
    pub thresholds: Vec<f64>,
    /// Numbers that an input may have to stay below, such as the size of an array.
    pub sizes: Vec<f64>,
    pub numbers: Vec<f64>,
    /// The string and character literals.
    pub literals: Vec<String>,
}

impl Clues {
    pub fn of(sources: &[Source]) -> Clues {
        let mut clues = Clues::default();
        for source in sources {
            clues.literals.extend(syntax::string_literals(source).into_iter().map(|it| it.text));
            for (number, usage) in syntax::number_literals(source) {
                clues.numbers.push(number);
                let is_size = |name: &str| SIZE_WORDS.iter().any(|it| name.contains(it));
                match usage {
                    NumberUse::Named(name) if is_size(&name.to_lowercase()) => {
                        clues.sizes.push(number);
                    }
                    NumberUse::ArraySize => clues.sizes.push(number),
                    NumberUse::Named(_) | NumberUse::Compared => clues.thresholds.push(number),
                    NumberUse::Other => {}
                }
            }
        }
        clues
    }

    /// Whether the solution spells out this very word, in any letter case.
    pub fn has_literal(&self, word: &str) -> bool {
        self.literals.iter().any(|it| it.eq_ignore_ascii_case(word))
    }
}
