//! Reads a text file in UTF-8 or UTF-16, and can write new text in the same encoding.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use crate::table::is_workbook;

pub const MAX_BYTES: u64 = 64 << 20;

/// A file's text and its encoding.
#[derive(Clone, Debug)]
pub struct TextFile {
    pub text: String,
    encoding: &'static Encoding,
    byte_order_mark: bool,
}

impl TextFile {
    pub fn read(path: &Path) -> Result<TextFile> {
        let read = || TextFile::decode(&read_bytes(path)?);
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Text that is to be saved as UTF-8.
    pub fn of(text: String) -> TextFile {
        TextFile { text, encoding: UTF_8, byte_order_mark: false }
    }

    pub fn decode(bytes: &[u8]) -> Result<TextFile> {
        ensure!(!is_workbook(bytes), "it is a workbook or a document; save it as plain text");
        let (text, encoding, malformed) = UTF_8.decode(bytes);
        if let Some(at) = text.find(|c| c == '\0' || malformed && c == '\u{fffd}') {
            bail!(
                "line {} is not UTF-8 (Windows-1252, perhaps), so names would be garbled; \
                 save the file as UTF-8, which a spreadsheet calls \"CSV UTF-8\"",
                line_breaks(&text[..at]) + 1
            );
        }
        let byte_order_mark = Encoding::for_bom(bytes).is_some();
        Ok(TextFile { text: text.into_owned(), encoding, byte_order_mark })
    }

    /// Encodes `text` with this file's encoding and byte order mark.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = format!("{}{text}", if self.byte_order_mark { "\u{feff}" } else { "" });
        if self.encoding == UTF_8 {
            return text.into_bytes();
        }
        let bytes = if self.encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        text.encode_utf16().flat_map(bytes).collect()
    }
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    ensure!(path.metadata()?.len() <= MAX_BYTES, "it is over {} MB", MAX_BYTES >> 20);
    Ok(std::fs::read(path)?)
}

pub fn line_breaks(text: &str) -> usize {
    text.matches('\n').count().max(text.matches('\r').count())
}
