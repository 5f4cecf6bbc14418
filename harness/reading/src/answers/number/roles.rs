//! Why each number is in a reply, as far as all the runs together show it.

use std::collections::HashMap;
use std::ops::Deref;
use std::rc::Rc;

use super::mentions::{Form, Mention, mentions};
use crate::numbers::{self, Notation, Number};
use crate::reply::Reply;

/// How many inputs, from the first and from the last, a number is compared with.
const NEAR_INPUTS: usize = 20;

/// From the most likely to be the answer to the least likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Stated,
    /// It is in a line that comes round again, such as an unchanged balance.
    Standing,
    /// It was typed, but the runs do not show whether that is why it is here.
    MaybeEcho,
    /// It is the same in every run, although the expected answer is not.
    Constant,
    /// In every run, it equals the same input.
    Echo,
    /// It is part of a formula or a name.
    Aside,
}

#[derive(Clone, Debug)]
pub struct Said {
    mention: Mention,
    pub role: Role,
}

impl Deref for Said {
    type Target = Mention;

    fn deref(&self) -> &Mention {
        &self.mention
    }
}

/// The numbers of one reply that could be its answer.
pub struct Numbers<'a> {
    pub reply: &'a Reply,
    pub said: Vec<Said>,
    pub typed: Vec<Number>,
}

/// A slot, and a position among the numbers in that slot.
type Place = (Rc<str>, usize);

/// What one place holds in all the runs.
struct History {
    runs: usize,
    first: u64,
    changes: bool,
    /// One bit for each input that it has equalled in every run.
    inputs: u64,
}

/// `answers_differ` says whether the runs need different answers. If they do not, a number that
/// never changes may well be the answer.
pub fn read<'a>(
    replies: &[&'a Reply],
    notation: Notation,
    answers_differ: bool,
) -> Vec<Numbers<'a>> {
    let typed = |reply: &Reply| -> Vec<Number> {
        let found = reply.typed.iter().flat_map(|line| numbers::find(line, Notation::USUAL));
        found.map(|found| found.number).collect()
    };
    let runs: Vec<_> = replies.iter().map(|it| (candidates(it, notation), typed(it))).collect();
    let mut histories: HashMap<Place, History> = HashMap::new();
    for (found, typed) in &runs {
        for (mention, place) in found.iter().zip(places(found)) {
            let (value, inputs) =
                (mention.number.identity(), equal_inputs(mention, place.1, typed));
            let new = History { runs: 0, first: value, changes: false, inputs };
            let history = histories.entry(place).or_insert(new);
            history.runs += 1;
            history.changes |= history.first != value;
            history.inputs &= inputs;
        }
    }
    let every_run = answers_differ.then(|| runs.iter().filter(|run| !run.0.is_empty()).count());
    let numbers = |(&reply, (found, typed)): (&&'a Reply, (Vec<Mention>, Vec<Number>))| {
        let mut unsaid = Unsaid::of(&typed);
        let said = places(&found).into_iter().zip(found).filter_map(|(place, mention)| {
            let role = role(&mention, &histories[&place], every_run, reply, &mut unsaid)?;
            Some(Said { mention, role })
        });
        Numbers { reply, said: said.collect(), typed }
    };
    replies.iter().zip(runs).map(numbers).collect()
}

fn role(
    mention: &Mention,
    history: &History,
    every_run: Option<usize>,
    reply: &Reply,
    unsaid: &mut Unsaid,
) -> Option<Role> {
    let is_constant = !history.changes && history.runs > 1 && Some(history.runs) == every_run;
    let is_echo = history.changes && history.inputs != 0;
    let was_typed = (is_echo || !history.changes && !is_constant) && unsaid.take(&mention.number);
    let quotes_input = ["entered", "typed"].iter().any(|word| mention.label.has(word));
    Some(match mention.form {
        _ if quotes_input && was_typed && !is_echo && mention.label.words.len() == 1 => {
            return None;
        }
        _ if is_constant => Role::Constant,
        _ if is_echo => Role::Echo,
        Form::Attached if history.changes => Role::Stated,
        Form::Operand | Form::Attached => Role::Aside,
        _ if !reply.lines[mention.line].is_new() => Role::Standing,
        _ if was_typed => Role::MaybeEcho,
        _ => Role::Stated,
    })
}

/// The mentions that are not part of a menu or of the wording of a prompt.
fn candidates(reply: &Reply, notation: Notation) -> Vec<Mention> {
    let mut found = mentions(reply, notation);
    found.retain(|it| {
        let line = &reply.lines[it.line];
        let is_status = it.ends_clause && (line.has_changing_numbers || !it.in_brackets);
        let is_old_prompt = line.is_prompt && line.is_repeated && !line.has_changing_numbers;
        it.form != Form::Menu && (line.is_new() || is_status && !is_old_prompt)
    });
    found
}

fn places(found: &[Mention]) -> Vec<Place> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let mut places = Vec::new();
    for mention in found {
        let count = counts.entry(&mention.slot).or_default();
        places.push((mention.slot.clone(), *count));
        *count += 1;
    }
    places
}

/// A program may show its input rounded.
fn repeats(said: &Number, typed: &Number) -> bool {
    said.is(typed, said.rounding())
}

/// A bit for each input that the number equals. Inputs are counted from the first, from the last,
/// and from the number's own position in its list.
fn equal_inputs(mention: &Mention, position: usize, typed: &[Number]) -> u64 {
    let from_first = (0..NEAR_INPUTS).map(Some);
    let from_last = (1..=NEAR_INPUTS).map(|back| typed.len().checked_sub(back));
    let from_own = (position..position + 4).map(Some);
    let is_equal = |at: Option<usize>| {
        at.and_then(|at| typed.get(at)).is_some_and(|typed| repeats(&mention.number, typed))
    };
    from_first
        .chain(from_last)
        .chain(from_own)
        .fold(0, |bits, at| bits << 1 | u64::from(is_equal(at)))
}

/// The typed numbers that the reply has not repeated yet. Each may be repeated once.
struct Unsaid<'a> {
    counts: HashMap<u64, usize>,
    latest: &'a [Number],
}

impl<'a> Unsaid<'a> {
    fn of(typed: &'a [Number]) -> Self {
        let mut counts = HashMap::new();
        typed.iter().for_each(|number| *counts.entry(number.identity()).or_default() += 1);
        Unsaid { counts, latest: &typed[typed.len().saturating_sub(NEAR_INPUTS)..] }
    }

    fn take(&mut self, said: &Number) -> bool {
        let rounded = self.latest.iter().filter(|typed| repeats(said, typed));
        std::iter::once(said).chain(rounded).any(|typed| {
            let count = self.counts.get_mut(&typed.identity()).filter(|count| **count > 0);
            count.map(|count| *count -= 1).is_some()
        })
    }
}

impl Numbers<'_> {
    /// The lines that have these numbers, with `#` for each. Students who word their answers alike
    /// get the same text.
    pub fn wording<'s>(&self, said: impl IntoIterator<Item = &'s Said>) -> String {
        let mut lines: Vec<_> = said.into_iter().map(|it| it.line).collect();
        lines.sort_unstable();
        lines.dedup();
        let mut texts: Vec<_> =
            lines.iter().map(|&at| masked(&self.reply.lines[at].text)).collect();
        texts.dedup();
        texts.join(" / ")
    }
}

/// The line with `#` in place of each number.
pub fn masked(line: &str) -> String {
    let (mut text, mut from) = (String::new(), 0);
    for found in numbers::find(line, Notation::USUAL) {
        text.extend([&line[from..found.span.start], "#"]);
        from = found.span.end;
    }
    (text + &line[from..]).split_whitespace().collect::<Vec<_>>().join(" ")
}
