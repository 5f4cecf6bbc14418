//! From a case with `random` or `generator` to its rows.

use viva_assignment::mistake::{Mistake, each, require, stays_inside, suggest};
use viva_model::call::Value;

use super::case::{Case, Lines, Scalar, Step};
use super::placeholders::{Filling, names_in};
use crate::generate::domain::Domain;
use crate::generate::reading::used_by;
use crate::generate::written::{Description, Random};
use crate::generate::{Generator, Input};

/// This many inputs are generated whenever the assignment is read, in order to find mistakes early.
const SAMPLE_ROWS: usize = 8;

impl Case {
    pub fn is_generated(&self) -> bool {
        !self.random.is_empty() || self.generator.is_some()
    }

    /// The inputs that `random` and `where` allow.
    pub fn allowed_inputs(&self) -> Result<Generator, Mistake> {
        Generator::new(&self.random, self.conditions.as_ref().map_or(&[], Lines::list))
    }

    /// Its own steps, and those of its commands.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        let commands = self.random.keys().filter_map(|name| self.commands(name));
        self.steps.iter().chain(commands.flat_map(|(all, _)| all).flatten())
    }

    fn commands(&self, name: &str) -> Option<(&[Vec<Step>], &Description)> {
        let Random::Described(description) = self.random.get(name)? else { return None };
        Some((description.commands.as_ref()?, description))
    }

    /// The row for one input.
    pub fn row(&self, generator: &Generator, input: &Input) -> Case {
        let lookup = |inner: &str| match (generator.domain(inner), input.get(inner)) {
            (Some(domain), Some(value)) => Some(filling(domain, value, input)),
            _ => Filling::of_expression(inner, input),
        };
        let mut row = self.filled(&lookup);
        let steps =
            std::mem::take(&mut row.steps).into_iter().flat_map(|step| match &step.commands {
                Some(name) => self.steps_of_commands(name, input, &lookup),
                None => vec![step],
            });
        row.steps = steps.flat_map(one_for_each_line).collect();
        row.origin.input = Some(input.clone());
        row
    }

    fn steps_of_commands(
        &self,
        name: &str,
        input: &Input,
        outer: &dyn Fn(&str) -> Option<Filling>,
    ) -> Vec<Step> {
        let (commands, description) = self.commands(name).expect("it was checked");
        let mut all = Vec::new();
        for command in input[name].items().unwrap_or_default() {
            let Some([Value::Text(index), values @ ..]) = command.items() else { continue };
            let steps = &commands[index.parse::<usize>().expect("it is an index")];
            let names = used_by(steps, &description.with).into_iter().cloned();
            let own: Input = names.zip(values.iter().cloned()).collect();
            let lookup = |inner: &str| {
                Filling::of_expression(inner, &own).or_else(|| outer(inner)).or_else(|| {
                    Filling::of_expression(
                        inner,
                        &input.clone().into_iter().chain(own.clone()).collect(),
                    )
                })
            };
            all.extend(steps.iter().map(|step| step.filled(&lookup)));
        }
        all
    }

    /// A few rows. A case with a `generator` has none until that has run.
    pub fn sample_rows(&self) -> Result<Vec<Case>, Mistake> {
        if self.generator.is_some() {
            return Ok(Vec::new());
        }
        let generator = self.allowed_inputs()?;
        let inputs = generator.inputs(SAMPLE_ROWS.min(self.count_rows()), "", &[])?;
        Ok(inputs.iter().map(|input| self.row(&generator, input)).collect())
    }

    pub fn validate_generating(&self) -> Result<(), Mistake> {
        let has_random = !self.random.is_empty();
        for (key, is_set, applies) in [
            ("where", self.conditions.is_some(), has_random),
            ("seed", self.seed.is_some(), self.is_generated()),
            ("runs", self.runs.is_some(), self.is_generated() || self.takes()),
        ] {
            let message = format!("`{key}` has no `random` to apply to");
            require(!is_set || applies, key, &message, "add `random`, or remove it")?;
        }
        require(self.runs != Some(0), "runs", "`runs` must be above zero", "try 100")?;
        self.validate_commands()?;
        if !self.is_generated() {
            return Ok(());
        }
        let kind = if has_random { "random" } else { "generator" };
        let in_random =
            "put those values in `random`, as in op = [\"+\", \"-\"], or make another case";
        for (key, is_set, help) in [
            ("each", !self.each.is_empty(), in_random),
            ("table", !self.table.is_empty(), in_random),
            ("generator", has_random && self.generator.is_some(), "keep one of them"),
            ("snapshot", self.snapshot.is_some(), "use reference = \"exact\""),
        ] {
            require(!is_set, key, &format!("`{key}` does not go with `{kind}`"), help)?;
        }
        let is_generated = |name: &String| !has_random || self.random.contains_key(name);
        let uses_value =
            self.hint.iter().flat_map(|hint| names_in(hint)).any(|it| is_generated(&it));
        require(
            !uses_value,
            "hint",
            "a hint cannot use a generated value",
            "word it for any input",
        )?;
        self.generator
            .iter()
            .try_for_each(|path| stays_inside(path).map_err(|it| it.at("generator")))
    }

    fn validate_commands(&self) -> Result<(), Mistake> {
        let names = self.random.keys().map(String::as_str);
        let known: Vec<_> = names.clone().filter(|name| self.commands(name).is_some()).collect();
        each("steps", &self.steps, |step| {
            let Some(name) = &step.commands else { return Ok(()) };
            let message = format!("`random` has no commands called `{name}`");
            require(known.contains(&name.as_str()), "commands", &message, &suggest(name, &known))?;
            let is_alone = !step.types() && !step.expects() && step.take.is_none();
            require(is_alone, "commands", "`commands` must be a step of its own", "make two steps")
        })?;
        for name in known {
            let (commands, description) = self.commands(name).expect("it has commands");
            let names: Vec<_> =
                names.clone().chain(description.with.keys().map(String::as_str)).collect();
            let is_used = self.steps.iter().any(|step| step.commands.as_deref() == Some(name));
            let help = format!("add the step {{ commands = \"{name}\" }}");
            let validate = |steps: &Vec<Step>| {
                let is_plain = steps.iter().all(|it| it.commands.is_none() && it.take.is_none());
                require(is_plain, "", "a command cannot have `commands` or `take`", "remove it")?;
                let command =
                    Case { steps: steps.clone(), random: self.random.clone(), ..Case::default() };
                command.validate_names(&names)
            };
            require(is_used, "commands", "no step uses these commands", &help)
                .and_then(|()| each("commands", commands, validate))
                .map_err(|mistake| mistake.at(name).at("random"))?;
        }
        Ok(())
    }
}

fn filling(domain: &Domain, value: &Value, input: &Input) -> Filling {
    let is_lines = matches!(domain, Domain::List(list) if list.separator.contains('\n'));
    Filling {
        text: domain.typed(value, input),
        value: Some(domain.passed(value, input)),
        has_no_lines: is_lines && value.items().is_some_and(<[_]>::is_empty),
    }
}

/// A step that types several lines becomes several steps. What it expects follows the last line.
fn one_for_each_line(step: Step) -> Vec<Step> {
    let Some(Scalar(text)) = &step.typed else {
        return Vec::from_iter(
            (step.eof || step.call.is_some() || step.expects() || step.take.is_some())
                .then_some(step),
        );
    };
    let typing = |line: &str| Step { typed: Some(Scalar(line.to_owned())), ..Step::default() };
    let mut steps: Vec<_> = text.split('\n').map(typing).collect();
    let last = steps.last_mut().expect("a text has at least one line");
    *last = Step { typed: last.typed.take(), ..step };
    steps
}
