//! Finds every bound that a text mentions, whether or not the student gives it as the answer.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::growth::{Growth, MAX_EXPRESSION_BYTES};
use super::notation::regex;

/// The maximum number of characters between a bound's brackets.
const MAX_BOUND_CHARS: usize = 100;

#[derive(Clone, Debug)]
pub struct Mention {
    pub span: Range<usize>,
    /// `None` if the expression cannot be parsed.
    pub growth: Option<Growth>,
}

/// Returns the bounds that are written with an O or a Θ, in order.
pub fn formal(text: &str) -> Vec<Mention> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        let spoken = r"(?i:big[- ]?(?:oh?|theta|Θ)|order|theta)(?: of)?|[OΘ] of";
        regex(&format!(
            r"(?:^|[^A-Za-z\d.]|\.\B|[a-z]\.)(?:((?:[OoΘ0]|(?i:big[- ]?oh?|theta)) ?[(\[{{])|((?:{spoken}|[OΘ])\b ?|[OΘ]√))"
        ))
    });
    let mut mentions = Vec::new();
    let mut from = 0;
    while let Some(found) = START.captures_at(text, from) {
        let start = found.get(1).or(found.get(2)).expect("one of them matched");
        let mention = match found.get(1) {
            Some(_) => bracketed(text, start.range()),
            None => {
                let after = start.end()
                    - if start.as_str().ends_with('√') { '√'.len_utf8() } else { 0 };
                expression_at(text, after)
                    .map(|it| Mention { span: start.start()..it.span.end, ..it })
            }
        };
        from = mention.as_ref().map_or(start.start() + 1, |mention| mention.span.end);
        from = (from..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len());
        mentions.extend(mention);
    }
    mentions
}

/// Reads the bound that starts with `opening`, such as `O(`, up to its closing bracket.
fn bracketed(text: &str, opening: Range<usize>) -> Option<Mention> {
    let mut depth = 1;
    let closing = text[opening.end..].char_indices().take(MAX_BOUND_CHARS).find(|(_, c)| {
        depth += i32::from("([{".contains(*c)) - i32::from(")]}".contains(*c));
        depth == 0
    });
    let Some((length, _)) = closing else {
        // `O(sqrt(n)` lacks a bracket, but its meaning is clear if the line ends there.
        let rest = short_first_line(&text[opening.end..]).unwrap_or_default();
        let growth = Growth::parse(rest.trim_end_matches(['.', ' ']));
        let end = opening.end + if growth.is_some() { rest.trim_end().len() } else { 0 };
        return Some(Mention { span: opening.start..end, growth });
    };
    let inner = &text[opening.end..opening.end + length];
    let span = opening.start..opening.end + length + 1;
    let growth = Growth::parse(inner);
    // A zero or a lowercase o before a bracket is usually not a bound, and `O(...)` is a
    // placeholder that the student did not fill in.
    let is_something_else = text[opening.start..].starts_with(['0', 'o'])
        && (growth.is_none() || text[opening.start + 1..].starts_with(' '));
    let is_placeholder = inner.chars().all(|c| " ._?".contains(c));
    // `O(n)^(1/2)` must not be read as O(n).
    let growth = growth.filter(|_| !text[span.end..].starts_with('^'));
    (!is_something_else && !is_placeholder).then_some(Mention { span, growth })
}

/// Returns the first line, unless it is too long to be an expression. The search stops as soon as
/// the line is too long, so that a line with many bounds is not read again for each of them.
fn short_first_line(text: &str) -> Option<&str> {
    let is_excess = |at: usize, c: char| at >= MAX_EXPRESSION_BYTES && c != '.' && c != ' ';
    match text.char_indices().find(|&(at, c)| c == '\n' || is_excess(at, c)) {
        Some((end, c)) => (c == '\n').then(|| &text[..end]),
        None => Some(text),
    }
}

/// Finds the longest sequence of words at `start` that is an expression in n.
fn expression_at(text: &str, start: usize) -> Option<Mention> {
    let line = text[start..].char_indices().take(MAX_BOUND_CHARS).take_while(|(_, c)| *c != '\n');
    let ends: Vec<usize> = line.map(|(at, c)| start + at + c.len_utf8()).collect();
    ends.into_iter().rev().find_map(|end| {
        let (words, rest) = (&text[start..end], &text[end..]);
        let whole = words.ends_with(['n', 'N', ')', '}']) || words.ends_with(char::is_numeric);
        let continues = rest.starts_with(char::is_alphanumeric)
            || rest.trim_start_matches(' ').starts_with(['^', '/', '*', '+', '(', '_', '√'])
                && !rest.starts_with(" (");
        let growth =
            (whole && !continues && words.contains(['n', 'N'])).then(|| Growth::parse(words))??;
        Some(Mention { span: start..end, growth: Some(growth) })
    })
}

/// Returns the bounds that are written without an O, such as `logarithmic time`, or `log n` when it
/// is the whole answer.
pub fn informal(text: &str) -> Vec<Mention> {
    static ANSWER: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?i)\A[\s|:=→–—-]*|\b(?:answer|bound|complexity|big[- ]?o|runtime|running time)(?: is|\s*[:=])\s*",
        )
    });
    static ENDS: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"\A(?: *(?:[\n\t|,;:–—]|\.(?:\s|\z)|\z)| +(?:- |\(|because|since|time\b))")
    });
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        let after = r"(?:[ -]time\b| in n\b| *(?:[.,;:|\n]|\z)| because| since)";
        regex(&format!(
            r"(?i)(?:\A[\s|]*|\b(?:is|in|takes|it's|so) |: )(constant|logarithmic|linear|quadratic){after}"
        ))
    });
    let bare = ANSWER.find_iter(text).filter_map(|lead| expression_at(text, lead.end()));
    let mut mentions: Vec<Mention> =
        bare.filter(|it| ENDS.is_match(&text[it.span.end..])).collect();
    if mentions.is_empty() {
        mentions.extend(WORD.captures_iter(text).filter_map(|found| found.get(1)).map(|word| {
            let expression = match word.as_str().to_lowercase().as_str() {
                "constant" => "1",
                "logarithmic" => "log n",
                "linear" => "n",
                _ => "n^2",
            };
            Mention { span: word.range(), growth: Growth::parse(expression) }
        }));
    }
    mentions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_short_line_is_searched_for_the_end_of_an_unclosed_bound() {
        let longest = "n".repeat(MAX_EXPRESSION_BYTES);
        assert_eq!(short_first_line(&format!("{longest} .\nn")), Some(&*format!("{longest} .")));
        assert_eq!(short_first_line(&format!("{longest}n\nn")), None);
    }

    #[test]
    fn of_many_unclosed_bounds_on_one_line_only_the_last_is_read() {
        let mut mentions = formal(&format!("{}n", " O(".repeat(2000)));
        assert_eq!(mentions.pop().unwrap().growth, Growth::parse("n"));
        assert!(mentions.len() >= 1000 && mentions.iter().all(|it| it.growth.is_none()));
    }
}
