//! Draws the values of one input.
//!
//! Changing anything here changes the inputs of every assignment. A test guards against that.

use std::cmp::Ordering;
use std::collections::HashSet;

use viva_model::call::Value;

use super::Input;
use super::dice::Dice;
use super::domain::{Domain, Interval, List};
use super::expression::compare;
use super::pattern::{Pattern, Shape};

/// The most numbers, characters and lists in one input.
pub const MAX_INPUT_SIZE: usize = 200_000;

/// How values are chosen. Uniform values almost never tie, and almost never hit an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// As near to zero, and as short, as is allowed.
    Simplest,
    Lowest,
    Highest,
    /// The numbers are in this order. `[0, 1, 0]` makes the first equal to the third, and the
    /// second larger.
    Ranked([usize; 3]),
    /// Each number is the special one with this index.
    Special(usize),
    /// Many values repeat earlier ones.
    Ties,
    /// Special numbers, neighbours of earlier numbers, and uniform ones.
    Mixed,
    Small,
    Uniform,
}

#[derive(Debug, PartialEq)]
pub enum Failure {
    /// No value fits the bounds, given the earlier values.
    NoValue,
    TooLarge,
}

pub struct Draw<'a> {
    pub dice: &'a mut Dice,
    /// The numbers that are written in the reference.
    pub constants: &'a [f64],
    pub style: Style,
    /// The values that have been drawn so far.
    pub input: Input,
    /// The count of numbers, characters and lists that have been drawn.
    pub size: usize,
    numbers: Vec<Value>,
    texts: Vec<String>,
    ranks: Option<[i64; 3]>,
}

impl<'a> Draw<'a> {
    pub fn new(dice: &'a mut Dice, constants: &'a [f64]) -> Self {
        let (input, numbers, texts) = Default::default();
        Draw { dice, constants, style: Style::Uniform, input, size: 0, numbers, texts, ranks: None }
    }

    pub fn value(&mut self, domain: &Domain) -> Result<Value, Failure> {
        self.size += 1;
        if self.size > MAX_INPUT_SIZE {
            return Err(Failure::TooLarge);
        }
        Ok(match domain {
            Domain::Fixed(value) => value.clone(),
            Domain::Number(interval) => {
                let value = interval.value(self.units(interval)?);
                self.numbers.push(value.clone());
                value
            }
            Domain::Choice(options) => {
                let option = match self.style {
                    Style::Special(index) if index < options.len() && self.dice.below(4) > 0 => {
                        &options[index]
                    }
                    _ => self.dice.pick(options),
                };
                self.value(option)?
            }
            Domain::Text(pattern) => Value::Text(self.text(pattern)?),
            Domain::List(list) => Value::List(self.list(list)?),
            Domain::Tuple(domains, _) => {
                Value::Tuple(domains.iter().map(|it| self.value(it)).collect::<Result<_, _>>()?)
            }
        })
    }

    /// A length. Short ones come up more often, since their inputs are easier to follow.
    pub fn length(&mut self, interval: &Interval) -> Result<i64, Failure> {
        let (low, high) = interval.bounds(&self.input).ok_or(Failure::NoValue)?;
        let length = match self.style {
            Style::Simplest | Style::Lowest => low,
            Style::Highest => high,
            Style::Ranked(_) => 3,
            Style::Special(index) => low.saturating_add(1 + index as i64 % 3),
            _ if self.dice.one_in(2) => self.dice.between(low, high.min(low.saturating_add(6))),
            _ => self.dice.between(low, high),
        };
        Ok(length.clamp(low, high))
    }

    fn units(&mut self, interval: &Interval) -> Result<i64, Failure> {
        let (low, high) = interval.bounds(&self.input).ok_or(Failure::NoValue)?;
        let any = self.dice.between(low, high);
        let earlier =
            self.numbers.last().and_then(|_| interval.units(self.dice.pick(&self.numbers)));
        let special = || special_numbers(interval, (low, high), self.constants);
        let units = match (self.style, earlier) {
            (Style::Simplest, _) => 0.clamp(low, high),
            (Style::Lowest, _) => low,
            (Style::Highest, _) => high,
            (Style::Ranked(order), _) => {
                let ranks = self.ranks.get_or_insert_with(|| three_numbers(low, high, self.dice));
                ranks[order[self.numbers.len() % order.len()]]
            }
            (Style::Special(index), _) => special().get(index).copied().unwrap_or(any),
            (Style::Ties, Some(earlier)) if self.dice.one_in(2) => earlier,
            (Style::Mixed, Some(earlier)) if self.dice.one_in(3) => {
                earlier.saturating_add(self.dice.between(-1, 1))
            }
            (Style::Mixed, _) if self.dice.one_in(2) => *self.dice.pick(&special()),
            (Style::Small, _) => {
                let (zero, reach) = (0.clamp(low, high), 1 << self.dice.between(1, 10));
                self.dice.between(
                    zero.saturating_sub(reach).max(low),
                    zero.saturating_add(reach).min(high),
                )
            }
            _ => any,
        };
        Ok(if (low..=high).contains(&units) { units } else { any })
    }

    fn text(&mut self, pattern: &Pattern) -> Result<String, Failure> {
        let shape = match self.style {
            Style::Simplest | Style::Lowest => Shape::Shortest,
            Style::Highest => Shape::Longest,
            Style::Ties | Style::Ranked(_) => Shape::Repetitive,
            _ => Shape::Any,
        };
        let new = pattern.text(shape, self.dice);
        self.size += new.len();
        let half = new.chars().take(new.chars().count().div_ceil(2));
        let half = Vec::from_iter(half);
        let tie = match (shape == Shape::Repetitive).then(|| self.dice.below(3)) {
            Some(0) if !self.texts.is_empty() => Some(self.dice.pick(&self.texts).clone()),
            // It reads the same backwards.
            Some(1) => {
                Some(half.iter().chain(half.iter().rev().skip(self.dice.below(2))).collect())
            }
            _ => None,
        };
        let text = tie.into_iter().chain([new]).find(|text| pattern.matches(text));
        self.texts.extend(text.clone());
        text.ok_or(Failure::NoValue)
    }

    fn list(&mut self, list: &List) -> Result<Vec<Value>, Failure> {
        let length = usize::try_from(self.length(&list.length)?).map_err(|_| Failure::NoValue)?;
        let (style, mut items, mut seen) = (self.style, Vec::new(), HashSet::new());
        let mut spare_draws = length.saturating_mul(20).saturating_add(100);
        while items.len() < length && spare_draws > 0 {
            let item = self.value(&list.item)?;
            let is_repeat = list.distinct && !seen.insert(item.to_string());
            if is_repeat {
                // Draws that are thrown away do not make the input larger.
                (spare_draws, self.size) = (spare_draws - 1, self.size - 1);
            } else {
                items.push(item);
            }
            // A list of nothing but one special number would test little.
            let varies = matches!(style, Style::Special(_)) && self.dice.one_in(2);
            self.style = if is_repeat || varies { Style::Uniform } else { style };
        }
        self.style = style;
        let shortest = list.length.bounds(&self.input).map_or(0, |(low, _)| low);
        if (items.len() as i64) < shortest {
            return Err(Failure::NoValue);
        }
        let order = if matches!(style, Style::Ranked(_)) { 7 } else { self.dice.below(8) };
        if list.sorted || order < 2 && !matches!(list.item, Domain::Choice(_)) {
            sort(&mut items);
        }
        if !list.sorted && order == 0 {
            items.reverse();
        }
        Ok(items)
    }
}

/// Numbers come before text, which comes before everything else.
fn sort(items: &mut [Value]) {
    fn order(a: &Value, b: &Value) -> Ordering {
        let kind = |it: &Value| {
            (it.number().is_none(), !matches!(it, Value::Text(_)), it.items().is_some())
        };
        match a.items().zip(b.items()) {
            Some((a, b)) => {
                let first = a.iter().zip(b).map(|(a, b)| order(a, b)).find(|it| it.is_ne());
                first.unwrap_or(a.len().cmp(&b.len()))
            }
            None => compare(a, b).unwrap_or_else(|| kind(a).cmp(&kind(b))),
        }
    }
    items.sort_by(order);
}

/// The ends of the interval, zero, and the reference's constants, each with its neighbours.
pub fn special_numbers(
    interval: &Interval,
    (low, high): (i64, i64),
    constants: &[f64],
) -> Vec<i64> {
    let written = constants.iter().filter_map(|&it| interval.units(&Value::Float(it)));
    let centres: Vec<_> = [low, high, 0, interval.one()].into_iter().chain(written).collect();
    let near =
        [0, -1, 1].into_iter().flat_map(|by| centres.iter().map(move |it| it.saturating_add(by)));
    let mut seen = HashSet::new();
    near.filter(|it| (low..=high).contains(it) && seen.insert(*it)).collect()
}

/// In ascending order, and different if the interval has room for that.
fn three_numbers(low: i64, high: i64, dice: &mut Dice) -> [i64; 3] {
    if high.abs_diff(low) < 2 {
        return [low, high, high];
    }
    let middle = dice.between(low + 1, high - 1);
    [dice.between(low, middle - 1), middle, dice.between(middle + 1, high)]
}
