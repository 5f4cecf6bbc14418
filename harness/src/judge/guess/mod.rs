//! The Guess judge.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Judge;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Guess {}

impl Judge for Guess {
    fn checks(&self) -> Vec<String> {
        Vec::new()
    }
}
