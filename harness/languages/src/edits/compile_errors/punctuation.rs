//! Proposes to add, remove or replace a sign near a compile error.

use super::{Failure, Rank};
use crate::edits::Change;
use crate::edits::fixes::{Fix, SlipKind};

const BRACKETS: [(&str, &str); 2] = [("(", ")"), ("[", "]")];
/// What was typed, and what may have been meant.
const CONFUSED: [(&str, &str); 16] = [
    (",", ";"),
    (";", ","),
    (":", ";"),
    (";", ":"),
    (".", ","),
    (".", ";"),
    (",", "."),
    ("}", ")"),
    ("]", ")"),
    (")", "]"),
    (")", "}"),
    ("%", "&"),
    ("=<", "<="),
    ("=>", ">="),
    ("=!", "!="),
    ("<>", "!="),
];
/// Operators of other languages. A student who writes one writes it everywhere.
const FOREIGN: [(&str, &str); 3] = [("and", "&&"), ("or", "||"), ("not", "!")];
/// A bracket, and the digits that its key gives without Shift on common keyboards.
const UNSHIFTED: [(&str, [char; 2]); 2] = [("(", ['8', '9']), (")", ['9', '0'])];

impl Failure<'_> {
    /// Proposes to correct a slip in all the places where it was made.
    pub(super) fn repeated_signs(&mut self) {
        for (typed, meant) in CONFUSED.into_iter().chain(FOREIGN) {
            let is_foreign = FOREIGN.contains(&(typed, meant));
            let places = self.tokens.iter().filter(|token| token.text == typed);
            let in_line = places.clone().filter(|token| token.line == self.line).count();
            if in_line > usize::from(!is_foreign) {
                let places = places.filter(|token| is_foreign || token.line == self.line);
                let changes = places.map(|token| Change::new(token.bytes.clone(), meant)).collect();
                let mistake = format!("`{typed}` where `{meant}` is needed");
                self.proposals.push((Rank::Likely, Fix::new(changes, SlipKind::Syntax, mistake)));
            }
        }
    }

    pub(super) fn punctuation(&mut self) {
        let (tokens, lines) = (self.tokens.clone(), self.suspect_lines());
        let count = |sign| tokens.iter().filter(|token| token.text == sign).count();
        let pairs = BRACKETS.into_iter().flat_map(|(open, close)| [(open, close), (close, open)]);
        let (lacking, surplus): (Vec<_>, Vec<_>) =
            pairs.filter(|(it, other)| count(*it) < count(*other)).unzip();
        // A closing bracket is most often missing at the end.
        let near = lines.iter().flat_map(|line| {
            tokens.iter().enumerate().rev().filter(move |(_, token)| token.line == *line)
        });
        for (index, token) in near {
            let ends_line = tokens.get(index + 1).is_none_or(|next| next.line > token.line);
            let (start, end) = (token.bytes.start, token.bytes.end);
            let is_sign = !token.text.contains(|c: char| c.is_ascii_alphanumeric() || c == '"');
            for (typed, meant) in CONFUSED {
                if is_sign && self.text[start..].starts_with(typed) {
                    let mistake = format!("`{typed}` where `{meant}` is needed");
                    let rank =
                        if ends_line || typed.len() > 1 { Rank::Likely } else { Rank::Possible };
                    self.propose(rank, start..start + typed.len(), meant, mistake);
                }
            }
            for (bracket, digits) in UNSHIFTED {
                let is_number = token.text.parse::<f64>().is_ok();
                if lacking.contains(&bracket) && token.text.ends_with(digits) {
                    let is_blamed = self.blamed_names().contains(&token.text);
                    let rank = if is_blamed && !is_number { Rank::Certain } else { Rank::Unlikely };
                    self.propose(rank, end - 1..end, bracket, format!("a missing `{bracket}`"));
                }
            }
            if !is_sign && token.text.len() <= 2 {
                let starts_line = index == 0 || tokens[index - 1].line < token.line;
                let is_stray = starts_line && token.text.parse::<u8>().is_ok();
                let rank = if is_stray { Rank::Certain } else { Rank::Unlikely };
                self.propose(rank, start..end, "", "a stray word");
            }
            for sign in lacking.iter().copied().chain([";", ":", ","]) {
                let rank = match sign {
                    _ if token.text == sign && !lacking.contains(&sign) => continue,
                    ";" | ":" if !ends_line => Rank::Unlikely,
                    "," if ends_line => Rank::Possible,
                    _ => Rank::Likely,
                };
                self.propose(rank, end..end, sign, format!("a missing `{sign}`"));
            }
            if is_sign {
                let rank =
                    if surplus.contains(&token.text) { Rank::Likely } else { Rank::Possible };
                let mistake = match token.text.len() <= 2 && token.text.is_ascii() {
                    true => format!("one `{}` too many", token.text),
                    false => "a stray character".to_owned(),
                };
                self.propose(rank, start..end, "", mistake);
            }
        }
    }

    /// This reads the text, because tokens mean little after a quotation mark that has no partner.
    pub(super) fn quotes(&mut self) {
        let Some(&(start, line)) = self.lines().get(self.line.wrapping_sub(1)) else { return };
        let straight =
            line.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace('\u{a0}', " ");
        if straight != line {
            let mistake = "a character from a word processor";
            self.propose(Rank::Certain, start..start + line.len(), &straight, mistake);
        }
        let is_unpaired = |quote: &&str| {
            (line.matches(quote).count() - line.matches(&format!("\\{quote}")).count()) % 2 == 1
        };
        let Some(quote) = ["\"", "'"].into_iter().find(is_unpaired) else { return };
        let (first, last) = (line.find(quote).unwrap_or(0), line.rfind(quote).unwrap_or(0));
        let closing = line.match_indices([',', ')', ';']).map(|(at, _)| at);
        let closing = closing.chain([line.trim_end().len()]).filter(|at| *at > last);
        let opening =
            line.match_indices(['(', '=']).map(|(at, _)| at + 1).filter(|at| *at <= first);
        for at in closing.chain(opening.rev()) {
            self.propose(Rank::Likely, start + at..start + at, quote, "a missing quotation mark");
        }
        for (at, _) in line.rmatch_indices(quote) {
            let mistake = "one quotation mark too many";
            self.propose(Rank::Possible, start + at..start + at + 1, "", mistake);
        }
    }
}
