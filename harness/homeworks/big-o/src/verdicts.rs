//! Writes the verdicts on one part. No verdict reveals the key.

use viva_documents::Document;
use viva_model::result::{Exhibit, Verdict};
use viva_model::submission::Submission;

use super::Part;
use super::answer::Answer;
use super::notation::PICTURE;

/// The maximum length of the student's text that a verdict quotes.
const MAX_QUOTED_CHARS: usize = 6000;

/// What the student wrote for one part, and the answer that viva found in it.
pub struct PartResponse {
    pub answer: Answer,
    /// The student's words.
    pub text: String,
}

impl PartResponse {
    /// Combines the responses in several files. If they give different bounds, as two drafts may,
    /// the answer is unclear.
    pub fn joined<'a>(readings: impl Iterator<Item = &'a PartResponse>) -> PartResponse {
        let mut joined = PartResponse { answer: Answer::Missing, text: String::new() };
        for reading in readings {
            let answer = match (&joined.answer, &reading.answer) {
                (Answer::Missing, Answer::Missing) if joined.text.is_empty() => Answer::Missing,
                (_, Answer::Missing) => continue,
                (Answer::Read(one, _), Answer::Read(other, _)) if one == other => continue,
                (Answer::Missing, answer) => answer.clone(),
                (one, other) => Answer::Unclear([spellings(one), spellings(other)].concat()),
            };
            joined = PartResponse {
                answer,
                text: format!("{}\n\n{}", joined.text, reading.text).trim().into(),
            };
        }
        joined
    }
}

fn spellings(answer: &Answer) -> Vec<String> {
    match answer {
        Answer::Read(_, spelling) => vec![spelling.clone()],
        Answer::Unclear(spellings) => spellings.clone(),
        Answer::Missing => Vec::new(),
    }
}

/// The verdicts on the part's bound and on its explanation.
pub fn for_part(
    part: &Part,
    reading: &PartResponse,
    documents: &[Document],
    work: &Submission,
) -> [Verdict; 2] {
    let unread =
        documents.iter().filter_map(|it| Some(format!("{}: {}", it.path, it.text.as_ref().err()?)));
    let unread: Vec<String> = work.refused.iter().cloned().chain(unread).collect();
    let label = part.label();
    let why = match reading.text.is_empty() {
        true => format!("I found no explanation for {label}. A person will look at your files."),
        false => format!("A person will mark your explanation for {label}."),
    };
    let mut verdicts =
        [bound(part, &reading.answer, !unread.is_empty()), Verdict::review(&part.why_check(), why)];
    let is_bound_clear = matches!(reading.answer, Answer::Read(..));
    for verdict in &mut verdicts[usize::from(is_bound_clear)..] {
        if !reading.text.is_empty() {
            let text = reading
                .text
                .chars()
                .take(MAX_QUOTED_CHARS)
                .collect::<String>()
                .replace(PICTURE, "[picture]");
            verdict
                .exhibits
                .push(Exhibit::Text { caption: format!("What I read for {label}"), text });
        }
        // Identical answers are marked together. The digest keeps two answers that viva could not
        // read from looking identical.
        if !unread.is_empty() || reading.answer == Answer::Missing || reading.text.contains(PICTURE)
        {
            let caption = format!("See the files themselves (submission {})", &work.digest()[..8]);
            let paths = documents.iter().filter(|it| it.text.is_ok()).map(|it| it.path.clone());
            let text = unread.iter().cloned().chain(paths).take(20).collect::<Vec<_>>().join("\n");
            verdict.exhibits.push(Exhibit::Text { caption, text });
        }
    }
    verdicts
}

fn bound(part: &Part, answer: &Answer, some_unread: bool) -> Verdict {
    let (id, label) = (&part.bound_check(), part.label());
    let advice =
        format!("Type a line such as `{label}) O(n^3)`, with one bound in n, then explain it.");
    let review = |cause, message: String| Verdict::review(id, message).because(cause).hint(&advice);
    let (growth, spelling) = match answer {
        Answer::Read(growth, spelling) => (growth, spelling),
        Answer::Missing if some_unread => {
            return review(
                "unreadable",
                format!("I cannot read your answer for {label}, so a person will."),
            );
        }
        Answer::Missing => {
            return review(
                "no-answer",
                format!("I found no bound for {label}. A person will look at your files."),
            );
        }
        Answer::Unclear(spellings) => {
            let seen = spellings.join("`, `").replace(PICTURE, "[picture]");
            let message = format!(
                "I cannot tell your bound for {label} from `{seen}`. A person will decide."
            );
            return review("unclear", message);
        }
    };
    let read = format!("I read your bound for {label} as `{spelling}`.");
    match &part.key {
        None => Verdict::review(id, format!("{read} It is marked after you hand it in.")),
        Some(key) if *growth == key.growth => Verdict::passed(id, read),
        Some(key) if *growth > key.growth => Verdict::failed(
            id,
            "not-tight",
            format!("{read} That is true, but it is not the tightest."),
        )
        .credit(1, 2)
        .hint("Count the steps for a few large n, and see how the count grows."),
        Some(_) => {
            Verdict::failed(id, "too-low", format!("{read} Some inputs take more steps than that."))
                .hint("A bound must hold for every n. Look for the inputs that take longest.")
        }
    }
}
