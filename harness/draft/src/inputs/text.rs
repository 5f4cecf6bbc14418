//! Proposes a pattern for a text, from the values that it has in the examples.

use std::collections::BTreeSet;

/// These can follow any word. Other signs, such as quotes, have rules that examples do not show.
const PUNCTUATION: &str = ".,!?;:";
/// These are left out of generated words, but do not show a special form.
const WITHIN_WORDS: &str = "'-";
/// A word may always be this long.
const USUAL_WORD: usize = 8;
/// A line may always be this long. It fits the small buffers that tasks in C prescribe.
const USUAL_LINE: usize = 19;
const MAX_CHARS: usize = 60;

/// `None` if the texts have a form that random characters would break, as dates and formulas do.
pub fn pattern(seen: &[&str]) -> Option<String> {
    let filled: Vec<_> = seen.iter().copied().filter(|it| !it.is_empty()).collect();
    let chars: BTreeSet<char> = filled.iter().flat_map(|it| it.chars()).collect();
    let lengths = || filled.iter().map(|it| it.chars().count());
    let (shortest, longest) = (lengths().min()?, lengths().max()?);
    let signs: String = chars.iter().filter(|it| !it.is_alphanumeric() && **it != ' ').collect();
    let has_letters = chars.iter().any(char::is_ascii_alphabetic);
    let is_plain = |sign| PUNCTUATION.contains(sign) || WITHIN_WORDS.contains(sign);
    let is_roman = longest > 1 && chars.iter().all(|it| "IVXLCDM".contains(*it));
    let (letter, ending) = match letters(&filled, &chars) {
        _ if is_roman => return None,
        Some(letter) if signs.is_empty() || has_letters && signs.chars().all(is_plain) => {
            let ending: String = signs.chars().filter(|it| PUNCTUATION.contains(*it)).collect();
            (letter, if ending.is_empty() { ending } else { format!("[{ending}]?") })
        }
        None if longest > 1 && signs.is_ascii() && signs.len() == chars.len() => {
            (format!("[{}]", signs.chars().map(escaped).collect::<String>()), String::new())
        }
        _ => return None,
    };
    let words = filled.iter().map(|it| it.split_whitespace().count()).max()?;
    let is_number =
        !has_letters && signs.is_empty() && !filled.iter().any(|it| it.starts_with('0'));
    let pattern = if words > 1 {
        let words = words.clamp(3, 6);
        let room = (longest.clamp(USUAL_LINE, MAX_CHARS) + 1) / words - 1;
        let word = format!("{letter}{{1,{}}}{ending}", room - usize::from(!ending.is_empty()));
        format!("{word}( {word}){{0,{}}}", words - 1)
    } else if longest == 1 {
        letter
    } else {
        let is_fixed = shortest == longest && BTreeSet::from_iter(&filled).len() >= 3;
        let (min, max) =
            if is_fixed { (longest, longest) } else { (1, longest.clamp(USUAL_WORD, MAX_CHARS)) };
        match is_number {
            true if letter == "[01]" => format!("1[01]{{{},{}}}", min - 1, max - 1),
            true => format!("[1-9][0-9]{{{},{}}}", min - 1, max - 1),
            // Words of two letters are often nearly equal, or nearly the same backwards.
            false if !is_fixed && letter.starts_with("[a-z") => {
                format!("{letter}{{{min},{max}}}{ending}|[ab]{{1,6}}")
            }
            false => format!("{letter}{{{min},{max}}}{ending}"),
        }
    };
    Some(if filled.len() < seen.len() { format!("({pattern})?") } else { pattern })
}

/// The class of the letters and digits, if there are any.
fn letters(seen: &[&str], chars: &BTreeSet<char>) -> Option<String> {
    let used: String = chars.iter().filter(|it| it.is_ascii_alphanumeric()).collect();
    if used.is_empty() {
        return None;
    }
    if used == "01" || used == "ACGT" || used == "acgt" {
        return Some(format!("[{used}]"));
    }
    let is_hexadecimal = used.chars().all(|it| it.is_ascii_hexdigit())
        && seen.iter().any(|it| it.contains(|c: char| c.is_ascii_digit()));
    let (lower, upper) = if is_hexadecimal { ("a-f", "A-F") } else { ("a-z", "A-Z") };
    let classes = [('a'..='z', lower), ('A'..='Z', upper), ('0'..='9', "0-9")];
    let present =
        classes.into_iter().filter(|(range, _)| chars.iter().any(|it| range.contains(it)));
    Some(format!("[{}]", present.map(|(_, class)| class).collect::<String>()))
}

fn escaped(sign: char) -> String {
    if "[]\\^-&~".contains(sign) { format!("\\{sign}") } else { sign.to_string() }
}

#[cfg(test)]
mod tests {
    use super::pattern;

    #[test]
    fn a_pattern_uses_only_the_kinds_of_characters_that_the_examples_have() {
        for (seen, expected) in [
            (&["level", "hi"][..], "[a-z]{1,8}|[ab]{1,6}"),
            (&["x", "Q"], "[a-zA-Z]"),
            (&["", "abc"], "([a-z]{1,8}|[ab]{1,6})?"),
            (&["Hi there!"], "[a-zA-Z]{1,4}[!]?( [a-zA-Z]{1,4}[!]?){0,2}"),
            (&["12345678901234567890", "7"], "[1-9][0-9]{0,19}"),
            (&["1011"], "1[01]{0,7}"),
            (&["GATTACA"], "[ACGT]{1,8}"),
            (&["([])"], "[()\\[\\]]{1,8}"),
        ] {
            assert_eq!(pattern(seen).as_deref(), Some(expected));
        }
    }

    #[test]
    fn a_text_with_a_form_of_its_own_gets_no_pattern() {
        for seen in ["08:05", "3 + 4 - 1", "ann@example.org", "\"a\" \"b\"", "XIV", "+", "你好", ""]
        {
            assert_eq!(pattern(&[seen]), None, "{seen}");
        }
    }
}
