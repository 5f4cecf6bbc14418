//! The checks of a draft, and the texts of its `assignment.toml` and its handout.

use viva_assignment::SCHEMA_FILE;

use crate::inputs::{Domain, Inputs, Length, Variable, quoted};

const TOTAL_POINTS: usize = 10;
/// The handout shows at most this many examples.
const MAX_SAMPLES: usize = 3;

pub struct Plan {
    pub checks: Vec<Check>,
    /// The examples, as the handout shows them.
    pub samples: Vec<String>,
}

pub struct Check {
    pub id: String,
    pub rule: String,
    pub cases: Vec<Case>,
}

pub struct Case {
    /// The values of `random`, unless it is an example.
    pub inputs: Option<Inputs>,
    /// Its other keys, in TOML.
    pub keys: String,
}

impl Case {
    /// Random calls on an object have no `inputs`, and are written out in `keys`.
    pub fn is_random(&self) -> bool {
        self.inputs.is_some() || self.keys.lines().any(|line| line.starts_with("random."))
    }
}

impl Check {
    pub fn random_inputs(&self) -> impl Iterator<Item = &Inputs> {
        self.cases.iter().filter_map(|it| it.inputs.as_ref())
    }
}

impl Plan {
    pub fn rubric(&self, title: &str) -> String {
        let mut text = format!("#:schema ./{SCHEMA_FILE}\nformat = 1\ntitle = {}\n", quoted(title));
        let points = (TOTAL_POINTS / self.checks.len()).max(1);
        for Check { id, rule, cases } in &self.checks {
            text += &format!(
                "\n[[check]]\nid = {}\npoints = {points}\nrule = {}\n",
                quoted(id),
                quoted(rule)
            );
            for Case { inputs, keys } in cases {
                text += &match inputs {
                    None => format!("\n[[check.case]]\n{keys}\n"),
                    Some(inputs) => format!(
                        "\n# Random inputs. Make each range as wide as your task allows, and no wider.\n\
                         [[check.case]]\n{}{keys}\n",
                        random_keys(inputs)
                    ),
                };
            }
        }
        text
    }

    pub fn handout(&self, title: &str) -> String {
        let mut text = format!("# {title}\n\nTODO: Describe the task here.\n");
        for check in &self.checks {
            text += &format!("\n{}\n", check.rule);
            for inputs in check.random_inputs().take(1) {
                text += "\nThe input is:\n\n";
                for Variable { name, domain, .. } in inputs.random() {
                    text += &format!("- `{name}`: {}\n", domain.describe(&inputs.names()));
                }
                inputs
                    .condition_texts()
                    .iter()
                    .for_each(|it| text += &format!("- always `{it}`\n"));
            }
        }
        text += "\n## Examples\n";
        for sample in self.samples.iter().take(MAX_SAMPLES) {
            let ticks = sample.split(|c| c != '`').map(str::len).max().unwrap_or_default();
            let fence = "`".repeat(3.max(ticks + 1));
            text += &format!("\n{fence}text\n{}\n{fence}\n", sample.trim_end());
        }
        text
    }
}

fn random_keys(inputs: &Inputs) -> String {
    let (mut text, mut last_comment) = (String::new(), String::new());
    for variable in inputs.random() {
        let comment = comment(variable);
        if comment != last_comment {
            text += &format!("# {comment}\n");
        }
        text += &format!("{}\n", inputs.random_line(variable));
        last_comment = comment;
    }
    let conditions: Vec<_> = inputs.condition_texts().iter().map(|it| quoted(it)).collect();
    if !conditions.is_empty() {
        text += &format!(
            "# Guessed, since it holds in every example.\nwhere = [{}]\n",
            conditions.join(", ")
        );
    }
    text
}

/// Says where a domain comes from, and what it leaves out.
fn comment(Variable { domain, reason, .. }: &Variable) -> String {
    if let Domain::Choice(_) = domain {
        return reason
            .unwrap_or("Guessed from the examples and the words in your solution.")
            .to_owned();
    }
    let mut missing = Vec::new();
    let mut inner = domain;
    while let Domain::List(list) = inner {
        let is_never_empty =
            matches!(list.length, Length::Between(it) if it.from > 0.0 && it.from < it.to);
        missing.extend((is_never_empty && missing.is_empty()).then_some("empty list"));
        inner = &list.item;
    }
    match inner {
        Domain::Number(range) if range.from > 0.0 => missing.push("zero or negative number"),
        Domain::Number(range) if range.from == 0.0 => missing.push("negative number"),
        _ => {}
    }
    match reason {
        Some(reason) => format!("Guessed. {reason}"),
        None if missing.is_empty() => "Guessed from the examples.".to_owned(),
        None => format!("Guessed from the examples, which have no {}.", missing.join(", and no ")),
    }
}
