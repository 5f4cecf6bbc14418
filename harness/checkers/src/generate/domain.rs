//! The set of values that one name of an input can have.

use viva_model::call::Value;

use super::Input;
use super::expression::{Expression, compare};
use super::pattern::Pattern;
use super::written::Collection;

#[derive(Clone, Debug)]
pub enum Domain {
    Fixed(Value),
    Number(Interval),
    Choice(Vec<Domain>),
    Text(Pattern),
    List(Box<List>),
    Tuple(Vec<Domain>, String),
}

/// Numbers are counted in units of their last decimal place, so 2.50 is 250 units.
#[derive(Clone, Debug)]
pub struct Interval {
    pub from: Expression,
    pub to: Expression,
    pub decimals: u32,
}

#[derive(Clone, Debug)]
pub struct List {
    pub item: Domain,
    pub length: Interval,
    pub sorted: bool,
    pub distinct: bool,
    pub separator: String,
    pub passed_as: Option<Collection>,
}

impl Interval {
    /// The number of units in 1.
    pub fn one(&self) -> i64 {
        10_i64.pow(self.decimals)
    }

    /// The lowest and the highest number of units, unless no number lies between the bounds.
    pub fn bounds(&self, input: &Input) -> Option<(i64, i64)> {
        let low = self.round(&self.from.value(input)?, |it| (it - 1e-6).ceil())?;
        let high = self.round(&self.to.value(input)?, |it| (it + 1e-6).floor())?;
        (low <= high).then_some((low, high))
    }

    pub fn units(&self, value: &Value) -> Option<i64> {
        self.round(value, f64::round)
    }

    fn round(&self, value: &Value, round: fn(f64) -> f64) -> Option<i64> {
        match value {
            Value::Int(number) => Some(number.saturating_mul(self.one())),
            _ => Some(round(value.number()? * self.one() as f64) as i64),
        }
    }

    pub fn value(&self, units: i64) -> Value {
        match self.decimals {
            0 => Value::Int(units),
            _ => Value::Float(units as f64 / self.one() as f64),
        }
    }

    fn allows(&self, value: &Value, input: &Input) -> bool {
        self.bounds(input).zip(self.units(value)).is_some_and(|((low, high), units)| {
            (low..=high).contains(&units) && self.value(units) == *value
        })
    }

    pub fn names(&self) -> Vec<&str> {
        [self.from.names(), self.to.names()].concat()
    }
}

impl Domain {
    /// This domain and all those inside it.
    pub fn parts(&self) -> Vec<&Domain> {
        let inner = match self {
            Domain::Choice(inner) | Domain::Tuple(inner, _) => &inner[..],
            Domain::List(list) => std::slice::from_ref(&list.item),
            _ => &[],
        };
        [self].into_iter().chain(inner.iter().flat_map(Domain::parts)).collect()
    }

    /// The names of the values that its bounds and lengths depend on.
    pub fn names(&self) -> Vec<&str> {
        let names = self.parts().into_iter().flat_map(|part| match part {
            Domain::Number(interval) => interval.names(),
            Domain::List(list) => list.length.names(),
            _ => Vec::new(),
        });
        names.collect()
    }

    pub fn allows(&self, value: &Value, input: &Input) -> bool {
        match (self, value) {
            (Domain::Fixed(fixed), _) => fixed == value,
            (Domain::Number(interval), _) => interval.allows(value, input),
            (Domain::Choice(options), _) => options.iter().any(|it| it.allows(value, input)),
            (Domain::Text(pattern), Value::Text(text)) => pattern.matches(text),
            (Domain::Tuple(domains, _), Value::Tuple(items)) => {
                domains.len() == items.len()
                    && domains.iter().zip(items).all(|(domain, item)| domain.allows(item, input))
            }
            (Domain::List(list), Value::List(items)) => {
                let in_order = |a: &Value, b: &Value| compare(a, b).is_none_or(|it| it.is_le());
                let different =
                    || items.iter().map(Value::to_string).collect::<std::collections::HashSet<_>>();
                list.length.allows(&Value::Int(items.len() as i64), input)
                    && items.iter().all(|item| list.item.allows(item, input))
                    && (!list.sorted || items.is_sorted_by(in_order))
                    && (!list.distinct || different().len() == items.len())
            }
            _ => false,
        }
    }

    /// A value of this domain as a function gets it. A map keeps the first value of each key.
    pub fn passed(&self, value: &Value, input: &Input) -> Value {
        match (self, value) {
            (Domain::Choice(options), _) => {
                // A list and a tuple of the same items are one value here, so the input picks one.
                let fitting: Vec<_> = options.iter().filter(|it| it.allows(value, input)).collect();
                let text: String = input.values().map(Value::to_string).collect();
                let pick = usize::from(blake3::hash(text.as_bytes()).as_bytes()[0]);
                let own = fitting.get(pick % fitting.len().max(1));
                own.map_or_else(|| value.clone(), |option| option.passed(value, input))
            }
            (Domain::Tuple(domains, _), Value::Tuple(items)) => {
                let items = domains.iter().zip(items).map(|(domain, it)| domain.passed(it, input));
                Value::Tuple(items.collect())
            }
            (Domain::List(list), Value::List(items)) => {
                let items = items.iter().map(|item| list.item.passed(item, input));
                match list.passed_as {
                    None => Value::List(items.collect()),
                    Some(Collection::Tuple) => Value::Tuple(items.collect()),
                    Some(Collection::Set) => Value::Set(items.collect()),
                    Some(Collection::Map) => {
                        let mut keys = std::collections::HashSet::new();
                        let entry = |pair: Value| match pair.items()? {
                            [key, value] if keys.insert(key.to_string()) => {
                                Some((key.clone(), value.clone()))
                            }
                            _ => None,
                        };
                        Value::Map(items.filter_map(entry).collect())
                    }
                }
            }
            _ => value.clone(),
        }
    }

    /// A value of this domain as a person would type it.
    pub fn typed(&self, value: &Value, input: &Input) -> String {
        match (self, value) {
            (Domain::Number(interval), Value::Float(number)) => {
                format!("{number:.0$}", interval.decimals as usize)
            }
            (Domain::Choice(options), _) => {
                let own = options.iter().find(|option| option.allows(value, input));
                own.map_or_else(|| typed(value), |option| option.typed(value, input))
            }
            (Domain::Tuple(domains, separator), Value::Tuple(items)) => {
                let items = domains.iter().zip(items).map(|(domain, it)| domain.typed(it, input));
                items.collect::<Vec<_>>().join(separator)
            }
            (Domain::List(list), Value::List(items)) => {
                let items = items.iter().map(|item| list.item.typed(item, input));
                items.collect::<Vec<_>>().join(&list.separator)
            }
            _ => typed(value),
        }
    }
}

/// A value whose domain is not known, as a person would type it.
pub fn typed(value: &Value) -> String {
    match (value, value.items()) {
        (Value::Text(text), _) => text.clone(),
        (_, Some(items)) => {
            let is_grid = items.iter().any(|item| item.items().is_some());
            items.iter().map(typed).collect::<Vec<_>>().join(if is_grid { "\n" } else { " " })
        }
        _ => value.to_string(),
    }
}
