//! Lists a submission's files for a person to read, with the text of PDF and Word files.

use viva_model::result::GradedFile;
use viva_model::submission::File;

/// Only this many files are listed, and only this much of a text file.
const MAX_FILES: usize = 40;
const MAX_TEXT_BYTES: usize = 200_000;

pub fn for_reading<'a>(files: impl Iterator<Item = &'a File>) -> Vec<GradedFile> {
    files.take(MAX_FILES).map(one_for_reading).collect()
}

fn one_for_reading(file: &File) -> GradedFile {
    let original = GradedFile::original_name(file);
    let mut listed = GradedFile { path: file.path.clone(), text: String::new(), original };
    if listed.original.is_none() {
        listed.text = file.text();
    } else if !listed.is_picture() {
        let documents = viva_documents::read_all(std::iter::once(file)).unwrap_or_default();
        listed.text = documents.into_iter().find_map(|it| it.text.ok()).unwrap_or_default();
    }
    listed.text.truncate(listed.text.floor_char_boundary(MAX_TEXT_BYTES));
    listed
}
