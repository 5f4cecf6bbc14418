//! Generates the inputs of a case from its `random` and `where`, and makes an input smaller.
//!
//! Nothing here runs a program.

mod dice;
pub mod domain;
mod draw;
pub mod expression;
mod pattern;
pub mod reading;
mod search;
mod smaller;
#[cfg(test)]
mod tests;
pub mod written;

use std::collections::BTreeMap;

use domain::Domain;
use expression::{Expression, is_name};
use reading::Reader;
pub use search::constants_in;
pub use smaller::size;
use viva_assignment::mistake::Mistake;
use viva_model::call::Value;
use written::Random;

/// The values of one run, by name.
pub type Input = BTreeMap<String, Value>;

/// All the inputs that a case allows.
#[derive(Clone, Debug)]
pub struct Generator {
    /// Each comes after those that it depends on.
    domains: Vec<(String, Domain)>,
    conditions: Vec<Expression>,
}

impl Generator {
    /// The path of a mistake starts at the case.
    pub fn new(random: &BTreeMap<String, Random>, conditions: &[String]) -> Result<Self, Mistake> {
        let reader = Reader { names: &random.keys().map(String::as_str).collect::<Vec<_>>() };
        let mut waiting = Vec::new();
        for (name, written) in random {
            let domain = match is_name(name) && name.parse::<Value>().is_err() {
                true => reader.domain(written),
                false => Err(Mistake::new(
                    format!("`{name}` cannot be the name of a value"),
                    "use letters, digits and _, and start with a letter",
                )),
            };
            waiting.push((name.clone(), domain.map_err(|it| it.at(name).at("random"))?));
        }
        let condition = |(index, text): (usize, &String)| {
            reader.expression(&text.replace(['{', '}'], "")).map_err(|it| it.at(index).at("where"))
        };
        let conditions = conditions.iter().enumerate().map(condition).collect::<Result<_, _>>()?;
        Ok(Generator { domains: in_order(waiting)?, conditions })
    }

    pub fn domain(&self, name: &str) -> Option<&Domain> {
        self.domains.iter().find(|(own, _)| own == name).map(|(_, domain)| domain)
    }

    pub fn allows(&self, input: &Input) -> bool {
        let allows = |(name, domain): &(String, Domain)| {
            input.get(name).is_some_and(|value| domain.allows(value, input))
        };
        self.domains.iter().all(allows) && self.conditions.iter().all(|it| it.holds(input))
    }

    /// Whether the length of some list depends on this value.
    fn is_length(&self, name: &str) -> bool {
        let mut parts = self.domains.iter().flat_map(|(_, domain)| domain.parts());
        parts.any(|part| matches!(part, Domain::List(list) if list.length.names().contains(&name)))
    }
}

fn in_order(mut waiting: Vec<(String, Domain)>) -> Result<Vec<(String, Domain)>, Mistake> {
    let mut ordered: Vec<(String, Domain)> = Vec::new();
    while let Some((first, _)) = waiting.first() {
        let is_known = |name: &&str| ordered.iter().any(|(known, _)| known == name);
        let Some(next) = waiting.iter().position(|(_, it)| it.names().iter().all(is_known)) else {
            let message = format!("`{first}` depends on values that depend on each other");
            let help = "give one of them fixed bounds, and state the rest under `where`";
            return Err(Mistake::new(message, help).at(first).at("random"));
        };
        ordered.push(waiting.remove(next));
    }
    Ok(ordered)
}
