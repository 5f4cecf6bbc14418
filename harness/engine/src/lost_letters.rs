//! Keeps a student from losing points for letters that viva could not read in the source.

use viva_languages::Source;
use viva_model::result::{Status, Verdict};

/// Hands a failure to a person, if its evidence has letters of the kind that a source has lost.
pub fn reconsider(verdicts: &mut [Verdict], sources: &[Source]) {
    let Some(source) = sources.iter().find(|source| source.has_lost_letters()) else { return };
    for verdict in verdicts.iter_mut().filter(|it| it.status == Status::Failed) {
        let evidence = serde_json::to_string(&(&verdict.expected, &verdict.exhibits));
        let is_readable = |c: char| !c.is_ascii() && c != char::REPLACEMENT_CHARACTER;
        if evidence.expect("evidence is plain data").contains(is_readable) {
            verdict.status = Status::Review;
            verdict.cause = Some("encoding".to_owned());
            verdict.credit = None;
            verdict.message += &format!(
                " But `{}` is not saved as UTF-8, so I could not read all of its letters. Save it \
                 as UTF-8, or a person must decide.",
                source.path
            );
        }
    }
}
