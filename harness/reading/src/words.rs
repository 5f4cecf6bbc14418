//! The wording matcher: cuts text into words, and looks for phrases whatever their letter case,
//! spacing and punctuation.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::numbers::{self, Notation, Number};

/// The signs that [`Words::of`] ignores.
const PUNCTUATION: &str = ".,:;!?'\"‘’“”…";

/// A word, a number or a single sign.
#[derive(Clone, Debug, PartialEq)]
pub struct Token<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    /// Present if the token is a number.
    pub number: Option<Number>,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(char::is_alphabetic)
    }

    pub fn is_sign(&self) -> bool {
        self.number.is_none() && !self.is_word()
    }
}

/// Whether a character belongs to a script that is written without spaces: Thai, Japanese or
/// Chinese. Each such character counts as a word.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

fn is_letter(c: char) -> bool {
    (c.is_alphabetic() || is_combining_mark(c)) && !is_unspaced(c)
}

/// All of a text but its spaces.
pub fn tokens(text: &str, notation: Notation) -> Vec<Token<'_>> {
    let mut numbers = numbers::find(text, notation).into_iter().peekable();
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let found = numbers.next_if(|found| found.span.start == start);
        let end = match &found {
            Some(found) => found.span.end,
            None if is_letter(first) => {
                text[start..].find(|c| !is_letter(c)).map_or(text.len(), |length| start + length)
            }
            None => start + first.len_utf8(),
        };
        if !first.is_whitespace() {
            let number = found.map(|found| found.number);
            tokens.push(Token { text: &text[start..end], span: start..end, number });
        }
        start = end;
    }
    tokens
}

/// A text in lower case, as a sequence of tokens in which phrases can be looked for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Words(
    /// Each token has one space on either side, so a search never finds a part of a token.
    String,
);

impl Words {
    /// The words, numbers and symbols of a text, without its punctuation.
    pub fn of(text: &str) -> Words {
        let text = text.to_lowercase().replace(['\'', '’'], "");
        let is_hyphen = |token: &Token| {
            token.text == "-" && text[..token.span.start].ends_with(char::is_alphabetic)
        };
        let mut tokens = tokens(&text, Notation::USUAL);
        tokens.retain(|token| !is_hyphen(token) && !PUNCTUATION.contains(token.text));
        Words::join(tokens.iter().map(|it| it.number.as_ref().map_or(it.text, |it| &it.text)))
    }

    /// The words and all the signs of a text, with `#` in place of each number. So `Try 2: 75?`
    /// has the same template as `try 3 : 88?`.
    pub fn template(text: &str, notation: Notation) -> Words {
        let text = text.to_lowercase();
        let tokens = tokens(&text, notation);
        Words::join(tokens.iter().map(|it| if it.number.is_some() { "#" } else { it.text }))
    }

    fn join<'a>(tokens: impl Iterator<Item = &'a str>) -> Words {
        Words(std::iter::once(" ").chain(tokens.flat_map(|token| [token, " "])).collect())
    }

    /// The tokens, with one space between them.
    pub fn as_str(&self) -> &str {
        self.0.trim_matches(' ')
    }

    pub fn is_empty(&self) -> bool {
        self.as_str().is_empty()
    }

    pub fn contains(&self, phrase: &Words) -> bool {
        self.0.contains(&phrase.0)
    }

    /// Where the earliest of some phrases starts. `phrases` is written as [`Words::as_str`] would
    /// write them, with `|` between them.
    pub fn find(&self, phrases: &str) -> Option<usize> {
        phrases.split('|').filter_map(|phrase| self.0.find(&format!(" {phrase} "))).min()
    }

    /// Whether it contains one of these phrases. See [`Words::find`].
    pub fn has(&self, phrases: &str) -> bool {
        self.find(phrases).is_some()
    }

    /// Whether it contains `first` directly followed by one of these phrases.
    pub fn has_after(&self, first: &str, phrases: &str) -> bool {
        phrases.split('|').any(|phrase| self.has(&format!("{first} {phrase}")))
    }

    /// The words before a position that [`Words::find`] gave, and the words from there on.
    pub fn split_at(&self, position: usize) -> (Words, Words) {
        (Words(self.0[..=position].to_owned()), Words(self.0[position..].to_owned()))
    }

    /// Both phrases are written as [`Words::as_str`] would write them.
    pub fn replace(&self, phrase: &str, with: &str) -> Words {
        let (phrase, with) = (format!(" {phrase} "), format!(" {with} "));
        // Two neighbouring matches share a space, so the first pass finds only every other one.
        Words(self.0.replace(&phrase, &with).replace(&phrase, &with))
    }

    /// With a gap, which no phrase matches, wherever the phrase stood.
    pub fn without(&self, phrase: &Words) -> Words {
        self.replace(phrase.as_str(), "\0")
    }
}

/// A form of the text that is the same for every letter case and every Unicode spelling.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // The way through upper case turns `ß` into `ss`, and `ς` into `σ`.
    let upper = text.nfkc().flat_map(char::to_lowercase).flat_map(char::to_uppercase);
    upper.flat_map(char::to_lowercase).nfc().collect::<String>().replace("i\u{307}", "i")
}

/// The letters of a text, in lower case.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

/// Whether `word` is in the text as it is spelled, and not as a part of a longer word or number.
pub fn contains_word(text: &str, word: &str) -> bool {
    let joins = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    let (opens, closes) = (word.starts_with(joins), word.ends_with(joins));
    !word.is_empty()
        && text.match_indices(word).any(|(at, _)| {
            let (before, after) = (&text[..at], &text[at + word.len()..]);
            let contraction = before.strip_suffix('\'').is_some_and(|word| word.ends_with(joins));
            !(opens && (before.ends_with(joins) || contraction)
                || closes && after.starts_with(joins))
        })
}

/// Whether the text contains this whole sentence. Other sentences may share its line, but a
/// further word in the same sentence makes it a different one.
pub fn contains_sentence(text: &str, sentence: &str) -> bool {
    let (text, boundaries) = letters_and_boundaries(text);
    let (sentence, _) = letters_and_boundaries(sentence);
    let starts_at = |&at: &usize| {
        text[at..].starts_with(&sentence)
            && boundaries.binary_search(&(at + sentence.len())).is_ok()
    };
    sentence.is_empty() || boundaries.iter().any(starts_at)
}

/// The letters and digits, and the positions among them at which a sentence may start or end.
fn letters_and_boundaries(text: &str) -> (String, Vec<usize>) {
    let (mut kept, mut boundaries) = (String::new(), vec![0]);
    for c in text.chars() {
        if c.is_alphanumeric() {
            kept.extend(c.to_lowercase());
        } else if !matches!(c, ' ' | '\t' | '\'') && boundaries.last() != Some(&kept.len()) {
            boundaries.push(kept.len());
        }
    }
    boundaries.push(kept.len());
    (kept, boundaries)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn contains(output: &str, text: &str) -> bool {
        Words::of(output).contains(&Words::of(text))
    }

    #[test]
    fn letter_case_spacing_and_punctuation_are_ignored() {
        assert!(contains("Sorry:  INSUFFICIENT\nfunds!", "insufficient funds."));
        assert!(contains("You can’t", "you can't"));
        assert!(contains("3+4=7", "3 + 4 = 7"));
        assert!(contains("a leap-year", "leap year"));
        assert!(contains("答案是正确的", "正确"));
    }

    #[test]
    fn a_part_of_a_word_or_number_does_not_match() {
        for (output, text) in
            [("invalid", "valid"), ("164", "64"), ("is -5", "5"), ("1.5", "5"), ("3 - 4", "3 + 4")]
        {
            assert!(!contains(output, text), "{output}");
        }
    }

    #[test]
    fn a_template_keeps_signs_and_hides_numbers() {
        let template = Words::template("Try 2: 75?", Notation::USUAL);
        assert_eq!(template.as_str(), "try # : # ?");
        assert!(template.has("nothing|# ?") && !template.has("tr"));
    }

    #[test]
    fn a_sentence_matches_only_as_a_whole() {
        let sentence = "Is it in the list above? (yes or no): ";
        assert!(contains_sentence("Round 2: IS IT in the list above\n[yes  or no]", sentence));
        assert!(!contains_sentence("Is it in the list above? (yes/no)", sentence));
        assert!(!contains_sentence("Tell me is it in the list above? (yes or no)", sentence));
        assert!(!contains_sentence("A number between 1 and 2555", "a number between 1 and 255"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_tokens_are_the_whole_text_without_its_spaces(text in "[aé是0-9.,$ \n-]{0,20}") {
            let joined: String = tokens(&text, Notation::USUAL).iter().map(|it| it.text).collect();
            prop_assert_eq!(joined, text.replace(char::is_whitespace, ""));
        }
    }
}
