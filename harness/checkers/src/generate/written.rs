//! A value of `random`, as the teacher writes it.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::cases::Step;

/// The values that an input can have: a list to choose from, a description, or one fixed value.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Random {
    Choice(Vec<Random>),
    Described(Box<Description>),
    Boolean(bool),
    Whole(i64),
    Decimal(f64),
    Text(String),
}

/// It has exactly one of `from`, `pattern`, `list`, `tuple`, `commands` and `value`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Description {
    /// The lowest number, or an expression such as "a + 1".
    pub from: Option<Random>,
    /// The highest number, or an expression such as "n - 1".
    pub to: Option<Random>,
    /// The number of decimal places. The default is 2 if a bound has a decimal point.
    pub decimals: Option<u32>,
    /// Text that matches this regular expression.
    pub pattern: Option<String>,
    /// A list of such items.
    pub list: Option<Random>,
    /// One value of each of these kinds.
    pub tuple: Option<Vec<Random>>,
    /// A sequence of commands. Each command is a list of steps.
    pub commands: Option<Vec<Vec<Step>>>,
    /// Values that are drawn anew for each command.
    pub with: BTreeMap<String, Random>,
    /// A number, an interval, or an expression such as "n".
    pub length: Option<Random>,
    /// The items are in ascending order.
    pub sorted: bool,
    /// No two items are equal.
    pub distinct: bool,
    /// What is typed between two items.
    pub separator: Option<String>,
    /// What a `call` passes in place of the list.
    #[serde(rename = "as", skip_serializing_if = "Option::is_none")]
    pub passed_as: Option<Collection>,
    /// One fixed value, written as in a `call`, such as "None" or "[1, [2]]".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Collection {
    Tuple,
    Set,
    /// Each item is a tuple of a key and its value.
    Map,
}

impl Description {
    /// The keys that the teacher wrote.
    pub fn keys(&self) -> Vec<&'static str> {
        let keys = [
            ("from", self.from.is_some()),
            ("to", self.to.is_some()),
            ("pattern", self.pattern.is_some()),
            ("list", self.list.is_some()),
            ("tuple", self.tuple.is_some()),
            ("commands", self.commands.is_some()),
            ("decimals", self.decimals.is_some()),
            ("with", !self.with.is_empty()),
            ("length", self.length.is_some()),
            ("sorted", self.sorted),
            ("distinct", self.distinct),
            ("separator", self.separator.is_some()),
            ("as", self.passed_as.is_some()),
            ("value", self.value.is_some()),
        ];
        keys.into_iter().filter_map(|(key, is_set)| is_set.then_some(key)).collect()
    }
}

// Written out, since serde's `untagged` would lose the cause and the line of a mistake.
impl<'de> Deserialize<'de> for Random {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any;
        impl<'de> Visitor<'de> for Any {
            type Value = Random;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a list such as [1, 5], or an interval such as { from = 1, to = 5 }")
            }
            fn visit_bool<E: de::Error>(self, value: bool) -> Result<Random, E> {
                Ok(Random::Boolean(value))
            }
            fn visit_i64<E: de::Error>(self, value: i64) -> Result<Random, E> {
                Ok(Random::Whole(value))
            }
            fn visit_f64<E: de::Error>(self, value: f64) -> Result<Random, E> {
                match value.is_finite() {
                    true => Ok(Random::Decimal(value)),
                    false => Err(E::custom("expected a number that is finite")),
                }
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Random, E> {
                Ok(Random::Text(text.replace("\r\n", "\n")))
            }
            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Random, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(Random::Choice)
            }
            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Random, A::Error> {
                Box::deserialize(MapAccessDeserializer::new(map)).map(Random::Described)
            }
        }
        deserializer.deserialize_any(Any)
    }
}
