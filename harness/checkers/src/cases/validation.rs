//! What can be wrong with a case that parses.

use regex::Regex;
use viva_assignment::mistake::{Mistake, each, require, stays_inside, suggest};
use viva_reading::numbers::Number;
use viva_reading::words::Words;

use super::case::{Case, Part, Scalar, Step};
use super::placeholders::{PLACEHOLDER, names_in};
use super::rows::MAX_ROWS;

/// A terminal drops the rest of a longer line.
pub const MAX_LINE_BYTES: usize = 4000;

impl Case {
    pub fn validate(&self) -> Result<(), Mistake> {
        self.validate_generating()?;
        self.validate_rows()?;
        self.validate_kind()?;
        self.validate_taking()?;
        self.validate_placeholders()?;
        require(
            self.stdin.is_none() || !self.all_steps().any(Step::types),
            "stdin",
            "a case cannot both pipe its input in and type it",
            "remove `stdin`, or the steps that type",
        )?;
        if !(self.needs_the_end()
            || self.is_calls()
            || self.data.is_some()
            || self.snapshot.is_some()
            || self.all_steps().any(Step::expects))
        {
            return Err(Mistake::new(
                "this case expects nothing, so any program would pass it",
                "add a step such as { text = \"hello\" } or { number = 42 }, or `ends = true`",
            ));
        }
        let mut opening =
            self.steps.iter().take_while(|step| !step.types() && step.commands.is_none());
        require(
            !opening.any(|step| step.refused),
            "steps",
            "`refused` comes before anything is typed",
            "write it beside the input, as in { type = -1, refused = true }",
        )?;
        let rows = if self.is_generated() { self.sample_rows()? } else { self.rows() };
        rows.iter().try_for_each(|row| self.validate_row(row))
    }

    fn validate_rows(&self) -> Result<(), Mistake> {
        for (name, values) in &self.each {
            values
                .list()
                .iter()
                .try_for_each(|it| it.validate(name).map(drop))
                .map_err(|it| it.at("each"))?;
            let help = "list some, or write an interval whose `from` is below its `to`";
            require(!values.list().is_empty(), name, &format!("`{name}` has no values"), help)
                .map_err(|mistake| mistake.at("each"))?;
        }
        each("table", &self.table, |row| {
            row.iter().try_for_each(|(name, value)| value.validate(name).map(drop))?;
            if row.keys().eq(self.table[0].keys()) {
                return Ok(());
            }
            let columns: Vec<_> = self.table[0].keys().map(String::as_str).collect();
            let help = format!("give every row `{}`", columns.join("`, `"));
            Err(Mistake::new("this row's columns are not the first row's", help))
        })?;
        let (key, help) = match self.runs {
            Some(_) => ("runs", "lower `runs`"),
            None => ("each", "list fewer values, or give the interval a `step`"),
        };
        let message = format!("this case stands for more than {MAX_ROWS} runs");
        require(self.count_rows() <= MAX_ROWS, key, &message, help)
    }

    fn validate_placeholders(&self) -> Result<(), Mistake> {
        // Only the generator knows its names.
        if self.generator.is_some() {
            return Ok(());
        }
        let columns = self.table.iter().take(1).flat_map(|row| row.keys());
        let names = self.each.keys().chain(columns).chain(self.random.keys()).map(String::as_str);
        self.validate_names(&names.chain(self.taken_names()).collect::<Vec<_>>())
    }

    /// Checks that every placeholder uses only these names.
    pub fn validate_names(&self, names: &[&str]) -> Result<(), Mistake> {
        let known = |value: &Scalar| {
            let unknown = |name: &String| !names.contains(&name.as_str());
            let inner = PLACEHOLDER.captures_iter(&value.0).map(|found| found[1].to_owned());
            let (mut used, place): (Vec<_>, _) = match (&self.generator, self.random.is_empty()) {
                (Some(_), _) => (names_in(&value.0), "is not in the generator's output"),
                (_, false) => (names_in(&value.0), "is not in `random`"),
                _ if self.takes() => (names_in(&value.0), "is in no `take`"),
                _ => (inner.collect(), "is in neither `each` nor `table`"),
            };
            // Without rows, braces are only text.
            used.retain(|name| !names.is_empty() && unknown(name));
            used.first().map_or(Ok(()), |name| {
                Err(Mistake::new(format!("`{{{name}}}` {place}"), suggest(name, names)))
            })
        };
        each("args", &self.args, known)?;
        self.stdin.iter().try_for_each(known).map_err(|mistake| mistake.at("stdin"))?;
        if self.call.is_some() {
            return self.own_steps()[0].texts().try_for_each(known).map_err(|it| it.at("call"));
        }
        each("steps", &self.steps, |step| step.texts().try_for_each(known))
    }

    /// Checks one of its rows. The steps of a generated row are not numbered as the case's are.
    pub fn validate_row(&self, row: &Case) -> Result<(), Mistake> {
        if self.is_calls() {
            row.validate_file_names()?;
            return self.validate_calls(row);
        }
        let with_values = row.takes().then(|| row.with_sample_values());
        with_values.as_ref().unwrap_or(row).validate_filled().map_err(|mut mistake| {
            if row.steps.len() != self.steps.len() {
                mistake.path.truncate(1);
            }
            mistake
        })
    }

    fn validate_filled(&self) -> Result<(), Mistake> {
        self.validate_file_names()?;
        each("steps", &self.steps, Step::validate)
    }

    fn validate_file_names(&self) -> Result<(), Mistake> {
        for (key, files) in [("files", &self.files), ("writes", &self.writes)] {
            for name in files.keys() {
                stays_inside(name).map_err(|mistake| mistake.at(name).at(key))?;
            }
        }
        if let Some(name) = &self.snapshot {
            stays_inside(name).map_err(|mistake| mistake.at("snapshot"))?;
        }
        Ok(())
    }
}

impl Step {
    fn validate(&self) -> Result<(), Mistake> {
        if !self.types() && !self.expects() && self.take.is_none() {
            let help =
                "give it `type`, `text`, `number`, `exact`, `pattern`, `absent` or `reference`";
            return Err(Mistake::new("this step does nothing", help));
        }
        self.validate_typing()?;
        self.validate_numbers()?;
        self.validate_words()?;
        if let Some(Err(error)) = self.pattern.as_deref().map(Regex::new) {
            let why = error.to_string();
            let why = why.lines().last().unwrap_or_default().trim_start_matches("error: ");
            let help = r"put \ before a ( [ { * + ? or . that stands for itself, or use `text`";
            return Err(
                Mistake::new(format!("this pattern is not valid: {why}"), help).at("pattern")
            );
        }
        Ok(())
    }

    fn validate_words(&self) -> Result<(), Mistake> {
        let has_text = self.text.as_ref().is_none_or(|text| !text.0.trim().is_empty());
        require(has_text, "text", "`text` is empty", "to expect no output, write exact = \"\"")?;
        let has_words = self.absent.as_ref().is_none_or(|text| !Words::of(&text.0).is_empty());
        let help = "`absent` ignores spacing and punctuation: use `exact` or `pattern` for those";
        require(has_words, "absent", "`absent` holds no word", help)?;
        let has_answer = self.text.is_some() || self.reference == Some(Part::Text);
        for (key, is_set, other, has_other) in [
            ("synonyms", self.synonyms.is_some(), "text", has_answer),
            ("description", self.description.is_some(), "pattern", self.pattern.is_some()),
            ("label", self.label.is_some(), "number", self.number.is_some()),
        ] {
            let message = format!("`{key}` has no `{other}` to apply to");
            require(
                !is_set || has_other,
                key,
                &message,
                &format!("put it in the same braces as `{other}`"),
            )?;
        }
        Ok(())
    }

    fn validate_typing(&self) -> Result<(), Mistake> {
        let Some(Scalar(line)) = &self.typed else { return Ok(()) };
        require(!self.eof, "eof", "a step cannot both type and end the input", "make two steps")?;
        require(
            !line.contains(['\n', '\r']),
            "type",
            "`type` types one line, and presses Enter itself",
            "remove the line break, or make a step for each line",
        )?;
        let too_long = format!("a terminal takes at most {MAX_LINE_BYTES} bytes a line");
        require(line.len() <= MAX_LINE_BYTES, "type", &too_long, "pipe it in with `stdin`")
    }

    fn validate_numbers(&self) -> Result<(), Mistake> {
        if let Some(Scalar(number)) = &self.number {
            require(
                Number::parse(number).is_some(),
                "number",
                &format!("`{number}` is not a number"),
                "write it as in 98.6, or take it from your solution with reference = \"number\"",
            )?;
            let both = "`number` and `reference` both say what to expect";
            require(self.reference.is_none(), "reference", both, "keep one of them")?;
        }
        let Some(within) = self.within else { return Ok(()) };
        require(
            self.number.is_some() || matches!(self.reference, Some(Part::Number | Part::Numbers)),
            "within",
            "`within` has no number to apply to",
            "put it in the same braces as `number` or `reference`",
        )?;
        let is_valid = within.is_finite() && within >= 0.0;
        require(is_valid, "within", "`within` must be zero or more", "write it as in within = 0.01")
    }
}
