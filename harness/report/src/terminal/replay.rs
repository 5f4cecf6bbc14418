//! Prints a single case, either as a full replay or as instructions for playing it by hand.

use viva_assignment::checker::ReplayedCase;
use viva_model::dialogue::{Setup, Transcript};

use super::dialogue;
use super::writer::{BOLD, INDENT, PLAIN, TextWriter, printable};

/// What `viva check --case` prints for the program that starts from `main`.
pub fn whole(main: &str, replay: &ReplayedCase) -> String {
    let mut out = TextWriter::default();
    write_setup(&mut out, &replay.setup);
    if let Some(calls) = &replay.calls {
        out.paragraph("", BOLD, &format!("{}:", replay.caption));
        calls.lines().for_each(|line| out.quoted(&printable(line)));
    } else {
        out.paragraph("", BOLD, &format!("{} (I typed what is in «»):", replay.caption));
        dialogue::write_whole(&mut out, &replay.transcript);
    }
    out.gap();
    out.labelled("", "Ran:", PLAIN, main);
    out.line("This was only a replay: it gave no points, and did not hand anything in.");
    out.finish()
}

/// What `viva play` prints before the program starts.
pub fn introduction(main: &str, replay: Option<&ReplayedCase>) -> String {
    let mut out = TextWriter::default();
    if let Some(ReplayedCase { caption, setup, transcript, .. }) = replay {
        write_setup(&mut out, setup);
        let typed: Vec<_> = transcript.typed().map(dialogue::as_typed).collect();
        if !typed.is_empty() {
            out.paragraph("", PLAIN, &format!("{caption}, I would type {}.", typed.join(" ")));
        }
    }
    out.paragraph("", BOLD, &format!("Running {main}. You type the answers; Ctrl-C ends it."));
    out.finish()
}

/// What `viva play` prints when the program is over.
pub fn ending(transcript: &Transcript) -> String {
    let mut out = TextWriter::default();
    dialogue::write_end(&mut out, &transcript.end);
    out.finish()
}

fn write_setup(out: &mut TextWriter, setup: &Setup) {
    if !setup.args.is_empty() {
        out.labelled("", "Arguments:", PLAIN, &format!("`{}`", setup.args.join("` `")));
    }
    let piped = setup.piped.iter().map(|bytes| ("Piped in:".to_owned(), bytes));
    let files = setup.files.iter().map(|(name, bytes)| (format!("The file `{name}`:"), bytes));
    for (caption, bytes) in piped.chain(files) {
        out.paragraph(INDENT, PLAIN, &caption);
        String::from_utf8_lossy(bytes).lines().for_each(|line| out.quoted(&printable(line)));
    }
}
