//! Divides `assignment.toml` into the keys that the core reads and those that checkers read.

use anyhow::Result;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::checker::{CheckerKind, KeyPlace, Setting, Settings};
use crate::{Catalog, Rubric, TomlFile, Withheld};

/// The rubric without its checkers, and the values from which those are made.
pub fn split<'a>(
    file: TomlFile<'a>,
    catalog: &Catalog,
    reveal: bool,
) -> Result<(Rubric, Settings<'a>)> {
    let mut root = file.table()?;
    let mut values = take(root.get_mut(), catalog, KeyPlace::Section, None);
    if let Some(DeValue::Array(checks)) = root.get_mut().get_mut("check").map(Spanned::get_mut) {
        for check in checks.iter_mut() {
            if let DeValue::Table(check) = check.get_mut() {
                let id = check.get("id").and_then(|id| id.get_ref().as_str()).unwrap_or_default();
                let id = Some(id.to_owned());
                values.extend(take(check, catalog, KeyPlace::Check, id));
            }
        }
    }
    let names = |place| catalog.keys(place).map(|key| key.name).collect::<Vec<_>>();
    // A table is recognised by a key that only it has.
    let removed = [("format", names(KeyPlace::Section)), ("points", names(KeyPlace::Check))];
    let root = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
    let rubric: Rubric = file.convert(root, &removed)?;
    file.ensure_utf8()?;
    let rules = rubric.checks.iter().map(|it| (it.id.clone(), it.rule.clone())).collect();
    let hidden = rubric.checks.iter().filter(|it| it.hidden).map(|it| it.id.clone()).collect();
    let withheld = rubric.checks.iter().filter(|it| it.withheld == Some(Withheld::All));
    let withheld = withheld.map(|it| it.id.clone()).collect();
    Ok((rubric, Settings { file, values, rules, hidden, withheld, reveal }))
}

/// Removes the checkers' keys from a table. An empty list counts as a key that was left out.
fn take<'a>(
    table: &mut DeTable<'a>,
    catalog: &Catalog,
    place: KeyPlace,
    check: Option<String>,
) -> Vec<Setting<'a>> {
    let is_set = |value: &Spanned<DeValue>| {
        place == KeyPlace::Section || !value.get_ref().as_array().is_some_and(|it| it.is_empty())
    };
    let settings = catalog.keys(place).filter_map(|key| {
        let value = table.remove(key.name).filter(is_set)?;
        Some(Setting { key: key.name, check: check.clone(), value })
    });
    settings.collect()
}

impl Settings<'_> {
    pub(crate) fn has_key_of(&self, kind: &CheckerKind) -> bool {
        kind.keys.iter().any(|key| {
            let in_check = key.place == KeyPlace::Check;
            self.values.iter().any(|it| it.key == key.name && it.check.is_some() == in_check)
        })
    }
}
