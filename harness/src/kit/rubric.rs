//! Writes the kit's `assignment.toml` from the teacher's. Comments do not carry over.

use anyhow::Result;
use toml::{Table, Value};

use super::{Plan, Share};
use crate::assignment::{Assignment, RUBRIC_FILE, Withheld};
use crate::judge::suite::Suite;

pub const HEADER: &str = "# Written by `viva kit`.\n";
/// All that is left of a check that is withheld.
const ANNOUNCED: [&str; 3] = ["id", "points", "rule"];

pub(super) fn for_students(
    assignment: &Assignment,
    plan: &Plan,
    suite: Option<Suite>,
) -> Result<String> {
    let mut root: Table = assignment.file(RUBRIC_FILE).expect("it was read").text().parse()?;
    let (rubric, by_hand) = (&assignment.rubric, assignment.rubric.always_reviewed());
    for (check, share) in tables(root.get_mut("check")).zip(&plan.shares) {
        cut_down(check, share)?;
        let id = check["id"].as_str().unwrap_or_default().to_owned();
        if !share.withheld && rubric.for_staff(&id).is_some() && !by_hand.contains(&id) {
            check.insert("withheld".into(), Value::try_from(Withheld::Part)?);
        }
    }
    for part in tables(root.get_mut("written").and_then(|written| written.get_mut("part"))) {
        part.remove("key");
        part.remove("model");
    }
    if let Some(Value::Table(guess)) = root.get_mut("guess") {
        guess.remove("students");
    }
    if let Some(suite) = suite {
        root.insert("tests".into(), Value::try_from(suite)?);
    }
    if rubric.judge.as_ref().is_some_and(|it| !plan.paths.contains(&it.program)) {
        root.remove("judge");
    }
    Ok(format!("{HEADER}{}", toml::to_string(&root)?))
}

fn tables(list: Option<&mut Value>) -> impl Iterator<Item = &mut Table> {
    list.and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_table_mut)
}

fn cut_down(check: &mut Table, share: &Share) -> Result<()> {
    if share.withheld {
        check.retain(|key, _| ANNOUNCED.contains(&key));
        check.insert("withheld".into(), Value::try_from(Withheld::All)?);
    } else if !share.cases.is_empty() {
        let mut cases = Value::try_from(&share.cases)?;
        for case in tables(Some(&mut cases)) {
            tables(case.get_mut("steps")).for_each(drop_defaults);
            drop_defaults(case);
        }
        let mut written = check.insert("case".into(), cases);
        if tables(written.as_mut()).any(|case| case.get("hidden") == Some(&true.into())) {
            check.insert("withheld".into(), Value::try_from(Withheld::Part)?);
        }
    }
    Ok(())
}

fn drop_defaults(table: &mut Table) {
    table.retain(|_, value| match value {
        Value::Boolean(set) => *set,
        Value::Array(list) => !list.is_empty(),
        Value::Table(inner) => !inner.is_empty(),
        _ => true,
    });
}
