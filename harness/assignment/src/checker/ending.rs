//! The faults that any program can have, whatever the assignment: a crash, or a limit.

use viva_model::dialogue::{End, Limit, Transcript};
use viva_model::result::Verdict;

/// The failed verdict for a dialogue that crashed or ran into a limit, showing that dialogue.
pub fn fault(id: &str, caption: &str, transcript: &Transcript) -> Option<Verdict> {
    let when = match transcript.typed().last() {
        None => "before I typed anything".to_owned(),
        Some("") => "after I pressed Enter".to_owned(),
        Some("\u{4}") => "at the end of its input".to_owned(),
        Some(typed) => format!("after I typed `{typed}`"),
    };
    let verdict = match &transcript.end {
        End::Stopped | End::Exited(_) => return None,
        End::Crashed(crash) if crash.memory_error.is_some() => {
            let message = format!("Your program had a memory error {when}: {}", crash.summary);
            Verdict::failed(id, "crash", message).at(crash.place.clone())
        }
        End::Crashed(crash) => {
            let message = format!("Your program crashed {when}: {}", crash.summary);
            Verdict::failed(id, "crash", message).at(crash.place.clone())
        }
        End::Limit(limit) => {
            let (cause, what, reason) = explain(*limit);
            Verdict::failed(id, cause, format!("Your program {what} {when}.")).possibly(reason)
        }
    };
    Some(verdict.dialogue(caption, transcript))
}

fn explain(limit: Limit) -> (&'static str, &'static str, &'static str) {
    match limit {
        Limit::Cpu => (
            "timeout",
            "was still computing when it ran out of time",
            "A loop whose condition never becomes false.",
        ),
        Limit::Silence => (
            "timeout",
            "neither read input nor ended, and ran out of time",
            "A very long sleep, or a wait for something other than the keyboard.",
        ),
        Limit::Output => (
            "output-limit",
            "kept printing without end",
            "A loop that prints but never reads a new answer or never ends.",
        ),
        Limit::Turns => (
            "keeps-asking",
            "was still asking for input",
            "A loop that reads input and has no way out.",
        ),
        Limit::Memory => {
            ("memory-limit", "used up its memory", "A list or string that grows without end.")
        }
        Limit::Processes => (
            "process-limit",
            "started too many processes or threads",
            "A loop that starts them. This assignment needs only one.",
        ),
        Limit::Disk => {
            ("output-limit", "wrote too much to files", "A loop that writes to a file without end.")
        }
    }
}
