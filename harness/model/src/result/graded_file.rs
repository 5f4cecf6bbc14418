//! A student's file, as a result has it.

use serde::{Deserialize, Serialize};

use crate::submission::File;

/// The first bytes of each kind of file that a browser can show without running anything of it, its
/// extension and its media type.
const SHOWN_KINDS: [(&[u8], &str, &str); 4] = [
    (b"%PDF", "pdf", "application/pdf"),
    (b"\x89PNG", "png", "image/png"),
    (b"\xff\xd8\xff", "jpg", "image/jpeg"),
    (b"GIF8", "gif", "image/gif"),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GradedFile {
    pub path: String,
    /// Empty for a file in which viva finds no text.
    pub text: String,
    /// For a PDF, a picture or a Word file: the name of its copy in the output folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original: Option<String>,
}

impl GradedFile {
    pub fn of_text(path: &str, text: &str) -> GradedFile {
        GradedFile { path: path.to_owned(), text: text.to_owned(), original: None }
    }

    /// A name that depends only on the file's contents and kind. `None` for plain text.
    pub fn original_name(file: &File) -> Option<String> {
        let shown = SHOWN_KINDS.iter().find(|(start, ..)| file.bytes.starts_with(start));
        let extension = match shown {
            Some((_, extension, _)) => extension,
            None if !file.text().contains('\0') => return None,
            None if file.path.to_lowercase().ends_with(".docx") => "docx",
            None => "bin",
        };
        Some(format!("{}.{extension}", &blake3::hash(&file.bytes).to_hex()[..32]))
    }

    /// The media type of the original, if a browser can show it.
    pub fn media_type(&self) -> Option<&'static str> {
        let (_, extension) = self.original.as_ref()?.rsplit_once('.')?;
        SHOWN_KINDS.iter().find(|kind| kind.1 == extension).map(|kind| kind.2)
    }

    pub fn is_picture(&self) -> bool {
        self.media_type().is_some_and(|it| it.starts_with("image/"))
    }
}
