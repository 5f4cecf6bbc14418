//! Puts values in the place of `{name}` in the texts of a case.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use viva_model::call::Value;

use super::calls::keys::fill_call;
use super::case::{Case, Scalar, Step, Synonyms};
use crate::generate::expression::Expression;
use crate::generate::{Input, domain};

/// A name of `each` or `table`, in its braces.
pub static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{([A-Za-z_][\w-]*)\}").expect("a valid pattern"));
pub static BRACES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{([^{}\n]+)\}").expect("a valid pattern"));
/// It marks the place of a [`Filling`] that has no lines, until the lines are looked at.
const NO_LINES: &str = "\0";

/// What takes the place of one placeholder.
pub struct Filling {
    pub text: String,
    /// Present if the value has a known type.
    pub value: Option<Value>,
    /// It is an empty list whose items would each be a line. A line that holds only it is left out.
    pub has_no_lines: bool,
}

/// Gives the filling for what is between two braces. Without one, the braces stay as they are.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Option<Filling>;

impl Filling {
    pub fn text(text: &str) -> Filling {
        Filling { text: text.to_owned(), value: None, has_no_lines: false }
    }

    /// The value of an expression that uses some of the input's names, and no others.
    pub fn of_expression(text: &str, input: &Input) -> Option<Filling> {
        let expression = Expression::parse(text).ok()?;
        let names = expression.names();
        let applies = !names.is_empty() && names.iter().all(|name| input.contains_key(*name));
        let value = expression.value(input).filter(|_| applies)?;
        Some(Filling { text: domain::typed(&value), value: Some(value), has_no_lines: false })
    }
}

/// The names in the expressions that a text has in braces.
pub fn names_in(text: &str) -> Vec<String> {
    let expressions = BRACES.captures_iter(text).filter_map(|it| Expression::parse(&it[1]).ok());
    expressions
        .flat_map(|it| it.names().into_iter().map(str::to_owned).collect::<Vec<_>>())
        .collect()
}

impl Case {
    /// One plain row.
    pub fn filled(&self, lookup: Lookup) -> Case {
        let text = |text: &String| fill(text, lookup).unwrap_or_default();
        let scalar = |value: &Scalar| Scalar(text(&value.0));
        let files = |files: &BTreeMap<_, _>| {
            files.iter().map(|(name, is)| (text(name), scalar(is))).collect()
        };
        let paths = |files: &BTreeMap<_, _>| {
            files.iter().map(|(name, path)| (text(name), text(path))).collect()
        };
        Case {
            name: self.name.as_ref().map(text),
            args: self.args.iter().map(scalar).collect(),
            files: files(&self.files),
            files_from: paths(&self.files_from),
            writes_from: paths(&self.writes_from),
            stored: self.stored.clone(),
            stdin: self.stdin.as_ref().map(scalar),
            steps: self.own_steps().iter().map(|step| step.filled(lookup)).collect(),
            writes: files(&self.writes),
            snapshot: self.snapshot.as_ref().map(text),
            hint: self.hint.as_ref().map(text),
            all_file_names: self.all_file_names.clone(),
            compare: self.compare.clone(),
            ordered: self.ordered,
            ends: self.ends,
            exit: self.exit,
            hidden: self.hidden,
            in_hidden_check: self.in_hidden_check,
            ..Case::default()
        }
    }
}

impl Step {
    pub fn filled(&self, lookup: Lookup) -> Step {
        let text = |text: &String| fill(text, lookup).unwrap_or_default();
        let scalar = |value: &Scalar| Scalar(text(&value.0));
        // A row may leave a synonym empty.
        let list = |list: &[String]| list.iter().map(text).filter(|it| !it.is_empty()).collect();
        let escaped = |name: &str| Some(Filling::text(&regex::escape(&lookup(name)?.text)));
        Step {
            synonyms: match &self.synonyms {
                Some(Synonyms::List(synonyms)) => Some(Synonyms::List(list(synonyms))),
                other => other.clone(),
            },
            rivals: list(&self.rivals),
            exact: self.exact.as_ref().map(scalar),
            description: self.description.as_ref().map(text),
            typed: self.typed.as_ref().and_then(|line| fill(&line.0, lookup)).map(Scalar),
            text: self.text.as_ref().map(scalar),
            absent: self.absent.as_ref().map(scalar),
            number: self.number.as_ref().map(scalar),
            pattern: self.pattern.as_ref().and_then(|pattern| fill(pattern, &escaped)),
            call: self.call.as_ref().map(|call| fill_call(call, lookup)),
            returns: self.returns.as_ref().map(|value| value.filled(lookup)),
            arguments_after: self.arguments_after.as_ref().map(|value| value.filled(lookup)),
            prints: self.prints.as_ref().map(scalar),
            ..self.clone()
        }
    }

    /// The texts in which an unknown placeholder is a mistake.
    pub fn texts(&self) -> impl Iterator<Item = &Scalar> {
        let texts = [
            &self.typed,
            &self.text,
            &self.exact,
            &self.absent,
            &self.number,
            &self.call,
            &self.prints,
        ];
        let values = [&self.returns, &self.arguments_after].into_iter().flatten();
        texts.into_iter().flatten().chain(values.map(|value| &value.0))
    }

    /// The names in all its placeholders.
    pub fn names_used(&self) -> Vec<String> {
        let names = std::cell::RefCell::new(Vec::new());
        self.filled(&|inner| {
            names.borrow_mut().extend(names_in(&format!("{{{inner}}}")));
            None
        });
        names.into_inner()
    }
}

/// `None` if no line is left.
fn fill(text: &str, lookup: Lookup) -> Option<String> {
    let mut has_gap = false;
    let filled = BRACES.replace_all(text, |found: &Captures| match lookup(&found[1]) {
        Some(filling) if filling.has_no_lines => {
            has_gap = true;
            NO_LINES.to_owned()
        }
        Some(filling) => filling.text,
        None => found[0].to_owned(),
    });
    if !has_gap {
        return Some(filled.into_owned());
    }
    let lines: Vec<_> = filled.split('\n').filter(|line| *line != NO_LINES).collect();
    (!lines.is_empty()).then(|| lines.join("\n").replace(NO_LINES, ""))
}
