//! From a case with `each` or `table` to the plain cases that it stands for.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::case::{Case, Interval, Scalar, Step, Synonyms, Values};

/// The most runs that one case may stand for.
pub const MAX_ROWS: usize = 10_000;

pub static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{([A-Za-z_][\w-]*)\}").expect("a valid pattern"));

type Row = BTreeMap<String, Scalar>;

impl Values {
    /// At most one more than [`MAX_ROWS`].
    pub fn list(&self) -> Vec<Scalar> {
        match self {
            Values::List(values) => values.clone(),
            Values::Interval(Interval { from, to, step }) => (*from..=*to)
                .step_by(step.unwrap_or(1).max(1) as usize)
                .take(MAX_ROWS + 1)
                .map(|number| Scalar(number.to_string()))
                .collect(),
        }
    }
}

impl Case {
    pub fn count_rows(&self) -> usize {
        let sizes = self.each.values().map(|values| values.list().len());
        sizes.fold(self.table.len().max(1), usize::saturating_mul)
    }

    /// One case for each row, with the values in place.
    pub fn rows(&self) -> Vec<Case> {
        let mut rows = if self.table.is_empty() { vec![Row::new()] } else { self.table.clone() };
        for (name, values) in &self.each {
            let values = values.list();
            let with = |row: &Row, value: &Scalar| {
                row.clone().into_iter().chain([(name.clone(), value.clone())]).collect()
            };
            rows =
                rows.iter().flat_map(|row| values.iter().map(|value| with(row, value))).collect();
        }
        rows.iter().map(|row| self.filled(row)).collect()
    }

    fn filled(&self, row: &Row) -> Case {
        let text = |text: &String| fill(text, row, str::to_owned);
        let scalar = |value: &Scalar| Scalar(text(&value.0));
        let files = |files: &Row| files.iter().map(|(name, is)| (text(name), scalar(is))).collect();
        // A row may leave a synonym empty.
        let list = |list: &[String]| list.iter().map(text).filter(|it| !it.is_empty()).collect();
        let step = |step: &Step| Step {
            synonyms: match &step.synonyms {
                Some(Synonyms::List(synonyms)) => Some(Synonyms::List(list(synonyms))),
                other => other.clone(),
            },
            rivals: list(&step.rivals),
            exact: step.exact.as_ref().map(scalar),
            description: step.description.as_ref().map(text),
            typed: step.typed.as_ref().map(scalar),
            text: step.text.as_ref().map(scalar),
            absent: step.absent.as_ref().map(scalar),
            number: step.number.as_ref().map(scalar),
            pattern: step.pattern.as_ref().map(|pattern| fill(pattern, row, regex::escape)),
            ..step.clone()
        };
        Case {
            name: self.name.as_ref().map(text),
            each: BTreeMap::new(),
            table: Vec::new(),
            args: self.args.iter().map(scalar).collect(),
            files: files(&self.files),
            stdin: self.stdin.as_ref().map(scalar),
            steps: self.steps.iter().map(step).collect(),
            writes: files(&self.writes),
            snapshot: self.snapshot.as_ref().map(text),
            hint: self.hint.as_ref().map(text),
            all_file_names: self.all_file_names.clone(),
            ..*self
        }
    }
}

/// Braces around anything but a name of the row stay as they are.
fn fill(text: &str, row: &Row, quote: fn(&str) -> String) -> String {
    let value = |found: &Captures| match row.get(&found[1]) {
        Some(value) => quote(&value.0),
        None => found[0].to_owned(),
    };
    PLACEHOLDER.replace_all(text, value).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_and_intervals_multiply() {
        let case: Case = toml::from_str(
            r#"
            table = [{ unit = "a.b" }, { unit = 2.0 }]
            each.n = { from = -1, to = 4, step = 5 }
            steps = [{ type = "{n} {unit} {}", pattern = '{unit}\d{2}' }]"#,
        )
        .unwrap();
        let rows = case.rows();
        let typed: Vec<_> = rows.iter().map(|row| row.steps[0].typed.clone().unwrap().0).collect();
        assert_eq!(typed, ["-1 a.b {}", "4 a.b {}", "-1 2.0 {}", "4 2.0 {}"]);
        assert_eq!(rows[0].steps[0].pattern.as_deref(), Some(r"a\.b\d{2}"));
        assert_eq!(case.count_rows(), 4);
    }
}
