//! The Fish judge.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Judge;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fish {}

impl Judge for Fish {
    fn checks(&self) -> Vec<String> {
        Vec::new()
    }
}
