//! The contents of `assignment.toml`.

use std::collections::BTreeMap;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};
use viva_languages::build::BuildSettings;
use viva_model::dialogue::Limits;
use viva_model::result::{Findings, Item, Points, Verdict};

use crate::checker::{Checker, CheckerKind, KeyPlace, Subject};
use crate::{Catalog, RUBRIC_FILE, RepairSettings, TomlFile, settings};

/// The keys of a check that only scoring reads.
const SCORING_KEYS: [&str; 8] =
    ["points", "rule", "step", "max_after_miss", "hints", "hidden", "bonus", "item"];

/// A viva assignment.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rubric {
    /// The version of this file's format: 1.
    pub format: u32,
    /// The name that reports show.
    pub title: Option<String>,
    #[serde(default)]
    pub build: BuildSettings,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub repair: RepairSettings,
    /// The checks, in the order that reports show them.
    #[serde(default, rename = "check")]
    pub checks: Vec<Check>,
    /// Flat deductions that a marker can give, each with the points that it costs.
    #[serde(default, rename = "deduction")]
    pub deductions: Vec<Item>,
    /// The checkers that the file has keys for, in the catalog's order.
    #[serde(skip)]
    pub(crate) checkers: Vec<(&'static CheckerKind, Box<dyn Checker>)>,
    /// The whole file, with the checkers' keys.
    #[serde(skip)]
    pub(crate) values: Table,
}

/// One check, and what it is worth.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// One word, by which results and reports know the check.
    pub id: String,
    pub points: Points,
    /// The sentence of the handout that the check enforces.
    pub rule: String,
    /// Part credit is rounded down to a multiple of this: a half, or for `tests` a hundredth.
    pub step: Option<Points>,
    /// The maximum that partial credit can give.
    pub max_after_miss: Option<Points>,
    /// Advice for a student who fails the check, by cause. `other` is for every other cause.
    #[serde(default)]
    pub hints: BTreeMap<String, String>,
    /// Shows only the status, the points, the rule and `hints`.
    #[serde(default)]
    pub hidden: bool,
    /// Its points are added to the score, and not to the maximum.
    #[serde(default)]
    pub bonus: bool,
    /// Remarks with points that a marker can give.
    #[serde(default, rename = "item")]
    pub items: Vec<Item>,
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
    pub fn parse(text: &str, catalog: &'static Catalog) -> Result<Rubric> {
        Rubric::read(text, catalog, false)
    }

    /// With `reveal`, hidden checks and cases become ordinary ones.
    pub(crate) fn read(text: &str, catalog: &'static Catalog, reveal: bool) -> Result<Rubric> {
        let file = TomlFile::new(RUBRIC_FILE, text).with_keys_of(catalog);
        let (mut rubric, settings) = settings::split(file, catalog, reveal)?;
        for kind in catalog.checkers.iter().filter(|kind| settings.has_key_of(kind)) {
            rubric.checkers.push((kind, (kind.create)(&settings)?));
        }
        rubric.values = text.parse()?;
        rubric.checks.iter_mut().for_each(|check| check.hidden &= !reveal);
        let of_checks = rubric.checks.iter_mut().flat_map(|check| &mut check.items);
        for item in of_checks.chain(&mut rubric.deductions).filter(|item| item.id.is_empty()) {
            item.id = item.text.clone();
        }
        for deduction in &mut rubric.deductions {
            deduction.points = Points::new(deduction.points.as_f64().abs());
        }
        let is_run = rubric.checkers().any(|checker| checker.needs().subject == Subject::Program);
        rubric.build.as_library = rubric.has_subject(Subject::Library) && !is_run;
        rubric.build.functions = rubric.checkers().flat_map(|it| it.needs().functions).collect();
        Ok(rubric)
    }

    pub fn check(&self, id: &str) -> Option<&Check> {
        self.checks.iter().find(|check| check.id == id)
    }

    /// The points of all checks that are no bonus.
    pub fn max_score(&self) -> Points {
        self.checks.iter().filter(|check| !check.bonus).map(|check| check.points).sum()
    }

    /// The checkers that decide at least one check.
    pub fn checkers(&self) -> impl Iterator<Item = &(dyn Checker + 'static)> {
        self.all_checkers().filter(|checker| !checker.check_ids().is_empty())
    }

    /// Includes the checkers that have no check left, as can happen in a kit.
    pub fn all_checkers(&self) -> impl Iterator<Item = &(dyn Checker + 'static)> {
        self.checkers.iter().map(|(_, checker)| &**checker)
    }

    pub(crate) fn checker_of(&self, id: &str) -> Option<&(dyn Checker + 'static)> {
        self.all_checkers().find(|checker| checker.check_ids().iter().any(|own| own == id))
    }

    pub fn has_section(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    fn has_subject(&self, subject: Subject) -> bool {
        self.all_checkers().any(|checker| checker.needs().subject == subject)
    }

    /// Whether submissions are built. If they are, there is a check `builds`.
    pub fn needs_program(&self) -> bool {
        self.checkers().any(|checker| checker.needs().subject.is_built())
            || self.withholds() && !self.has_subject(Subject::WrittenAnswers)
    }

    /// Whether grading runs the reference.
    pub fn needs_reference(&self) -> bool {
        self.all_checkers().any(|checker| checker.needs().reference)
    }

    /// The path of the teacher's judge, if there is one.
    pub fn judge(&self) -> Option<String> {
        self.all_checkers().find_map(|checker| checker.needs().judge)
    }

    /// Whether this is a kit's rubric that lacks something.
    pub fn withholds(&self) -> bool {
        self.checks.iter().any(|check| check.withheld.is_some())
    }

    /// Whether it has a hidden check or a hidden case.
    pub fn hides_anything(&self) -> bool {
        self.checks.iter().any(|check| check.hidden)
            || self.checkers().any(|checker| checker.has_hidden_cases())
    }

    /// Whether students may see how a check is decided.
    pub fn shows(&self, id: &str) -> bool {
        self.check(id).is_some_and(|check| !check.hidden && check.withheld != Some(Withheld::All))
    }

    /// The checks that go to a person however good the work is.
    pub fn always_reviewed(&self) -> Vec<String> {
        self.checkers().flat_map(|checker| checker.always_reviewed()).collect()
    }

    /// A check's key or model answer, which no student may be shown.
    pub fn for_staff(&self, check: &str) -> Option<String> {
        self.checkers().find_map(|checker| checker.for_staff(check))
    }

    /// The id of a check whose rule was reworded so that these findings may no longer hold.
    pub fn reworded_check<'a>(&self, findings: &'a Findings) -> Option<&'a str> {
        let mut verdicts = findings.programs.iter().flat_map(|program| &program.verdicts);
        let is_outdated = |verdict: &&Verdict| {
            self.checker_of(&verdict.id).is_some_and(|checker| !checker.still_holds(verdict))
        };
        verdicts.find(is_outdated).map(|verdict| verdict.id.as_str())
    }

    /// Changes with any value, and not with comments or layout.
    pub fn digest(&self) -> String {
        digest(&self.values)
    }

    /// Like [`Rubric::digest`], but it ignores the title, the points, the rules, the hints, the
    /// rubric items and `[repair]`.
    pub(crate) fn judging_digest(&self) -> String {
        let mut values = self.values.clone();
        values.remove("title");
        values.remove("repair");
        values.remove("deduction");
        let keys = || self.checkers.iter().flat_map(|(kind, _)| kind.keys);
        let remove_shown_only = |table: &mut Table, place| {
            for key in keys().filter(|key| key.place == place) {
                for inner in tables(table.get_mut(key.name)) {
                    inner.retain(|name, _| !key.shown_only.contains(&name));
                }
            }
        };
        remove_shown_only(&mut values, KeyPlace::Section);
        for check in tables(values.get_mut("check")) {
            check.retain(|key, _| !SCORING_KEYS.contains(&key));
            remove_shown_only(check, KeyPlace::Check);
        }
        digest(&values)
    }
}

/// The value if it is a table, or the tables in it if it is a list.
pub fn tables(value: Option<&mut Value>) -> Vec<&mut Table> {
    match value {
        Some(Value::Table(table)) => vec![table],
        Some(Value::Array(list)) => list.iter_mut().filter_map(Value::as_table_mut).collect(),
        _ => Vec::new(),
    }
}

fn digest(values: &Table) -> String {
    let bytes = serde_json::to_vec(values).expect("TOML values are plain data");
    blake3::hash(&bytes).to_hex()[..16].to_owned()
}
