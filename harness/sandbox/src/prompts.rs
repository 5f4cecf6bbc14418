//! How a program's prompts end. Asking the kernel whether it waits costs more than the rest
//! of a turn, so viva asks at once only after output that ends as an earlier prompt did.
//! This decides when to ask, and never what the answer is.

use std::collections::HashSet;

const ENDING_BYTES: usize = 4;
/// A program with more kinds of prompt than this is asked after any output.
const MOST_ENDINGS: usize = 64;

type Ending = [u8; ENDING_BYTES];

#[derive(Clone, Default)]
pub struct Prompts(HashSet<Ending>);

impl Prompts {
    /// The program waited after this output.
    pub fn learn(&mut self, printed: &[u8]) {
        if self.0.len() < MOST_ENDINGS {
            self.0.insert(ending(printed));
        }
    }

    pub fn may_be_one(&self, printed: &[u8]) -> bool {
        self.0.len() >= MOST_ENDINGS || self.0.contains(&ending(printed))
    }
}

/// The last few bytes, with all digits alike.
fn ending(printed: &[u8]) -> Ending {
    let mut last =
        printed.iter().rev().map(|&byte| if byte.is_ascii_digit() { b'0' } else { byte });
    std::array::from_fn(|_| last.next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_is_known_again_with_another_number() {
        let mut prompts = Prompts::default();
        prompts.learn(b"Is it 50? ");
        assert!(prompts.may_be_one(b"higher\r\nIs it 75? "));
        assert!(!prompts.may_be_one(b"higher\r\n"));
        assert!(!prompts.may_be_one(b""));
    }
}
