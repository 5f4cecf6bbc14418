//! The right number is in the reply. This decides whether it is the program's answer, or whether
//! another number is.

use std::cell::LazyCell;

use super::label::Fit;
use super::mentions::Form;
use super::{Context, Doubt, Label, Numbers, Question, Reading, Role, Said, Wanted, masked};
use crate::answers::grammar;
use crate::numbers::{self, Notation};

/// Only this many other numbers, from the end of the reply, are weighed by their labels.
const MAX_RIVALS: usize = 64;

pub struct Contest<'a> {
    pub question: &'a Question<'a>,
    pub numbers: &'a Numbers<'a>,
    /// The index of the wanted number.
    pub nth: usize,
    /// The index of the right number in the reply.
    pub at: usize,
    pub context: &'a Context<'a>,
}

impl Contest<'_> {
    fn right(&self) -> &Said {
        &self.numbers.said[self.at]
    }

    fn wanted(&self) -> &Wanted {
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
            [self.in_the_same_words(&alike), self.then_no_value()].into_iter().chain(by_label),
        )
    }

    /// The names of the answer. The teacher's label is preferred if the program uses it.
    fn names(&self) -> Vec<String> {
        let mut names = Label::of(&self.wanted().label).words;
        let siblings = self.question.wanted.iter().chain(self.question.also_right);
        let siblings: Vec<_> = siblings.filter(|it| it.label != self.wanted().label).collect();
        if !names.is_empty() && !siblings.is_empty() {
            let labels: Vec<_> = siblings.iter().map(|it| Label::of(&it.label)).collect();
            names.retain(|name| !labels.iter().any(|label| label.has(name)));
        } else if !self.numbers.said.iter().any(|it| it.label.has_any(&names)) {
            names.extend(self.context.rule.names());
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
        let Some(&&(last, rival)) = rivals.last() else { return Reading::Right };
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

    /// Weighs the right number against one that has other words.
    fn compare(&self, at: usize, rival: &Said, names: &[String]) -> Reading {
        let right = self.right();
        let (right_fit, rival_fit) = (right.label.fit(names), rival.label.fit(names));
        let is_later = at > self.at;
        let is_side_remark = right.in_brackets && !rival.in_brackets;
        let has_own_name = rival.label.words.iter().any(|word| !right.label.has(word));
        let is_right = if rival_fit > right_fit {
            if rival_fit == Fit::Full
                && right_fit == Fit::None
                && self.is_mislabelled(is_later, is_side_remark)
            {
                return Reading::WrongLabel;
            }
            let refines = right_fit > Fit::None || right.label.is_refinement;
            !is_later && !is_side_remark && (refines || self.is_part_of_answer(rival))
                || right.label.is_empty() && rival_fit == Fit::Partial && self.is_wanted_too(rival)
        } else if self.is_wanted_too(rival) || rival.role == Role::Constant && has_own_name {
            true
        } else if right_fit > rival_fit {
            has_own_name || !is_later || rival.in_brackets
        } else if is_side_remark
            || right.role > Role::Stated
                && right_fit == Fit::None
                && right.role != Role::Constant
                && rival.role == Role::Stated
                && !self.is_made_of_inputs(rival)
        {
            false
        } else if !is_later {
            rival.label != right.label || rival.row != right.row
        } else {
            let names_differ = right_fit > Fit::None && !rival.label.has_any(&right.label.words);
            let is_explained =
                rival.in_brackets || self.is_made_of_inputs(rival) || self.is_part_of_answer(rival);
            has_own_name && (names_differ || is_explained)
                || rival.in_brackets && rival.label.is_empty()
        };
        match is_right {
            true => Reading::Right,
            false if !has_own_name => Reading::Unclear(Doubt::SeveralAnswers),
            false => Reading::Unclear(Doubt::Labels(self.numbers.wording([right, rival]))),
        }
    }

    /// Another number has the answer's name. This says whether the right one surely does not.
    fn is_mislabelled(&self, rival_is_later: bool, is_side_remark: bool) -> bool {
        let label = &self.right().label;
        let siblings =
            self.question.wanted.iter().chain(self.question.also_right).map(|it| &it.label);
        let mut others = siblings.chain(self.context.other_labels).map(|it| Label::of(it).words);
        let is_something_else = others.any(|names| label.has_any(&names));
        let is_input = matches!(self.right().role, Role::Echo | Role::MaybeEcho | Role::Aside);
        is_input
            || is_side_remark
            || !label.words.is_empty()
                && !label.is_refinement
                && (rival_is_later || is_something_else || self.context.is_label_demanded)
    }

    /// Whether it is the sum, the count or some other plain summary of the input.
    fn is_made_of_inputs(&self, said: &Said) -> bool {
        let typed: Vec<_> = self.numbers.typed.iter().map(|it| it.value).collect();
        // The first number may be a count, and the last one may end the input.
        let lists = [typed.get(..), typed.get(1..), typed.get(..typed.len().saturating_sub(1))];
        lists.into_iter().flatten().filter(|list| list.len() > 1).any(|list| {
            let (sum, count) = (list.iter().sum::<f64>(), list.len() as f64);
            let extremes =
                [f64::min, f64::max].map(|pick| list.iter().copied().fold(list[0], pick));
            let allowed = said.number.rounding().unwrap_or(0.0) + 1e-9;
            let mut summaries = [sum, count, sum / count].into_iter().chain(extremes);
            summaries.any(|it| (it - said.number.value).abs() <= allowed)
        })
    }

    /// Whether it is in a breakdown: with its neighbours or an input, it adds up to the answer.
    fn is_part_of_answer(&self, said: &Said) -> bool {
        let answer = self.right().number.value;
        let is_part = |it: &&Said| it.form == Form::Plain && !self.wanted().is(it);
        let parts: Vec<_> = self.numbers.said.iter().filter(is_part).take(MAX_RIVALS).collect();
        let adds_up = |parts: &[&Said]| {
            parts.iter().any(|it| std::ptr::eq(*it, said))
                && is_close(parts.iter().map(|it| it.number.value).sum(), answer)
        };
        let typed = self.numbers.typed.iter().rev().take(MAX_RIVALS).map(|it| it.value);
        let mut rest = parts
            .iter()
            .filter(|it| !std::ptr::eq(**it, said))
            .map(|it| it.number.value)
            .chain(typed);
        (2..=parts.len().min(8)).any(|length| parts.windows(length).any(adds_up))
            || rest.any(|other| {
                is_close(said.number.value + other, answer)
                    || is_close(other - said.number.value, answer)
            })
    }
}

/// Equal, apart from a cent that was lost in rounding.
fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() < 0.011
}
