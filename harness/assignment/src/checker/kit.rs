//! A kit while it is being put together. Each checker adds what students may have of it.

use toml::{Table, Value};
use viva_model::submission::File;

use crate::{Assignment, HANDOUT_FILE, RUBRIC_FILE, STARTER, SUPPLIED, Withheld};

/// The only keys that are left of a check that is withheld completely.
const ANNOUNCED: [&str; 4] = ["id", "points", "rule", "bonus"];

/// It starts with the handout, the starter files and the supplied files, so that any other
/// file in the teacher's folder stays there unless a checker asks for it.
pub struct KitDraft<'a> {
    assignment: &'a Assignment,
    /// The kit's `assignment.toml`.
    pub values: Table,
    paths: Vec<String>,
}

impl<'a> KitDraft<'a> {
    /// A draft in which the hidden checks are already withheld.
    pub fn new(assignment: &'a Assignment) -> Self {
        let paths = [HANDOUT_FILE, STARTER, SUPPLIED].map(str::to_owned).to_vec();
        let mut draft = KitDraft { assignment, values: assignment.rubric.values.clone(), paths };
        // A rubric item may give away the answer.
        draft.values.remove("deduction");
        for check in crate::tables(draft.values.get_mut("check")) {
            check.remove("item");
        }
        for check in assignment.rubric.checks.iter().filter(|check| check.hidden) {
            draft.withhold(&check.id, Withheld::All);
        }
        draft
    }

    /// Whether the teacher has hidden this check.
    pub fn is_hidden(&self, id: &str) -> bool {
        self.assignment.rubric.check(id).is_some_and(|check| check.hidden)
    }

    /// Whether the kit leaves out a check or a case.
    pub fn lacks_runs(&self) -> bool {
        self.assignment.rubric.hides_anything()
    }

    /// Gives students a file or a folder of the assignment.
    pub fn include(&mut self, path: impl Into<String>) {
        self.paths.push(path.into());
    }

    /// The files that have been included so far.
    pub fn files(&self) -> impl Iterator<Item = &'a File> {
        let included = |file: &&File| {
            file.path != RUBRIC_FILE && self.paths.iter().any(|path| file.is_at(path))
        };
        self.assignment.files.iter().filter(included)
    }

    /// Records that the kit cannot decide a check, or cannot pass it.
    pub fn withhold(&mut self, id: &str, how_much: Withheld) {
        let Some(check) = self.check_mut(id) else { return };
        if how_much == Withheld::All {
            check.retain(|key, _| ANNOUNCED.contains(&key));
        }
        check.insert("withheld".into(), Value::try_from(how_much).expect("it is a plain word"));
    }

    /// The kit's `[[check]]` with this id.
    pub fn check_mut(&mut self, id: &str) -> Option<&mut Table> {
        let checks = self.values.get_mut("check")?.as_array_mut()?;
        let mut checks = checks.iter_mut().filter_map(Value::as_table_mut);
        checks.find(|check| check.get("id").and_then(Value::as_str) == Some(id))
    }

    pub fn section_mut(&mut self, name: &str) -> Option<&mut Table> {
        self.values.get_mut(name)?.as_table_mut()
    }
}
