//! Reads a Gradescope download: a folder such as `submission_1/` for each submission, and a YAML
//! file that says who submitted it and when.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::{Item, Moment, Upload};

pub const METADATA: &str = "submission_metadata.yml";

/// The keys that identify a student. The first that is present becomes the submission's id.
const STUDENT_KEYS: [&str; 3] = ["email", "sid", "name"];
/// The other keys that viva uses. The rest, such as the autograder's output, is not kept.
const SUBMISSION_KEYS: [&str; 3] = ["submitters", "created_at", "utc"];
/// This limit keeps a damaged file from overflowing the stack.
const MAX_DEPTH: usize = 200;

pub fn read(items: &[Item]) -> Result<Vec<Option<Upload>>> {
    let path = items.first().map(|item| item.path.with_file_name(METADATA));
    let Some(path) = path.filter(|path| path.is_file()) else { return Ok(Vec::new()) };
    let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let submissions = submissions(&encoding_rs::UTF_8.decode(&bytes).0).with_context(|| {
        format!("cannot read {METADATA} (export the submissions from Gradescope again)")
    })?;
    let read_item = |item: &Item| submissions.get(&item.name).map(|node| upload(item, node));
    items.iter().map(|item| read_item(item).transpose()).collect()
}

fn upload(item: &Item, submission: &Node) -> Result<Upload> {
    let identifiers = |student: &Rc<Node>| -> Vec<String> {
        STUDENT_KEYS.iter().filter_map(|key| student.get(key)?.text()).map(str::to_owned).collect()
    };
    let submitters: Vec<_> = match submission.get("submitters") {
        Some(Node::List(students)) => students.iter().map(identifiers).collect(),
        _ => Vec::new(),
    };
    // Rails writes a time either as text, or as an object that has the text under `utc`.
    let time = submission.get("created_at").and_then(|time| time.get("utc").unwrap_or(time).text());
    let first = submitters.first();
    Ok(Upload {
        id: first.and_then(|keys| keys.first()).unwrap_or(&item.name).clone(),
        student: first.and_then(|keys| keys.last()).cloned(),
        time: time.and_then(|text| Moment::parse(text, None).ok()),
        parts: item.parts(None)?,
        submitters,
        ..Upload::default()
    })
}

/// A YAML value. An alias shares the value of its anchor, so it takes no extra memory.
enum Node {
    /// Null, or binary data.
    Empty,
    /// Any other scalar, exactly as written, so that a student number keeps its leading zeros.
    Text(String),
    List(Vec<Rc<Node>>),
    Map(HashMap<String, Rc<Node>>),
}

impl Node {
    fn get(&self, key: &str) -> Option<&Node> {
        let Node::Map(entries) = self else { return None };
        entries.get(key).map(Rc::as_ref)
    }

    fn text(&self) -> Option<&str> {
        let Node::Text(text) = self else { return None };
        Some(text.trim()).filter(|text| !text.is_empty())
    }
}

/// Returns the metadata of each submission, by the name of its folder. Gradescope sometimes
/// writes `...` between two submissions, so the file can consist of several YAML documents.
fn submissions(yaml: &str) -> Result<HashMap<String, Rc<Node>>> {
    let mut loader = Loader { parser: Parser::new(as_yaml_1_2(yaml)), anchors: HashMap::new() };
    let mut submissions = HashMap::new();
    loop {
        match loader.parser.next_token()?.0 {
            Event::StreamEnd if submissions.is_empty() => bail!("it lists no submissions"),
            Event::StreamEnd => return Ok(submissions),
            Event::MappingStart(..) => submissions.extend(loader.entries(0)?),
            Event::SequenceStart(..) => bail!("it is a list, not a table of submissions"),
            _ => {}
        }
    }
}

/// Ruby writes YAML 1.1, and the parser reads YAML 1.2. A student's output can show two of the
/// differences: 1.1 has three more line breaks, and need not indent a closing quote.
fn as_yaml_1_2(yaml: &str) -> impl Iterator<Item = char> {
    yaml.split(['\n', '\u{85}', '\u{2028}', '\u{2029}']).flat_map(|line| {
        let indent = if line.trim_end() == "'" { 2 * MAX_DEPTH } else { 0 };
        std::iter::repeat_n(' ', indent).chain(line.chars()).chain(['\n'])
    })
}

/// Builds nodes from the parser's events. The library's own loader would keep the whole file in
/// memory, and would copy a value for each alias of it.
struct Loader<Chars> {
    parser: Parser<Chars>,
    anchors: HashMap<usize, Rc<Node>>,
}

impl<Chars: Iterator<Item = char>> Loader<Chars> {
    /// Reads the next value. Returns `None` at the end of a list or a map.
    fn next_node(&mut self, depth: usize) -> Result<Option<Rc<Node>>> {
        let (event, position) = self.parser.next_token()?;
        ensure!(depth <= MAX_DEPTH, "line {} is nested too deeply", position.line());
        let (node, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let is_null = style == TScalarStyle::Plain && ["~", "null"].contains(&&*text);
                let is_binary = tag.is_some_and(|tag| tag.suffix == "binary");
                (if is_null || is_binary { Node::Empty } else { Node::Text(text) }, anchor)
            }
            Event::SequenceStart(anchor, _) => {
                let items = std::iter::from_fn(|| self.next_node(depth + 1).transpose());
                (Node::List(items.collect::<Result<_>>()?), anchor)
            }
            Event::MappingStart(anchor, _) => (Node::Map(self.entries(depth)?), anchor),
            Event::Alias(anchor) => match self.anchors.get(&anchor) {
                Some(node) => return Ok(Some(node.clone())),
                // The alias is inside the value that it refers to.
                None => (Node::Empty, 0),
            },
            _ => return Ok(None),
        };
        let node = Rc::new(node);
        // The parser numbers anchors from 1.
        if anchor > 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(Some(node))
    }

    /// Reads the rest of a map. Below the top level, it keeps only the keys that viva uses.
    fn entries(&mut self, depth: usize) -> Result<HashMap<String, Rc<Node>>> {
        let mut entries = HashMap::new();
        while let Some(key) = self.next_node(depth + 1)? {
            let value = self.next_node(depth + 1)?.context("a key has no value")?;
            // Ruby writes a colon before a key that is a symbol.
            let key = key.text().unwrap_or_default().trim_start_matches(':');
            if depth == 0 || STUDENT_KEYS.contains(&key) || SUBMISSION_KEYS.contains(&key) {
                entries.insert(key.to_owned(), value);
            }
        }
        Ok(entries)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aliases_are_not_copied_and_unused_keys_are_not_kept() {
        let yaml = "a: {submitters: &1 [x], results: y}\nb: {submitters: *1}";
        let submissions = submissions(yaml).unwrap();
        let [a, b] = ["a", "b"].map(|name| submissions[name].get("submitters").unwrap());
        assert!(std::ptr::eq(a, b));
        assert!(submissions["a"].get("results").is_none());
    }
}
