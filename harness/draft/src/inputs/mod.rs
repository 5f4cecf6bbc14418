//! The inputs that a task allows, as far as its examples and its solution show them.
//!
//! [`propose`] makes a first description from the examples alone. [`explore`] then corrects it by
//! running the solution. Wherever the evidence leaves a choice, they take the smaller set of
//! inputs, because a correct program may do anything with an input that the task does not allow.

mod domain;
pub mod explore;
mod narrow;
pub mod norms;
pub mod propose;
mod ranges;
mod relations;
mod text;

use std::collections::BTreeMap;

use anyhow::Result;
pub use domain::{Domain, Length, Range, quoted};
use viva_checkers::generate::{Generator, Input};
use viva_model::call::Value;

/// A value for each variable, in order.
pub type Row = Vec<Value>;

/// What `random` and `where` say in one case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    pub variables: Vec<Variable>,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub domain: Domain,
    /// Variables that are typed on one line have the same group.
    pub group: usize,
    /// Why the domain is not wider, if that needs saying.
    pub reason: Option<&'static str>,
}

/// A comparison of a variable, which is given by its index, with something else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Condition(pub usize, pub &'static str, pub Operand);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Zero,
    Variable(usize),
    LengthOf(usize),
}

/// What the solution did with one row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub answer: String,
    pub trouble: Option<Trouble>,
}

/// A sign that the task does not allow an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    Crash,
    /// It reported an error, which it does in no example.
    Refusal,
    /// It gave nothing like the answers of the examples.
    NoAnswer,
    /// It asked other questions than in the examples, or it read more or fewer lines.
    OtherDialogue,
    /// The answer is near the largest `int`, is long to read, or took long to compute.
    TooLarge,
}

/// Runs the solution once for each row.
pub type Trial<'a> = &'a dyn Fn(&[Row]) -> Result<Vec<Outcome>>;

impl Condition {
    pub fn involves(&self, index: usize) -> bool {
        self.0 == index || [Operand::Variable(index), Operand::LengthOf(index)].contains(&self.2)
    }

    pub fn holds(&self, row: &Row) -> bool {
        let Condition(left, operator, right) = *self;
        let left = row[left].number();
        let right = match right {
            Operand::Zero => Some(0.0),
            Operand::Variable(index) => row[index].number(),
            Operand::LengthOf(index) => domain::length(&row[index]).map(|it| it as f64),
        };
        match operator {
            "<" => left < right,
            "<=" => left <= right,
            ">" => left > right,
            ">=" => left >= right,
            _ => left != right,
        }
    }
}

impl Inputs {
    /// Whether there is more than one possible row.
    pub fn vary(&self) -> bool {
        self.variables.iter().any(|it| it.domain.varies())
    }

    /// The variables that a case needs in its `random`.
    pub fn random(&self) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(|it| it.domain.only_value().is_none())
    }

    /// Whether a list takes its length from this variable.
    pub fn is_count(&self, index: usize) -> bool {
        self.variables.iter().any(|it| it.domain.is_counted_by(index))
    }

    /// The indexes of the variables that are single numbers, and not counts.
    pub fn numbers(&self) -> Vec<usize> {
        let is_number = |index: &usize| matches!(self.variables[*index].domain, Domain::Number(_));
        (0..self.variables.len()).filter(is_number).filter(|it| !self.is_count(*it)).collect()
    }

    /// The row with one value replaced. If that is a count, the lists follow it.
    pub fn with_value(&self, row: &Row, index: usize, value: Value) -> Row {
        let mut row = row.clone();
        row[index] = value;
        let fitted = self.variables.iter().zip(&row).map(|(it, value)| it.domain.fit(value, &row));
        fitted.collect()
    }

    pub fn names(&self) -> Vec<&str> {
        self.variables.iter().map(|it| it.name.as_str()).collect()
    }

    /// The line `random.NAME = ...` of one variable.
    pub fn random_line(&self, variable: &Variable) -> String {
        format!("random.{} = {}", variable.name, variable.domain.toml(&self.names()))
    }

    pub fn condition_texts(&self) -> Vec<String> {
        let names = self.names();
        let text = |&Condition(left, operator, right): &Condition| {
            let right = match right {
                Operand::Zero => "0".to_owned(),
                Operand::Variable(index) => names[index].to_owned(),
                Operand::LengthOf(index) => format!("len({})", names[index]),
            };
            format!("{} {operator} {right}", names[left])
        };
        self.conditions.iter().map(text).collect()
    }

    /// Rows from the generator that grading uses, so the edge values and ties are among them. There
    /// are none if the conditions cannot be met.
    pub fn sample(&self, runs: usize) -> Result<Vec<Row>> {
        let lines: Vec<_> = self.variables.iter().map(|it| self.random_line(it)).collect();
        let mut tables: BTreeMap<String, _> = toml::from_str(&lines.join("\n"))?;
        let random = tables.remove("random").unwrap_or_default();
        let Ok(generator) = Generator::new(&random, &self.condition_texts()) else {
            return Ok(Vec::new());
        };
        let row = |input: &Input| {
            let value = |name: &str| Some(generator.domain(name)?.passed(&input[name], input));
            self.names().into_iter().filter_map(value).collect()
        };
        Ok(generator.inputs(runs, "draft", &[]).unwrap_or_default().iter().map(row).collect())
    }
}
