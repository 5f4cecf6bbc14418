//! The grammar of one line: which words belong to each of its numbers, and how the numbers are
//! joined.

use super::arithmetic::is_close;
use super::label::Label;
use super::mentions::{Form, Mention};
use crate::answers::grammar;
use crate::words::Token;

/// A slot is named after at most this many bytes before its number.
const MAX_SLOT_BYTES: usize = 120;
/// The `=` of a formula is looked for this far from each of its numbers.
const MAX_FORMULA_TOKENS: usize = 30;

/// One line that has numbers in it.
pub struct Sentence<'a> {
    pub tokens: &'a [Token<'a>],
    /// The indexes of the tokens that are numbers.
    pub places: &'a [usize],
}

/// How a number is joined to the one before it.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// It starts a statement of its own.
    None,
    /// "2, 3 and 5"
    List,
    /// "20/100" or "20 out of 100"
    Denominator,
    /// "side 7 is 49"
    Result,
}

impl Sentence<'_> {
    /// The tokens between a number and the one before it.
    fn gap(&self, nth: usize) -> Vec<&str> {
        let start = nth.checked_sub(1).map_or(0, |before| self.places[before] + 1);
        let end = self.places.get(nth).copied().unwrap_or(self.tokens.len());
        self.tokens[start..end].iter().map(|it| it.text).collect()
    }

    fn touches_previous(&self, at: usize) -> bool {
        at > 0
            && self.tokens.get(at).is_some_and(|it| it.span.start == self.tokens[at - 1].span.end)
    }

    fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |it| it.text)
    }

    /// The 8 of "8-slice".
    fn starts_compound(&self, at: usize) -> bool {
        self.text(at + 1) == "-"
            && self.touches_previous(at + 1)
            && self.touches_previous(at + 2)
            && self.tokens[at + 2].is_word()
    }

    pub fn is_menu_item(&self, at: usize) -> bool {
        let is_mark = |it: &&Token| matches!(it.text, "." | ")" | ":" | "]" | "=" | ">" | "-");
        let marks = self.tokens[at + 1..].iter().take_while(is_mark).count();
        let has_name = self.tokens.get(at + 1 + marks).is_some_and(Token::is_word);
        marks > 0 && has_name && (at == 0 || self.text(at + 1) != ".")
    }

    fn opens_range(&self, nth: usize) -> bool {
        let closes = |&at: &usize| matches!(self.text(at + 1), ")" | "]" | ":" | "?");
        self.places.get(nth + 1).is_some_and(closes)
            && matches!(self.gap(nth + 1)[..], ["-"] | [".", "."] | ["to"])
    }

    fn link(&self, nth: usize, is_complete: bool) -> Link {
        if nth == 0 {
            return Link::None;
        }
        let (gap, at) = (self.gap(nth), self.places[nth]);
        let is_separator = |it: &&str| {
            matches!(*it, "and" | "or" | "x")
                || !it.starts_with(char::is_alphabetic) && !"=:()".contains(it)
        };
        match gap[..] {
            ["/"] | ["of"] | ["out", "of"] => Link::Denominator,
            [":"] if self.touches_previous(at) => Link::List,
            _ if gap == ["]"] || self.starts_compound(at) => Link::None,
            // "3. 42" and "#3 42" are items of a numbered list.
            ["."] if self.places[nth - 1] == 0 => Link::Result,
            [] if self.places[nth - 1] == 1 && self.text(0) == "#" => Link::Result,
            _ if gap.iter().all(is_separator) || self.continues_formula(nth) => Link::List,
            [.., "="] | [.., "=", "$" | "€" | "£"] if self.continues_formula(nth - 1) => {
                Link::Result
            }
            [.., name, "=" | ":"]
                if is_complete && name.len() == 1 && name != ")" && name != "%" =>
            {
                Link::None
            }
            _ if gap.iter().any(|it| ends_clause(it)) || !ends_with_connector(&gap) => Link::None,
            _ if is_complete && gap.iter().any(|it| grammar::is_content(it)) => Link::None,
            _ if is_complete && gap.last() != Some(&"=") && !gap.contains(&"=") => Link::None,
            _ => Link::Result,
        }
    }

    /// Whether the number follows an operator in a formula such as "980 regular + 220 extra = 1200".
    fn continues_formula(&self, nth: usize) -> bool {
        let gap = self.gap(nth);
        let last = gap.iter().rfind(|it| !is_currency(it));
        let mut rest = self.tokens[self.places[nth]..].iter().take(MAX_FORMULA_TOKENS);
        nth > 0
            && gap.len() <= 4
            && last.is_some_and(|it| is_operator(it) || matches!(*it, "-" | "/"))
            && rest.any(|it| it.text == "=")
    }

    /// The links of all the numbers.
    fn links(&self) -> Vec<Link> {
        let mut is_complete = false;
        let link = |nth| {
            let link = self.link(nth, is_complete);
            if matches!(link, Link::None | Link::Result) {
                is_complete = ends_with_connector(&self.gap(nth));
            }
            link
        };
        (0..self.places.len()).map(link).collect()
    }

    /// Cuts the words between two numbers into those of the first and those of the second.
    fn share(&self, nth: usize, link: Link) -> (Vec<&str>, Vec<&str>) {
        let mut gap = self.gap(nth);
        let is_last = nth == self.places.len();
        let has_final_unit =
            self.tokens[self.places[self.places.len() - 1]..].iter().take(3).any(Token::is_word);
        let words = gap.iter().filter(|it| it.starts_with(char::is_alphabetic)).count();
        // The `x` of "3 x dime" is no word.
        let first_word =
            gap.iter().position(|it| it.starts_with(char::is_alphabetic) && *it != "x");
        let after_unit =
            first_word.filter(|&at| grammar::is_content(gap[at])).map_or(0, |at| at + 1);
        let cut = match gap.iter().position(|it| ends_clause(it) || matches!(*it, "(" | ")")) {
            _ if nth == 0 => 0,
            Some(end) if link != Link::Result => end,
            _ if is_last => gap.len(),
            _ if link == Link::Result && gap.last() != Some(&":") => after_unit,
            // "8 steps to reach 1"
            _ if words > 1
                && gap
                    .get(after_unit)
                    .is_some_and(|it| *it != "of" && grammar::is_preposition(it)) =>
            {
                after_unit
            }
            _ if has_final_unit && (words > 1 || !ends_with_connector(&gap)) => after_unit,
            _ => 0,
        };
        let second = gap.split_off(cut);
        (gap, second)
    }

    pub fn mentions(&self, line: usize, heading: &str) -> Vec<Mention> {
        let links = self.links();
        let mut found: Vec<Mention> = Vec::new();
        // The first number of the list or the formula that is being read, and the label before it.
        let (mut first, mut subject) = (0, Label::of(heading));
        let mut lead = heading.trim().to_owned();
        let mut depth = 0usize;
        for (nth, (&at, &link)) in self.places.iter().zip(&links).enumerate() {
            for token in self.gap(nth) {
                depth =
                    (depth + usize::from(token == "(")).saturating_sub(usize::from(token == ")"));
            }
            let before = self.share(nth, link).1;
            let after = self.share(nth + 1, links.get(nth + 1).copied().unwrap_or(Link::None)).0;
            let before = last_clause(&before);
            let (own, unit) = (Label::from_words(before), Label::from_words(&after));
            match link {
                Link::None if nth > 0 || !before.is_empty() => {
                    let is_nameless = own.is_empty() && (unit.is_empty() || before == ["to"]);
                    let continues = nth > 0 && is_nameless && depth == 0;
                    subject = if continues || nth == 0 && own.is_empty() { subject } else { own };
                    (first, lead) = (nth, before.join(" "));
                }
                Link::Result => {
                    let rest = if subject.is_empty() || before.last() == Some(&":") {
                        own
                    } else {
                        Label::default()
                    };
                    subject = subject.joined(&rest);
                    found[first..].iter_mut().for_each(|it| it.form = it.form.or(Form::Operand));
                    first = nth;
                    lead = format!("{} # {}", end_of(&lead), self.gap(nth).join(" "));
                }
                _ => {}
            }
            let unit_word = after.iter().find(|it| grammar::is_content(it) || **it == "%");
            let slot = match link {
                Link::List => found[nth - 1].slot.clone(),
                Link::Denominator => format!("{}/", end_of(&found[nth - 1].slot)).into(),
                _ => {
                    format!("{} #{}", end_of(&lead), unit_word.unwrap_or(&"").trim_end_matches('s'))
                        .into()
                }
            };
            found.push(Mention {
                number: self.tokens[at].number.clone().expect("it is a number"),
                line,
                slot,
                row: match link {
                    Link::Result => Some(found[nth - 1].number.identity()),
                    Link::List => found[nth - 1].row,
                    _ => found.first().map(|first| first.number.identity()),
                },
                label: subject.joined(&unit).into(),
                form: self.form(nth, link),
                is_computed_from: nth + 1 < links.len() && self.continues_formula(nth + 1),
                is_false_result: self.is_false_result(nth),
                in_brackets: depth > 0,
                is_money: is_currency(self.text(at.wrapping_sub(1))),
                ends_clause: after.len() <= 3
                    && !after.first().is_some_and(|it| grammar::is_preposition(it)),
            });
        }
        found
    }

    /// Whether the line starts like "3 x 0 = 3", and this is its third number.
    fn is_false_result(&self, nth: usize) -> bool {
        let value =
            |nth: usize| self.tokens[self.places[nth]].number.as_ref().map_or(0.0, |it| it.value);
        nth == 2
            && self.gap(2) == ["="]
            && match self.gap(1)[..] {
                ["x" | "*" | "×"] => !is_close(value(0) * value(1), value(2)),
                ["+"] => !is_close(value(0) + value(1), value(2)),
                _ => false,
            }
    }

    fn form(&self, nth: usize, link: Link) -> Form {
        let at = self.places[nth];
        let is_number = |at: usize| self.tokens.get(at).is_some_and(|it| it.number.is_some());
        let in_formula = is_operator(self.text(at + 1)) && is_number(at + 2)
            || at > 1
                && is_operator(self.text(at - 1))
                && (is_number(at - 2) || self.touches_previous(at));
        let is_instruction = matches!(self.text(at.wrapping_sub(1)), "press" | "enter" | "type");
        if is_instruction || self.opens_range(nth) || nth > 0 && self.opens_range(nth - 1) {
            Form::Menu
        } else if link == Link::Denominator || in_formula {
            Form::Operand
        } else if self.touches_previous(at)
            && self.text(at - 1).ends_with(|c: char| c.is_ascii_alphabetic() || c == '#')
        {
            Form::Attached
        } else {
            Form::Plain
        }
    }
}

fn is_currency(token: &str) -> bool {
    matches!(token, "$" | "€" | "£")
}

fn is_operator(token: &str) -> bool {
    matches!(token, "+" | "*" | "x" | "×" | "^" | "÷")
}

fn ends_clause(token: &str) -> bool {
    matches!(token, "," | ";" | "." | "!" | "?" | "|") || grammar::starts_clause(token)
}

/// Whether the last word or sign, apart from a currency, is one such as "is", "=" or ":".
fn ends_with_connector(gap: &[&str]) -> bool {
    let is_connector = |it: &str| matches!(it, ":" | "=" | ">" | "→") || grammar::is_copula(it);
    let last = gap
        .iter()
        .rfind(|it| is_connector(it) || grammar::is_content(it) || grammar::is_preposition(it));
    last.is_some_and(|it| is_connector(it))
}

/// The tokens from the start of the last clause that has a label in it. Dots that only lead the
/// eye to the number are left out, since their count changes from run to run.
fn last_clause<'a, 'b>(tokens: &'a [&'b str]) -> &'a [&'b str] {
    let is_padding = |it: &&&str| matches!(**it, "." | "-" | "_" | "*" | "|");
    let tokens = &tokens[..tokens.len() - tokens.iter().rev().take_while(is_padding).count()];
    let is_label = |it: &&str| grammar::is_content(it) || grammar::is_general_label(it);
    let last_word = tokens.iter().rposition(is_label).unwrap_or(0);
    let is_boundary = |it: &&str| ends_clause(it) || matches!(*it, ":" | ">");
    &tokens[tokens[..last_word].iter().rposition(is_boundary).map_or(0, |at| at + 1)..]
}

pub fn end_of(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_SLOT_BYTES))..]
}
