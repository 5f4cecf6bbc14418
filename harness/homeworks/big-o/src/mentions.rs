//! Finds the bounds that a text mentions, whatever it says of them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::growth::Growth;
use super::notation::regex;

/// The most characters between a bound's brackets.
const LONGEST: usize = 100;

#[derive(Clone, Debug)]
pub struct Mention {
    pub span: Range<usize>,
    /// `None` if it cannot be read.
    pub growth: Option<Growth>,
}

/// The bounds that are written with an O or a Θ, in order.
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

fn bracketed(text: &str, opening: Range<usize>) -> Option<Mention> {
    let mut depth = 1;
    let closing = text[opening.end..].char_indices().take(LONGEST).find(|(_, c)| {
        depth += i32::from("([{".contains(*c)) - i32::from(")]}".contains(*c));
        depth == 0
    });
    let Some((length, _)) = closing else {
        // `O(sqrt(n)` lacks a bracket, and is plain all the same if the line ends there.
        let rest = text[opening.end..].lines().next().unwrap_or_default();
        let growth = Growth::parse(rest.trim_end_matches(['.', ' ']));
        let end = opening.end + if growth.is_some() { rest.trim_end().len() } else { 0 };
        return Some(Mention { span: opening.start..end, growth });
    };
    let inner = &text[opening.end..opening.end + length];
    let span = opening.start..opening.end + length + 1;
    let growth = Growth::parse(inner);
    // A zero or a small o before a bracket is mostly something else, and `O(...)` is a blank.
    let doubtful = text[opening.start..].starts_with(['0', 'o'])
        && (growth.is_none() || text[opening.start + 1..].starts_with(' '));
    let blank = inner.chars().all(|c| " ._?".contains(c));
    // `O(n)^(1/2)` is no O(n).
    let growth = growth.filter(|_| !text[span.end..].starts_with('^'));
    (!doubtful && !blank).then_some(Mention { span, growth })
}

/// The longest run of words at `start` that is an expression in n.
fn expression_at(text: &str, start: usize) -> Option<Mention> {
    let line = text[start..].char_indices().take(LONGEST).take_while(|(_, c)| *c != '\n');
    let ends: Vec<usize> = line.map(|(at, c)| start + at + c.len_utf8()).collect();
    ends.into_iter().rev().find_map(|end| {
        let (words, rest) = (&text[start..end], &text[end..]);
        let whole = words.ends_with(['n', 'N', ')', '}']) || words.ends_with(char::is_numeric);
        let goes_on = rest.starts_with(char::is_alphanumeric)
            || rest.trim_start_matches(' ').starts_with(['^', '/', '*', '+', '(', '_', '√'])
                && !rest.starts_with(" (");
        let growth =
            (whole && !goes_on && words.contains(['n', 'N'])).then(|| Growth::parse(words))??;
        Some(Mention { span: start..end, growth: Some(growth) })
    })
}

/// The bounds with no O: `log n` as all of an answer, or `logarithmic time`.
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
