//! The JSON Schema of `assignment.toml`, for editors.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::checker::KeyPlace;
use crate::{Catalog, Rubric};

pub const SCHEMA_FILE: &str = "assignment.schema.json";
const CHECK: &str = "/definitions/Check";

/// Draft 7, which is what TOML editors read.
fn schema(catalog: &Catalog) -> Value {
    let mut generator = SchemaSettings::draft07().into_generator();
    let mut properties = Vec::new();
    for (place, table) in [(KeyPlace::Section, ""), (KeyPlace::Check, CHECK)] {
        for key in catalog.keys(place) {
            let value = (key.schema)(&mut generator);
            let property = json!({ "description": key.description, "allOf": [value] });
            properties.push((table, key.name, property));
        }
    }
    let mut schema = generator.into_root_schema_for::<Rubric>().to_value();
    for (table, name, property) in properties {
        schema.pointer_mut(table).expect("the core defines it")["properties"][name] = property;
    }
    schema
}

pub fn text(catalog: &Catalog) -> String {
    format!("{:#}\n", schema(catalog))
}

/// Where in the file a key belongs, in words that follow "it belongs".
pub(crate) fn place_of(key: &str, catalog: &Catalog) -> Option<String> {
    let schema = schema(catalog);
    let inner = |table: &Value| table["properties"].as_object().cloned().unwrap_or_default();
    // The table that a property stands for, directly or as the items of a list.
    let table_of = |property: &Value| {
        let property = property.pointer("/allOf/0").unwrap_or(property);
        let reference = property.get("items").unwrap_or(property).get("$ref")?.as_str()?;
        schema.pointer(reference.trim_start_matches('#'))
    };
    let has_key = |table: &Value| table["properties"].get(key).is_some();
    let check = schema.pointer(CHECK)?;
    if has_key(check) {
        return Some("under [[check]], above its first [[check.case]]".to_owned());
    }
    for (name, property) in inner(check) {
        let Some(table) = table_of(&property) else { continue };
        let mut nested = inner(table).into_iter();
        if let Some((list, _)) = nested.find(|(_, it)| table_of(it).is_some_and(has_key)) {
            let item = list.trim_end_matches('s');
            return Some(format!("in a {item}, as in {list} = [{{ key = ... }}]"));
        } else if has_key(table) && property.pointer("/allOf/0/items").is_some() {
            return Some(format!("under [[check.{name}]]"));
        } else if has_key(table) {
            return Some(format!("in a check's {name} = {{ ... }}"));
        }
    }
    if has_key(&schema) {
        return Some("at the top of the file, above the first [heading]".to_owned());
    }
    let mut sections = inner(&schema).into_iter();
    let (name, _) = sections.find(|(_, it)| table_of(it).is_some_and(has_key))?;
    Some(format!("under [{name}]"))
}
