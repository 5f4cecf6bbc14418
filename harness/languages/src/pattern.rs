//! Regular expressions in viva's own data files.

use std::sync::OnceLock;

use regex::{Captures, Regex};
use serde::Deserialize;

/// Compiled when first used, since one run needs few of them. The default matches nothing.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    text: String,
    compiled: OnceLock<Regex>,
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Pattern { text, compiled: OnceLock::new() }
    }
}

impl Pattern {
    pub fn regex(&self) -> &Regex {
        let text = if self.text.is_empty() { "[a&&b]" } else { &self.text };
        self.compiled.get_or_init(|| Regex::new(text).expect("viva's own patterns are valid"))
    }

    /// What the named groups other than `file` and `line` matched, as one line.
    pub fn summary(&self, found: &Captures) -> String {
        let names = self.regex().capture_names().flatten();
        let said = names.filter(|name| !["file", "line"].contains(name));
        let parts: Vec<_> =
            said.filter_map(|name| found.name(name)).map(|it| it.as_str()).collect();
        parts.join(": ").trim().chars().take(300).collect()
    }
}
