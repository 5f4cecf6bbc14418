//! One case on its own: replayed with nothing left out, or set up for the student to play.

use viva_assignment::checker::ReplayedCase;
use viva_model::dialogue::{Setup, Transcript};

use super::dialogue;
use super::page::{BOLD, INDENT, PLAIN, Page, printable};

/// What `viva check --case` prints for the program that starts from `main`.
pub fn whole(main: &str, replay: &ReplayedCase) -> String {
    let mut page = Page::default();
    write_setup(&mut page, &replay.setup);
    page.paragraph("", BOLD, &format!("{} (I typed what is in «»):", replay.caption));
    dialogue::write_whole(&mut page, &replay.transcript);
    page.gap();
    page.labelled("", "Ran:", PLAIN, main);
    page.line("This was only a replay: it gave no points, and did not hand anything in.");
    page.finish()
}

/// What `viva play` prints before the program starts.
pub fn invitation(main: &str, replay: Option<&ReplayedCase>) -> String {
    let mut page = Page::default();
    if let Some(ReplayedCase { caption, setup, transcript }) = replay {
        write_setup(&mut page, setup);
        let typed: Vec<_> = transcript.typed().map(dialogue::as_typed).collect();
        if !typed.is_empty() {
            page.paragraph("", PLAIN, &format!("{caption}, I would type {}.", typed.join(" ")));
        }
    }
    page.paragraph("", BOLD, &format!("Running {main}. You type the answers; Ctrl-C ends it."));
    page.finish()
}

/// What `viva play` prints when the program is over.
pub fn ending(transcript: &Transcript) -> String {
    let mut page = Page::default();
    dialogue::write_end(&mut page, &transcript.end);
    page.finish()
}

fn write_setup(page: &mut Page, setup: &Setup) {
    if !setup.args.is_empty() {
        page.labelled("", "Arguments:", PLAIN, &format!("`{}`", setup.args.join("` `")));
    }
    let piped = setup.piped.iter().map(|bytes| ("Piped in:".to_owned(), bytes));
    let files = setup.files.iter().map(|(name, bytes)| (format!("The file `{name}`:"), bytes));
    for (caption, bytes) in piped.chain(files) {
        page.paragraph(INDENT, PLAIN, &caption);
        String::from_utf8_lossy(bytes).lines().for_each(|line| page.quoted(&printable(line)));
    }
}
