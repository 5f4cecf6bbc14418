//! The contents of `assignment.toml`.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::build::Environment;
use crate::dialogue::Limits;
use crate::judge::Judge;
use crate::judge::credits::Credits;
use crate::judge::fish::Fish;
use crate::judge::guess::Guess;
use crate::judge::magic::Magic;
use crate::judge::written::Written;
use crate::result::Points;

const FORMAT: u32 = 1;

/// A viva assignment.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rubric {
    /// The version of this file's format: 1.
    pub format: u32,
    /// The name that reports show.
    pub title: Option<String>,
    #[serde(default)]
    pub build: Environment,
    #[serde(default)]
    pub limits: Limits,
    pub magic: Option<Magic>,
    pub guess: Option<Guess>,
    pub fish: Option<Fish>,
    pub written: Option<Written>,
    pub credits: Option<Credits>,
    /// The checks, in the order that reports show them.
    #[serde(default, rename = "check")]
    pub rules: Vec<Rule>,
}

/// One check, and what it is worth.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    pub points: Points,
    /// The sentence of the handout that the check enforces.
    pub rule: String,
    /// Part credit is rounded down to a multiple of this. The default is a half.
    pub step: Option<Points>,
    /// The most that part credit can give.
    pub max_after_miss: Option<Points>,
}

impl Rubric {
    pub fn parse(text: &str) -> Result<Rubric> {
        let rubric: Rubric = toml::from_str(text)?;
        ensure!(
            rubric.format == FORMAT,
            "this viva reads `format = {FORMAT}`, not {}",
            rubric.format
        );
        Ok(rubric)
    }

    pub fn judges(&self) -> Vec<&dyn Judge> {
        fn judge(section: &Option<impl Judge>) -> Option<&dyn Judge> {
            section.as_ref().map(|judge| judge as &dyn Judge)
        }
        let sections = [
            judge(&self.magic),
            judge(&self.guess),
            judge(&self.fish),
            judge(&self.written),
            judge(&self.credits),
        ];
        sections.into_iter().flatten().collect()
    }

    pub fn needs_program(&self) -> bool {
        self.judges().iter().any(|judge| judge.needs_program())
    }

    /// The checks that go to a person however good the work is.
    pub fn always_reviewed(&self) -> Vec<String> {
        self.judges().iter().flat_map(|judge| judge.always_reviewed()).collect()
    }

    /// A check's key or model answer, which no student may be shown.
    pub fn for_staff(&self, check: &str) -> Option<String> {
        self.judges().iter().find_map(|judge| judge.for_staff(check))
    }

    /// Changes with any value, and not with comments or layout.
    pub fn digest(&self) -> String {
        let values = serde_json::to_vec(self).expect("a rubric is plain data");
        blake3::hash(&values).to_hex()[..16].to_owned()
    }

    /// The rubric without whatever only scoring reads.
    pub(super) fn without_points(&self) -> Rubric {
        let bare = |rule: &Rule| Rule { id: rule.id.clone(), ..Rule::default() };
        Rubric { title: None, rules: self.rules.iter().map(bare).collect(), ..self.clone() }
    }
}
