//! The text of a student's file, in any of the formats that answers come in.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod contained;
mod latex;
pub mod notation;
mod numbering;
mod pdf;
mod word;
mod xml;

use anyhow::Result;
pub use contained::helper;
use notation::PICTURE;
use viva_model::submission::File;

/// The most files of a submission that are read.
const MOST_FILES: usize = 12;
/// The most text of one file, in bytes: some sixty pages.
const MOST_TEXT: usize = 200_000;
/// What LaTeX leaves beside a sheet.
const BY_PRODUCTS: [&str; 9] =
    ["aux", "log", "out", "toc", "fls", "fdb_latexmk", "sty", "cls", "bib"];

/// The text, or why there is none, in words for a student.
type Text = Result<String, String>;

pub struct Document {
    pub path: String,
    /// In the spelling of [`notation`].
    pub text: Text,
}

/// `Err` means that the machine failed, never that a file is bad.
pub fn read_all<'a>(files: impl Iterator<Item = &'a File>) -> Result<Vec<Document>> {
    let files = files.filter(|file| !BY_PRODUCTS.contains(&extension(file).as_str()));
    let read = |(index, file): (usize, &File)| {
        let text = match index < MOST_FILES {
            true => extract(file)?.and_then(checked),
            false => Err(format!("only {MOST_FILES} files are read")),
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
        return contained::extract(&file.bytes);
    }
    let text = file.text();
    Ok(if text.contains('\0') || text.starts_with("{\\rtf") || extension(file) == "pdf" {
        Err("it is not text, Markdown, LaTeX, a sound PDF or a .docx".to_owned())
    } else if text.len() <= MOST_TEXT
        && (extension(file) == "tex" || text.contains("\\begin{document}"))
    {
        Ok(latex::text(&text))
    } else {
        Ok(text)
    })
}

fn checked(text: String) -> Text {
    if text.len() > MOST_TEXT {
        Err(format!("it holds more than {} kB of text", MOST_TEXT / 1000))
    } else if text.contains(PICTURE) && !text.contains(char::is_alphanumeric) {
        Err("it holds pictures and no text, as a scan does".to_owned())
    } else {
        Ok(notation::plain(&text))
    }
}
