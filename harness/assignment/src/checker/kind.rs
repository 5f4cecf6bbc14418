//! How a checker is registered: the keys of `assignment.toml` that belong to it, and how it is
//! made from their values.

use std::collections::BTreeMap;

use anyhow::Result;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::DeValue;

use super::Checker;
use super::game_probes::ListedChecks;
use crate::TomlFile;

/// One kind of checker, as it is listed in the [`crate::Catalog`].
#[derive(Debug)]
pub struct CheckerKind {
    pub keys: &'static [Key],
    /// Makes the checker. It is called only for an assignment that has one of the `keys`.
    pub create: fn(&Settings) -> Result<Box<dyn Checker>>,
}

/// A key of `assignment.toml` that belongs to a checker.
#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    pub place: KeyPlace,
    /// One sentence that editors show.
    pub description: &'static str,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    /// Keys inside its value that no verdict depends on, so that changing them reruns nothing.
    pub shown_only: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyPlace {
    /// A section of its own, such as `[tests]`.
    Section,
    /// A key of a `[[check]]`, such as `source`.
    Check,
}

impl Key {
    /// A section whose value has the type `T`.
    pub const fn section<T: JsonSchema>(name: &'static str, description: &'static str) -> Key {
        let schema = SchemaGenerator::subschema_for::<T>;
        Key { name, place: KeyPlace::Section, description, schema, shown_only: &[] }
    }

    /// A key of a `[[check]]` whose value has the type `T`.
    pub const fn in_check<T: JsonSchema>(name: &'static str, description: &'static str) -> Key {
        Key { place: KeyPlace::Check, ..Key::section::<T>(name, description) }
    }
}

/// The values that `assignment.toml` has for the checkers' keys.
pub struct Settings<'a> {
    pub(crate) file: TomlFile<'a>,
    pub(crate) values: Vec<Setting<'a>>,
    /// The rule of each check, by its id.
    pub(crate) rules: BTreeMap<String, String>,
    /// The ids of the checks that the teacher has hidden.
    pub(crate) hidden: Vec<String>,
    /// The ids of the checks that a kit lacks.
    pub(crate) withheld: Vec<String>,
    /// Whether the teacher has asked to treat hidden cases as ordinary ones.
    pub reveal: bool,
}

pub(crate) struct Setting<'a> {
    pub key: &'static str,
    /// The id of the check that it is in, unless it is a section.
    pub check: Option<String>,
    pub value: Spanned<DeValue<'a>>,
}

impl Settings<'_> {
    /// The section with this name, if the file has it.
    pub fn section<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let found = self.values.iter().find(|it| it.key == name && it.check.is_none());
        found.map(|setting| self.file.convert(setting.value.clone(), &[])).transpose()
    }

    /// For a checker that is nothing but its section: reads the section as that checker.
    pub fn section_as_checker<T: Checker + DeserializeOwned + 'static>(
        &self,
        name: &str,
    ) -> Result<Box<dyn Checker>> {
        Ok(Box::new(self.own_section::<T>(name)?))
    }

    /// The section of a checker that has no other key.
    pub fn own_section<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        Ok(self.section::<T>(name)?.expect("a checker is made only if it has a key"))
    }

    /// An error that points at the first place where the file has this key.
    pub fn mistake_at(&self, key: &str, message: &str, help: &str) -> anyhow::Error {
        let setting = self.values.iter().find(|it| it.key == key);
        self.file.show(setting.map_or(0..0, |it| it.value.span()), message, help)
    }

    /// A checker whose verdicts depend on this sentence must implement [`Checker::still_holds`].
    pub fn rule_of(&self, check: &str) -> &str {
        self.rules.get(check).map_or("", String::as_str)
    }

    /// Whether students may not see the details of this check.
    pub fn is_hidden(&self, check: &str) -> bool {
        !self.reveal && self.hidden.iter().any(|id| id == check)
    }

    pub fn listed_checks(&self) -> ListedChecks {
        let all = self.rules.keys().filter(|id| !self.withheld.contains(id));
        let hidden = all.clone().filter(|id| self.is_hidden(id));
        ListedChecks { all: all.cloned().collect(), hidden: hidden.cloned().collect() }
    }

    pub fn has_section(&self, name: &str) -> bool {
        self.values.iter().any(|it| it.key == name && it.check.is_none())
    }

    /// The id of each check that has this key, with the key's value.
    pub fn of_checks<T: DeserializeOwned>(&self, key: &str) -> Result<Vec<(String, T)>> {
        let mut found = Vec::new();
        for setting in self.values.iter().filter(|it| it.key == key) {
            if let Some(id) = &setting.check {
                found.push((id.clone(), self.file.convert(setting.value.clone(), &[])?));
            }
        }
        Ok(found)
    }
}
