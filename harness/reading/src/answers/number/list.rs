//! Finds the answer where several numbers are wanted in order.

use std::collections::{HashMap, HashSet};

use super::mentions::Form;
use super::{
    Context, Doubt, Label, Numbers, Question, Reading, Role, Said, Wanted, wrong_or_missing,
};

/// A longer answer is a list, whose members have no names of their own.
const MAX_NAMED: usize = 6;

pub fn read(questions: &[Question], runs: &[Numbers], context: &Context) -> Vec<Reading> {
    let echoes = echo_slots(questions, runs);
    let reading = |(question, numbers): (&Question, &Numbers)| {
        let is_candidate = |it: &&Said| !echoes.contains(&*it.slot);
        let mut said: Vec<_> = numbers.said.iter().filter(is_candidate).collect();
        // A program that only repeats its input is right where the input is the answer.
        if said.iter().all(|it| it.role != Role::Stated && it.role != Role::MaybeEcho)
            && by_slot(&said).values().all(|it| it.len() != question.wanted.len())
        {
            said = numbers.said.iter().collect();
        }
        drop_row_numbers(&mut said, question.wanted.len());
        List { wanted: question.wanted, question, numbers, said, context }.read()
    };
    questions.iter().zip(runs).map(reading).collect()
}

/// The slots that repeat the input in every run, and do not always hold the answer.
fn echo_slots<'a>(questions: &[Question], runs: &'a [Numbers]) -> HashSet<&'a str> {
    let (mut echoes, mut others) = (HashSet::new(), HashSet::new());
    for (question, numbers) in questions.iter().zip(runs) {
        for (slot, members) in by_slot(&numbers.said.iter().collect::<Vec<_>>()) {
            if !repeats_input(&members, numbers) {
                others.insert(slot);
            } else if !is_exactly(&members, question.wanted)
                && members.iter().any(|it| it.role == Role::Echo)
                && members.len() >= question.wanted.len().min(2)
            {
                echoes.insert(slot);
            }
        }
    }
    &echoes - &others
}

/// A table of two columns may count its rows in the first one.
fn drop_row_numbers(said: &mut Vec<&Said>, wanted: usize) {
    let lines = said.chunk_by(|a, b| a.line == b.line);
    let rows: Vec<_> =
        lines.filter(|it| it.len() == 2 && it[0].slot == it[1].slot).map(|it| it[0]).collect();
    let counts_from = |first| {
        rows.iter().zip(first..).all(|(it, nth): (_, u32)| it.number.value == f64::from(nth))
    };
    if rows.len() == wanted && (counts_from(0) || counts_from(1)) {
        let rows: HashSet<_> = rows.into_iter().map(std::ptr::from_ref).collect();
        said.retain(|it| !rows.contains(&std::ptr::from_ref(*it)));
    }
}

fn by_slot<'a>(said: &[&'a Said]) -> HashMap<&'a str, Vec<&'a Said>> {
    let mut slots: HashMap<&str, Vec<&Said>> = HashMap::new();
    said.iter().for_each(|it| slots.entry(&it.slot).or_default().push(it));
    slots
}

fn is_exactly(said: &[&Said], wanted: &[Wanted]) -> bool {
    said.len() == wanted.len() && said.iter().zip(wanted).all(|(said, wanted)| wanted.is(said))
}

/// Whether these are the typed numbers in their order, perhaps without a count or an end mark.
fn repeats_input(said: &[&Said], numbers: &Numbers) -> bool {
    let equal_from = |start: usize| {
        let typed = &numbers.typed[start..];
        said.len() <= typed.len()
            && said.iter().zip(typed).all(|(it, typed)| it.number.is(typed, it.number.rounding()))
    };
    let spare = numbers.typed.len().saturating_sub(said.len());
    [0, 1.min(spare), spare.saturating_sub(1), spare].into_iter().any(equal_from)
}

struct List<'a> {
    wanted: &'a [Wanted],
    question: &'a Question<'a>,
    numbers: &'a Numbers<'a>,
    said: Vec<&'a Said>,
    context: &'a Context<'a>,
}

impl List<'_> {
    fn read(&self) -> Reading {
        let Some(found) = self.find() else { return self.without_the_list() };
        if found.iter().filter(|&&at| self.said[at].is_false_result).count() > 2 {
            return Reading::WrongLabel;
        }
        Reading::worst([
            self.extra_members(&found),
            self.borrowed_members(&found),
            self.second_list(&found),
            self.label_on_another_list(&found),
            self.crossed_labels(&found),
        ])
    }

    /// The indexes of the wanted numbers: in one slot if they can be, and as late as they can be.
    fn find(&self) -> Option<Vec<usize>> {
        let among = |places: &[usize]| {
            let mut places = places.iter().rev();
            let found = self
                .wanted
                .iter()
                .rev()
                .map(|it| places.find(|&&at| it.is(self.said[at])).copied());
            let mut found = found.collect::<Option<Vec<_>>>()?;
            found.reverse();
            Some(found)
        };
        let mut slots: HashMap<&str, Vec<usize>> = HashMap::new();
        (0..self.said.len()).for_each(|at| slots.entry(&self.said[at].slot).or_default().push(at));
        let in_one_slot = slots
            .values()
            .filter_map(|places| Some((places.len() == self.wanted.len(), among(places)?)));
        let up_to = |(role, is_plain): (Role, bool)| {
            let fits = |it: &Said| it.role <= role && (it.form == Form::Plain || !is_plain);
            among(&(0..self.said.len()).filter(|&at| fits(self.said[at])).collect::<Vec<_>>())
        };
        let kinds = [
            (Role::MaybeEcho, false),
            (Role::Constant, true),
            (Role::Echo, true),
            (Role::Echo, false),
            (Role::Aside, false),
        ];
        in_one_slot.max().map(|(_, found)| found).or_else(|| kinds.into_iter().find_map(up_to))
    }

    fn others<'s>(&'s self, found: &'s [usize]) -> impl Iterator<Item = (usize, &'s Said)> {
        let is_wanted_too = |it: &Said| self.question.also_right.iter().any(|wanted| wanted.is(it));
        let others = self.said.iter().copied().enumerate();
        others.filter(move |(at, it)| found.binary_search(at).is_err() && !is_wanted_too(it))
    }

    /// A list has no room for one more member.
    fn extra_members(&self, found: &[usize]) -> Reading {
        let slots: HashSet<_> = found.iter().map(|&at| &self.said[at].slot).collect();
        let lines: HashSet<_> = found.iter().map(|&at| self.said[at].line).collect();
        let is_extra =
            |(_, it): &(usize, &Said)| slots.contains(&it.slot) && it.role != Role::Standing;
        let (extra_at, extra): (Vec<_>, Vec<_>) = self.others(found).filter(is_extra).unzip();
        let Some(&last) = extra_at.last() else { return Reading::Right };
        let is_apart = last < found[0] && extra.iter().all(|it| !lines.contains(&it.line));
        let is_whole_input =
            extra.len() + 1 >= self.numbers.typed.len() && repeats_input(&extra, self.numbers);
        let names_row = extra.len() == 1
            && last < found[0]
            && extra[0].role == Role::Echo
            && self.has_heading(extra[0]);
        if names_row
            || is_apart && is_whole_input && (extra.len() > 1 || extra[0].role == Role::Echo)
        {
            Reading::Right
        } else if is_apart
            && extra.len() > self.wanted.len()
            && lines.len() == 1
            && self.wanted.len() > 1
        {
            // These may be the steps of a sort.
            Reading::Unclear(Doubt::SeveralAnswers)
        } else if is_apart && extra.len() == self.wanted.len() {
            Reading::TwoAnswers
        } else {
            Reading::Wrong
        }
    }

    /// Whether the line before this number is the heading of a table, with a number for each column.
    fn has_heading(&self, said: &Said) -> bool {
        let above = |it: &&Said| it.line < said.line && it.role == Role::Constant;
        self.numbers.said.iter().filter(above).count() == self.wanted.len()
    }

    /// "1 2 3 are the divisors of 6" lacks its last member, and "Divisors from 1 up: 2 3 6" its first.
    fn borrowed_members(&self, found: &[usize]) -> Reading {
        let answer: Vec<_> = found.iter().map(|&at| self.said[at]).collect();
        let middle = answer[answer.len() / 2];
        let is_member = |it: &&&Said| it.slot == middle.slot;
        let is_borrowed = |it: &&Said| {
            it.slot != middle.slot && it.role >= Role::Constant && !it.label.is_empty()
        };
        let members = answer.iter().filter(is_member).count();
        match [answer[0], answer[answer.len() - 1]].into_iter().find(is_borrowed) {
            Some(it) if members > 2 && members + 1 == answer.len() => {
                Reading::Unclear(Doubt::Labels(self.numbers.wording([it])))
            }
            _ => Reading::Right,
        }
    }

    /// A later list of the same length, in other words, may be the program's real answer.
    fn second_list(&self, found: &[usize]) -> Reading {
        let answer: Vec<_> = found.iter().map(|&at| self.said[at]).collect();
        let later = self
            .others(found)
            .filter(|(at, it)| *at > found[found.len() - 1] && it.role <= Role::MaybeEcho);
        let slots = by_slot(&later.map(|(_, it)| it).collect::<Vec<_>>());
        let is_rival = |members: &&Vec<&Said>| {
            members.len() == answer.len()
                && members.len() > 1
                && !is_exactly(members, self.wanted)
                && !repeats_input(members, self.numbers)
        };
        let Some(rival) = slots.values().filter(is_rival).min_by_key(|it| it[0].line) else {
            return Reading::Right;
        };
        let names = self.context.rule.names();
        match answer[0].label.fit(&names) > rival[0].label.fit(&names) {
            true => Reading::Right,
            false => Reading::Unclear(Doubt::Labels(self.numbers.wording([answer[0], rival[0]]))),
        }
    }

    /// Another list has the reference's label, as the input has in a table with crossed columns.
    fn label_on_another_list(&self, found: &[usize]) -> Reading {
        let (answer, names) = (self.said[found[0]], Label::of(&self.wanted[0].label).words);
        let is_one_list = self.wanted.iter().all(|it| it.label == self.wanted[0].label);
        if !is_one_list || names.is_empty() || answer.label.has_any(&names) {
            return Reading::Right;
        }
        let has_label =
            |it: &&Said| it.role != Role::Constant && names.iter().all(|name| it.label.has(name));
        let labelled: Vec<_> = self.numbers.said.iter().filter(has_label).collect();
        match labelled.len() == found.len()
            && found.len() > 1
            && !is_exactly(&labelled, self.wanted)
        {
            true => Reading::Unclear(Doubt::Labels(self.numbers.wording([answer, labelled[0]]))),
            false => Reading::Right,
        }
    }

    /// For each number, where the rule names its label. `None` unless it names each one apart.
    fn places_in_rule(&self, answer: &[&Said]) -> Option<Vec<usize>> {
        let labels: HashSet<_> = answer.iter().map(|it| &it.label.words).collect();
        if !(2..=MAX_NAMED).contains(&answer.len()) || labels.len() < answer.len() {
            return None;
        }
        let names = self.context.rule.names();
        let place = |said: &&Said| {
            let is_own = |name: &String| {
                said.label.has(name) && answer.iter().filter(|it| it.label.has(name)).count() == 1
            };
            names.iter().position(is_own)
        };
        answer.iter().map(place).collect()
    }

    fn crossed_labels(&self, found: &[usize]) -> Reading {
        let answer: Vec<_> = found.iter().map(|&at| self.said[at]).collect();
        let Some(places) = self.places_in_rule(&answer) else { return Reading::Right };
        let is_crossed =
            |at: usize| places[at] < places[at - 1] && !self.wanted[at - 1].is(answer[at]);
        match (1..answer.len()).any(is_crossed) {
            false => Reading::Right,
            true if self.context.rule.fixes_order() => Reading::WrongLabel,
            true => Reading::Unclear(Doubt::Labels(self.numbers.wording(answer))),
        }
    }

    fn without_the_list(&self) -> Reading {
        let stated: Vec<_> =
            self.said.iter().copied().filter(|it| it.role != Role::Standing).collect();
        if by_slot(&stated).values().any(|it| {
            it.len() < self.wanted.len()
                && is_exactly(it, &self.wanted[..it.len()])
                && it.len() == stated.len()
        }) {
            return Reading::Missing;
        }
        let Some(answer) = self.in_any_order() else { return wrong_or_missing(self.numbers) };
        let labels: HashSet<_> =
            answer.iter().map(|it| &it.label.words).filter(|it| !it.is_empty()).collect();
        if labels.len() < answer.len() || self.context.rule.fixes_order() {
            return Reading::WrongOrder;
        }
        match self.places_in_rule(&answer) {
            Some(places) if places.is_sorted() => Reading::Right,
            Some(_) => Reading::WrongLabel,
            None => Reading::Unclear(Doubt::Labels(self.numbers.wording(answer))),
        }
    }

    fn in_any_order(&self) -> Option<Vec<&Said>> {
        let mut unused: Vec<_> =
            self.said.iter().copied().filter(|it| it.role <= Role::Constant).collect();
        let wanted = self.wanted.get(..).filter(|it| it.len() <= MAX_NAMED)?;
        let take =
            |wanted: &Wanted| Some(unused.remove(unused.iter().rposition(|it| wanted.is(it))?));
        wanted.iter().map(take).collect()
    }
}
