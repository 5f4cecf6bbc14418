//! The words that say what a number is, and how well they fit the name of the answer.

use crate::answers::grammar;
use crate::numbers::Notation;
use crate::words;

/// A longer label is a sentence, of which only the end is about the number.
const MAX_WORDS: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// Only the words that carry meaning. "The area of the square is" gives "area".
    pub words: Vec<String>,
    /// It says "result" or "answer".
    pub is_general: bool,
    /// It starts like "after tax", so it refines the number before it.
    pub is_refinement: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    None,
    /// It has one of the names, among other words.
    Partial,
    Full,
}

impl Label {
    pub fn of(text: &str) -> Label {
        let text = words::fold(text);
        let tokens = words::tokens(&text, Notation::USUAL);
        Label::from_words(&tokens.iter().map(|it| it.text).collect::<Vec<_>>())
    }

    pub fn from_words(words: &[&str]) -> Label {
        let mut label = Label {
            is_general: words.iter().any(|word| grammar::is_general_label(word)),
            is_refinement: words.first().is_some_and(|word| grammar::is_preposition(word))
                && !words.contains(&"of"),
            words: Vec::new(),
        };
        let mut is_detail = false;
        for &word in words {
            if word == "of" {
                is_detail = !label.words.is_empty();
            } else if grammar::is_copula(word) || word == "in" {
                is_detail = false;
            } else if grammar::is_content(word) && !is_detail {
                label.words.push(word.to_owned());
            }
        }
        label.is_refinement &= !label.words.is_empty();
        label.words.drain(..label.words.len().saturating_sub(MAX_WORDS));
        label
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && !self.is_general
    }

    pub fn joined(&self, other: &Label) -> Label {
        Label {
            words: self.words.iter().chain(&other.words).take(MAX_WORDS).cloned().collect(),
            is_general: self.is_general || other.is_general,
            is_refinement: self.is_refinement,
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.words.iter().any(|word| grammar::name_the_same(word, name))
    }

    pub fn has_any(&self, names: &[String]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    pub fn fit(&self, names: &[String]) -> Fit {
        let is_name = |word: &String| names.iter().any(|name| grammar::name_the_same(word, name));
        // "F" may stand for "Fahrenheit".
        let is_initial =
            |word: &String| word.len() == 1 && names.iter().any(|it| it.starts_with(word));
        let is_unit = |word: &String| word.len() <= 2;
        if !self.words.iter().any(is_name) {
            let may_be_it = self.is_general || self.words.iter().any(is_initial);
            return if may_be_it { Fit::Partial } else { Fit::None };
        }
        if self.words.iter().all(|it| is_name(it) || is_unit(it)) {
            Fit::Full
        } else {
            Fit::Partial
        }
    }
}
