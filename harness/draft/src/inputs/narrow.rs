//! Leaves out the inputs on which the solution had trouble, with as few others as possible.

use viva_model::call::Value;

use super::domain::{Domain, Length, Range};
use super::{Condition, Inputs, Operand, Outcome, Row, Trouble, ranges};

pub const ONLY_EXAMPLES: &str =
    "Other values change what your solution asks, so they are left out.";

impl Trouble {
    pub fn reason(self) -> &'static str {
        match self {
            Trouble::Crash => "Your solution crashes beyond this.",
            Trouble::Refusal => "Your solution reports an error beyond this.",
            Trouble::NoAnswer => "Your solution gives no answer beyond this.",
            Trouble::OtherDialogue => "Your solution asks other questions beyond this.",
            Trouble::TooLarge => "Beyond this, answers are too large or take too long.",
        }
    }
}

/// The runs of the solution so far.
pub struct Evidence<'a> {
    pub examples: &'a [Row],
    pub good: Vec<&'a Row>,
    pub bad: Vec<(&'a Row, Trouble)>,
}

impl<'a> Evidence<'a> {
    pub fn new(examples: &'a [Row], rows: &'a [Row], outcomes: &[Outcome]) -> Self {
        let runs = || rows.iter().zip(outcomes);
        Evidence {
            examples,
            good: runs()
                .filter(|(_, it)| it.trouble.is_none())
                .map(|it| it.0)
                .chain(examples)
                .collect(),
            bad: runs().filter_map(|(row, it)| Some((row, it.trouble?))).collect(),
        }
    }
}

/// The best next step towards inputs without trouble. `None` if there is none worth taking.
pub fn step(inputs: &Inputs, evidence: &Evidence) -> Option<Inputs> {
    let has = |trouble| evidence.bad.iter().any(|it| it.1 == trouble);
    let failures = evidence.bad.iter().filter(|it| it.1 != Trouble::NoAnswer).count();
    let mostly_fails = 2 * failures > evidence.good.len() + evidence.bad.len();
    trim(inputs, evidence)
        .or_else(|| add_condition(inputs, evidence))
        .or_else(|| has(Trouble::TooLarge).then(|| halve(inputs, evidence.examples)).flatten())
        .or_else(|| {
            let must_go = has(Trouble::OtherDialogue) || has(Trouble::TooLarge) || mostly_fails;
            must_go.then(|| pin(inputs, evidence.examples)).flatten()
        })
}

/// Calls `visit` for each range and choice within a domain, with the values that it has there.
fn each_part(domain: &mut Domain, values: &[Value], visit: &mut dyn FnMut(Part, &[Value])) {
    let lists = || values.iter().filter_map(Value::items);
    match domain {
        Domain::Number(range) => visit(Part::Range(range), values),
        Domain::Choice(options) => visit(Part::Choice(options), values),
        Domain::Text(_) => {}
        Domain::Tuple(parts) => {
            for (at, part) in parts.iter_mut().enumerate() {
                let values: Vec<_> = lists().filter_map(|it| it.get(at).cloned()).collect();
                each_part(part, &values, visit);
            }
        }
        Domain::List(list) => {
            if let Length::Between(range) = &mut list.length {
                let lengths: Vec<_> = lists().map(|it| Value::Int(it.len() as i64)).collect();
                visit(Part::Range(range), &lengths);
            }
            each_part(&mut list.item, &lists().flatten().cloned().collect::<Vec<_>>(), visit);
        }
    }
}

enum Part<'a> {
    Range(&'a mut Range),
    Choice(&'a mut Vec<Value>),
}

fn ends(values: &[Value]) -> (f64, f64) {
    ranges::ends(&values.iter().filter_map(Value::number).collect::<Vec<_>>())
}

fn column<'a>(rows: impl IntoIterator<Item = &'a Row>, index: usize) -> Vec<Value> {
    rows.into_iter().map(|row| row[index].clone()).collect()
}

/// Whether a value is within the ranges and choices of a domain.
fn holds(domain: &Domain, value: &Value) -> bool {
    let mut holds = true;
    each_part(&mut domain.clone(), std::slice::from_ref(value), &mut |part, values| {
        holds &= match part {
            Part::Range(range) => range.from <= ends(values).0 && ends(values).1 <= range.to,
            Part::Choice(options) => values.iter().all(|it| options.contains(it)),
        };
    });
    holds
}

/// Cuts one variable down to the values that it had in good runs.
fn trim(inputs: &Inputs, evidence: &Evidence) -> Option<Inputs> {
    let trimmed = |index: usize| {
        let mut variable = inputs.variables[index].clone();
        let good = column(evidence.good.iter().copied(), index);
        let bad = column(evidence.bad.iter().map(|it| it.0), index);
        let mut bad_ends = Vec::new();
        each_part(&mut variable.domain, &bad, &mut |_, values| bad_ends.push(ends(values)));
        let mut bad_ends = bad_ends.into_iter();
        each_part(&mut variable.domain, &good, &mut |part, values| {
            let ((low, high), bad) =
                (ends(values), bad_ends.next().expect("the parts are the same"));
            match part {
                Part::Choice(options) => options.retain(|it| values.contains(it)),
                Part::Range(range) => {
                    range.from = if bad.0 < low { low.min(range.to) } else { range.from };
                    range.to = if bad.1 > high { high.max(range.from) } else { range.to };
                }
            }
        });
        let removed = evidence.bad.iter().filter(|it| !holds(&variable.domain, &it.0[index]));
        let removed: Vec<_> = removed.collect();
        variable.reason = Some(removed.first()?.1.reason());
        // Where trouble is everywhere, a few bad runs lie at the edge by chance.
        (3 * removed.len() >= evidence.bad.len()).then_some((removed.len(), index, variable))
    };
    let (_, index, variable) =
        (0..inputs.variables.len()).filter_map(trimmed).max_by_key(|it| it.0)?;
    let mut inputs = inputs.clone();
    inputs.variables[index] = variable;
    Some(inputs)
}

/// Adds a condition that no bad run meets, and that the examples and most good runs meet.
fn add_condition(inputs: &Inputs, evidence: &Evidence) -> Option<Inputs> {
    let indexes = 0..inputs.variables.len();
    let is_number = |it: &usize| matches!(inputs.variables[*it].domain, Domain::Number(_));
    let is_list =
        |it: &usize| matches!(inputs.variables[*it].domain, Domain::List(_) | Domain::Text(_));
    let others = indexes.clone().filter(is_number).map(Operand::Variable);
    let others = others.chain(indexes.filter(is_list).map(Operand::LengthOf));
    let others: Vec<_> = [Operand::Zero].into_iter().chain(others).collect();
    let mut conditions = Vec::new();
    for left in inputs.numbers() {
        for operator in ["!=", "<=", "<", ">=", ">"] {
            conditions.extend(others.iter().map(|right| Condition(left, operator, *right)));
        }
    }
    conditions.retain(|it| evidence.examples.iter().all(|row| it.holds(row)));
    conditions.retain(|it| !evidence.bad.iter().any(|(row, _)| it.holds(row)));
    let lost =
        |condition: &Condition| evidence.good.iter().filter(|row| !condition.holds(row)).count();
    let best =
        conditions.into_iter().min_by_key(lost).filter(|it| 4 * lost(it) <= evidence.good.len())?;
    let mut inputs = inputs.clone();
    inputs.conditions.push(best);
    Some(inputs)
}

/// Moves the ends of every range half of the way to the examples.
fn halve(inputs: &Inputs, examples: &[Row]) -> Option<Inputs> {
    let mut halved = inputs.clone();
    for (index, variable) in halved.variables.iter_mut().enumerate() {
        each_part(&mut variable.domain, &column(examples, index), &mut |part, values| {
            let Part::Range(range) = part else { return };
            let (before, (low, high)) = (*range, ends(values));
            if range.to > high.max(range.from + 1.0) {
                range.to = ((range.to + high) / 2.0).floor().max(high.ceil()).min(range.to);
            }
            if range.from < low.min(0.0) {
                range.from =
                    ((range.from + low.min(0.0)) / 2.0).ceil().min(low.floor()).max(range.from);
            }
            if *range != before {
                variable.reason = Some(Trouble::TooLarge.reason());
            }
        });
    }
    (halved != *inputs).then_some(halved)
}

/// Limits one more variable to its examples: a text if there is one, since its form may matter.
fn pin(inputs: &Inputs, examples: &[Row]) -> Option<Inputs> {
    let is_text = |index: &usize| matches!(inputs.variables[*index].domain, Domain::Text(_));
    let text = (0..inputs.variables.len()).find(is_text);
    let index = text.or_else(|| inputs.numbers().first().copied())?;
    let mut inputs = inputs.clone();
    inputs.variables[index].domain = Domain::choice(examples.iter().map(|row| &row[index]));
    inputs.variables[index].reason = Some(super::propose::NO_FORM);
    inputs.conditions.retain(|it| !it.involves(index));
    Some(inputs)
}
