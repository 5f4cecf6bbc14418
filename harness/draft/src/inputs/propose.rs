//! Makes a first description of the inputs from the examples, without running anything.

use std::collections::BTreeSet;

use viva_model::call::Value;

use super::domain::{Domain, Length, List, Range};
use super::relations::{cover_items, has_repeat, orders, pools, positions};
use super::{Inputs, Row, Variable, ranges, text};
use crate::clues::Clues;

pub const NO_FORM: &str = "viva cannot tell what else is allowed, so these are only the examples.";
pub const SORTED: &str = "It is sorted in every example, and the order changes the answer.";

/// What is known about one variable before its values are looked at.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    pub name: String,
    pub group: usize,
    /// If it is a typed list: how the list is typed, and then each list within it.
    pub levels: Vec<Level>,
    /// The value that ends the list.
    pub sentinel: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub separator: String,
    /// The index of the variable that gives the length.
    pub count: Option<usize>,
}

struct Context<'a> {
    clues: &'a Clues,
    column: &'a Column,
    is_alone: bool,
    /// Sets of texts that must come up again and again, such as the keys of records.
    pools: &'a [Vec<Value>],
}

pub fn inputs(columns: &[Column], examples: &[Row], clues: &Clues) -> Inputs {
    let pools =
        &pools(&examples.iter().map(|row| row.iter().map(as_pairs).collect()).collect::<Vec<_>>());
    let variable = |(index, column): (usize, &Column)| {
        let seen: Vec<_> = examples.iter().map(|row| &row[index]).collect();
        let context = Context { clues, column, is_alone: columns.len() == 1, pools };
        let is_count = columns.iter().flat_map(|it| &it.levels).any(|it| it.count == Some(index));
        let domain = match is_count {
            true => Domain::Number(context.lengths(&numbers(&seen))),
            false => context.domain(&seen, 0),
        };
        let reason = match &domain {
            Domain::List(list) if list.sorted => Some(SORTED),
            Domain::Choice(_) if !seen.iter().any(|it| context.is_option(it)) => Some(NO_FORM),
            _ => None,
        };
        Variable { name: column.name.clone(), domain, group: column.group, reason }
    };
    let variables = columns.iter().enumerate().map(variable).collect();
    let mut inputs = Inputs { variables, conditions: Vec::new() };
    cover_items(&mut inputs, examples);
    inputs.conditions = [orders(&inputs, examples), positions(&inputs, examples)].concat();
    inputs
}

fn numbers(values: &[&Value]) -> Vec<f64> {
    values.iter().filter_map(|it| it.number()).collect()
}

impl Context<'_> {
    /// `depth` counts the lists around these values.
    fn domain(&self, seen: &[&Value], depth: usize) -> Domain {
        let all = |test: fn(&Value) -> bool| seen.iter().all(|it| test(it));
        if all(|it| matches!(it, Value::Int(_) | Value::Float(_)) && it.number() < Some(1e15)) {
            let is_decimal = !all(|it| matches!(it, Value::Int(_)));
            let (name, is_alone) = (&self.column.name, self.is_alone && depth == 0);
            let range = ranges::of_number(name, &numbers(seen), is_decimal, is_alone, self.clues);
            Domain::Number(Range { except: self.column.sentinel, ..range })
        } else if all(|it| matches!(it, Value::Bool(_))) {
            Domain::Choice(vec![Value::Bool(false), Value::Bool(true)])
        } else if all(|it| matches!(it, Value::Text(_))) {
            self.text(seen)
        } else if all(|it| matches!(it, Value::Map(_))) {
            let pairs: Vec<_> = seen.iter().map(|it| as_pairs(it)).collect();
            match self.list(&pairs.iter().collect::<Vec<_>>(), depth) {
                Some(Domain::List(list)) if matches!(list.item, Domain::Tuple(_)) => {
                    Domain::List(Box::new(List { passed_as: vec!["map"], ..*list }))
                }
                _ => Domain::choice(seen.iter().copied()),
            }
        } else if let Some(parts) = record_parts(seen, depth > 0) {
            Domain::Tuple(parts.iter().map(|it| self.domain(it, depth + 1)).collect())
        } else {
            self.list(seen, depth).unwrap_or_else(|| Domain::choice(seen.iter().copied()))
        }
    }

    /// Whether the value is one of a few that the task knows.
    fn is_option(&self, value: &Value) -> bool {
        match value {
            Value::Text(text) if self.clues.has_literal(text) && !text.trim().is_empty() => true,
            Value::Bool(_) => true,
            _ => self.pools.iter().any(|pool| pool.contains(value)),
        }
    }

    fn text(&self, seen: &[&Value]) -> Domain {
        let texts = seen.iter().filter_map(|it| match it {
            Value::Text(text) => Some(text.as_str()),
            _ => None,
        });
        let pools = self.pools.iter().filter(|pool| seen.iter().any(|it| pool.contains(it)));
        match text::pattern(&texts.collect::<Vec<_>>()) {
            Some(pattern) if !seen.iter().any(|it| self.is_option(it)) => Domain::Text(pattern),
            _ => Domain::choice(seen.iter().copied().chain(pools.flatten())),
        }
    }

    fn lengths(&self, seen: &[f64]) -> Range {
        let range = ranges::of_length(seen, self.clues);
        // An empty list cannot be typed in the same way as the others.
        let is_typed = self.column.group != NOT_TYPED;
        Range { from: if is_typed { 1.0 } else { range.from }, ..range }
    }

    fn list(&self, seen: &[&Value], depth: usize) -> Option<Domain> {
        let lists: Vec<_> = seen.iter().map(|it| it.items()).collect::<Option<_>>()?;
        let items: Vec<_> = lists.iter().copied().flatten().collect();
        if items.is_empty() {
            return None;
        }
        let level = self.column.levels.get(depth);
        let lengths: Vec<_> = lists.iter().map(|it| it.len() as f64).collect();
        let (shortest, longest) = ranges::ends(&lengths);
        let length = match level.and_then(|it| it.count) {
            Some(count) => Length::Of(count),
            None if shortest == longest && (depth > 0 || lists.len() >= 4) => {
                Length::Between(Range::whole(shortest, longest))
            }
            None => Length::Between(self.lengths(&lengths)),
        };
        let item = self.domain(&items, depth + 1);
        let all = |test: fn(&Value) -> bool| seen.iter().all(|it| test(it));
        let is_set = all(|it| matches!(it, Value::Set(_)));
        let is_ascending = |list: &&[Value]| list.is_sorted_by(is_in_order);
        let has_order = |list: &&[Value]| list.len() >= 3 && list.first() != list.last();
        let sorted =
            depth == 0 && !is_set && lists.iter().all(is_ascending) && lists.iter().any(has_order);
        // Ties find many mistakes, so they are kept unless the examples clearly avoid them.
        let is_avoided = matches!(item, Domain::Tuple(_)) || chance_of_no_repeat(&lists) < 0.01;
        let distinct = is_set || is_avoided && !lists.iter().any(|it| has_repeat(it.iter()));
        let kind = |value: &&Value| match value {
            Value::Tuple(_) => "tuple",
            Value::Set(_) => "set",
            _ => "list",
        };
        Some(Domain::List(Box::new(List {
            item,
            length,
            sorted,
            distinct,
            separator: level.map_or(" ", |it| &it.separator).to_owned(),
            passed_as: BTreeSet::from_iter(seen.iter().map(kind)).into_iter().collect(),
        })))
    }
}

/// The group of the arguments of a call.
pub const NOT_TYPED: usize = usize::MAX;

/// A map as a list of tuples. Any other value stays as it is.
fn as_pairs(value: &Value) -> Value {
    let Value::Map(pairs) = value else { return value.clone() };
    Value::List(pairs.iter().map(|(key, it)| Value::Tuple(vec![key.clone(), it.clone()])).collect())
}

fn is_in_order(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => a <= b,
        _ => a.number().zip(b.number()).is_some_and(|(a, b)| a <= b),
    }
}

/// The chance that no list has a repeat, if the items were drawn from the range that they span.
fn chance_of_no_repeat(lists: &[&[Value]]) -> f64 {
    let items: Vec<_> = lists.iter().copied().flatten().collect();
    if lists.len() < 3 || !items.iter().all(|it| matches!(it, Value::Int(_))) {
        return 1.0;
    }
    let (low, high) = ranges::ends(&numbers(&items));
    let earlier_items = lists.iter().flat_map(|it| 0..it.len());
    earlier_items.map(|earlier| 1.0 - earlier as f64 / (high - low + 1.0)).product()
}

/// The values at each position, if these are short tuples of one length, such as names with ages.
fn record_parts<'a>(seen: &[&'a Value], are_items: bool) -> Option<Vec<Vec<&'a Value>>> {
    let tuple = |it: &&'a Value| matches!(it, Value::Tuple(_)).then(|| it.items()).flatten();
    let tuples: Vec<_> = seen.iter().map(tuple).collect::<Option<_>>()?;
    let length = tuples.first()?.len();
    let kind = std::mem::discriminant;
    let is_mixed = tuples[0].iter().any(|it| kind(it) != kind(&tuples[0][0]));
    let is_flat = tuples[0].iter().all(|it| it.items().is_none());
    let is_record =
        is_mixed || is_flat && (length == 2 || length <= 4 && (are_items || tuples.len() >= 3));
    (is_record && length > 0 && tuples.iter().all(|it| it.len() == length))
        .then(|| (0..length).map(|at| tuples.iter().map(|it| &it[at]).collect()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The random values and the conditions for these lists of arguments.
    fn proposed(names: &[&str], examples: &[&str]) -> String {
        let column =
            |name: &&str| Column { name: name.to_string(), group: NOT_TYPED, ..Column::default() };
        let row = |it: &&str| format!("[{it}]").parse::<Value>().unwrap().items().unwrap().to_vec();
        let columns: Vec<_> = names.iter().map(column).collect();
        let inputs = inputs(&columns, &Vec::from_iter(examples.iter().map(row)), &Clues::default());
        assert!(!inputs.sample(5).unwrap().is_empty(), "{inputs:?}");
        let lines = inputs.variables.iter().map(|it| inputs.random_line(it));
        Vec::from_iter(lines.chain(inputs.condition_texts())).join("\n")
    }

    #[test]
    fn arguments_keep_their_kinds_and_their_relations() {
        for (names, examples, expected) in [
            (&["x", "xs"][..], &["5, [5, -2, 14]"][..], "random.x = { from = -9, to = 20 }"),
            (&["xs", "k"], &["[4, 1, 7], 2"], "k < len(xs)"),
            (&["a", "b", "c", "d"], &["90, 80, 70, 60"], "a > b\nb > c\nc > d"),
            (&["xs"], &["[3, 1, 2, 5]", "[4, 2, 1, 3]", "[2, 5, 1, 4, 3]"], "distinct = true"),
            (&["xs"], &["{3, 1}"], "as = \"set\""),
            (&["xs"], &["[3, 1]", "(2, 2, 1)"], "},\n  { list"),
            (&["key", "ages"], &["'al', {'al': 3, 'bo': 5}"], "random.key = [\"al\", \"bo\"]"),
            (&["ages"], &["{'al': 3}"], "as = \"map\""),
            (&["x"], &["None", "2"], "[{ value = \"None\" }, 2]"),
        ] {
            let proposed = proposed(names, examples);
            assert!(proposed.contains(expected), "{proposed}");
        }
    }

    #[test]
    fn one_list_without_a_repeat_does_not_rule_out_ties() {
        assert!(!proposed(&["xs"], &["[3, 1, 2, 5, 4]"]).contains("distinct"));
    }
}
