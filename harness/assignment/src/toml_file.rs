//! Shows a mistake in a TOML file at its line, with the way to put it right.

use std::ops::Range;
use std::sync::LazyLock;

use anyhow::{Error, Result, anyhow};
use regex::Regex;
use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use unicode_width::UnicodeWidthStr;

use crate::mistake::{Mistake, nearest, suggest};
use crate::{Catalog, schema};

const FORMAT: f64 = 1.0;
/// The most of a line that is quoted.
const MAX_WIDTH: usize = 200;

/// The parser's words for things, and the manual's.
const PLAINER: [(&str, &str); 10] = [
    ("unknown field", "unknown key"),
    ("missing field", "missing key"),
    ("unknown variant", "unknown value"),
    ("invalid type: ", "found "),
    ("invalid value: ", "found "),
    ("a sequence", "a list"),
    ("sequence,", "a list,"),
    ("map,", "a table,"),
    ("a map", "a table"),
    ("f64", "a number"),
];

/// Advice, for the first pattern that matches the message, a line break and the line at fault.
const ADVICE: &[(&str, &str)] = &[
    (r"\r", "save the file with Unix or Windows line ends, not those of an old Mac"),
    (r"\n\s*```", "remove the lines with ```"),
    (r#"\n[^"']*[“”‘’]|\n[^"]*"[^"]*[“”]\W*$"#, "replace the curly quotes with straight ones: \""),
    (r#"\n[^"']*\xA0"#, "replace the no-break space with an ordinary one"),
    (r"escape|unicode value", r"write \\ for a backslash, or put the text in 'single quotes'"),
    (r"\n\s*(//|;|--)", "start a comment with #"),
    (r"\n\s*[\w-]+\s*:|^missing assignment.*\n.*\w:", "write `key = value`, not `key: value`"),
    (r#"\n\s*\w+\s*=\s*"?[\d.]+ ?%"#, "write a bare number, without the % sign"),
    (r"\n.*=\s*\{\w+\}", "put it in quotes, as in \"{name}\""),
    (r"\n[^#]*\[[^\[\]{]*\}", "close the square bracket before the brace"),
    (r"^invalid unquoted key", "put the key in quotes"),
    (
        r#"\n[^=]*=\s*[^\s"'\[{][^"]*(?:\d:\d\d|\d/\d+/\d|\d, \d{4})"#,
        "write the date as in 2012-02-06 23:59, or put it in quotes",
    ),
    (r"\n.*=\s*(True|False|TRUE|FALSE|yes|no)\b", "write true or false, in small letters"),
    (r"\n\s*\w+\s*=\s*\d+,\d+\s*$", "write a decimal point, as in 1.5"),
    (
        r"(^duplicate|expected a list).*\n\s*\[[^\[]",
        "write it with double brackets, as in [[check]]",
    ),
    (
        r"^duplicate key",
        "remove one of the two, or start a new [[check]] or [[check.case]] above it",
    ),
    (r"^found .*\n\s*\[\[[\w-]+\]\]", "write it with single brackets"),
    (r"^found a table.*\n\s*\[\[check\.", "put a [[check]] above it, spelt just so"),
    (r"^points must", "write a number, zero or more"),
    (r"^found string .*expected a (whole )?(number|boolean)", "remove the quotes"),
    (r"expected a whole number", "write a whole number, zero or more"),
    (r"expected a list", "write the values in square brackets"),
    (r"expected a number", "write a bare number, as in 2 or 0.5"),
    (r"expected a table", "write it in braces, as in { key = \"value\" }"),
    (r"must be quoted|expected a string|expected literal string", "put the text in quotes"),
    (r"expected a boolean", "write true or false"),
    (
        r"invalid (basic|literal|multi-line.*) string",
        "close the quotes; for several lines use \"\"\"",
    ),
    (r"missing comma|expected `,`", "put a comma between the items"),
    (r"unclosed|expected `[\]}]", "close the bracket"),
];

/// Keys that a table accepts although its type lacks them. Each list comes after a key that
/// only that table has.
type MoreKeys = [(&'static str, Vec<&'static str>)];

/// A file's name and its text.
#[derive(Clone, Copy)]
pub struct TomlFile<'a> {
    name: &'a str,
    text: &'a str,
    /// For an assignment's file: tells where a misplaced key belongs.
    catalog: Option<&'static Catalog>,
}

impl<'a> TomlFile<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Self {
        TomlFile { name, text, catalog: None }
    }

    pub(crate) fn with_keys_of(self, catalog: &'static Catalog) -> Self {
        TomlFile { catalog: Some(catalog), ..self }
    }

    /// Reads a file that must say `format = 1`.
    pub fn parse<T: DeserializeOwned>(self) -> Result<T> {
        let root = self.table()?;
        let value = T::deserialize(root.into_deserializer());
        let value = value.map_err(|error| self.unreadable(&error, &[]))?;
        self.ensure_utf8()?;
        Ok(value)
    }

    /// The whole file, with the position of each value.
    pub(crate) fn table(self) -> Result<Spanned<DeTable<'a>>> {
        // Before the rest, since a later format has keys that this one lacks.
        let format = self.locate(&["format".to_owned()]);
        if self.text[format.clone()].parse::<f64>().is_ok_and(|number| number != FORMAT) {
            let help = format!("write `format = {FORMAT}`, or install a newer viva");
            return Err(self.show(format, "this viva does not know that format", &help));
        }
        DeTable::parse(self.text).map_err(|error| self.unreadable(&error, &[]))
    }

    /// Reads one value of the file as a `T`.
    pub(crate) fn convert<T: DeserializeOwned>(
        self,
        value: Spanned<DeValue>,
        more_keys: &MoreKeys,
    ) -> Result<T> {
        T::deserialize(value.into_deserializer())
            .map_err(|error| self.unreadable(&error, more_keys))
    }

    pub(crate) fn ensure_utf8(self) -> Result<()> {
        let mut start = 0;
        for line in self.text.split_inclusive('\n') {
            if let Some(at) = line.find('\u{fffd}').filter(|_| !line.trim_start().starts_with('#'))
            {
                let span = start + at..start + at;
                return Err(self.show(span, "this is not UTF-8", "save the file as UTF-8"));
            }
            start += line.len();
        }
        Ok(())
    }

    /// The error for a mistake that was found after parsing.
    pub fn mistake(self, mistake: &Mistake) -> Error {
        self.show(self.locate(&mistake.path), &mistake.message, &mistake.help)
    }

    /// The place of a value, or of as much of its path as exists.
    fn locate(self, path: &[String]) -> Range<usize> {
        let Ok(root) = DeTable::parse(self.text) else { return 0..0 };
        let root = DeValue::Table(root.into_inner());
        let (mut value, mut span) = (&root, 0..0);
        for key in path {
            let inner = value.get(key.as_str()).or_else(|| value.get(key.parse::<usize>().ok()?));
            let Some(inner) = inner else { break };
            (value, span) = (inner.get_ref(), inner.span());
        }
        span
    }

    fn unreadable(self, error: &toml::de::Error, more_keys: &MoreKeys) -> Error {
        static TYPE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"expected (?:(struct \w+.*)|[ui](?:\d+|size))$").expect("a valid pattern")
        });
        let message =
            PLAINER.iter().fold(error.message().to_owned(), |text, (a, b)| text.replace(a, b));
        let message = TYPE.replace(&message, |found: &regex::Captures| {
            if found.get(1).is_some() { "expected a table" } else { "expected a whole number" }
        });
        let span = error.span().unwrap_or(0..0);
        let named: Vec<_> = message.split('`').skip(1).step_by(2).collect();
        let (message, help) = match (message.split('`').next(), named.split_first()) {
            (Some("unknown key "), Some((key, known))) => {
                let more = more_keys.iter().filter(|(own, _)| known.contains(own));
                let known = known.iter().chain(more.flat_map(|(_, keys)| keys)).copied();
                let help = for_key(key, &known.collect::<Vec<_>>(), self.catalog);
                (format!("unknown key `{key}`"), help)
            }
            (Some("unknown value "), Some((value, known))) => {
                (format!("unknown value `{value}`"), suggest(value, known))
            }
            (Some("missing key "), Some((key, _))) => {
                (message.to_string(), for_missing(key, self.line(span.start)))
            }
            _ => (message.to_string(), advice(&message, self.line(span.start)).to_owned()),
        };
        self.show(span, &message, &help)
    }

    fn line_start(&self, at: usize) -> usize {
        self.text.get(..at).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1)
    }

    fn line(&self, at: usize) -> &str {
        self.text[self.line_start(at)..].lines().next().unwrap_or_default()
    }

    pub(crate) fn show(self, span: Range<usize>, message: &str, help: &str) -> Error {
        let (start, line) = (self.line_start(span.start), self.line(span.start));
        let number = (self.text[..start].matches('\n').count() + 1).to_string();
        let columns = |end: usize| {
            line.get(..end.saturating_sub(start)).unwrap_or(line).width().min(MAX_WIDTH)
        };
        let indent = " ".repeat(columns(span.start));
        let marks = "^".repeat(columns(span.end).saturating_sub(indent.len()).max(1));
        let (line, margin) = (line.replace('\t', " "), " ".repeat(number.len()));
        anyhow!(
            "{}:{number}: {message}\n {number} | {line:.MAX_WIDTH$}\n {margin} | {indent}{marks}\nhelp: {help}",
            self.name
        )
    }
}

fn advice(message: &str, line: &str) -> &'static str {
    let case = format!("{message}\n{line}");
    let fits = |pattern| Regex::new(pattern).expect("a valid pattern").is_match(&case);
    let found = ADVICE.iter().find(|(pattern, _)| fits(pattern));
    found.map_or(
        "correct it as the message says, and compare with the manual's examples",
        |(_, help)| help,
    )
}

/// A key is unknown because it is misspelt, or because it stands under the wrong heading.
fn for_key(key: &str, known: &[&str], catalog: Option<&Catalog>) -> String {
    let near = nearest(key, known).filter(|near| strsim::damerau_levenshtein(key, near) <= 1);
    match (near, catalog.and_then(|catalog| schema::place_of(key, catalog))) {
        (None, _) if key == "case" => "write [[check.case]], below its [[check]]".to_owned(),
        (None, Some(home)) => format!("`{key}` belongs {home}"),
        _ => suggest(key, known),
    }
}

fn for_missing(key: &str, line: &str) -> String {
    match key {
        "format" => "add `format = 1` as the first line".to_owned(),
        "rule" => {
            "add `rule = \"...\"`, with the handout's sentence that this check enforces".to_owned()
        }
        _ => format!("add `{key} = ...` to `{:.40}`", line.trim()),
    }
}
