//! The small words that give a sentence its shape. All of them are written as `words::fold` gives
//! them. A word that is missing here leads to a question for a person, and not to a wrong verdict.

use std::collections::HashSet;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::words::Words;

/// Whether a word is in a constant list of words, which are separated by spaces.
macro_rules! is_in {
    ($list:expr, $word:expr $(,)?) => {{
        static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| $list.split(' ').collect());
        WORDS.contains($word)
    }};
}

pub fn is_article(word: &str) -> bool {
    matches!(word, "a" | "an" | "the")
}

pub fn is_negation(word: &str) -> bool {
    is_in!("not no non never nobody neither nor não nicht kein keine pas niet geen не 不 非", word)
}

/// A form of "to be", which joins a label to its value.
pub fn is_copula(word: &str) -> bool {
    is_in!("is are was were be equals equal es é ist est è 是", word)
}

pub fn is_preposition(word: &str) -> bool {
    is_in!(
        "of to in on at for by from per with without after before including excluding plus",
        word
    )
}

/// A word that starts a new statement within a sentence.
pub fn starts_clause(word: &str) -> bool {
    is_in!("and but so because since therefore thus hence while which", word)
}

/// A word that shows that a clause is about something that is not the case here.
pub fn is_conditional(word: &str) -> bool {
    is_in!("if would than need needs next nearest previous last only which", word)
}

/// `Some(true)` for "yes", and `Some(false)` for "no".
pub fn truth(word: &str) -> Option<bool> {
    match word {
        "yes" | "true" => Some(true),
        "no" | "false" => Some(false),
        _ => None,
    }
}

/// What a program prints when a value is missing.
pub fn is_missing_value(word: &str) -> bool {
    matches!(word, "None" | "null" | "undefined" | "NaN" | "nan")
}

/// Whether a line may be an error message.
pub fn is_complaint(line: &str) -> bool {
    Words::of(line).has("error|invalid|not|cannot|must")
}

/// A word that labels any answer.
pub fn is_general_label(word: &str) -> bool {
    is_in!("result answer output", word)
}

/// Whether a word says what a clause is about.
pub fn is_content(word: &str) -> bool {
    const OTHERS: &str = "it its this that these your you my i we their them there here has have \
        had do does can will get got gets as or then all s number numbers value values about \
        approximately exactly really actually maybe perhaps wait sorry correction oops yes";
    let kinds =
        [is_article, is_negation, is_copula, is_preposition, starts_clause, is_general_label];
    word.starts_with(char::is_alphabetic)
        && !kinds.iter().any(|it| it(word))
        && !is_in!(OTHERS, word)
}

/// Whether two words name the same quantity, as "min", "minimum" and "smallest" do.
pub fn name_the_same(a: &str, b: &str) -> bool {
    let letters = |word| usual_name(word).nfd().filter(|c| !is_combining_mark(*c));
    let shared = letters(a).zip(letters(b)).take_while(|(a, b)| a == b).count();
    let (a, b) = (letters(a).count(), letters(b).count());
    let (short, long) = (a.min(b), a.max(b));
    // "perimetro" is "perimeter", "máximo" is "maximum", "vowel" is "vowels", and "temp" is
    // "temperature".
    shared == long
        || shared >= 6
        || shared == 5 && long <= 7
        || shared == short && (shared >= 4 || shared == 3 && long == 4)
}

fn usual_name(word: &str) -> &str {
    match word {
        "min" | "smallest" | "lowest" | "least" => "minimum",
        "max" | "largest" | "highest" | "greatest" | "biggest" => "maximum",
        "average" | "avg" => "mean",
        "sum" => "total",
        _ => word,
    }
}
