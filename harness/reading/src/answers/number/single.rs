//! Finds the answer where one number is wanted, or a few that each have a name.

use std::collections::{HashMap, HashSet};

use super::label::Fit;
use super::mentions::Form;
use super::rivals::Contest;
use super::{Context, Doubt, Label, Numbers, Question, Reading, Role, Said, wrong_or_missing};
use crate::answers::grammar;

/// How one slot did in all the runs.
#[derive(Default)]
struct Record {
    runs: usize,
    right: usize,
    /// The different right answers that it gave.
    values: HashSet<u64>,
    is_echo: bool,
    /// One line has more numbers in this slot than are wanted.
    is_list: bool,
}

impl Record {
    /// Whether it is right too often for that to be chance.
    fn follows_the_answer(&self) -> bool {
        self.values.len() > 1
            && self.right * 2 > self.runs
            && (!self.is_echo || self.is_always_right())
    }

    fn is_reliable(&self) -> bool {
        self.follows_the_answer() && self.is_always_right()
    }

    fn is_always_right(&self) -> bool {
        self.right == self.runs
    }
}

/// One of the wanted numbers, in all the runs.
struct Column<'a> {
    nth: usize,
    records: HashMap<&'a str, Record>,
    context: &'a Context<'a>,
}

pub fn read(questions: &[Question], runs: &[Numbers], context: &Context) -> Vec<Reading> {
    let column = |nth| Column { nth, records: records(nth, questions, runs), context };
    let columns: Vec<_> = (0..questions[0].wanted.len()).map(column).collect();
    let reading = |(question, numbers): (&Question, &Numbers)| {
        let found: Result<Vec<_>, _> =
            columns.iter().map(|it| it.find(question, numbers)).collect();
        let found = match found {
            Ok(found) => found,
            Err(reading) => return reading,
        };
        let contest = |(nth, &at): (usize, &usize)| {
            let is_reliable = columns[nth].record(&numbers.said[at]).is_reliable();
            Contest { question, numbers, nth, at, is_reliable, context }.decide()
        };
        let readings = found.iter().enumerate().map(contest);
        Reading::worst(readings.chain([order(&found, question, numbers, context)]))
    };
    questions.iter().zip(runs).map(reading).collect()
}

fn records<'a>(
    nth: usize,
    questions: &[Question],
    runs: &'a [Numbers],
) -> HashMap<&'a str, Record> {
    let mut records: HashMap<&str, Record> = HashMap::new();
    for (question, numbers) in questions.iter().zip(runs) {
        let wanted = &question.wanted[nth];
        let (mut seen, mut right) = (HashSet::new(), HashSet::new());
        let mut members: HashMap<_, usize> = HashMap::new();
        for said in &numbers.said {
            let record =
                records.entry(&said.slot).or_insert(Record { is_echo: true, ..Record::default() });
            record.is_echo &= said.role == Role::Echo;
            let members = members.entry((&said.slot, said.line)).or_default();
            *members += usize::from(said.form == Form::Plain);
            record.is_list |= *members > question.wanted.len();
            record.runs += usize::from(seen.insert(&said.slot));
            if wanted.is(said) && right.insert(&said.slot) {
                record.right += 1;
                record.values.insert(wanted.number.identity());
            }
        }
    }
    records
}

impl Column<'_> {
    fn record(&self, said: &Said) -> &Record {
        &self.records[&*said.slot]
    }

    /// The index of the right number, if it is where the program puts its answer.
    fn find(&self, question: &Question, numbers: &Numbers) -> Result<usize, Reading> {
        let wanted = &question.wanted[self.nth];
        let names = Label::of(&wanted.label).words;
        // Equal numbers in one list are taken in order, and otherwise the last one counts.
        let in_order = question.wanted.len() > 1 && self.nth == 0;
        let merit = |(at, said): &(usize, &Said)| {
            let is_reliable = self.record(said).is_reliable();
            let position = if in_order { usize::MAX - at } else { *at };
            // A sorted copy of the input has the largest number too, but not as its answer.
            let is_alone = !self.record(said).is_list;
            (is_alone, is_reliable, std::cmp::Reverse(said.role), said.label.fit(&names), position)
        };
        let right = numbers.said.iter().enumerate().filter(|(_, said)| wanted.is(said));
        let (at, right) = right.max_by_key(merit).ok_or_else(|| wrong_or_missing(numbers))?;
        let record = self.record(right);
        let right_slots: HashSet<_> =
            numbers.said.iter().filter(|it| wanted.is(it)).map(|it| &it.slot).collect();
        let mut others = numbers.said.iter().filter(|it| !right_slots.contains(&it.slot));
        let is_usual_place = |it: &Said| {
            self.record(it).follows_the_answer() && self.record(it).right > record.right
        };
        // The program's usual place for the answer is wrong, and this one is right only by chance.
        if !record.is_always_right() && others.clone().any(is_usual_place) {
            let is_sure = self.context.is_one_table || right.role != Role::Stated;
            return Err(if is_sure {
                Reading::Wrong
            } else {
                Reading::Unclear(Doubt::SeveralAnswers)
            });
        }
        let is_chance =
            matches!(right.role, Role::Echo | Role::Constant) && !record.is_always_right();
        let is_answer = |it: &Said| it.role <= Role::MaybeEcho && it.role != Role::Standing;
        if is_chance && question.wanted.len() == 1 && others.any(is_answer) {
            return Err(Reading::Wrong);
        }
        // "0 is not a binary number" has the input, which happens to be the answer.
        let is_input = matches!(right.role, Role::Echo | Role::MaybeEcho);
        if is_input
            && !record.follows_the_answer()
            && grammar::is_complaint(&numbers.reply.lines[right.line].text)
        {
            return Err(Reading::Unclear(Doubt::Meaning(numbers.wording([right]))));
        }
        Ok(at)
    }
}

/// Numbers may come in another order if their labels say which is which.
fn order(found: &[usize], question: &Question, numbers: &Numbers, context: &Context) -> Reading {
    let value = |nth: usize| numbers.said[found[nth]].number.identity();
    let swapped = |nth: &usize| found[*nth] < found[nth - 1] && value(*nth) != value(nth - 1);
    let mut rest =
        numbers.said.iter().filter(|it| found.iter().any(|&at| numbers.said[at].slot == it.slot));
    if !(1..found.len()).any(|nth| swapped(&nth))
        || question.wanted.iter().all(|wanted| rest.any(|it| wanted.is(it)))
    {
        return Reading::Right;
    }
    let said = || found.iter().map(|&at| &numbers.said[at]);
    let fits = said()
        .zip(question.wanted)
        .map(|(it, wanted)| it.label.fit(&Label::of(&wanted.label).words));
    let labels: HashSet<_> = said().map(|it| &it.label.words).collect();
    if labels.len() < found.len() || context.rule.fixes_order() {
        Reading::WrongOrder
    } else if fits.filter(|fit| *fit == Fit::None).count() <= 1 {
        Reading::Right
    } else {
        Reading::Unclear(Doubt::Labels(numbers.wording(said())))
    }
}
