//! The right number is in the reply. This decides whether it is the program's answer, or whether
//! another number is.

use std::cell::LazyCell;

use super::arithmetic::is_close;
use super::label::Fit;
use super::mentions::Form;
use super::{Context, Doubt, Label, Numbers, Question, Reading, Role, Said, Wanted, masked};
use crate::answers::grammar;
use crate::numbers::{self, Notation};

/// Only this many other numbers, from the end of the reply, are weighed by their labels.
pub const MAX_RIVALS: usize = 64;

pub struct Contest<'a> {
    pub question: &'a Question<'a>,
    pub numbers: &'a Numbers<'a>,
    /// The index of the wanted number.
    pub nth: usize,
    /// The index of the right number in the reply.
    pub at: usize,
    /// The same place in the reply has the right number in every run, and those numbers differ.
    pub is_reliable: bool,
    pub context: &'a Context<'a>,
}

/// The right number and one other number.
struct Pair<'a> {
    rival: &'a Said,
    right_fit: Fit,
    rival_fit: Fit,
    /// The rival comes after the right number.
    is_later: bool,
    /// Only the right number is in brackets.
    is_side_remark: bool,
    /// The rival has a word or a currency that the right number lacks.
    has_own_name: bool,
}

impl Contest<'_> {
    pub fn right(&self) -> &Said {
        &self.numbers.said[self.at]
    }

    pub fn wanted(&self) -> &Wanted {
        &self.question.wanted[self.nth]
    }

    fn is_wanted_too(&self, said: &Said) -> bool {
        self.question.wanted.iter().chain(self.question.also_right).any(|it| it.is(said))
    }

    pub fn decide(&self) -> Reading {
        let right = self.right();
        let others = self.numbers.said.iter().enumerate().filter(|(_, it)| !self.wanted().is(it));
        let (alike, different): (Vec<_>, Vec<_>) =
            others.partition(|(_, it)| it.slot == right.slot && it.row == right.row);
        let may_compete = |(_, it): &&(usize, &Said)| match it.role {
            Role::Stated => !self.is_rounded_answer(it),
            Role::Constant => {
                it.form == Form::Plain
                    && it.ends_clause
                    && self.numbers.reply.lines[it.line].is_new()
            }
            Role::MaybeEcho => self.is_wanted_too(it),
            _ => false,
        };
        let names = LazyCell::new(|| self.names());
        let rivals = different.iter().rev().filter(may_compete).take(MAX_RIVALS);
        let by_label = rivals.map(|&(at, rival)| self.compare(at, rival, &names));
        Reading::worst(
            [self.in_the_same_words(&alike), self.then_no_value(), self.input_as_answer()]
                .into_iter()
                .chain(by_label),
        )
    }

    /// The names of the answer. The teacher's label is preferred if the program uses it. Call this
    /// only if the names matter, because the verdict then depends on the wording of the rule.
    fn names(&self) -> Vec<String> {
        let mut names = Label::of(&self.wanted().label).words;
        let siblings = self.question.wanted.iter().chain(self.question.also_right);
        let siblings: Vec<_> = siblings.filter(|it| it.label != self.wanted().label).collect();
        if !names.is_empty() && !siblings.is_empty() {
            let labels: Vec<_> = siblings.iter().map(|it| Label::of(&it.label)).collect();
            names.retain(|name| !labels.iter().any(|label| label.has(name)));
        } else if !self.numbers.said.iter().any(|it| it.label.has_any(&names)) {
            let rule = self.context.rule;
            let is_sure = |name: &String| rule.asks_for_output() || self.right().label.has(name);
            names.extend(rule.names().into_iter().filter(is_sure));
        }
        names
    }

    /// "2.67, or about 3"
    fn is_rounded_answer(&self, said: &Said) -> bool {
        let right = &self.right().number;
        right.value.fract() != 0.0
            && said.number.text.len() != right.text.len()
            && said.number.is(right, said.number.rounding().or(Some(0.5)))
    }

    fn in_the_same_words(&self, alike: &[(usize, &Said)]) -> Reading {
        let is_excused = |&&(at, said): &&(usize, &Said)| {
            self.is_wanted_too(said)
                || matches!(said.role, Role::Aside | Role::Standing)
                || at < self.at
                    && matches!(said.role, Role::Echo | Role::MaybeEcho)
                    && self.right().role == Role::Stated
                || at < self.at && said.role == Role::Echo
        };
        let rivals: Vec<_> = alike.iter().filter(|it| !is_excused(it)).collect();
        let Some(&&(last, rival)) = rivals.last() else {
            // Without labels, only the order shows which number answers which check.
            let is_late = |&(at, said): &(usize, &Said)| {
                at > self.at && self.question.wanted_earlier.iter().any(|it| it.is(said))
            };
            return match alike.iter().any(is_late) && self.right().label.is_empty() {
                true => Reading::Unclear(Doubt::SeveralAnswers),
                false => Reading::Right,
            };
        };
        let is_bare = self.right().label.is_empty();
        if last < self.at && rivals.len() == 1 && !is_bare && self.is_old_value(rival) {
            return Reading::Right;
        }
        let may_be_steps = last < self.at && rivals.len() > 1 && rival.line != self.right().line;
        let may_be_another_quantity = is_bare && !self.context.other_labels.is_empty();
        match may_be_steps || may_be_another_quantity {
            true => Reading::Unclear(Doubt::SeveralAnswers),
            false => Reading::TwoAnswers,
        }
    }

    /// Whether this is the balance before the change: it was shown earlier, or it differs from the
    /// answer by the last input.
    fn is_old_value(&self, said: &Said) -> bool {
        let change = (said.number.value - self.right().number.value).abs();
        let shows = |line: &String| {
            numbers::find(line, Notation::USUAL).iter().any(|it| it.number == said.number)
        };
        self.numbers.typed.last().is_some_and(|typed| is_close(typed.value.abs(), change))
            || self.numbers.reply.earlier.iter().any(shows)
    }

    /// "Area: 64", and then "Area: None".
    fn then_no_value(&self) -> Reading {
        let reply = self.numbers.reply;
        let answer = masked(&reply.lines[self.right().line].text);
        let replaced = |line: &str| {
            let mut words = line.split(|c: char| !c.is_alphabetic());
            let word = words.find(|word| grammar::is_missing_value(word))?;
            Some(masked(&line.replace(word, "0")))
        };
        match answer != "#"
            && reply.new_lines().any(|line| replaced(line).as_ref() == Some(&answer))
        {
            true => Reading::TwoAnswers,
            false => Reading::Right,
        }
    }

    /// An input is given as the result. It has the answer's label, or the right number only leads
    /// up to it, as in "84 years is 7 months", or in "50 + 10 = 60" and then "You owe: 50".
    fn input_as_answer(&self) -> Reading {
        let right = self.right();
        let names = LazyCell::new(|| self.names());
        let is_result = |it: &&Said| {
            let is_named =
                || (it.label.fit(&names), right.label.fit(&names)) == (Fit::Full, Fit::None);
            let follows_formula = right.label.is_empty() && right.row.is_some();
            it.role == Role::Echo
                && !self.is_wanted_too(it)
                && (it.form, it.in_brackets) == (Form::Plain, false)
                && match it.line == right.line {
                    true => right.form == Form::Operand && is_named(),
                    false => follows_formula && !it.label.is_empty() && it.row.is_none(),
                }
        };
        let label = Label::of(&self.wanted().label).words;
        let has_the_label = |it: &&Said| {
            let fits = (it.label.fit(&label), right.label.fit(&label));
            it.role == Role::Echo
                && it.form == Form::Plain
                && !self.is_wanted_too(it)
                && fits == (Fit::Full, Fit::None)
                && !right.label.is_empty()
        };
        let later = self.numbers.said[self.at + 1..].iter().take(MAX_RIVALS).find(is_result);
        match later.or_else(|| self.numbers.said.iter().take(MAX_RIVALS).find(has_the_label)) {
            Some(input) => Reading::Unclear(Doubt::Labels(self.numbers.wording([right, input]))),
            None => Reading::Right,
        }
    }

    /// Weighs the right number against one that has other words.
    fn compare(&self, at: usize, rival: &Said, names: &[String]) -> Reading {
        let right = self.right();
        let pair = Pair {
            rival,
            right_fit: right.label.fit(names),
            rival_fit: rival.label.fit(names),
            is_later: at > self.at,
            is_side_remark: right.in_brackets && !rival.in_brackets,
            has_own_name: rival.label.words.iter().any(|word| !right.label.has(word))
                || rival.is_money && !right.is_money && !right.label.is_empty(),
        };
        // "Net pay: 381.30 - 83.70 = 297.60"
        if right.is_computed_from
            && rival.line == right.line
            && pair.is_later
            && !pair.has_own_name
            && rival.form == Form::Plain
        {
            return Reading::Wrong;
        }
        if (pair.rival_fit, pair.right_fit) == (Fit::Full, Fit::None) && self.is_mislabelled(&pair)
        {
            return Reading::WrongLabel;
        }
        match self.is_something_else(&pair) {
            true => Reading::Right,
            false if !pair.has_own_name => Reading::Unclear(Doubt::SeveralAnswers),
            false => Reading::Unclear(Doubt::Labels(self.numbers.wording([right, rival]))),
        }
    }

    /// Whether the rival is plainly not the program's answer.
    fn is_something_else(&self, pair: &Pair) -> bool {
        let (right, rival) = (self.right(), pair.rival);
        let is_fixed_text = rival.role == Role::Constant
            && (pair.has_own_name || rival.in_brackets && self.is_reliable);
        if pair.rival_fit > pair.right_fit {
            let refines = pair.right_fit > Fit::None || right.label.is_refinement;
            let leads_up = !pair.is_later
                && !pair.is_side_remark
                && (refines || self.is_part_of_answer(rival));
            let is_named =
                |it: &Wanted| it.is(rival) && rival.label.has_any(&Label::of(&it.label).words);
            let is_other_answer = right.label.is_empty() && self.is_wanted_too(rival)
                || self.question.also_right.iter().any(is_named);
            return leads_up
                || pair.rival_fit == Fit::Partial && is_other_answer
                || is_fixed_text && self.is_reliable;
        }
        if self.is_wanted_too(rival) || is_fixed_text {
            return true;
        }
        if pair.right_fit > pair.rival_fit {
            return pair.has_own_name || !pair.is_later || rival.in_brackets;
        }
        if pair.is_side_remark || self.may_be_an_echo(pair) {
            return false;
        }
        if !pair.is_later {
            return rival.label != right.label || rival.row != right.row;
        }
        let is_explained =
            rival.in_brackets || self.is_made_of_inputs(rival) || self.is_part_of_answer(rival);
        pair.has_own_name && (is_explained || self.names_another_quantity(pair))
            || rival.in_brackets && rival.label.is_empty()
    }

    /// The right number was typed and has no fitting name, and the rival was computed.
    fn may_be_an_echo(&self, Pair { rival, right_fit, .. }: &Pair) -> bool {
        !matches!(self.right().role, Role::Stated | Role::Constant)
            && *right_fit == Fit::None
            && rival.role == Role::Stated
            && !rival.in_brackets
            && !self.is_made_of_inputs(rival)
    }

    /// "Cars parked", and then "Free spaces". A later "total" may correct the number before it.
    fn names_another_quantity(&self, Pair { rival, right_fit, .. }: &Pair) -> bool {
        let right = &self.right().label;
        let is_final = rival.label.is_general
            || rival.label.is_refinement
            || rival.label.has("total")
            || rival.label.has("final");
        let is_known = *right_fit > Fit::None || self.is_reliable && !right.is_empty() && !is_final;
        is_known && !rival.label.has_any(&right.words)
    }

    /// Another number has the answer's name. This says whether the right one surely does not.
    fn is_mislabelled(&self, pair: &Pair) -> bool {
        if pair.rival.role == Role::Constant && self.is_reliable {
            return false;
        }
        let label = &self.right().label;
        let siblings =
            self.question.wanted.iter().chain(self.question.also_right).map(|it| &it.label);
        let mut others = siblings.chain(self.context.other_labels).map(|it| Label::of(it).words);
        let is_something_else = others.any(|names| label.has_any(&names));
        if pair.is_side_remark && label.is_empty() {
            return false;
        }
        let is_input = matches!(self.right().role, Role::Echo | Role::MaybeEcho)
            || self.right().role == Role::Aside && !self.is_reliable;
        is_input
            || pair.is_side_remark
            || !label.words.is_empty()
                && !label.is_refinement
                && (pair.is_later || is_something_else || self.context.is_label_demanded)
    }
}
