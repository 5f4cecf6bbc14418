//! From a case with `each` or `table` to the plain cases that it stands for.

use std::collections::BTreeMap;

use super::calls::keys::Literal;
use super::case::{Case, Interval, Scalar, Values};
use super::stored::MAX_DATA_FILES;

/// The most runs that one case may stand for.
pub const MAX_ROWS: usize = 10_000;
const DEFAULT_RUNS: usize = 100;

type Row = BTreeMap<String, Literal>;

impl Values {
    /// At most one more than [`MAX_ROWS`].
    pub fn list(&self) -> Vec<Literal> {
        match self {
            Values::List(values) => values.clone(),
            Values::Interval(Interval { from, to, step }) => (*from..=*to)
                .step_by(step.unwrap_or(1).max(1) as usize)
                .take(MAX_ROWS + 1)
                .map(|number| Literal(Scalar(number.to_string())))
                .collect(),
        }
    }
}

impl Case {
    /// A generated case, or one with `data`, can have fewer rows than this.
    pub fn count_rows(&self) -> usize {
        if self.data.is_some() {
            return MAX_DATA_FILES;
        }
        if self.is_generated() {
            return self.runs.unwrap_or(DEFAULT_RUNS);
        }
        let sizes = self.each.values().map(|values| values.list().len());
        sizes.chain(self.runs).fold(self.table.len().max(1), usize::saturating_mul)
    }

    /// One case for each row, with the values in place. The case may not be a generated one.
    pub fn rows(&self) -> Vec<Case> {
        let mut rows = if self.table.is_empty() { vec![Row::new()] } else { self.table.clone() };
        for (name, values) in &self.each {
            let values = values.list();
            let with = |row: &Row, value: &Literal| {
                row.clone().into_iter().chain([(name.clone(), value.clone())]).collect()
            };
            rows =
                rows.iter().flat_map(|row| values.iter().map(|value| with(row, value))).collect();
        }
        let filled = |row: &Row| self.filled(&|name| row.get(name)?.filling());
        let repeated = |row| std::iter::repeat_n(filled(row), self.runs.unwrap_or(1));
        rows.iter().flat_map(repeated).collect()
    }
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
