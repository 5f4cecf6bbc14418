//! Finds the mistakes in an assignment whose `assignment.toml` parses.

use viva_languages::build::BuildSettings;
use viva_model::dialogue::Limits;
use viva_model::result::{BUILDS, Item, Points};

use crate::checker::{Key, KeyPlace};
use crate::mistake::{Mistake, each, nearest, require};
use crate::{Assignment, Check, Rubric, Withheld};

pub fn validate(assignment: &Assignment) -> Result<(), Mistake> {
    let rubric = &assignment.rubric;
    if rubric.checks.is_empty() {
        let help = "add a [[check]] with `id`, `points` and `rule`";
        return Err(Mistake::new("the assignment has no check", help));
    }
    validate_limits(&rubric.limits).map_err(|mistake| mistake.at("limits"))?;
    validate_build(&rubric.build).map_err(|mistake| mistake.at("build"))?;
    rubric.repair.validate().map_err(|mistake| mistake.at("repair"))?;
    validate_items("deduction", &rubric.deductions)?;
    let mut ids = Vec::new();
    each("check", &rubric.checks, |check| {
        let twice = format!("there is already a check `{}`", check.id);
        require(!ids.contains(&check.id), "id", &twice, "give each check an id of its own")?;
        ids.push(check.id.clone());
        validate_check(check, rubric)
    })?;
    rubric.all_checkers().try_for_each(|checker| checker.validate(assignment))?;
    each("check", &rubric.checks, |check| ensure_one_checker(check, rubric))?;
    ensure_sections_are_used(rubric)
}

impl Rubric {
    /// The ids of its checks.
    pub fn ids(&self) -> Vec<&str> {
        self.checks.iter().map(|check| check.id.as_str()).collect()
    }

    /// A mistake in a key of the check with this id, as seen from the top of the file.
    pub fn in_check(&self, id: &str, mistake: Mistake) -> Mistake {
        let index = self.checks.iter().position(|check| check.id == id);
        mistake.at(index.unwrap_or_default()).at("check")
    }
}

fn validate_check(check: &Check, rubric: &Rubric) -> Result<(), Mistake> {
    let plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    require(
        !check.id.is_empty() && check.id.chars().all(plain),
        "id",
        "an id is one word of letters, digits and hyphens",
        "write it as in id = \"rounds-up\"",
    )?;
    require(check.step != Some(Points::ZERO), "step", "`step` must be above zero", "try 0.5")?;
    require(
        check.max_after_miss.is_none_or(|max| max <= check.points),
        "max_after_miss",
        "`max_after_miss` is more than the check is worth",
        "lower it, or raise `points`",
    )?;
    validate_items("item", &check.items)?;
    let Some(cause) = check.hints.keys().find(|cause| cause.contains(['_', ' '])) else {
        return Ok(());
    };
    // viva's own causes have hyphens, but a teacher's judge may spell its causes as it likes.
    let has_own_causes = rubric.checkers.iter().any(|(kind, checker)| {
        kind.keys.iter().any(|key| key.place == KeyPlace::Check)
            && checker.check_ids().contains(&check.id)
    });
    let help = format!("write `{}`", cause.replace(['_', ' '], "-"));
    require(!has_own_causes, "hints", &format!("no cause is called `{cause}`"), &help)
}

fn validate_items(key: &str, items: &[Item]) -> Result<(), Mistake> {
    let mut ids = Vec::new();
    each(key, items, |item| {
        require(
            !item.text.trim().is_empty(),
            "text",
            "the text is empty",
            "say what the points are for",
        )?;
        let is_new = !ids.contains(&item.id);
        ids.push(item.id.clone());
        require(is_new, "text", "there is already such an item", "give it another text or `id`")
    })
}

fn ensure_one_checker(check: &Check, rubric: &Rubric) -> Result<(), Mistake> {
    let decided: Vec<_> = rubric.checkers().flat_map(|checker| checker.check_ids()).collect();
    let id = &check.id;
    let (message, help) = match decided.iter().filter(|decided| *decided == id).count() {
        0 if id == BUILDS && rubric.needs_program() => return Ok(()),
        0 if check.withheld == Some(Withheld::All) => return Ok(()),
        1 if id != BUILDS => return Ok(()),
        0 => {
            let unused = decided.iter().map(String::as_str).filter(|id| rubric.check(id).is_none());
            let help = match nearest(id, &unused.collect::<Vec<_>>()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "give it a [[check.case]], `source` or `tests`, or list it under [judge]. If a person marks it, add manual = true"
                    .to_owned(),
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

/// A rubric may leave out some of a section's checks, but not all of them.
fn ensure_sections_are_used(rubric: &Rubric) -> Result<(), Mistake> {
    for (kind, checker) in rubric.checkers.iter().filter(|_| !rubric.withholds()) {
        let section = kind.keys.iter().find(|key| key.place == KeyPlace::Section);
        let known = checker.check_ids();
        if let (Some(Key { name, .. }), Some(id)) = (section, known.first())
            && known.iter().all(|id| rubric.check(id).is_none())
        {
            let help = format!("add a [[check]] with id = \"{id}\", or remove the section");
            return Err(Mistake::new(format!("[{name}] decides no check"), help).at(name));
        }
    }
    Ok(())
}

fn validate_build(build: &BuildSettings) -> Result<(), Mistake> {
    let help = "say how to start the program, as in run = [\"./program\"]";
    require(
        build.command.is_none() || !build.run.is_empty(),
        "command",
        "`command` needs `run`",
        help,
    )?;
    let help = "add the command that builds the program, as in command = \"make\"";
    require(build.command.is_some() || build.run.is_empty(), "run", "`run` needs `command`", help)?;
    let is_one_word = |name: &String| !name.is_empty() && !name.contains(' ');
    let help = "name one program, and put its options in `flags`";
    require(
        build.compiler.values().all(is_one_word),
        "compiler",
        "a compiler's name is one word",
        help,
    )
}

fn validate_limits(limits: &Limits) -> Result<(), Mistake> {
    let values = [
        ("cpu_seconds", limits.cpu_seconds, 3600),
        ("silence_seconds", limits.silence_seconds, 3600),
        ("memory_mb", limits.memory_mb as f64, 1_000_000),
        ("output_kb", limits.output_kb as f64, 1_000_000),
        ("turns", limits.turns as f64, 1_000_000),
        ("processes", limits.processes as f64, 10_000),
        ("disk_mb", limits.disk_mb as f64, 1_000_000),
    ];
    values.into_iter().try_for_each(|(key, value, max)| {
        let message = format!("`{key}` must be above 0 and at most {max}");
        require(
            value > 0.0 && value <= f64::from(max),
            key,
            &message,
            "remove it to get the default",
        )
    })
}
