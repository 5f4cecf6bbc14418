//! The cases of a check, as students get them in a kit.

use anyhow::Result;
use toml::{Table, Value};
use viva_assignment::checker::KitDraft;
use viva_assignment::checker::teacher::Teacher;
use viva_assignment::{Withheld, tables};
use viva_reading::answers::Rule;

use super::{Case, CheckCases, KEY, screen};

/// Replaces the check's cases by those that are not hidden, with the reference's answers in them.
pub fn add(
    CheckCases { id, rule, cases, .. }: &CheckCases,
    kit: &mut KitDraft,
    teacher: &dyn Teacher,
) -> Result<()> {
    if kit.is_hidden(id) || cases.iter().all(|case| case.hidden) {
        kit.withhold(id, Withheld::All);
        return Ok(());
    }
    let shown = Case::for_students(cases, teacher, &Rule::new(rule))?;
    for name in shown.iter().flat_map(Case::rows).filter_map(|row| row.snapshot) {
        kit.include(screen::path(&name));
    }
    let mut shown = Value::try_from(shown)?;
    for case in tables(Some(&mut shown)) {
        tables(case.get_mut("steps")).into_iter().for_each(remove_defaults);
        remove_defaults(case);
    }
    kit.check_mut(id).expect("the cases came from this check").insert(KEY.into(), shown);
    if cases.iter().any(|case| case.hidden) {
        kit.withhold(id, Withheld::Part);
    }
    Ok(())
}

fn remove_defaults(table: &mut Table) {
    table.retain(|_, value| match value {
        Value::Boolean(set) => *set,
        Value::Array(list) => !list.is_empty(),
        Value::Table(inner) => !inner.is_empty(),
        _ => true,
    });
}
