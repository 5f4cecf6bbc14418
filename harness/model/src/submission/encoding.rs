//! Turns the bytes of files and of programs' output into text, and text into a program's input.

use std::borrow::Cow;

use encoding_rs::WINDOWS_1252;

/// The encoding in which a program expects its input.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Encoding {
    #[default]
    Utf8,
    Windows1252,
}

impl Encoding {
    /// Converts UTF-8 to this encoding. Returns `None` if the bytes are not UTF-8, or if this
    /// encoding lacks one of their characters.
    pub fn convert(self, bytes: &[u8]) -> Option<Cow<'_, [u8]>> {
        if self == Encoding::Utf8 {
            return Some(bytes.into());
        }
        let (converted, _, lacks_character) = WINDOWS_1252.encode(str::from_utf8(bytes).ok()?);
        (!lacks_character).then_some(converted)
    }

    /// Input that cannot be converted stays as it is, so that the program can still print it.
    pub fn input(self, bytes: &[u8]) -> Cow<'_, [u8]> {
        self.convert(bytes).unwrap_or(bytes.into())
    }
}

/// Reads UTF-8, and any other byte as Windows-1252. One line of output can contain both.
///
/// It does not try to detect other encodings, because a program has too little text for that. The
/// detector `chardetng` takes a list of vowels such as `"áéíóú"` for Hebrew.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
    }
    text
}

/// Like [`decode`], but a byte-order mark decides the encoding.
pub fn decode_file(bytes: &[u8]) -> String {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned(),
        None => decode(bytes),
    }
}

/// Reads a file that names its own encoding. Returns `None` if the name is unknown or the bytes do
/// not fit it.
pub fn decode_as(name: &str, bytes: &[u8]) -> Option<String> {
    let spellings = [name.to_owned(), name.replace('_', "-"), name.replace(['_', '-'], "")];
    let encoding =
        spellings.iter().find_map(|it| encoding_rs::Encoding::for_label(it.as_bytes()))?;
    let (text, _, is_malformed) = encoding.decode(bytes);
    (!is_malformed).then(|| text.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_line_may_mix_both_encodings() {
        assert_eq!(decode(b"Gr\xfc\xdfe, Zo\xc3\xab: 5 \x80"), "Grüße, Zoë: 5 €");
        assert_eq!(decode(b"\xe1\xe9\xed\xf3\xfa"), "áéíóú");
    }

    #[test]
    fn only_a_file_has_a_byte_order_mark() {
        assert_eq!(decode_file(b"\xff\xfe\xe9\0"), "é");
        assert_eq!(decode(b"\xff\xfe\xe9"), "ÿþé");
    }

    #[test]
    fn a_named_encoding_counts_only_if_the_bytes_fit_it() {
        assert_eq!(decode_as("latin-2", b"\xb3").as_deref(), Some("ł"));
        assert_eq!(decode_as("utf-8", b"\xb3"), None);
    }

    #[test]
    fn input_is_converted_only_if_nothing_is_lost() {
        assert_eq!(*Encoding::Windows1252.input("Zoë".as_bytes()), *b"Zo\xeb");
        assert_eq!(*Encoding::Windows1252.input("Łódź".as_bytes()), *"Łódź".as_bytes());
    }
}
