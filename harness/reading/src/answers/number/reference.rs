//! The answers in the replies of a program that is known to be right.

use std::collections::HashSet;

use super::mentions::Form;
use super::{Numbers, Role, Rule, Said, roles};
use crate::numbers::{Notation, Number};
use crate::reply::Reply;

/// A number of the reference's, with the words that say what it is.
pub struct Stated {
    pub number: Number,
    pub label: String,
}

impl From<&Said> for Stated {
    fn from(said: &Said) -> Stated {
        Stated { number: said.number.clone(), label: said.label.words.join(" ") }
    }
}

fn read<'a>(replies: &[&'a Reply]) -> Vec<Numbers<'a>> {
    roles::read(replies, Notation::USUAL, replies.iter().any(|it| it.text != replies[0].text))
}

/// The last number that each reply states, apart from its input and its fixed wording.
pub fn last_number_of_each(replies: &[&Reply]) -> Vec<Vec<Stated>> {
    let last = |numbers: &Numbers| {
        // Where the answer is the same for all inputs, it is still the answer, and an echo is not.
        let rank = |it: &&Said| {
            let is_result = it.role == Role::Constant && it.form == Form::Plain && it.ends_clause;
            (
                it.role > Role::MaybeEcho && !is_result,
                it.in_brackets,
                it.role == Role::Constant && !is_result,
                it.role,
            )
        };
        numbers.said.iter().rev().min_by_key(rank).map(Stated::from).into_iter().collect()
    };
    read(replies).iter().map(last).collect()
}

/// All the numbers that each reply states, apart from its input and its fixed wording.
pub fn numbers_of_each(replies: &[&Reply], rule: &Rule) -> Vec<Vec<Stated>> {
    let runs = read(replies);
    let is_answer = |it: &Said| match it.role {
        Role::Stated => true,
        Role::MaybeEcho | Role::Constant => {
            it.form == Form::Plain && it.ends_clause && !it.in_brackets
        }
        Role::Echo => it.form == Form::Plain && it.label.is_empty(),
        Role::Standing | Role::Aside => false,
    };
    let all = || runs.iter().flat_map(|numbers| &numbers.said);
    let mut slots: HashSet<_> =
        all().filter(|it| it.role != Role::MaybeEcho && is_answer(it)).map(|it| &it.slot).collect();
    // The smallest number may be the first input in every case. The rule shows that it is wanted.
    let echoes: HashSet<_> = all().filter(|it| it.role == Role::Echo).map(|it| &it.slot).collect();
    let is_named = |it: &&Said| {
        it.form == Form::Plain && !slots.contains(&it.slot) && it.label.has_any(&rule.names())
    };
    let named: Vec<_> = all().take(1000).filter(is_named).map(|it| &it.slot).collect();
    slots.extend(named);
    slots.extend(all().filter(|it| is_answer(it) && !echoes.contains(&it.slot)).map(|it| &it.slot));
    // "3/4" is one answer, and "20/100" is not.
    let fractions =
        all().filter(|it| it.role == Role::Aside && it.slot.ends_with('/') && replies.len() > 1);
    slots.extend(fractions.map(|it| &it.slot));
    let stated = |numbers: &Numbers| {
        let kept: Vec<_> =
            numbers.said.iter().filter(|it| slots.contains(&it.slot)).map(Stated::from).collect();
        if kept.is_empty() { numbers.said.iter().map(Stated::from).collect() } else { kept }
    };
    runs.iter().map(stated).collect()
}
