//! The words about a repair's edits, which the terminal and the pages share.

use viva_model::result::{PendingScore, RepairResult};

/// Such as "With this edit it would score 10."
pub fn heading(repair: &RepairResult) -> String {
    let edits = if repair.slips.len() > 1 { "these edits" } else { "this edit" };
    match (repair.score, repair.pending) {
        (Some(score), _) => format!("With {edits} it would score {score}."),
        (None, Some(PendingScore { so_far, pending })) => {
            format!("With {edits} it would score {so_far} so far, with {pending} pending.")
        }
        (None, None) => format!("With {edits} it passes every case that you can see."),
    }
}

/// Such as "The program has `<` where `<=` is needed."
pub fn mistakes(repair: &RepairResult) -> String {
    let mut mistakes: Vec<_> = repair.slips.iter().map(|slip| slip.mistake.as_str()).collect();
    mistakes.dedup();
    format!("The program has {}.", mistakes.join(", and "))
}
