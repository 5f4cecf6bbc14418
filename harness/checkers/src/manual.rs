//! Sends the checks that have `manual = true` to a person.

use anyhow::Result;
use viva_assignment::checker::{Checker, CheckerKind, Key, Needs, Settings, Subject, Work};
use viva_model::result::{Exhibit, Verdict};
use viva_model::submission::{File, paths};

const MANUAL: &str = "manual";
const ANSWER_FILE: &str = "answer_file";

pub const KIND: CheckerKind = CheckerKind {
    keys: &[
        Key::in_check::<bool>(MANUAL, "A person marks this check."),
        Key::in_check::<String>(
            ANSWER_FILE,
            "For a check that a person marks: the name of the file with the answer, with any extension.",
        ),
    ],
    create,
};

/// The id of each check, with the name of its answer's file.
#[derive(Clone, Debug)]
struct Manual(Vec<(String, Option<String>)>);

fn create(settings: &Settings) -> Result<Box<dyn Checker>> {
    let mut files = settings.of_checks::<String>(ANSWER_FILE)?;
    let mut checks = Vec::new();
    for (id, _) in settings.of_checks::<bool>(MANUAL)?.into_iter().filter(|(_, is_on)| *is_on) {
        let file = files.extract_if(.., |(owner, _)| *owner == id).next();
        checks.push((id, file.map(|(_, name)| name)));
    }
    if let Some((id, _)) = files.first() {
        let message = "`answer_file` is only for a check that a person marks";
        return Err(settings.mistake_at(
            ANSWER_FILE,
            message,
            &format!("add manual = true to `{id}`"),
        ));
    }
    Ok(Box::new(Manual(checks)))
}

impl Checker for Manual {
    fn check_ids(&self) -> Vec<String> {
        self.0.iter().map(|(id, _)| id.clone()).collect()
    }

    fn needs(&self) -> Needs {
        Needs { person: true, ..Subject::AnyFiles.into() }
    }

    fn always_reviewed(&self) -> Vec<String> {
        self.check_ids()
    }

    fn read(&self, work: &Work) -> Result<Vec<Verdict>> {
        let verdict = |(id, name): &(String, Option<String>)| {
            let verdict = Verdict::review(id, "A person marks this.").because(MANUAL);
            match name {
                Some(name) => with_answer(verdict, name, &work.submission.files),
                None => Ok(verdict),
            }
        };
        self.0.iter().map(verdict).collect()
    }
}

/// Shows the answer as evidence, so that students with the same answer can be marked together.
fn with_answer(verdict: Verdict, name: &str, files: &[File]) -> Result<Verdict> {
    let stem = |path: &str| paths::name(path).split('.').next().map(str::to_lowercase);
    let answers: Vec<_> = files.iter().filter(|file| stem(&file.path) == stem(name)).collect();
    if answers.is_empty() {
        return Ok(
            verdict.note(format!("No file is called `{name}`. Is the answer in another one?"))
        );
    }
    let documents = viva_documents::read_all(answers.into_iter())?;
    let texts: Result<Vec<_>, _> = documents.into_iter().map(|it| it.text).collect();
    // Two answers with the same text may differ in their pictures.
    let is_whole = |text: &String| !text.contains(viva_documents::notation::PICTURE);
    Ok(match texts.map(|texts| texts.join("\n").trim().to_owned()).ok().filter(is_whole) {
        Some(text) => verdict.showing(Exhibit::Text { caption: "The answer".to_owned(), text }),
        None => verdict,
    })
}
