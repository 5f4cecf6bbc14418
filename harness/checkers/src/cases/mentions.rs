//! The numbers in a program's output, each whole and with the words around it.

use viva_reading::numbers::{self, Commas, Found, Notation, Number};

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
    for Found { number, span } in numbers::find(line, Notation::with(commas)) {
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
