//! What can be wrong with a case that calls functions.

use viva_assignment::mistake::{Mistake, require};
use viva_model::call::{Argument, Call, Value};

use super::keys::{Aspect, Literal, Raises};
use crate::cases::case::{Case, Step};

impl Case {
    /// Checks that the keys for calls and those for dialogues are not mixed.
    pub fn validate_kind(&self) -> Result<(), Mistake> {
        let has_call = self.call.is_some();
        for (key, is_set) in [
            ("returns", self.returns.is_some()),
            ("raises", self.raises.is_some()),
            ("prints", self.prints.is_some()),
            ("arguments_after", self.arguments_after.is_some()),
            ("within", self.within.is_some() && self.data.is_none()),
            ("compare", !self.compare.is_empty() && !self.is_calls()),
        ] {
            let message = format!("`{key}` has no `call` to apply to");
            require(!is_set || has_call, key, &message, "write it beside the `call`")?;
        }
        for (key, is_set) in [
            ("steps", has_call && !self.steps.is_empty()),
            ("args", !self.args.is_empty()),
            ("stdin", self.stdin.is_some()),
            ("ordered", self.ordered),
            ("ends", self.ends),
            ("exit", self.exit.is_some()),
            ("writes", !self.writes.is_empty()),
            ("snapshot", self.snapshot.is_some()),
        ] {
            let help = "remove it. For several calls, write steps = [{ call = \"...\" }, ...]";
            require(
                !(is_set && self.is_calls()),
                key,
                &format!("`{key}` does not go with `call`"),
                help,
            )?;
        }
        let is_consistent = |step: &Step| match &step.call {
            Some(_) => {
                !step.types() && !step.expects() && step.take.is_none() && step.commands.is_none()
            }
            None => !step.has_expectation() && (!self.is_calls() || step.commands.is_some()),
        };
        let help = "give every step a `call`, with `returns`, `raises`, `prints` or `arguments_after`, or give none a `call`";
        require(
            self.all_steps().all(is_consistent),
            "steps",
            "these steps mix calls with a dialogue",
            help,
        )?;
        let steps = self.own_steps();
        let judges = self.needs_reference()
            || steps.iter().chain(self.all_steps()).any(|it| it.has_expectation());
        let help = "add a call whose result is not kept in a variable";
        require(
            judges || !self.is_calls(),
            if has_call { "call" } else { "steps" },
            "this case expects nothing, so any program would pass it",
            help,
        )
    }

    /// Checks one of its rows.
    pub fn validate_calls(&self, row: &Case) -> Result<(), Mistake> {
        let mut variables = Vec::new();
        for (index, step) in row.steps.iter().enumerate() {
            step.validate_call(&mut variables, &row.compare).map_err(|mistake| {
                match self.call {
                    Some(_) => mistake,
                    // The steps of a generated row are not numbered as the case's are.
                    None if row.steps.len() != self.steps.len() => {
                        Mistake { path: vec!["steps".into()], ..mistake }
                    }
                    None => mistake.at(index).at("steps"),
                }
            })?;
        }
        Ok(())
    }
}

impl Literal {
    pub fn validate(&self, key: &str) -> Result<Value, Mistake> {
        let help = "write it as in { literal = \"(1, None)\" }";
        self.value().map_err(|error| {
            Mistake::new(format!("this value cannot be read: {error}"), help).at(key)
        })
    }
}

impl Step {
    fn validate_call(
        &self,
        variables: &mut Vec<String>,
        compare: &[Aspect],
    ) -> Result<(), Mistake> {
        let text = self.call.as_ref().map_or("", |text| &text.0);
        let call: Call = text.parse().map_err(|error| {
            let help = "write it as in \"f(1, [2, 3], 'text')\", \"s = Stack()\" or \"s.push(1)\"";
            Mistake::new(format!("this call cannot be read: {error}"), help).at("call")
        })?;
        let passed = call
            .arguments
            .iter()
            .filter_map(|it| if let Argument::Variable(name) = it { Some(name) } else { None });
        if let Some(name) = call.object.iter().chain(passed).find(|name| !variables.contains(name))
        {
            let help = format!(
                "write '{name}' for a text, {{{name}}} for a placeholder, or set it in an earlier step, as in \"{name} = Stack()\""
            );
            return Err(Mistake::new(format!("no earlier call sets `{name}`"), help).at("call"));
        }
        variables.extend(call.variable.clone());
        let value = |key, literal: &Option<Literal>| {
            literal.as_ref().map(|it| it.validate(key)).transpose()
        };
        let (returns, after) =
            (value("returns", &self.returns)?, value("arguments_after", &self.arguments_after)?);
        let count = call.arguments.len();
        let has_all =
            after.as_ref().is_none_or(|it| it.items().is_some_and(|items| items.len() == count));
        let message = format!(
            "`arguments_after` must list a value for each argument, and the call has {count}"
        );
        require(has_all, "arguments_after", &message, "for sort([2, 1]), write [[1, 2]]")?;
        let message = "a result that is kept in a variable is not compared";
        require(
            returns.is_none() || call.variable.is_none(),
            "returns",
            message,
            "remove `returns`, or the variable",
        )?;
        require(
            self.raises != Some(Raises::Any(false)),
            "raises",
            "`raises` cannot be false",
            "remove it",
        )?;
        let is_single = self.raises.is_none()
            || returns.is_none() && after.is_none()
            || compare.contains(&Aspect::Exceptions);
        require(
            is_single,
            "raises",
            "a call cannot both raise an exception and give a result",
            "keep one of them",
        )?;
        let is_valid = self.within.is_none_or(|it| it.is_finite() && it >= 0.0);
        require(is_valid, "within", "`within` must be zero or more", "write it as in within = 0.01")
    }
}
