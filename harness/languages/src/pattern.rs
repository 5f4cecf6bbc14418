//! Regular expressions in viva's own code and data files.

use std::borrow::Cow;
use std::sync::OnceLock;

use regex::{Captures, Regex};
use serde::Deserialize;

/// A regular expression that is compiled on first use, because one run needs few of them. The
/// default matches nothing.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    text: Cow<'static, str>,
    compiled: OnceLock<Regex>,
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Pattern { text: text.into(), compiled: OnceLock::new() }
    }
}

impl Pattern {
    pub const fn new(text: &'static str) -> Pattern {
        Pattern { text: Cow::Borrowed(text), compiled: OnceLock::new() }
    }

    pub fn regex(&self) -> &Regex {
        const MATCHES_NOTHING: &str = "[a&&b]";
        let text = if self.text.is_empty() { MATCHES_NOTHING } else { &self.text };
        self.compiled.get_or_init(|| Regex::new(text).expect("viva's own patterns are valid"))
    }

    /// Joins what the named groups matched, except for `file` and `line`.
    pub fn summary(&self, found: &Captures) -> String {
        let names = self.regex().capture_names().flatten();
        let names = names.filter(|name| !["file", "line"].contains(name));
        let parts: Vec<_> =
            names.filter_map(|name| found.name(name)).map(|it| it.as_str()).collect();
        parts.join(": ").trim().chars().take(300).collect()
    }
}
