//! Finds how the variables of the examples depend on each other.

use std::collections::HashSet;

use viva_model::call::Value;

use super::domain::{self, Domain};
use super::{Condition, Inputs, Operand, Row};

/// A number with one of these names is a position in a list or a text, or a number of its items.
const POSITION_NAMES: &str = "i j k n idx index pos position start end count size length len";
/// An order among separate numbers counts if chance would give it at most once in so many tries.
const UNLIKELY: f64 = 20.0;

pub fn has_repeat<'a>(values: impl Iterator<Item = &'a Value>) -> bool {
    let mut texts = HashSet::new();
    values.into_iter().any(|it| !texts.insert(it.to_string()))
}

/// Random texts would almost never be equal. So if a list repeats a text, or has the text of
/// another variable, its items are taken from the examples.
pub fn pools(examples: &[Row]) -> Vec<Vec<Value>> {
    let mut pools = Vec::new();
    for index in 0..examples.first().map_or(0, Vec::len) {
        let lists = || examples.iter().filter_map(|row| Some((row, row[index].items()?)));
        let part = |item: &Value, at: usize| match item.items() {
            Some(parts) => parts.get(at).cloned(),
            None => (at == 0).then(|| item.clone()),
        };
        for at in 0..4 {
            let texts = |list: &[Value]| -> Vec<Value> {
                let parts = list.iter().filter_map(|item| part(item, at));
                parts.filter(|it| matches!(it, Value::Text(_))).collect()
            };
            let is_shared = |(row, list): (&Row, &[Value])| {
                let texts = texts(list);
                has_repeat(texts.iter()) || texts.iter().any(|it| row.contains(it))
            };
            if lists().any(is_shared) {
                pools.push(lists().flat_map(|(_, list)| texts(list)).collect());
            }
        }
    }
    pools
}

/// Keeps the numbers of one line in the order that they have in every example.
pub fn orders(inputs: &Inputs, examples: &[Row]) -> Vec<Condition> {
    let numbers = inputs.numbers();
    let groups = numbers.chunk_by(|a, b| inputs.variables[*a].group == inputs.variables[*b].group);
    let order = |group: &[usize]| {
        let orderings: f64 = (1..=group.len()).map(|it| it as f64).product();
        let chain = |operator| -> Vec<_> {
            group
                .windows(2)
                .map(|it| Condition(it[0], operator, Operand::Variable(it[1])))
                .collect()
        };
        let holds = |chain: &Vec<Condition>| {
            chain.iter().all(|condition| examples.iter().all(|row| condition.holds(row)))
        };
        let is_unlikely = group.len() >= 3 && orderings.powi(examples.len() as i32) >= UNLIKELY;
        ["<", ">", "<=", ">="].into_iter().map(chain).find(holds).filter(|_| is_unlikely)
    };
    groups.filter_map(order).flatten().collect()
}

/// Keeps a position within its list, if it is within it in every example.
pub fn positions(inputs: &Inputs, examples: &[Row]) -> Vec<Condition> {
    let has_length =
        |index: &usize| examples.iter().all(|row| domain::length(&row[*index]).is_some());
    let Some(list) = (0..inputs.variables.len()).find(has_length) else { return Vec::new() };
    let condition = |index: usize| {
        let name = inputs.variables[index].name.as_str();
        let mut conditions =
            ["<", "<="].map(|it| Condition(index, it, Operand::LengthOf(list))).into_iter();
        let condition = conditions.find(|it| examples.iter().all(|row| it.holds(row)));
        condition.filter(|_| is_position(name))
    };
    inputs.numbers().into_iter().filter_map(condition).collect()
}

/// A number that an example has among the items of a list can be any item, as in a search.
pub fn cover_items(inputs: &mut Inputs, examples: &[Row]) {
    for (index, list) in inputs
        .numbers()
        .into_iter()
        .flat_map(|it| (0..examples[0].len()).map(move |list| (it, list)))
    {
        let is_item = |row: &Row| row[list].items().is_some_and(|it| it.contains(&row[index]));
        if let Ok([number, list]) = inputs.variables.get_disjoint_mut([index, list])
            && let (Domain::Number(range), Domain::List(list)) = (&mut number.domain, &list.domain)
            && let Domain::Number(items) = list.item
            && !is_position(&number.name)
            && examples.iter().any(is_item)
        {
            (range.from, range.to) = (range.from.min(items.from), range.to.max(items.to));
        }
    }
}

fn is_position(name: &str) -> bool {
    POSITION_NAMES.split(' ').any(|it| it == name)
}
