//! Extracts the text of a student's file, which may be plain text, Markdown, LaTeX, PDF or Word.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod latex;
pub mod notation;
mod numbering;
mod pdf;
mod subprocess;
mod word;
mod xml;

use anyhow::Result;
use notation::PICTURE;
pub use subprocess::run_if_helper_process;
use viva_model::submission::File;

/// Only this many of a submission's files are read.
const MAX_FILES: usize = 12;
/// The maximum length of one file's text, which is about sixty pages.
const MAX_TEXT_BYTES: usize = 200_000;
/// Files with these extensions accompany a LaTeX document, and contain no answers.
const LATEX_AUXILIARY_EXTENSIONS: [&str; 9] =
    ["aux", "log", "out", "toc", "fls", "fdb_latexmk", "sty", "cls", "bib"];

/// The text of a file, or a message that tells the student why it cannot be read.
type Text = Result<String, String>;

pub struct Document {
    pub path: String,
    /// The text has been normalised by [`notation::plain`].
    pub text: Text,
}

/// Reads each file. `Err` means that the machine failed; a bad file gives a [`Document`] whose text
/// is an error.
pub fn read_all<'a>(files: impl Iterator<Item = &'a File>) -> Result<Vec<Document>> {
    let files =
        files.filter(|file| !LATEX_AUXILIARY_EXTENSIONS.contains(&extension(file).as_str()));
    let read = |(index, file): (usize, &File)| {
        let text = match index < MAX_FILES {
            true => extract(file)?.and_then(check_and_normalise),
            false => Err(format!("viva reads only the first {MAX_FILES} files")),
        };
        Ok(Document { path: file.path.clone(), text })
    };
    files.enumerate().map(read).collect()
}

fn extension(file: &File) -> String {
    file.path.rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

fn extract(file: &File) -> Result<Text> {
    if file.bytes.starts_with(b"%PDF") || file.bytes.starts_with(b"PK\x03\x04") {
        return subprocess::extract(&file.bytes);
    }
    let text = file.text();
    Ok(if text.contains('\0') || text.starts_with("{\\rtf") || extension(file) == "pdf" {
        Err("it is not text, Markdown, LaTeX, a valid PDF or a .docx file".to_owned())
    } else if text.len() <= MAX_TEXT_BYTES
        && (extension(file) == "tex" || text.contains("\\begin{document}"))
    {
        Ok(latex::text(&text))
    } else {
        Ok(text)
    })
}

fn check_and_normalise(text: String) -> Text {
    if text.len() > MAX_TEXT_BYTES {
        Err(format!("it contains more than {} kB of text", MAX_TEXT_BYTES / 1000))
    } else if text.contains(PICTURE) && !text.contains(char::is_alphanumeric) {
        Err("it contains only pictures, so it may be a scan".to_owned())
    } else {
        Ok(notation::plain(&text))
    }
}
