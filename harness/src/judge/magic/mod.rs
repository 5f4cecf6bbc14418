//! The Magic judge.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Judge;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Magic {}

impl Judge for Magic {
    fn checks(&self) -> Vec<String> {
        Vec::new()
    }
}
