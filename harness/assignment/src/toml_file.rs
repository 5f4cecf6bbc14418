//! Parses a TOML file, and reports a mistake with its line and advice on how to fix it.

use std::ops::Range;
use std::sync::LazyLock;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::{Error, Result, anyhow};
use regex::Regex;
use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::mistake::{Mistake, nearest, suggest};
use crate::{Catalog, schema};

const FORMAT: f64 = 1.0;
/// A quoted line is shortened to about this many columns.
const MAX_WIDTH: usize = 200;

/// Terms in the parser's messages, each with the term that the manual uses instead.
const PLAIN_TERMS: [(&str, &str); 10] = [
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

/// Patterns and their advice. The patterns are matched against the message, a line break and the
/// line with the mistake. The first pattern that matches is used.
const ADVICE: &[(&str, &str)] = &[
    (r"\r", "save the file with Unix or Windows line endings, not those of classic Mac OS"),
    (r"boolean\n.*refused\s*=", "write the input beside it, as in { type = -1, refused = true }"),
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
    (r"\n.*=\s*(True|False|TRUE|FALSE|yes|no)\b", "write true or false, in lower case"),
    (r"\n\s*\w+\s*=\s*\d+,\d+\s*$", "write a decimal point, as in 1.5"),
    (r"^duplicate.*\n\s*\[(assignment|category)\.", "give each of the two a name of its own"),
    (
        r"(^duplicate|expected a list).*\n\s*\[[^\[]",
        "write it with double brackets, as in [[check]]",
    ),
    (
        r"^duplicate key",
        "remove one of the two, or start a new [[check]] or [[check.case]] above it",
    ),
    (r"^found .*\n\s*\[\[[\w-]+\]\]", "write it with single brackets"),
    (r"^found a table.*\n\s*\[\[check\.", "put a [[check]] above it, with exactly that spelling"),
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

/// Keys that a table accepts in addition to the fields of its type. Each list is paired with a key
/// that only that table has, which identifies the table.
type ExtraKeys = [(&'static str, Vec<&'static str>)];

/// A file's name and its text.
#[derive(Clone, Copy)]
pub struct TomlFile<'a> {
    name: &'a str,
    text: &'a str,
    /// For `assignment.toml`, the catalog is used to say where a misplaced key belongs.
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
        let value = value.map_err(|error| {
            self.misplaced::<T>(&error).unwrap_or_else(|| self.explain(&error, &[]))
        })?;
        self.ensure_utf8()?;
        Ok(value)
    }

    /// The error for a key that is unknown in its section, but is known at the top of the file.
    fn misplaced<T: DeserializeOwned>(self, error: &toml::de::Error) -> Option<Error> {
        let key = error.message().strip_prefix("unknown field `")?.split('`').next()?;
        let at_top = toml::from_str::<T>(&format!("{key:?} = []")).err();
        let is_known = at_top.is_none_or(|error| !error.message().starts_with("unknown field"));
        let help = format!("move `{key}` to the top of the file, above the first [section]");
        is_known.then(|| {
            self.show(error.span().unwrap_or(0..0), &format!("unknown key `{key}`"), &help)
        })
    }

    /// The whole file, with the position of each value.
    pub(crate) fn table(self) -> Result<Spanned<DeTable<'a>>> {
        // Check the format first, because a later format has keys that would be reported as
        // unknown.
        let format = self.locate(&["format".to_owned()]);
        if self.text[format.clone()].parse::<f64>().is_ok_and(|number| number != FORMAT) {
            let help = format!("write `format = {FORMAT}`, or install a newer viva");
            return Err(self.show(format, "this viva does not support that format", &help));
        }
        DeTable::parse(self.text).map_err(|error| self.explain(&error, &[]))
    }

    /// Reads one value of the file as a `T`.
    pub(crate) fn convert<T: DeserializeOwned>(
        self,
        value: Spanned<DeValue>,
        extra_keys: &ExtraKeys,
    ) -> Result<T> {
        T::deserialize(value.into_deserializer()).map_err(|error| self.explain(&error, extra_keys))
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

    /// Returns the position of the value at `path`, or of its nearest parent if it is missing.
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

    fn explain(self, error: &toml::de::Error, extra_keys: &ExtraKeys) -> Error {
        static TYPE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"expected (?:(struct \w+.*)|[ui](?:\d+|size))$").expect("a valid pattern")
        });
        let message =
            PLAIN_TERMS.iter().fold(error.message().to_owned(), |text, (a, b)| text.replace(a, b));
        let message = TYPE.replace(&message, |found: &regex::Captures| {
            if found.get(1).is_some() { "expected a table" } else { "expected a whole number" }
        });
        let span = error.span().unwrap_or(0..0);
        let named: Vec<_> = message.split('`').skip(1).step_by(2).collect();
        let (message, help) = match (message.split('`').next(), named.split_first()) {
            (Some("unknown key "), Some((key, known))) => {
                let more = extra_keys.iter().filter(|(own, _)| known.contains(own));
                let known = known.iter().chain(more.flat_map(|(_, keys)| keys)).copied();
                let help = advice_for_unknown_key(key, &known.collect::<Vec<_>>(), self.catalog);
                (format!("unknown key `{key}`"), help)
            }
            (Some("unknown value "), Some((value, known))) => {
                (format!("unknown value `{value}`"), suggest(value, known))
            }
            (Some("missing key "), Some((key, _))) => {
                (message.to_string(), advice_for_missing_key(key, self.line(span.start)))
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

    /// Returns an error that has `FILE:LINE: message`, then the line with `span` underlined, then
    /// `help: ...`. Scripts rely on the form of the first and the last of these.
    pub(crate) fn show(self, span: Range<usize>, message: &str, help: &str) -> Error {
        let (start, line) = (self.line_start(span.start), self.line(span.start));
        let number = self.text[..start].matches('\n').count() + 1;
        let in_line = |at: usize| line.floor_char_boundary(at.saturating_sub(start));
        let underline = AnnotationKind::Primary.span(in_line(span.start)..in_line(span.end));
        let snippet = Snippet::source(line).line_start(number).annotation(underline);
        let report = [Group::with_level(Level::ERROR).element(snippet)];
        let excerpt = Renderer::plain().term_width(MAX_WIDTH).render(&report);
        // The renderer counts columns, so it does not always shorten a line of invisible characters.
        let lines = excerpt.lines().map(|line| format!("{line:.0$}", 2 * MAX_WIDTH));
        let excerpt = lines.collect::<Vec<_>>().join("\n");
        anyhow!("{}:{number}: {message}\n{excerpt}\nhelp: {help}", self.name)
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

/// A key may be unknown because it is misspelt, or because it is under the wrong heading.
fn advice_for_unknown_key(key: &str, known: &[&str], catalog: Option<&Catalog>) -> String {
    // `hints` may be meant as `hint`, but `points` is hardly meant as `prints`.
    let is_slip = |near: &&str| key.trim_end_matches('s') == near.trim_end_matches('s');
    let near = nearest(key, known).filter(is_slip);
    match (near, catalog.and_then(|catalog| schema::place_of(key, catalog))) {
        (None, _) if key == "case" => "write [[check.case]], below its [[check]]".to_owned(),
        (None, _) if key == "expect" && known.contains(&"text") => {
            "write `text` for an answer in words, or `number` for a number".to_owned()
        }
        (None, Some(home)) => format!("`{key}` belongs {home}"),
        _ => suggest(key, known),
    }
}

fn advice_for_missing_key(key: &str, line: &str) -> String {
    match key {
        "format" => "add `format = 1` as the first line".to_owned(),
        "rule" => {
            "add `rule = \"...\"`, with the handout's sentence that this check enforces".to_owned()
        }
        _ => format!("add `{key} = ...` to `{:.40}`", line.trim()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn error_at(text: &str, span: Range<usize>) -> String {
        TomlFile::new("a.toml", text).show(span, "wrong", "fix it").to_string()
    }

    #[test]
    fn an_error_underlines_the_mistake_between_its_location_and_its_help() {
        let expected = "a.toml:2: wrong\n  |\n2 | '名' = bad\n  |        ^^^\nhelp: fix it";
        assert_eq!(error_at("a = 1\r\n'名' = bad\r\nb = 2", 15..18), expected);
    }

    #[test]
    fn a_long_line_is_cut_around_the_mistake() {
        let error = error_at(&format!("{0}bad{0}", "1, ".repeat(1000)), 3000..3003);
        assert!(error.contains("bad") && error.len() < 3 * MAX_WIDTH, "{error}");
    }

    fn any_text() -> impl Strategy<Value = String> {
        let pieces = select(&["a", " ", "\t", "\n", "\r", "名", "\u{301}", "\x1b", "\u{202e}"][..]);
        let run = (pieces, select(&[1, 1, 3, 150, 400][..]));
        let runs = prop::collection::vec(run.prop_map(|(piece, count)| piece.repeat(count)), 0..6);
        runs.prop_map(|runs| runs.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 500,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_span_gives_a_short_error_without_escape_codes(
            before in any_text(), mistake in any_text(), after in any_text()
        ) {
            let span = before.len()..before.len() + mistake.len();
            let error = error_at(&format!("{before}{mistake}{after}"), span);
            let location = format!("a.toml:{}: wrong\n", before.matches('\n').count() + 1);
            prop_assert!(error.starts_with(&location) && error.ends_with("\nhelp: fix it"));
            prop_assert!(!error.contains(['\x1b', '\u{202e}']), "{error:?}");
            let width = |line: &str| line.chars().count();
            prop_assert!(error.lines().all(|line| width(line) <= 2 * MAX_WIDTH), "{error}");
        }
    }
}
