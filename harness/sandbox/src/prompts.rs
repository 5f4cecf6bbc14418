//! Remembers how a program's prompts end.
//!
//! Asking the kernel whether a program is waiting costs more than the rest of a turn, so viva asks
//! immediately only after output that ends like an earlier prompt. This affects only when viva
//! asks, and never the answer.

use std::collections::HashSet;

const ENDING_BYTES: usize = 4;
/// If a program has this many different prompts, any output is treated as a possible prompt.
const MAX_ENDINGS: usize = 64;

type Ending = [u8; ENDING_BYTES];

#[derive(Clone, Default)]
pub struct Prompts(HashSet<Ending>);

impl Prompts {
    /// Records that the program waited for input after this output.
    pub fn learn(&mut self, printed: &[u8]) {
        if self.0.len() < MAX_ENDINGS {
            self.0.insert(ending(printed));
        }
    }

    pub fn may_be_prompt(&self, printed: &[u8]) -> bool {
        self.0.len() >= MAX_ENDINGS || self.0.contains(&ending(printed))
    }
}

/// The last few bytes, with every digit replaced by `0`.
fn ending(printed: &[u8]) -> Ending {
    let mut last =
        printed.iter().rev().map(|&byte| if byte.is_ascii_digit() { b'0' } else { byte });
    std::array::from_fn(|_| last.next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_is_recognised_with_a_different_number() {
        let mut prompts = Prompts::default();
        prompts.learn(b"Is it 50? ");
        assert!(prompts.may_be_prompt(b"higher\r\nIs it 75? "));
        assert!(!prompts.may_be_prompt(b"higher\r\n"));
        assert!(!prompts.may_be_prompt(b""));
    }
}
