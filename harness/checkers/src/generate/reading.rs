//! Turns what the teacher wrote under `random` into domains, and finds the mistakes in it.

use std::collections::BTreeMap;

use viva_assignment::mistake::{Mistake, require, suggest};
use viva_model::call::Value;

use super::domain::{Domain, Interval, List};
use super::expression::Expression;
use super::pattern::Pattern;
use super::written::{Collection, Description, Random};
use crate::cases::Step;

const MAX_DECIMALS: u32 = 9;
const DEFAULT_DECIMALS: u32 = 2;
const DEFAULT_LENGTH: (i64, i64) = (1, 8);
/// Each key that says what kind of value is wanted, with the other keys that may stand beside it.
const KINDS: [(&str, &[&str]); 6] = [
    ("from", &["to", "decimals"]),
    ("pattern", &[]),
    ("list", &["length", "sorted", "distinct", "separator", "as"]),
    ("value", &[]),
    ("tuple", &["separator"]),
    ("commands", &["length", "with"]),
];

/// Reads the values of one case, which have these names.
pub struct Reader<'a> {
    pub names: &'a [&'a str],
}

impl Reader<'_> {
    pub fn domain(&self, random: &Random) -> Result<Domain, Mistake> {
        Ok(match random {
            Random::Boolean(value) => Domain::Fixed(Value::Bool(*value)),
            Random::Whole(value) => Domain::Fixed(Value::Int(*value)),
            Random::Decimal(value) => Domain::Fixed(Value::Float(*value)),
            Random::Text(text) => Domain::Fixed(Value::Text(text.clone())),
            Random::Choice(options) => Domain::Choice(self.domains(options)?),
            Random::Described(description) => self.described(description)?,
        })
    }

    pub fn expression(&self, text: &str) -> Result<Expression, Mistake> {
        let expression = Expression::parse(text).map_err(|why| {
            let help = "write it with names and operators, as in \"a + 1\" or \"a != b\"";
            Mistake::new(format!("this expression is not valid: {why}"), help)
        })?;
        if let Some(name) = expression.names().into_iter().find(|it| !self.names.contains(it)) {
            return Err(Mistake::new(
                format!("`{name}` is not in `random`"),
                suggest(name, self.names),
            ));
        }
        Ok(expression)
    }

    fn domains(&self, list: &[Random]) -> Result<Vec<Domain>, Mistake> {
        if list.is_empty() {
            return Err(Mistake::new("this list is empty", "list some values, as in [1, 2, 3]"));
        }
        let domain = |(index, it)| self.domain(it).map_err(|mistake| mistake.at(index));
        list.iter().enumerate().map(domain).collect()
    }

    fn described(&self, it: &Description) -> Result<Domain, Mistake> {
        ensure_one_kind(it)?;
        let separator = |usual: &str| it.separator.clone().unwrap_or_else(|| usual.to_owned());
        if let Some(pattern) = &it.pattern {
            let help =
                r"put \ before a ( [ { * + ? or . that stands for itself, and keep {n} small";
            let mistake = |why| Mistake::new(format!("this pattern cannot be used: {why}"), help);
            return Pattern::new(pattern)
                .map(Domain::Text)
                .map_err(|why| mistake(why).at("pattern"));
        }
        if let Some(literal) = &it.value {
            let help = "write it as in a call, such as \"None\" or \"[1, [2]]\"";
            let mistake = |why| Mistake::new(format!("this value is not valid: {why}"), help);
            return literal.parse().map(Domain::Fixed).map_err(|why| mistake(why).at("value"));
        }
        if let Some(items) = &it.tuple {
            let items = self.domains(items).map_err(|mistake| mistake.at("tuple"))?;
            return Ok(Domain::Tuple(items, separator(" ")));
        }
        let item = match (&it.list, &it.commands) {
            (Some(item), _) => self.domain(item).map_err(|mistake| mistake.at("list"))?,
            (_, Some(commands)) => self.command(commands, &it.with)?,
            _ => return self.interval(it).map(Domain::Number),
        };
        let has_pairs = matches!(&item, Domain::Tuple(parts, _) if parts.len() == 2);
        let help = "write its items as in list = { tuple = [KEY, VALUE] }";
        require(
            has_pairs || it.passed_as != Some(Collection::Map),
            "as",
            "a map needs pairs",
            help,
        )?;
        let is_row = |part: &&Domain| matches!(part, Domain::List(_) | Domain::Tuple(..));
        Ok(Domain::List(Box::new(List {
            separator: separator(if item.parts().iter().any(is_row) { "\n" } else { " " }),
            length: self.length(it.length.as_ref()).map_err(|mistake| mistake.at("length"))?,
            sorted: it.sorted,
            distinct: it.distinct || it.passed_as == Some(Collection::Set),
            passed_as: it.passed_as,
            item,
        })))
    }

    /// A command is a tuple: its index as text, and then the values of `with` that it uses.
    fn command(
        &self,
        commands: &[Vec<Step>],
        with: &BTreeMap<String, Random>,
    ) -> Result<Domain, Mistake> {
        let help = "give each command its steps, as in [[{ type = 1 }], [{ type = 2 }]]";
        let has_steps = !commands.is_empty() && commands.iter().all(|it| !it.is_empty());
        require(has_steps, "commands", "there is no command here", help)?;
        let command = |(index, steps): (usize, &Vec<Step>)| {
            let mut parts = vec![Domain::Fixed(Value::Text(index.to_string()))];
            for name in used_by(steps, with) {
                parts.push(self.domain(&with[name]).map_err(|it| it.at(name).at("with"))?);
            }
            Ok(Domain::Tuple(parts, String::new()))
        };
        commands.iter().enumerate().map(command).collect::<Result<_, _>>().map(Domain::Choice)
    }

    fn interval(&self, it: &Description) -> Result<Interval, Mistake> {
        let bound = |key, bound: &Option<Random>| {
            let missing = || {
                Mistake::new(format!("`{key}` is missing"), "write it as in { from = 1, to = 9 }")
            };
            self.bound(bound.as_ref().ok_or_else(missing)?).map_err(|mistake| mistake.at(key))
        };
        let has_point = [&it.from, &it.to].iter().any(|it| matches!(it, Some(Random::Decimal(_))));
        let decimals = it.decimals.unwrap_or(if has_point { DEFAULT_DECIMALS } else { 0 });
        let message = format!("a number can have at most {MAX_DECIMALS} decimal places");
        require(decimals <= MAX_DECIMALS, "decimals", &message, "ask for fewer")?;
        Ok(Interval { from: bound("from", &it.from)?, to: bound("to", &it.to)?, decimals })
    }

    fn bound(&self, bound: &Random) -> Result<Expression, Mistake> {
        match bound {
            Random::Whole(number) => Ok(Expression::Fixed(Value::Int(*number))),
            Random::Decimal(number) => Ok(Expression::Fixed(Value::Float(*number))),
            Random::Text(text) => self.expression(&text.replace(['{', '}'], "")),
            _ => {
                Err(Mistake::new("this is not a number", "write a number, or a name such as \"n\""))
            }
        }
    }

    fn length(&self, length: Option<&Random>) -> Result<Interval, Mistake> {
        let fixed = |number| Expression::Fixed(Value::Int(number));
        let (from, to) = match length {
            None => (fixed(DEFAULT_LENGTH.0), fixed(DEFAULT_LENGTH.1)),
            Some(Random::Described(it)) => {
                ensure_one_kind(it)?;
                self.interval(it).map(|interval| (interval.from, interval.to))?
            }
            Some(bound) => self.bound(bound).map(|bound| (bound.clone(), bound))?,
        };
        Ok(Interval { from, to, decimals: 0 })
    }
}

/// The names of `with` that these steps use.
pub fn used_by<'a>(steps: &[Step], with: &'a BTreeMap<String, Random>) -> Vec<&'a String> {
    let used: Vec<_> = steps.iter().flat_map(Step::names_used).collect();
    with.keys().filter(|name| used.contains(name)).collect()
}

fn ensure_one_kind(description: &Description) -> Result<(), Mistake> {
    let keys = description.keys();
    let Some((kind, others)) = KINDS.iter().find(|(kind, _)| keys.contains(kind)) else {
        let help = "give it `from` and `to`, `pattern`, `list`, `tuple` or `commands`";
        return Err(Mistake::new("this does not say what kind of value is wanted", help));
    };
    let Some(key) = keys.iter().find(|key| *key != kind && !others.contains(key)) else {
        return Ok(());
    };
    let help =
        "remove one of them. A list is written as in { list = { from = 1, to = 9 }, length = 3 }";
    Err(Mistake::new(format!("`{key}` does not go with `{kind}`"), help).at(key))
}
