//! The tools with which a program can be built in order to find its memory errors.

use viva_model::dialogue::Transcript;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MemoryTool {
    /// The compiler's own checks. They are fast, and find leaks and invalid accesses.
    Sanitizer,
    /// It is slow, and also finds reads of values that were never set.
    Valgrind,
}

/// Typing this makes a program with the sanitizer look for leaks, and end. It is Ctrl-\.
pub const CHECK_AND_END: &str = "\x1c";
/// What such a program prints at its end, before the set of its paths in hexadecimal.
pub const PATHS_PREFIX: &str = "\n[viva: paths ";

/// The numbers of the steps from one block of code to another that a run with the sanitizer took.
pub fn paths_taken(transcript: &Transcript) -> Vec<usize> {
    let report = transcript.last().output.rsplit_once(PATHS_PREFIX).map_or("", |it| it.1);
    let digits = report.chars().map_while(|digit| digit.to_digit(16)).enumerate();
    let bits = |(place, digit): (usize, u32)| {
        (0..4).filter(move |bit| digit >> bit & 1 == 1).map(move |bit| 4 * place + bit)
    };
    digits.flat_map(bits).collect()
}
