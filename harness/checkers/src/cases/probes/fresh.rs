//! Generates more rows, on which a repair is tried although no student is graded on them.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use viva_assignment::checker::teacher::Teacher;

use crate::cases::case::Case;
use crate::cases::{Cases, CheckCases};

/// How many inputs are generated for each case. Calls cost far less than dialogues.
const DIALOGUES: usize = 200;
const CALLS: usize = 600;
/// Added to a case's seed.
const SEED_OFFSET: u64 = 1 << 40;

/// The rows for each check. They are made once, when the first repair needs them.
pub type FreshRows = Arc<Mutex<Option<Arc<Vec<Vec<Case>>>>>>;

impl Cases {
    pub(super) fn fresh_rows(&self, teacher: &dyn Teacher) -> Result<Arc<Vec<Vec<Case>>>> {
        let mut known = self.fresh.lock().expect("no reader panicked");
        if let Some(rows) = &*known {
            return Ok(rows.clone());
        }
        let rows = self.checks.iter().map(|check| self.fresh_rows_of(check, teacher));
        Ok(known.insert(Arc::new(rows.collect::<Result<_>>()?)).clone())
    }

    fn fresh_rows_of(&self, check: &CheckCases, teacher: &dyn Teacher) -> Result<Vec<Case>> {
        let reseeded = |case: &Case| Case {
            seed: Some(case.seed.unwrap_or(0).wrapping_add(SEED_OFFSET)),
            runs: Some(if case.is_calls() { CALLS } else { DIALOGUES }),
            ..case.clone()
        };
        // If a case has fewer rows than it asks for, its inputs have all been tried.
        let may_have_more = |(index, case): &(usize, &Case)| {
            let rows = check.rows.iter().filter(|row| row.origin.case == *index).count();
            case.is_generated() && rows + check.left_out >= case.count_rows()
        };
        let cases =
            check.cases.iter().enumerate().filter(may_have_more).map(|(_, it)| reseeded(it));
        let (id, rule) = (check.id.clone(), check.rule.clone());
        let mut fresh = CheckCases { id, rule, cases: cases.collect(), ..CheckCases::default() };
        fresh.prepare(teacher, self.reference())?;
        let identity = |row: &Case| serde_json::to_string(row).expect("a row is plain data");
        let mut seen: HashSet<_> = check.rows.iter().map(identity).collect();
        fresh.rows.retain(|row| seen.insert(identity(row)));
        Ok(fresh.rows)
    }
}
