//! The contents of `assignment.toml`.

use std::collections::BTreeMap;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{RUBRIC_FILE, TomlFile};
use crate::build::Environment;
use crate::dialogue::Limits;
use crate::judge::Judge;
use crate::judge::cases::{Case, Cases};
use crate::judge::credits::Credits;
use crate::judge::fish::Fish;
use crate::judge::guess::Guess;
use crate::judge::interactive::Interactive;
use crate::judge::magic::Magic;
use crate::judge::structure::{Shape, Structure};
use crate::judge::suite::Suite;
use crate::judge::written::Written;
use crate::result::Points;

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
    pub judge: Option<Interactive>,
    pub tests: Option<Suite>,
    pub magic: Option<Magic>,
    pub guess: Option<Guess>,
    pub fish: Option<Fish>,
    pub written: Option<Written>,
    pub credits: Option<Credits>,
    /// The checks, in the order that reports show them.
    #[serde(default, rename = "check")]
    pub rules: Vec<Rule>,
    /// The judges that are put together from the checks themselves.
    #[serde(skip)]
    pub cases: Cases,
    #[serde(skip)]
    structure: Structure,
}

/// One check, and what it is worth.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// One word, by which results and reports know the check.
    pub id: String,
    pub points: Points,
    /// The sentence of the handout that the check enforces.
    pub rule: String,
    /// Part credit is rounded down to a multiple of this: a half, or for `tests` a hundredth.
    pub step: Option<Points>,
    /// The most that part credit can give.
    pub max_after_miss: Option<Points>,
    /// Advice for a student who fails the check, by cause. `other` is for every other cause.
    #[serde(default)]
    pub hints: BTreeMap<String, String>,
    /// Shows only the status, the points, the rule and `hints`.
    #[serde(default)]
    pub hidden: bool,
    /// Scripted runs of the program.
    #[serde(default, rename = "case")]
    pub cases: Vec<Case>,
    /// What the source must and must not hold.
    pub source: Option<Shape>,
    /// The tests of `[tests]` whose names hold one of these. A `*` stands for anything.
    #[serde(default)]
    pub tests: Vec<String>,
    /// How much of the check `viva kit` left out. Those points show as hidden.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub withheld: Option<Withheld>,
}

/// How much of a check a kit lacks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Withheld {
    /// It is not judged.
    All,
    /// It can fail, but only its hidden cases or its key can pass it.
    Part,
}

impl Rubric {
    pub fn parse(text: &str) -> Result<Rubric> {
        let mut rubric: Rubric = TomlFile { name: RUBRIC_FILE, text }.parse()?;
        rubric.gather_judges();
        Ok(rubric)
    }

    fn gather_judges(&mut self) {
        self.cases = Cases::default();
        self.rules.iter().for_each(|rule| self.cases.add(&rule.id, &rule.cases));
        let shapes =
            self.rules.iter().filter_map(|rule| Some((rule.id.clone(), rule.source.clone()?)));
        self.structure = Structure { checks: shapes.collect(), library: self.tests.is_some() };
        let only_read = self.sections().iter().all(|(name, _)| ["tests", "credits"].contains(name));
        self.build.as_library = self.tests.is_some() && only_read && self.cases.checks().is_empty();
        if let Some(suite) = &mut self.tests {
            let tested = self.rules.iter().filter(|rule| !rule.tests.is_empty());
            suite.checks = tested.map(|rule| (rule.id.clone(), rule.tests.clone())).collect();
        }
    }

    /// Takes away all hiding, for the teacher's own eyes.
    pub fn reveal(&mut self) {
        for rule in &mut self.rules {
            rule.hidden = false;
            rule.cases.iter_mut().for_each(|case| case.hidden = false);
        }
        self.gather_judges();
    }

    /// The judges that have a section of their own, each with its heading.
    pub(super) fn sections(&self) -> Vec<(&'static str, &dyn Judge)> {
        fn judge(section: &Option<impl Judge>) -> Option<&dyn Judge> {
            section.as_ref().map(|judge| judge as &dyn Judge)
        }
        let sections = [
            ("judge", judge(&self.judge)),
            ("tests", judge(&self.tests)),
            ("magic", judge(&self.magic)),
            ("guess", judge(&self.guess)),
            ("fish", judge(&self.fish)),
            ("written", judge(&self.written)),
            ("credits", judge(&self.credits)),
        ];
        sections.into_iter().filter_map(|(name, judge)| Some((name, judge?))).collect()
    }

    pub fn judges(&self) -> Vec<&dyn Judge> {
        let gathered: [&dyn Judge; 2] = [&self.cases, &self.structure];
        let all = self.sections().into_iter().map(|(_, judge)| judge).chain(gathered);
        all.filter(|judge| !judge.checks().is_empty()).collect()
    }

    pub fn needs_program(&self) -> bool {
        self.judges().iter().any(|judge| judge.needs_program())
            || self.withholds() && self.written.is_none()
    }

    /// Whether this is a kit's rubric that lacks something.
    pub fn withholds(&self) -> bool {
        self.rules.iter().any(|rule| rule.withheld.is_some())
    }

    /// Whether students may see how a check is judged.
    pub fn shows(&self, id: &str) -> bool {
        let shown = |rule: &Rule| !rule.hidden && rule.withheld != Some(Withheld::All);
        self.rules.iter().any(|rule| rule.id == id && shown(rule))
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
        let bare = |rule: &Rule| Rule {
            points: Points::ZERO,
            rule: String::new(),
            step: None,
            max_after_miss: None,
            ..rule.clone()
        };
        Rubric { title: None, rules: self.rules.iter().map(bare).collect(), ..self.clone() }
    }
}
