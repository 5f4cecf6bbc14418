//! The cases of a check, as students get them in a kit.

use anyhow::Result;
use toml::{Table, Value};
use viva_assignment::checker::teacher::Teacher;
use viva_assignment::checker::{Checker, KitDraft};
use viva_assignment::{Withheld, tables};
use viva_model::submission::File;

use super::{Case, Cases, CheckCases, KEY, screen};

/// Replaces each check's cases by those that are not hidden, with the reference's answers in them.
pub fn add(cases: &Cases, kit: &mut KitDraft, teacher: &dyn Teacher) -> Result<()> {
    let mut cases = cases.clone();
    if cases.all().any(|case| !case.is_secret() && !stays_as_written(case)) {
        cases.prepare(teacher)?;
    }
    let may_differ = |(index, check): (usize, &CheckCases)| {
        check.rows.iter().any(|row| cases.may_be_unreliable(index, row))
    };
    if cases.checks.iter().enumerate().any(may_differ) {
        let unreliable = cases.unreliable_rows(teacher.files())?;
        for (index, check) in cases.checks.iter_mut().enumerate() {
            check.rows.retain(|row| !unreliable.contains(&(index, row.origin.index)));
        }
    }
    cases.checks.iter().try_for_each(|check| add_check(check, kit, teacher.files()))
}

/// Any other case becomes one case for each of its rows.
fn stays_as_written(case: &Case) -> bool {
    !case.needs_reference() && !case.is_generated()
}

fn add_check(
    CheckCases { id, cases, rows, .. }: &CheckCases,
    kit: &mut KitDraft,
    files: &[File],
) -> Result<()> {
    if kit.is_hidden(id) || cases.iter().all(|case| case.hidden) {
        kit.withhold(id, Withheld::All);
        return Ok(());
    }
    let mut shown = Vec::new();
    for (index, case) in cases.iter().enumerate().filter(|(_, case)| !case.hidden) {
        match stays_as_written(case) {
            true => shown.push(case),
            false => shown.extend(rows.iter().filter(|row| row.origin.case == index)),
        }
    }
    for name in shown.iter().flat_map(|case| case.rows()).filter_map(|row| row.snapshot) {
        kit.include(screen::path(&name));
    }
    shown.iter().flat_map(|case| case.stored_paths(files)).for_each(|path| kit.include(path));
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
    table.retain(|key, value| match value {
        _ if key == "returns" => true,
        Value::Boolean(set) => *set,
        Value::Array(list) => !list.is_empty(),
        Value::Table(inner) => !inner.is_empty(),
        _ => true,
    });
}
