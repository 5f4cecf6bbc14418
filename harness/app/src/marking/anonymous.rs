//! Hides a student's name from a marker, also where the student wrote it into their work.

use serde_json::Value;
use viva_course::Grade;
use viva_model::result::Verdict;

use super::Marking;

const HIDDEN: &str = "[name]";

/// The words that identify the members of one team.
struct Names {
    /// Parts of names count only as they are written, because `max` and `will` are ordinary words.
    exact: Vec<String>,
    /// Ids and logins, in lower case. A short number is too likely to be a part of the program.
    ids: Vec<String>,
}

impl Marking {
    /// A row's grade without the names and ids in its files and its evidence.
    pub fn without_names(&self, row: usize) -> Grade {
        let mut grade = self.rows[row].grade.clone();
        let members = self.members(row);
        let ids = members.clone().flat_map(|it| it.keys.iter().chain([&it.id])).chain(&grade.entry);
        let ids = ids.map(|id| id.split('@').next().unwrap_or_default().to_lowercase());
        let names = Names {
            exact: members
                .flat_map(|it| &it.name)
                .flat_map(|it| words(it))
                .filter(|it| it.len() > 1)
                .map(str::to_owned)
                .collect(),
            ids: ids
                .flat_map(|id| words(&id).map(str::to_owned).collect::<Vec<_>>())
                .filter(|it| it.len() > 2 && it.parse::<u16>().is_err())
                .collect(),
        };
        if let Some(result) = &mut grade.result {
            for file in result.files.iter_mut().chain(&mut result.other_files) {
                (file.path, file.text) = (names.hide(&file.path), names.hide(&file.text));
            }
            for verdict in result.checks.iter_mut().map(|check| &mut check.verdict) {
                let mut value = serde_json::to_value(&*verdict).expect("a verdict is plain data");
                names.hide_within(&mut value);
                if let Ok(hidden) = serde_json::from_value::<Verdict>(value) {
                    *verdict = Verdict { id: verdict.id.clone(), ..hidden };
                }
            }
            for edit in result.repair.iter_mut().flat_map(|repair| &mut repair.edits) {
                [&mut edit.file, &mut edit.before, &mut edit.after]
                    .into_iter()
                    .for_each(|it| *it = names.hide(it));
            }
        }
        for place in grade.comments.iter_mut().filter_map(|comment| comment.place.as_mut()) {
            place.file = names.hide(&place.file);
        }
        grade
    }
}

impl Names {
    fn hide(&self, text: &str) -> String {
        let piece = |piece: &str| {
            let word = piece.trim_end_matches(is_separator);
            let is_name =
                self.exact.iter().any(|it| it == word) || self.ids.contains(&word.to_lowercase());
            format!("{}{}", if is_name { HIDDEN } else { word }, &piece[word.len()..])
        };
        text.split_inclusive(is_separator).map(piece).collect()
    }

    fn hide_within(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.hide(text),
            Value::Array(values) => values.iter_mut().for_each(|it| self.hide_within(it)),
            Value::Object(fields) => fields.values_mut().for_each(|it| self.hide_within(it)),
            _ => {}
        }
    }
}

fn is_separator(letter: char) -> bool {
    !letter.is_alphanumeric()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator)
}
