//! The name of a language in an assignment file.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{EXECUTABLE, Language};

static IDS: LazyLock<Vec<&str>> = LazyLock::new(|| language_ids().chain([EXECUTABLE]).collect());

fn language_ids() -> impl Iterator<Item = &'static str> {
    Language::all().iter().map(|language| language.id.as_str())
}

/// The id of a language, or `executable`. Names are sorted like the list of languages.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LanguageName {
    index: usize,
}

impl LanguageName {
    pub(crate) fn of(id: &str) -> Option<LanguageName> {
        IDS.iter().position(|known| *known == id).map(|index| LanguageName { index })
    }

    pub fn id(self) -> &'static str {
        IDS[self.index]
    }
}

impl fmt::Debug for LanguageName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.id())
    }
}

impl Serialize for LanguageName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

impl<'de> Deserialize<'de> for LanguageName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(NameVisitor)
    }
}

/// The name is checked inside a visitor, so that an error points at the name and not at its list.
struct NameVisitor;

impl de::Visitor<'_> for NameVisitor {
    type Value = LanguageName;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<LanguageName, E> {
        let index = IDS.iter().position(|id| *id == name);
        index.map(|index| LanguageName { index }).ok_or_else(|| E::unknown_variant(name, &IDS))
    }
}

impl JsonSchema for LanguageName {
    fn schema_name() -> Cow<'static, str> {
        "LanguageName".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A language, as an assignment names it.",
            "oneOf": [
                { "type": "string", "enum": language_ids().collect::<Vec<_>>() },
                {
                    "type": "string",
                    "const": EXECUTABLE,
                    "description": "A program that is handed in ready to run.",
                },
            ],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::BuildSettings;

    #[test]
    fn every_id_is_written_as_it_was_read() {
        for id in IDS.iter() {
            let name: LanguageName = serde_json::from_value((*id).into()).unwrap();
            assert_eq!(serde_json::to_value(name).unwrap(), *id);
        }
    }

    #[test]
    fn an_unknown_name_is_pointed_at_and_the_known_names_are_listed() {
        for (text, name) in [("languages = ['c', 'C++']", "'C++'"), ("flags.jav = []", "jav")] {
            let error = toml::from_str::<BuildSettings>(text).unwrap_err();
            assert_eq!(&text[error.span().unwrap()], name);
            assert!(IDS.iter().all(|id| error.message().contains(&format!("`{id}`"))), "{error}");
        }
    }
}
