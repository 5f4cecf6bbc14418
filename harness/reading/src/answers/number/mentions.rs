//! The numbers of one reply, each with its label and its part in the sentence.

use std::collections::HashSet;
use std::rc::Rc;

use super::label::Label;
use super::masked;
use super::sentence::{Sentence, end_of};
use crate::numbers::{Notation, Number};
use crate::reply::Reply;
use crate::words::{self, Token};

#[derive(Clone, Debug)]
pub struct Mention {
    pub number: Number,
    /// The index of its line in the reply.
    pub line: usize,
    /// The words that lead up to it, and the word after it. The same slot holds the same quantity
    /// in every run, and the members of a list share one.
    pub slot: Rc<str>,
    /// The number before it in its clause, such as the 2 of "Year 2: 105".
    pub row: Option<u64>,
    pub label: Rc<Label>,
    pub form: Form,
    /// An operator follows it, and then a result.
    pub is_computed_from: bool,
    /// It follows an `=` whose left side comes to something else.
    pub is_false_result: bool,
    pub in_brackets: bool,
    pub is_money: bool,
    /// At most a unit follows it in its clause, and not "to quit".
    pub ends_clause: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Plain,
    /// It leads up to another number, as in "7 x 7 = 49", or it is the 100 of "20/100".
    Operand,
    /// It is joined to a word, as in "CS101" or "cm2".
    Attached,
    /// It numbers an item of a menu, or bounds a range such as "(1-4)".
    Menu,
}

pub fn mentions(reply: &Reply, notation: Notation) -> Vec<Mention> {
    let mut found = Vec::new();
    let mut items = Vec::new();
    let mut heading = String::new();
    let is_menu = |line: &&String| ["1 ", "2 ", "3 "].iter().all(|item| line.contains(item));
    let earlier: HashSet<_> = reply.earlier.iter().filter(is_menu).map(|it| masked(it)).collect();
    for (index, line) in reply.lines.iter().enumerate() {
        // The decimals of a number and the letters of a word survive this, and "m²" stays a word.
        let text = line.text.to_lowercase().replace(['²', '³'], "");
        let tokens = words::tokens(&text, notation);
        let places: Vec<_> = (0..tokens.len()).filter(|&at| tokens[at].number.is_some()).collect();
        if places.is_empty() {
            if line.is_new() && tokens.iter().any(Token::is_word) {
                heading = text;
            }
            continue;
        }
        let sentence = Sentence { tokens: &tokens, places: &places };
        // A menu that has a changing status in it, and no marks: "[stock 32] 1 add, 2 sell".
        let was_shown = places.len() > 2 && earlier.contains(&masked(&line.text));
        let is_unmarked_item = |at: usize| {
            let is_digit = tokens[at].text.len() == 1;
            was_shown && is_digit && tokens.get(at + 1).is_some_and(Token::is_word)
        };
        let is_item =
            |nth: &usize| sentence.is_menu_item(places[*nth]) || is_unmarked_item(places[*nth]);
        items.extend((0..places.len()).filter(is_item).map(|nth| found.len() + nth));
        let has_words = tokens.iter().any(Token::is_word);
        if has_words {
            heading.clear();
        }
        let mut mentions = sentence.mentions(index, &heading);
        if !has_words {
            name_by_columns(&mut mentions, &heading);
        }
        found.extend(mentions);
    }
    let has_item = |text| items.iter().any(|&at| found[at].number.text == text);
    let is_menu = has_item("1") && has_item("2");
    for at in items {
        if is_menu || reply.lines[found[at].line].is_repeated {
            found[at].form = Form::Menu;
        }
    }
    found
}

/// Under the heading of a table, each number has the name of its column.
fn name_by_columns(row: &mut [Mention], heading: &str) {
    let names = heading.split(['\t', '|', '│']).flat_map(|it| it.split("  ")).map(str::trim);
    let names: Vec<_> = names.filter(|it| !it.is_empty()).take(row.len() + 1).collect();
    if names.len() != row.len() || names.len() < 2 {
        return;
    }
    let first = row[0].number.identity();
    for (nth, (mention, name)) in row.iter_mut().zip(names).enumerate() {
        mention.label = Label::of(name).into();
        mention.slot = format!("{} #", end_of(name)).into();
        mention.row = (nth > 0).then_some(first);
    }
}

impl Form {
    pub fn or(self, other: Form) -> Form {
        if self == Form::Plain { other } else { self }
    }
}
