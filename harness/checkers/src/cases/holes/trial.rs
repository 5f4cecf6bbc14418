//! Grades a version with other cases than the teacher wrote, to see whether they would catch it.

use anyhow::Result;
use viva_model::dialogue::Program;
use viva_model::result::Status;
use viva_reading::answers::Rule;

use super::{Finder, Row};
use crate::cases::judging::{CheckRows, Judging};
use crate::cases::{Case, CheckCases, reference, tally};

/// A reply is read beside others, so a short trial of one row has this many more.
const OTHER_ROWS: usize = 3;

impl Finder<'_> {
    /// Grades the version on the checks that call functions, or else on those that have dialogues.
    pub(super) fn passes_checks(&self, of_calls: bool, version: &dyn Program) -> Result<bool> {
        let mut checks = self.cases.check_rows();
        checks.retain(|check| check.rows.iter().any(Case::is_calls) == of_calls);
        let statuses = self.statuses(&checks, version)?;
        Ok(statuses.iter().all(|status| *status == Status::Passed))
    }

    pub(super) fn fails_row(&self, row: &Row, version: &dyn Program) -> Result<bool> {
        let others = self.rows_of(row.check).filter(|it| !std::ptr::eq(*it, row)).take(OTHER_ROWS);
        let rows: Vec<_> = others.chain([row]).map(|it| it.prepared.clone()).collect();
        Ok(self.status(row.check, &rows, version)? == Status::Failed)
    }

    /// The case is read from the very text that the teacher would paste.
    pub(super) fn is_caught_by_new_case(
        &self,
        check: usize,
        toml: &str,
        version: &dyn Program,
    ) -> Result<bool> {
        let all = &self.cases.checks[check].cases;
        let new = Case { all_file_names: all[0].all_file_names.clone(), ..toml::from_str(toml)? };
        if new.validate().is_err() {
            return Ok(false);
        }
        if !new.is_calls() && self.rows_of(check).count() > 2 * OTHER_ROWS {
            let few = self.rows_of(check).take(OTHER_ROWS).map(|it| it.written.clone());
            if !self.is_caught_by_rows(check, few.chain([new.clone()]).collect(), version)? {
                return Ok(false);
            }
        }
        self.is_caught_by_cases(check, all.iter().cloned().chain([new]).collect(), version)
    }

    /// Whether the version would fail a check with these cases, and the reference would pass it.
    pub(super) fn is_caught_by_cases(
        &self,
        check: usize,
        cases: Vec<Case>,
        version: &dyn Program,
    ) -> Result<bool> {
        if cases.iter().any(|case| case.validate().is_err()) {
            return Ok(false);
        }
        let changed =
            CheckCases { id: self.cases.checks[check].id.clone(), cases, ..CheckCases::default() };
        self.is_caught_by_rows(check, changed.open_rows(self.original.teacher)?, version)
    }

    fn is_caught_by_rows(
        &self,
        check: usize,
        mut rows: Vec<Case>,
        version: &dyn Program,
    ) -> Result<bool> {
        let rule = Rule::new(&self.cases.checks[check].rule);
        let failures = reference::fill_in(&mut rows, self.cases.reference(), &rule)?;
        // As in grading, only a generated row is left out if the reference has no answer to it.
        if failures.keys().any(|&at| rows[at].origin.input.is_none())
            || 2 * failures.len() > rows.len()
        {
            return Ok(false);
        }
        failures.keys().rev().for_each(|&at| drop(rows.remove(at)));
        Ok(self.status(check, &rows, version)? == Status::Failed
            && self.status(check, &rows, self.original.program)? == Status::Passed)
    }

    fn status(&self, check: usize, rows: &[Case], program: &dyn Program) -> Result<Status> {
        let CheckCases { id, rule, .. } = &self.cases.checks[check];
        Ok(self.statuses(&[CheckRows { id, rule: Rule::new(rule), rows }], program)?[0])
    }

    /// The statuses that grading would give, without the time that it spends on shrinking.
    fn statuses(&self, checks: &[CheckRows], program: &dyn Program) -> Result<Vec<Status>> {
        let outcomes = Judging::new(program, self.original.work.assignment).outcomes(checks)?;
        Ok(tally::verdicts(outcomes).iter().map(|verdict| verdict.status).collect())
    }
}
