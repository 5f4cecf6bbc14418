//! Finds the generated rows on which the reference does not repeat its own answer. No student is
//! judged on those.
//!
//! This takes another run of the reference for each row, so it is done only once some program has
//! failed a generated row.

use std::collections::BTreeSet;

use anyhow::Result;
use viva_assignment::mistake::Mistake;
use viva_model::dialogue::run_confirmed;
use viva_model::submission::File;

use super::Cases;
use super::case::Case;
use super::judging::Judging;

/// A reference that sometimes repeats an answer by luck is tried up to this many times.
const MAX_ROUNDS: usize = 12;

/// The index of a check, and [`super::case::Origin::index`].
pub type Rows = BTreeSet<(usize, usize)>;

impl Cases {
    /// Whether a row is generated, and has answers from the reference.
    pub fn may_be_unreliable(&self, check: usize, row: &Case) -> bool {
        row.origin.input.is_some() && self.checks[check].cases[row.origin.case].needs_reference()
    }

    pub fn unreliable_rows(&self, files: &[File]) -> Result<Rows> {
        let mut known = self.unreliable.lock().expect("no reader panicked");
        let rows = match &*known {
            Some(rows) => rows,
            None => known.insert(self.kept_or_new_unreliable(files)?),
        };
        self.ensure_most_are_reliable(rows, files)?;
        Ok(rows.clone())
    }

    fn kept_or_new_unreliable(&self, files: &[File]) -> Result<Rows> {
        let checks: Vec<_> = self.checks.iter().map(|it| (&it.rule, &it.rows)).collect();
        self.reference().kept_or(&("unreliable", checks), || self.find_unreliable(files))
    }

    fn find_unreliable(&self, files: &[File]) -> Result<Rows> {
        let (program, mut rows) = (self.reference().program()?, Rows::new());
        for _ in 0..MAX_ROUNDS {
            let before = rows.len();
            let checks = run_confirmed(&*program, |program| {
                Judging::new(program, files).outcomes(&self.check_rows())
            })?;
            for (check, outcomes) in checks.iter().enumerate() {
                let failed = outcomes.outcomes.iter().filter(|(_, it)| it.failure().is_some());
                let failed = failed.filter(|(row, _)| self.may_be_unreliable(check, row));
                rows.extend(failed.map(|(row, _)| (check, row.origin.index)));
            }
            if rows.len() == before || self.ensure_most_are_reliable(&rows, files).is_err() {
                break;
            }
        }
        Ok(rows)
    }

    fn ensure_most_are_reliable(&self, unreliable: &Rows, files: &[File]) -> Result<()> {
        for (index, check) in self.checks.iter().enumerate() {
            for rows in check.rows.chunk_by(|a, b| a.origin.case == b.origin.case) {
                let count = rows
                    .iter()
                    .filter(|row| unreliable.contains(&(index, row.origin.index)))
                    .count();
                if count * 2 > rows.len() {
                    let message = format!(
                        "the reference fails {count} of these {} inputs when it runs a second time",
                        rows.len()
                    );
                    let help = "check that it does all that the steps expect. If it uses chance, \
                                use `take` instead of `reference`";
                    return Err(check.error_at_inputs(
                        files,
                        &rows[0],
                        Mistake::new(message, help),
                    ));
                }
            }
        }
        Ok(())
    }
}
