//! Text as whole words, with letter case, spacing and punctuation set aside.

use std::sync::LazyLock;

use regex::Regex;

/// A number with its sign and decimals, a word, or a symbol that is not mere punctuation.
/// Scripts that are written without blanks count each character as a word.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let unspaced = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]";
    Regex::new(&format!(
        r#"(?:\B-)?[0-9]+(?:\.[0-9]+)?|[[\pL\pM]--{unspaced}]+|\b-\b|[^\s.,:;!?'"‘’“”…]"#
    ))
    .expect("a valid pattern")
});

/// Each token stands between blanks, so that a search for one finds no part of another.
#[derive(Clone, Debug, PartialEq)]
pub struct Words(String);

impl Words {
    pub fn of(text: &str) -> Words {
        let text = text.to_lowercase().replace(['\'', '’'], "");
        let hyphen = |token: &regex::Match| {
            token.as_str() == "-" && text[..token.start()].ends_with(char::is_alphabetic)
        };
        let tokens = TOKEN.find_iter(&text).filter(|token| !hyphen(token));
        Words(tokens.flat_map(|token| [" ", token.as_str(), " "]).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn holds(&self, other: &Words) -> bool {
        self.0.contains(&other.0)
    }

    /// With a gap wherever the other words stood.
    pub fn without(&self, other: &Words) -> Words {
        Words(self.0.replace(&other.0, "."))
    }
}

#[cfg(test)]
mod tests {
    use super::Words;

    fn holds(output: &str, text: &str) -> bool {
        Words::of(output).holds(&Words::of(text))
    }

    #[test]
    fn case_spacing_and_punctuation_are_free() {
        assert!(holds("Sorry:  INSUFFICIENT\nfunds!", "insufficient funds."));
        assert!(holds("You can’t", "you can't"));
        assert!(holds("3+4=7", "3 + 4 = 7"));
        assert!(holds("a leap-year", "leap year"));
        assert!(holds("答案是正确的", "正确"));
    }

    #[test]
    fn a_part_of_a_word_or_number_is_not_it() {
        for (output, text) in
            [("invalid", "valid"), ("164", "64"), ("is -5", "5"), ("1.5", "5"), ("3 - 4", "3 + 4")]
        {
            assert!(!holds(output, text), "{output}");
        }
    }
}
