//! The lines that one run of the solution types.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use viva_model::dialogue::Transcript;

const MAX_BYTES: u64 = 64 << 10;
/// A run may type 500 lines, and random inputs can be somewhat longer than the examples.
const MAX_LINES: usize = 400;
/// A terminal drops the rest of a longer line.
const MAX_LINE_BYTES: usize = 4000;

#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// What error messages call it.
    pub name: String,
    pub lines: Vec<String>,
    /// No line break follows the last line.
    pub lacks_last_break: bool,
}

impl Example {
    pub fn read(path: &Path) -> Result<Example> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read the example {}", path.display()))?;
        Example::parse(path.display().to_string(), &bytes)
    }

    /// What the teacher typed while playing the solution.
    pub fn typed_in(transcript: &Transcript) -> Example {
        let lines = transcript.typed().take_while(|it| *it != "\u{4}").map(str::to_owned);
        Example {
            name: "what you typed".to_owned(),
            lines: lines.collect(),
            lacks_last_break: false,
        }
    }

    fn parse(name: String, bytes: &[u8]) -> Result<Example> {
        ensure!(
            bytes.len() as u64 <= MAX_BYTES,
            "{name} is larger than {} KB: give a small example",
            MAX_BYTES >> 10
        );
        let Ok(text) = str::from_utf8(bytes) else {
            bail!("{name} is not text in UTF-8: save it in that encoding")
        };
        let lines: Vec<_> =
            text.trim_start_matches('\u{feff}').lines().map(str::to_owned).collect();
        ensure!(
            lines.len() <= MAX_LINES,
            "{name} has more than {MAX_LINES} lines: give a small example"
        );
        for (number, line) in (1..).zip(&lines) {
            ensure!(
                line.len() <= MAX_LINE_BYTES,
                "{name}:{number}: a terminal takes at most {MAX_LINE_BYTES} bytes a line"
            );
            let is_key = |c: char| c.is_control() && c != '\t';
            ensure!(
                !line.contains(is_key),
                "{name}:{number}: this line has a control character, which cannot be typed"
            );
        }
        Ok(Example { name, lines, lacks_last_break: !text.ends_with('\n') })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_in_which_a_file_was_saved_makes_no_difference() {
        for text in ["3\n1 2\n", "3\n1 2", "\u{feff}3\r\n1 2\r\n"] {
            assert_eq!(
                Example::parse("a.txt".into(), text.as_bytes()).unwrap().lines,
                ["3", "1 2"]
            );
        }
    }

    #[test]
    fn what_cannot_be_typed_is_refused_with_its_place() {
        for (bytes, message) in [
            (b"1\n2\x03\n".to_vec(), "a.txt:2: this line has a control"),
            (b"\xff\xfe1\0".to_vec(), "a.txt is not text in UTF-8"),
            (b"1\n".repeat(401), "a.txt has more than 400 lines"),
            (b"1".repeat(4001), "a.txt:1: a terminal takes"),
            (b"1".repeat(70_000), "a.txt is larger than 64 KB"),
        ] {
            let error = Example::parse("a.txt".into(), &bytes).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
