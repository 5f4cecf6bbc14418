//! Wording, with letter case, spacing and punctuation set aside.

/// The letters of a text, in lower case.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

/// Whether the phrase stands in the text by itself. Other sentences may share its line, but
/// more words in the same sentence make it another phrase.
pub fn says(text: &str, phrase: &str) -> bool {
    let (text, breaks) = squashed(text);
    let (phrase, _) = squashed(phrase);
    let starts = |at: &usize| text[*at..].starts_with(&phrase);
    phrase.is_empty()
        || breaks
            .iter()
            .copied()
            .filter(starts)
            .any(|at| breaks.binary_search(&(at + phrase.len())).is_ok())
}

/// The letters and digits, and the places among them where a sentence may start or end.
fn squashed(text: &str) -> (String, Vec<usize>) {
    let mut kept = String::new();
    let mut breaks = vec![0];
    for c in text.chars() {
        if c.is_alphanumeric() {
            kept.extend(c.to_lowercase());
        } else if !matches!(c, ' ' | '\t' | '\'') && breaks.last() != Some(&kept.len()) {
            breaks.push(kept.len());
        }
    }
    breaks.push(kept.len());
    (kept, breaks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_of_the_sentence_count() {
        let phrase = "Is it in the list above? (yes or no): ";
        assert!(says("Round 2: IS IT in the list above\n[yes  or no]", phrase));
        assert!(!says("Is it in the list above? (yes/no)", phrase));
        assert!(!says("Tell me is it in the list above? (yes or no)", phrase));
        assert!(!says("Think of a number between 1 and 2555", "a number between 1 and 255"));
    }
}
