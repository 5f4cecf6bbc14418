//! A case as the teacher writes it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use viva_reading::words::Words;

use super::calls::keys::{Aspect, Literal, Raises};
use super::stored::StoredFiles;
use crate::generate::Input;
use crate::generate::written::Random;

/// One scripted run of the program, or one for each row of `each`, `table` or `random`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    /// What reports call it.
    pub name: Option<String>,
    /// Runs the case for every combination of these values. `{name}` stands for each.
    pub each: BTreeMap<String, Values>,
    /// Runs the case for every row. `{column}` stands for the row's value.
    pub table: Vec<BTreeMap<String, Literal>>,
    /// Runs the case for generated values. `{name}` stands for each.
    pub random: BTreeMap<String, Random>,
    /// Conditions that the generated values must meet, such as "a != b".
    #[serde(rename = "where")]
    pub conditions: Option<Lines>,
    /// Your program that prints the values, as one JSON object for each run.
    pub generator: Option<String>,
    /// How many inputs to generate. The default is 100.
    pub runs: Option<usize>,
    /// Another seed gives other inputs.
    pub seed: Option<u64>,
    /// Calls a function in place of running the program, as in "median({a}, {b}, 5)".
    pub call: Option<Scalar>,
    /// The value that the call must return. Without it, the call is compared with the reference.
    pub returns: Option<Literal>,
    /// The call must raise an exception: `true` for any, or its name.
    pub raises: Option<Raises>,
    /// What the call must print.
    pub prints: Option<Scalar>,
    /// The value that each argument must have after the call.
    pub arguments_after: Option<Literal>,
    /// How far off a number from the call, or in the output for `data`, may be.
    pub within: Option<f64>,
    /// What else of each call is compared with the reference, besides the value that it returns.
    pub compare: Vec<Aspect>,
    /// The program's command-line arguments.
    pub args: Vec<Scalar>,
    /// Files to put in the program's folder, by name.
    pub files: BTreeMap<String, Scalar>,
    /// The same, with the path of a file in the assignment's folder in place of its text.
    pub files_from: BTreeMap<String, String>,
    /// Pipes in each file that matches, as in "cases/*.in", and expects the `.ans` or `.out` beside it.
    pub data: Option<String>,
    /// Input to pipe in, in place of typing.
    pub stdin: Option<Scalar>,
    /// What to type and what to expect, in order.
    pub steps: Vec<Step>,
    /// The `text` steps that apply to one reply must appear in their order.
    pub ordered: bool,
    /// The program must end by itself after the last step.
    pub ends: bool,
    /// The program must end with this exit status.
    pub exit: Option<u8>,
    /// Files that the program must leave, by name, with their lines.
    pub writes: BTreeMap<String, Scalar>,
    /// The same, with the path of a file in the assignment's folder in place of its text.
    pub writes_from: BTreeMap<String, String>,
    /// The screen must equal `snapshots/NAME.snap`.
    pub snapshot: Option<String>,
    /// Advice for a student whose program fails this case.
    pub hint: Option<String>,
    /// A failure shows neither the input nor the output.
    pub hidden: bool,
    /// The files that any case of the assignment gives or expects. A copy that the student handed
    /// in is left out of every run, even of one that tests what happens if the file is missing.
    #[serde(skip)]
    pub all_file_names: Vec<String>,
    #[serde(skip)]
    pub in_hidden_check: bool,
    #[serde(skip)]
    pub origin: Origin,
    #[serde(skip)]
    pub stored: StoredFiles,
}

/// Where a row came from.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The index of its case in the check, as the teacher wrote it.
    pub case: usize,
    /// Its index among all the rows that the check's cases can stand for.
    pub index: usize,
    /// Its number for `--case`. Hidden rows are not counted, so a row has the same one in the kit.
    pub number: i64,
    /// The generated values.
    pub input: Option<Input>,
}

/// One text, or a list of them.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a string, or a list of strings")]
pub enum Lines {
    One(String),
    Several(Vec<String>),
}

impl Lines {
    pub fn list(&self) -> &[String] {
        match self {
            Lines::One(line) => std::slice::from_ref(line),
            Lines::Several(lines) => lines,
        }
    }
}

/// A line to type, or what the program's reply to the last line must hold. With both, the
/// typing comes first.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    /// Types this and Enter, once the program waits.
    #[serde(rename = "type")]
    pub typed: Option<Scalar>,
    /// Presses Ctrl-D, once the program waits.
    pub eof: bool,
    /// Stands for the steps of the generated commands with this name.
    pub commands: Option<String>,
    /// Calls a function or a method, as in "s = Stack()" or "s.push({x})".
    pub call: Option<Scalar>,
    /// The value that the call must return. Without it, the call is compared with the reference.
    pub returns: Option<Literal>,
    /// The call must raise an exception: `true` for any, or its name.
    pub raises: Option<Raises>,
    /// What the call must print.
    pub prints: Option<Scalar>,
    /// The value that each argument must have after the call.
    pub arguments_after: Option<Literal>,
    /// The call may return anything.
    pub any_result: bool,
    /// Takes values from what the program printed, as in "{a} + {b}". Later steps can use them.
    pub take: Option<String>,
    /// The program must refuse the last line and ask its question again.
    pub refused: bool,
    /// The answer, in words. Letter case, spacing and punctuation are ignored, unless it has no
    /// letter and no digit.
    pub text: Option<Scalar>,
    /// Other words that are as good as `text`.
    pub synonyms: Option<Synonyms>,
    /// The answer, with its letter case, punctuation and layout. Prompts are free.
    pub exact: Option<Scalar>,
    /// Words that must not appear.
    pub absent: Option<Scalar>,
    /// A regular expression that must match.
    pub pattern: Option<String>,
    /// What `pattern` demands, in words for a student.
    pub description: Option<String>,
    /// The number that must be stated. With `text`, on a line that holds the text.
    pub number: Option<Scalar>,
    /// What the number is, such as "area". The program need not use this word.
    pub label: Option<String>,
    /// How far off a number may be.
    pub within: Option<f64>,
    /// Expects what the teacher's reference replies at this point.
    pub reference: Option<Part>,
    /// Other answers, which the reply may not give beside `text`. What `text` is in the other
    /// runs of the same check is added.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<String>,
}

/// The part of the reference's reply that counts.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    /// The last number that it states.
    Number,
    /// All of its numbers, in order.
    Numbers,
    /// Its answer in words.
    Text,
    /// Its letters, punctuation and layout, without its prompts.
    Exact,
}

/// One list, or a list for each text that the step can have.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a list of words, or a table with such a list for each text")]
pub enum Synonyms {
    List(Vec<String>),
    ByText(BTreeMap<String, Vec<String>>),
}

impl Synonyms {
    pub fn of(&self, text: &str) -> Vec<String> {
        match self {
            Synonyms::List(list) => list.clone(),
            Synonyms::ByText(lists) => {
                let own = lists.iter().filter(|(key, _)| Words::of(key) == Words::of(text));
                own.flat_map(|(_, list)| list).cloned().collect()
            }
        }
    }
}

impl Case {
    /// Whether the case looks at what the program leaves when it ends.
    pub fn needs_the_end(&self) -> bool {
        self.ends || self.exit.is_some() || !self.writes.is_empty() || !self.writes_from.is_empty()
    }

    /// Whether its answers are found among the program's own words.
    pub fn is_dialogue(&self) -> bool {
        !self.is_calls() && self.data.is_none()
    }

    /// Whether students may not see its input.
    pub fn is_secret(&self) -> bool {
        self.hidden || self.in_hidden_check
    }

    /// The steps that bear on each reply: first on the opening, then one list for each line typed.
    pub fn steps_by_reply(&self) -> Vec<Vec<&Step>> {
        let mut lists = vec![Vec::new()];
        for step in &self.steps {
            if step.types() {
                lists.push(Vec::new());
            }
            lists.last_mut().expect("there is an opening").extend(step.expects().then_some(step));
        }
        lists
    }
}

impl Step {
    pub fn types(&self) -> bool {
        self.typed.is_some() || self.eof
    }

    pub fn expects(&self) -> bool {
        [&self.text, &self.exact, &self.absent, &self.number].iter().any(|value| value.is_some())
            || self.refused
            || self.pattern.is_some()
            || self.reference.is_some()
    }
}

/// Text, which a teacher may also write as a bare number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Scalar(pub String);

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any;
        impl Visitor<'_> for Any {
            type Value = String;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string or a number")
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<String, E> {
                // A file saved on Windows has these inside its strings of several lines.
                Ok(text.replace("\r\n", "\n"))
            }
            fn visit_i64<E: de::Error>(self, number: i64) -> Result<String, E> {
                Ok(number.to_string())
            }
            fn visit_f64<E: de::Error>(self, number: f64) -> Result<String, E> {
                Ok(if number.fract() == 0.0 { format!("{number:.1}") } else { number.to_string() })
            }
        }
        deserializer.deserialize_any(Any).map(Scalar)
    }
}

impl JsonSchema for Scalar {
    fn schema_name() -> Cow<'static, str> {
        "Scalar".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "number"] })
    }
}

/// A list of values, or an interval of whole numbers.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Values {
    List(Vec<Literal>),
    Interval(Interval),
}

/// Whole numbers, with both ends.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Interval {
    pub from: i64,
    pub to: i64,
    /// The default is 1.
    pub step: Option<u32>,
}

// Written out, since serde's `untagged` would lose the cause and the line of a mistake.
impl<'de> Deserialize<'de> for Values {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Values;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a list such as [1, 5], or an interval such as { from = 1, to = 5 }")
            }
            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Values, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(Values::List)
            }
            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Values, A::Error> {
                Interval::deserialize(MapAccessDeserializer::new(map)).map(Values::Interval)
            }
        }
        deserializer.deserialize_any(Either)
    }
}
