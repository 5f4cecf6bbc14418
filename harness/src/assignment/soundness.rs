//! What can be wrong with a rubric that parses.

use super::{Rubric, Rule, Withheld};
use crate::dialogue::Limits;
use crate::judge::cases::Case;
use crate::judge::mistake::{Mistake, each, nearest, require, suggest};
use crate::judge::teacher::REFERENCE;
use crate::language::Language;
use crate::result::{BUILDS, Points};
use crate::submission::{File, paths};

impl Rubric {
    /// `files` are those of the assignment's folder.
    pub(super) fn check(&self, files: &[File]) -> Result<(), Mistake> {
        if self.rules.is_empty() {
            let help = "add a [[check]] with `id`, `points` and `rule`";
            return Err(Mistake::new("the assignment has no check", help));
        }
        check_limits(&self.limits).map_err(|mistake| mistake.at("limits"))?;
        let mut ids = Vec::new();
        each("check", &self.rules, |rule| {
            let twice = format!("there is already a check `{}`", rule.id);
            require(!ids.contains(&rule.id), "id", &twice, "give each check an id of its own")?;
            ids.push(rule.id.clone());
            rule.check(files)
        })?;
        self.check_judge(files).map_err(|mistake| mistake.at("judge"))?;
        self.tests
            .iter()
            .try_for_each(|suite| suite.check())
            .map_err(|mistake| mistake.at("tests"))?;
        each("check", &self.rules, |rule| self.check_is_decided(rule))?;
        self.check_sections_decide()
    }

    fn ids(&self) -> Vec<&str> {
        self.rules.iter().map(|rule| rule.id.as_str()).collect()
    }

    fn check_judge(&self, files: &[File]) -> Result<(), Mistake> {
        let Some(judge) = &self.judge else { return Ok(()) };
        judge.check()?;
        if !holds(files, &judge.program) {
            let sources = files.iter().filter(|file| Language::of(file).is_some());
            let names: Vec<_> = sources.map(|file| file.path.as_str()).collect();
            let help = match nearest(&judge.program, &names) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "name the judge's source file alone: viva builds and starts it".to_owned(),
            };
            let message = format!("the assignment's folder has no `{}`", judge.program);
            return Err(Mistake::new(message, help).at("program"));
        }
        each("checks", &judge.checks, |id| match self.ids().contains(&id.as_str()) {
            true => Ok(()),
            false => Err(Mistake::new(
                format!("no [[check]] has the id `{id}`"),
                suggest(id, &self.ids()),
            )),
        })
    }

    fn check_is_decided(&self, rule: &Rule) -> Result<(), Mistake> {
        require(
            rule.tests.is_empty() || self.tests.is_some(),
            "tests",
            "nothing says how to run these tests",
            "add a [tests] section with `run` and `reports`",
        )?;
        let decided: Vec<_> = self.judges().iter().flat_map(|judge| judge.checks()).collect();
        let id = &rule.id;
        let (message, help) = match decided.iter().filter(|decided| *decided == id).count() {
            0 if id == BUILDS && self.needs_program() => return Ok(()),
            0 if rule.withheld == Some(Withheld::All) => return Ok(()),
            1 if id != BUILDS => return Ok(()),
            0 => {
                let spare =
                    decided.iter().map(String::as_str).filter(|id| !self.ids().contains(id));
                let help = match nearest(id, &spare.collect::<Vec<_>>()) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => {
                        "give it a [[check.case]], `source` or `tests`, or list it under [judge]"
                            .to_owned()
                    }
                };
                (format!("nothing decides the check `{id}`"), help)
            }
            _ => (
                format!("the check `{id}` is decided in two ways"),
                "split it into two checks, each with an id of its own".to_owned(),
            ),
        };
        Err(Mistake::new(message, help).at("id"))
    }

    /// A section may have checks left out, but not all of them.
    fn check_sections_decide(&self) -> Result<(), Mistake> {
        for (name, judge) in self.sections() {
            let known = judge.checks();
            if !self.withholds() && !known.iter().any(|id| self.ids().contains(&id.as_str())) {
                let help = match known.first() {
                    Some(id) => {
                        format!("add a [[check]] with id = \"{id}\", or remove the section")
                    }
                    None => "give a [[check]] tests = [\"*\"], or remove the section".to_owned(),
                };
                return Err(Mistake::new(format!("[{name}] decides no check"), help).at(name));
            }
        }
        Ok(())
    }
}

impl Rule {
    fn check(&self, files: &[File]) -> Result<(), Mistake> {
        let plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        require(
            !self.id.is_empty() && self.id.chars().all(plain),
            "id",
            "an id is one word of letters, digits and hyphens",
            "write it as in id = \"rounds-up\"",
        )?;
        require(self.step != Some(Points::ZERO), "step", "`step` must be above zero", "try 0.5")?;
        require(
            self.max_after_miss.is_none_or(|most| most <= self.points),
            "max_after_miss",
            "`max_after_miss` is more than the check is worth",
            "lower it, or raise `points`",
        )?;
        if let Some(cause) = self.hints.keys().find(|cause| cause.contains(['_', ' '])) {
            // A teacher's judge may spell its causes as it likes.
            let own = self.cases.is_empty() && self.tests.is_empty() && self.source.is_none();
            let help = format!("write `{}`", cause.replace(['_', ' '], "-"));
            require(own, "hints", &format!("no cause is called `{cause}`"), &help)?;
        }
        self.source
            .iter()
            .try_for_each(|shape| shape.check())
            .map_err(|mistake| mistake.at("source"))?;
        each("case", &self.cases, |case: &Case| {
            case.check()?;
            let help = format!("put your own solution in the folder {REFERENCE}/");
            let has_one = !case.needs_reference() || holds(files, REFERENCE);
            require(has_one, "steps", "this case asks the reference, but there is none", &help)
        })
    }
}

/// Whether there is a file or a folder by this path.
fn holds(files: &[File], path: &str) -> bool {
    files.iter().any(|file| file.path == path || paths::within(path, &file.path).is_some())
}

fn check_limits(limits: &Limits) -> Result<(), Mistake> {
    let values = [
        ("cpu_seconds", limits.cpu_seconds, 3600),
        ("silence_seconds", limits.silence_seconds, 3600),
        ("memory_mb", limits.memory_mb as f64, 1_000_000),
        ("output_kb", limits.output_kb as f64, 1_000_000),
        ("turns", limits.turns as f64, 1_000_000),
        ("processes", limits.processes as f64, 10_000),
        ("disk_mb", limits.disk_mb as f64, 1_000_000),
    ];
    values.into_iter().try_for_each(|(key, value, most)| {
        let message = format!("`{key}` must be above 0 and at most {most}");
        require(
            value > 0.0 && value <= f64::from(most),
            key,
            &message,
            "remove it to get the default",
        )
    })
}
