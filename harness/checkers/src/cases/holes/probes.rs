//! The new inputs on which a version that gets full marks is compared with the reference.

use std::collections::HashSet;
use std::sync::{LazyLock, OnceLock};

use anyhow::Result;
use regex::Regex;
use viva_assignment::checker::holes::Original;
use viva_assignment::checker::teacher::Teacher;
use viva_languages::{Source, syntax};
use viva_model::dialogue::Program;

use super::behaviour::Behaviour;
use super::pieces::{Field, FieldKind};
use super::pool::{Constants, Distance};
use super::variation::{self, Variation};
use super::{Row, spread};
use crate::cases::placeholders::PLACEHOLDER;
use crate::cases::{Case, Cases, CheckCases};

/// The checks share this many inputs, but each gets at least a few.
const MAX_PROBES: usize = 150;
const MIN_PROBES_OF_CHECK: usize = 40;
/// A longer string of the reference is wording, and no command.
const MAX_WORD_BYTES: usize = 12;

static NEGATIVES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"abs\(|< *0(\.0)?[^.\d]").expect("a valid pattern"));

pub struct Probe {
    /// The index of the row that it was made from.
    pub row: usize,
    /// That row with the new input. Unless it is generated, it still expects what the row does.
    pub case: Case,
    pub distance: Distance,
    /// For a dialogue, it is set when it is first needed.
    pub reference: OnceLock<Behaviour>,
}

impl Probe {
    fn new(row: usize, case: Case, distance: Distance) -> Probe {
        Probe { row, case, distance, reference: OnceLock::new() }
    }

    pub fn is_generated(&self) -> bool {
        self.case.origin.input.is_some()
    }

    /// What the reference does, unless it crashes or the dialogue takes another course than `row`'s.
    pub fn reference(&self, row: &Row, reference: &dyn Program) -> Result<Option<&Behaviour>> {
        let behaviour = match self.reference.get() {
            Some(known) => known,
            None => {
                let behaviour = Behaviour::of_dialogue(&self.case, reference)?;
                self.reference.get_or_init(|| behaviour)
            }
        };
        let is_allowed = match self.is_generated() {
            true => !behaviour.has_fault(),
            false => behaviour.has_course_of(&row.reference),
        };
        Ok(is_allowed.then_some(behaviour))
    }
}

/// The usual inputs come before the unusual ones, and among each the smallest is first.
pub fn all(cases: &Cases, rows: &[Row], original: Original) -> Vec<Probe> {
    let constants = constants(original.work.sources);
    let count = (MAX_PROBES / cases.checks.len()).max(MIN_PROBES_OF_CHECK);
    let mut probes = Vec::new();
    for (index, check) in cases.checks.iter().enumerate() {
        let own = (0..rows.len()).filter(|&at| rows[at].check == index);
        let (generated, written): (Vec<_>, Vec<_>) =
            own.partition(|&at| rows[at].written.origin.input.is_some());
        let count = if generated.is_empty() || written.is_empty() { count } else { count / 2 };
        probes.extend(from_other_seeds(check, rows, &generated, count, original.teacher));
        let fields =
            |&at: &usize| rows[at].written.fields(&check.cases[rows[at].written.origin.case]);
        let fields: Vec<_> = written.iter().map(fields).collect();
        for Variation { row, texts, distance } in variation::variations(&fields, &constants, count)
        {
            let mut case = rows[written[row]].written.clone();
            case.inputs_mut().zip(texts).for_each(|(input, text)| *input = text);
            probes.push(Probe::new(written[row], case, distance));
        }
    }
    probes.sort_by_cached_key(|it| (it.distance, variation::size(&it.case.input_texts())));
    probes
}

/// More inputs for the generated cases of a check. `own` are the indexes of their rows.
fn from_other_seeds(
    check: &CheckCases,
    rows: &[Row],
    own: &[usize],
    count: usize,
    teacher: &dyn Teacher,
) -> Vec<Probe> {
    let mut other =
        CheckCases { id: check.id.clone(), cases: check.cases.clone(), ..CheckCases::default() };
    for case in other.cases.iter_mut().filter(|case| case.is_generated()) {
        case.seed = Some(case.seed.unwrap_or(0).wrapping_add(1));
        case.runs = Some(count);
    }
    // A teacher's generator may print a fixed number of inputs, and then there are no more.
    let mut new = other.open_rows(teacher).unwrap_or_default();
    let mut seen: HashSet<_> = own.iter().map(|&at| rows[at].written.input_texts()).collect();
    new.retain(|it| it.origin.input.is_some() && seen.insert(it.input_texts()));
    let probe = |case: &Case| {
        let row = own.iter().find(|&&at| rows[at].written.origin.case == case.origin.case)?;
        Some(Probe::new(*row, case.clone(), Distance::Usual))
    };
    spread(new.len()).take(count).filter_map(|at| probe(&new[at])).collect()
}

fn constants(reference: &[Source]) -> Constants {
    let mut numbers: Vec<_> =
        reference.iter().flat_map(syntax::number_literals).map(|(number, _)| number).collect();
    let mut seen = HashSet::new();
    numbers.retain(|number| seen.insert(number.to_bits()));
    let strings = reference.iter().flat_map(syntax::string_literals).map(|found| found.text);
    let is_word = |text: &String| {
        (1..=MAX_WORD_BYTES).contains(&text.len()) && text.chars().all(char::is_alphabetic)
            || text.len() == 1 && "+-*/%^".contains(text)
    };
    let mut seen = HashSet::new();
    let expects_negatives = reference.iter().any(|source| NEGATIVES.is_match(&source.text));
    Constants {
        expects_negatives,
        numbers,
        words: strings.filter(|it| is_word(it) && seen.insert(it.clone())).collect(),
    }
}

impl Case {
    /// Every text that the program is given.
    fn inputs_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let steps =
            self.steps.iter_mut().filter_map(|step| step.typed.as_mut().or(step.call.as_mut()));
        let given = self.args.iter_mut().chain(self.files.values_mut()).chain(&mut self.stdin);
        given.chain(steps).map(|text| &mut text.0)
    }

    pub(super) fn input_texts(&self) -> Vec<String> {
        self.clone().inputs_mut().map(std::mem::take).collect()
    }

    /// The input of a row of `template`. If the template has placeholders, the rest of it is fixed.
    fn fields(&self, template: &Case) -> Vec<Field> {
        let template = Case { steps: template.own_steps().into_owned(), ..template.clone() };
        let varies: Vec<_> =
            template.input_texts().iter().map(|it| PLACEHOLDER.is_match(it)).collect();
        let field = |(at, text): (usize, String)| {
            let is_name = self.files.contains_key(&text) || self.writes.contains_key(&text);
            let is_fixed = is_name || varies.contains(&true) && varies.get(at) == Some(&false);
            let kind = if self.is_calls() && at >= self.files.len() {
                FieldKind::Call
            } else {
                FieldKind::Text
            };
            Field { text, kind: if is_fixed { FieldKind::Fixed } else { kind } }
        };
        self.input_texts().into_iter().enumerate().map(field).collect()
    }
}
