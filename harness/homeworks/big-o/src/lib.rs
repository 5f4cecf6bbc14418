//! The checker of written big-O answers.
//!
//! `viva_documents` turns each file into plain text, and `sections` splits that text by part.
//! `mentions` finds the bounds in a part, `role` decides what the student means by each, and
//! `answer` chooses one. Its `growth` is then compared with that of the key. If any step is
//! uncertain, the check is left for a person to mark.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod answer;
mod growth;
mod labels;
mod mentions;
mod role;
mod sections;
mod tables;
mod verdicts;

use std::sync::OnceLock;

use answer::SheetContext;
use anyhow::Result;
use growth::Growth;
use labels::Labels;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use verdicts::PartResponse;
use viva_assignment::checker::teacher::Teacher;
use viva_assignment::checker::{Checker, CheckerKind, KitDraft, Needs, Subject, Work};
use viva_assignment::{HANDOUT_FILE, Withheld, tables};
use viva_documents::notation;
use viva_model::result::Verdict;

pub const KIND: CheckerKind = CheckerKind {
    keys: &[viva_assignment::checker::Key::section::<Written>(
        "written",
        "Questions that ask for a big-O bound.",
    )],
    create: |settings| settings.section_as_checker::<Written>("written"),
};

/// Questions that ask for a big-O bound in n, and for the reason.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// The questions, in the handout's order.
    #[serde(rename = "part")]
    parts: Vec<Part>,
    #[serde(skip)]
    labels: OnceLock<Labels>,
}

/// One question. It gives the checks `ID-bound` and `ID-why`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Part {
    id: String,
    /// Its letter, number and so on, in the same order for every part. Messages use the first.
    labels: Vec<String>,
    /// Longer names for it, such as its function's.
    #[serde(default)]
    names: Vec<String>,
    /// The tightest bound, such as "O(n log n)". Without it, a person marks the bound.
    key: Option<AnswerKey>,
    /// The model explanation, which only staff are shown.
    model: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(rename = "Key")]
struct AnswerKey {
    spelling: String,
    #[schemars(skip)]
    growth: Growth,
}

impl TryFrom<String> for AnswerKey {
    type Error = String;

    fn try_from(spelling: String) -> Result<AnswerKey, String> {
        let text = notation::plain(spelling.trim());
        let growth = match mentions::formal(&text).as_slice() {
            [only] if only.span == (0..text.len()) => only.growth,
            _ => Growth::parse(&text),
        };
        let advice = "write a bound in n, such as \"O(n log n)\" or \"O(n^(3/2))\"";
        let growth = growth.ok_or_else(|| format!("cannot read the key `{spelling}`: {advice}"))?;
        Ok(AnswerKey { spelling, growth })
    }
}

impl From<AnswerKey> for String {
    fn from(key: AnswerKey) -> String {
        key.spelling
    }
}

impl Part {
    fn bound_check(&self) -> String {
        format!("{}-bound", self.id)
    }

    fn why_check(&self) -> String {
        format!("{}-why", self.id)
    }

    fn label(&self) -> &str {
        self.labels.first().unwrap_or(&self.id)
    }
}

impl Checker for Written {
    fn check_ids(&self) -> Vec<String> {
        self.parts.iter().flat_map(|part| [part.bound_check(), part.why_check()]).collect()
    }

    fn needs(&self) -> Needs {
        Subject::WrittenAnswers.into()
    }

    fn add_to_kit(&self, kit: &mut KitDraft, _: &dyn Teacher) -> Result<()> {
        for id in self.parts.iter().map(Part::bound_check) {
            if !kit.is_hidden(&id) && self.for_staff(&id).is_some() {
                kit.withhold(&id, Withheld::Part);
            }
        }
        for part in tables(kit.section_mut("written").and_then(|it| it.get_mut("part"))) {
            part.remove("key");
            part.remove("model");
        }
        Ok(())
    }

    fn always_reviewed(&self) -> Vec<String> {
        self.parts.iter().map(Part::why_check).collect()
    }

    fn for_staff(&self, check: &str) -> Option<String> {
        let mut parts = self.parts.iter();
        let part = parts.find(|part| check == part.bound_check() || check == part.why_check())?;
        let key = part.key.as_ref().map(|key| format!("{}.", key.spelling));
        let model = part.model.as_ref().map(|model| model.trim().to_owned());
        key.into_iter().chain(model).reduce(|key, model| format!("{key} {model}"))
    }

    fn read(&self, work: &Work) -> Result<Vec<Verdict>> {
        let own = work.submission.files.iter().filter(|file| {
            !work
                .assignment
                .iter()
                .any(|given| given.path == HANDOUT_FILE && given.bytes == file.bytes)
        });
        let documents = viva_documents::read_all(own)?;
        let handout = work.assignment.iter().find(|file| file.path == HANDOUT_FILE);
        let handout = answer::letters_and_digits(&notation::plain(
            &handout.map(|it| it.text()).unwrap_or_default(),
        ));
        let texts = documents.iter().filter_map(|document| document.text.as_deref().ok());
        let sheets: Vec<Vec<PartResponse>> =
            texts.map(|text| self.read_sheet(text, &handout)).collect();
        let verdicts = self.parts.iter().enumerate().flat_map(|(index, part)| {
            let reading = PartResponse::joined(sheets.iter().map(|sheet| &sheet[index]));
            verdicts::for_part(part, &reading, &documents, work.submission)
        });
        Ok(verdicts.collect())
    }
}

impl Written {
    /// Returns what one file says for each part.
    fn read_sheet(&self, text: &str, handout: &str) -> Vec<PartResponse> {
        let labels = self.labels.get_or_init(|| Labels::of(&self.parts));
        let sections = sections::split(text, labels, self.parts.len());
        let has_missing_label = sections.iter().any(Vec::is_empty);
        let reading = |(part, passages): (usize, &Vec<String>)| {
            let answer =
                answer::find(passages, &SheetContext { part, labels, handout, has_missing_label });
            PartResponse { answer, text: passages.join("\n").trim().to_owned() }
        };
        sections.iter().enumerate().map(reading).collect()
    }
}

#[cfg(test)]
mod tests;
