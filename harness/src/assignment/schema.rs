//! The JSON Schema of `assignment.toml`, for editors.

use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::Rubric;

pub const SCHEMA_FILE: &str = "assignment.schema.json";

/// Draft 7, which is what TOML editors read.
fn schema() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<Rubric>().to_value()
}

pub fn text() -> String {
    format!("{:#}\n", schema())
}

/// Where in the file a key may stand.
pub(super) fn home_of(key: &str) -> Option<&'static str> {
    let homes = [
        ("/definitions/Rule", "under [[check]], above its first [[check.case]]"),
        ("/definitions/Step", "in a step, as in steps = [{ key = ... }]"),
        ("/definitions/Case", "under [[check.case]]"),
        ("/definitions/Shape", "in a check's source = { ... }"),
        ("/definitions/Environment", "under [build]"),
        ("/definitions/Limits", "under [limits]"),
        ("/definitions/Interactive", "under [judge]"),
        ("/definitions/Suite", "under [tests]"),
        ("", "at the top of the file, above the first [heading]"),
    ];
    let schema = schema();
    let holds = |pointer| {
        schema.pointer(pointer).is_some_and(|table| table["properties"].get(key).is_some())
    };
    homes.into_iter().find(|(pointer, _)| holds(pointer)).map(|(_, home)| home)
}
