//! Collects different inputs that meet a case's conditions: first edge values and ties, and then
//! random ones.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;
use viva_assignment::mistake::{Mistake, require};
use viva_model::call::Value;

use super::dice::Dice;
use super::domain::Domain;
use super::draw::{Draw, Failure, MAX_INPUT_SIZE, Style};
use super::{Generator, Input, size};

/// The most numbers, characters and lists in all the inputs of one case.
const MAX_TOTAL_SIZE: usize = 2_000_000;
/// The search ends when it has drawn this many values since its last new input.
const PATIENCE: usize = 100_000;
const MAX_CONSTANTS: usize = 32;
const RANDOM_STYLES: [Style; 6] =
    [Style::Uniform, Style::Ties, Style::Mixed, Style::Uniform, Style::Mixed, Style::Small];
/// Every way in which three numbers can compare. The first ones matter most if there are few runs.
#[rustfmt::skip]
const ORDERS: [[usize; 3]; 13] = [
    [0, 1, 2], [2, 1, 0], [1, 1, 0], [0, 1, 1], [1, 0, 1], [0, 0, 1], [1, 0, 0], [0, 1, 0],
    [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [1, 1, 1],
];

/// A style, and the index of the only value that it is for. The others are then uniform.
type Attempt = (Style, Option<usize>);

/// Why a draw gave no input. Each holds the index of a value or of a condition.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rejected {
    NoValue(usize),
    Condition(usize),
}

struct Search<'a> {
    generator: &'a Generator,
    constants: &'a [f64],
    is_length: Vec<bool>,
    dice: Dice,
    found: Vec<Input>,
    seen: HashSet<String>,
    total_size: usize,
    /// The values drawn since the last new input.
    wasted: usize,
    rejections: BTreeMap<Rejected, usize>,
}

impl Generator {
    /// At least one input and at most `runs`. There are fewer only if no more could be found.
    pub fn inputs(
        &self,
        runs: usize,
        seed: &str,
        constants: &[f64],
    ) -> Result<Vec<Input>, Mistake> {
        let mut search = Search {
            generator: self,
            constants,
            is_length: self.domains.iter().map(|(name, _)| self.is_length(name)).collect(),
            dice: Dice::new(seed),
            found: Vec::new(),
            seen: HashSet::new(),
            total_size: 0,
            wasted: 0,
            rejections: BTreeMap::new(),
        };
        let edges = [Style::Simplest, Style::Lowest, Style::Highest];
        search.try_all(
            edges.into_iter().chain(ORDERS.map(Style::Ranked)).map(|it| (it, None)),
            runs,
        )?;
        let each_value =
            |index| (0..self.domains.len()).map(move |at| (Style::Special(index), Some(at)));
        search.try_all((0..3 * (4 + constants.len())).flat_map(each_value), runs * 2 / 3)?;
        search.wasted = 0;
        search.try_all(RANDOM_STYLES.into_iter().cycle().map(|style| (style, None)), runs)?;
        if search.found.is_empty() { Err(search.impossible()) } else { Ok(search.found) }
    }
}

impl Search<'_> {
    fn try_all(
        &mut self,
        attempts: impl Iterator<Item = Attempt>,
        wanted: usize,
    ) -> Result<(), Mistake> {
        for attempt in attempts {
            if self.found.len() >= wanted || self.wasted > PATIENCE {
                break;
            }
            match self.draw(attempt)? {
                Ok(input) => self.add(input)?,
                Err(why) => *self.rejections.entry(why).or_default() += 1,
            }
        }
        Ok(())
    }

    fn add(&mut self, input: Input) -> Result<(), Mistake> {
        if self.seen.insert(input.values().map(|value| format!("{value},")).collect()) {
            (self.total_size, self.wasted) = (self.total_size + size(&input).0, 0);
            self.found.push(input);
        }
        let message = format!("these inputs have more than {MAX_TOTAL_SIZE} values in all");
        require(self.total_size <= MAX_TOTAL_SIZE, "random", &message, "lower `runs` or `length`")
    }

    fn draw(&mut self, (style, only): Attempt) -> Result<Result<Input, Rejected>, Mistake> {
        let mut draw = Draw::new(&mut self.dice, self.constants);
        for (index, (name, domain)) in self.generator.domains.iter().enumerate() {
            draw.style = if only.is_none_or(|it| it == index) { style } else { Style::Uniform };
            let before = draw.size;
            let value = match domain {
                Domain::Number(interval) if self.is_length[index] && interval.decimals == 0 => {
                    draw.length(interval).map(Value::Int)
                }
                _ => draw.value(domain),
            };
            // Drawing a long list counts for little, so that a few repeats do not end the search.
            self.wasted += 1 + (draw.size - before) / 8;
            match value {
                Ok(value) => drop(draw.input.insert(name.clone(), value)),
                Err(Failure::NoValue) => return Ok(Err(Rejected::NoValue(index))),
                Err(Failure::TooLarge) => {
                    let message =
                        format!("`{name}` makes an input of more than {MAX_INPUT_SIZE} values");
                    return Err(Mistake::new(message, "lower its `length`").at(name).at("random"));
                }
            }
        }
        let broken = self.generator.conditions.iter().position(|it| !it.holds(&draw.input));
        Ok(broken.map_or(Ok(draw.input), |index| Err(Rejected::Condition(index))))
    }

    /// Blames the last step that any draw reached, since no draw got past it.
    fn impossible(&self) -> Mistake {
        match *self.rejections.keys().last().expect("every draw was rejected") {
            Rejected::Condition(index) => {
                let help = "check it against the ranges in `random`. If it is only very rarely \
                            true, make a bound depend on another value, or write a `generator`";
                Mistake::new("viva found no input that meets this condition", help)
                    .at(index)
                    .at("where")
            }
            Rejected::NoValue(index) => {
                let name = &self.generator.domains[index].0;
                let help = "check that `from` is not above `to`, and that there are enough \
                            different items for a `distinct` list";
                Mistake::new(format!("`{name}` cannot have any value"), help).at(name).at("random")
            }
        }
    }
}

/// The numbers that are written in some source code. A program often changes its answer at them.
pub fn constants_in(source: &str) -> Vec<f64> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"-?(?-u:\b)[0-9]+(?:\.[0-9]+)?").expect("a valid pattern"));
    let numbers = NUMBER.find_iter(source).filter_map(|it| it.as_str().parse::<f64>().ok());
    let mut seen = HashSet::new();
    let both_signs = numbers.flat_map(|number| [number.abs(), number]);
    both_signs.filter(|number| seen.insert(number.to_bits())).take(MAX_CONSTANTS).collect()
}
