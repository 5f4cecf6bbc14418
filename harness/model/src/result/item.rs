//! A rubric item: a remark with points, which a marker gives to many students.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Points;

/// A remark with points that a marker can give.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Item {
    /// Lets you reword the item after it has been given. The default is its text.
    #[serde(default)]
    pub id: String,
    /// A negative number takes points away.
    #[serde(deserialize_with = "Points::deserialize_signed")]
    pub points: Points,
    /// What the student reads.
    pub text: String,
}
