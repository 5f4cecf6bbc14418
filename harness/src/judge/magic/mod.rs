//! The Magic judge.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Judge;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Magic {
    opening: Vec<String>,
    question: String,
    yes: String,
    no: String,
    last_line: String,
    width: usize,
    exact_snapshot: bool,
    demand_for: bool,
}

impl Judge for Magic {
    fn checks(&self) -> Vec<String> {
        Vec::new()
    }
}
