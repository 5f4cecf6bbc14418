//! The checker for `source`, which reads the syntax tree to check how a program is written.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use viva_assignment::Assignment;
use viva_assignment::checker::{Checker, CheckerKind, Key, Needs, Subject, Work};
use viva_assignment::mistake::{Mistake, each};
use viva_languages::Source;
use viva_languages::syntax::{self, LoopKind, Outline};
use viva_model::dialogue::{Place, Program};
use viva_model::result::Verdict;

/// What the source must and must not contain. Comments and strings are ignored.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SourceRules {
    /// Each of these must be in code that can run.
    pub uses: Vec<Construct>,
    /// None of these may be in code that can run.
    pub avoids: Vec<Construct>,
    /// Functions that must be called, such as `sqrt` or `Math.sqrt`.
    pub calls: Vec<String>,
    /// Library functions that may not be called.
    pub never_calls: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Construct {
    Loop,
    NestedLoops,
    Recursion,
}

const KEY: &str = "source";

pub const KIND: CheckerKind = CheckerKind {
    keys: &[Key::in_check::<SourceRules>(KEY, "What the source must and must not contain.")],
    create: |settings| {
        let library = settings.has_section(crate::suite::KEY);
        Ok(Box::new(SourceChecker { checks: settings.of_checks(KEY)?, library }))
    },
};

/// Decides the checks that have the key `source`.
#[derive(Clone, Debug, Default)]
pub struct SourceChecker {
    pub checks: Vec<(String, SourceRules)>,
    /// The work is a library for the teacher's tests, so any of its functions can run.
    pub library: bool,
}

impl Checker for SourceChecker {
    fn check_ids(&self) -> Vec<String> {
        self.checks.iter().map(|(id, _)| id.clone()).collect()
    }

    fn needs(&self) -> Needs {
        Subject::Source.into()
    }

    fn validate(&self, assignment: &Assignment) -> Result<(), Mistake> {
        self.checks.iter().try_for_each(|(id, rules)| {
            rules.check().map_err(|mistake| assignment.rubric.in_check(id, mistake.at(KEY)))
        })
    }

    fn read(&self, work: &Work) -> Result<Vec<Verdict>> {
        if work.sources.is_empty() {
            return Ok(Vec::new());
        }
        let mut outline = Outline::of(work.sources);
        if self.library {
            outline.let_all_run();
        }
        Ok(self
            .checks
            .iter()
            .map(|(id, rules)| rules.verdict(id, work.sources, &outline))
            .collect())
    }

    fn run(&self, work: &Work, _program: &dyn Program) -> Result<Vec<Verdict>> {
        let unread = self.checks.iter().filter(|_| work.sources.is_empty());
        let message =
            "The program was handed in without its source. A person must ask for the source.";
        Ok(unread.map(|(id, _)| Verdict::review(id, message)).collect())
    }
}

impl SourceRules {
    pub fn check(&self) -> Result<(), Mistake> {
        if self.uses.len() + self.avoids.len() + self.calls.len() + self.never_calls.len() == 0 {
            let help = "give it `uses`, `avoids`, `calls` or `never_calls`";
            return Err(Mistake::new("`source` has no requirements", help));
        }
        let is_name = |name: &String| {
            if !name.is_empty() && !name.contains(['(', ' ', '!']) {
                return Ok(());
            }
            let help = "write the bare name, such as `sorted` or `Arrays.sort`";
            Err(Mistake::new(format!("`{name}` is not a function's name"), help))
        };
        each("calls", &self.calls, is_name)?;
        each("never_calls", &self.never_calls, is_name)
    }

    fn verdict(&self, id: &str, sources: &[Source], outline: &Outline) -> Verdict {
        let library_call = |name: &String| {
            let own = |path: &str| {
                outline.defines(path.trim_start_matches("self.").trim_start_matches("this."))
            };
            let (_, place) = calls(sources, name).find(|(path, _)| !own(path))?;
            Some((
                "forbidden-call",
                format!("Your program calls `{name}`, which is not allowed."),
                place,
            ))
        };
        let avoided = |construct: &Construct| {
            let message = format!("Your program uses {}, which is not allowed.", construct.name());
            Some(("forbidden-construct", message, construct.find(outline)?))
        };
        let forbidden = self.never_calls.iter().find_map(library_call);
        if let Some((cause, message, place)) =
            forbidden.or_else(|| self.avoids.iter().find_map(avoided))
        {
            return Verdict::failed(id, cause, message).at(Some(place));
        }
        let unused = self.uses.iter().find(|construct| construct.find(outline).is_none());
        let uncalled = self.calls.iter().find(|name| calls(sources, name).next().is_none());
        let (cause, what) = match (unused, uncalled) {
            (Some(construct), _) => ("missing-construct", construct.name().to_owned()),
            (None, Some(name)) => ("missing-call", format!("a call of `{name}`")),
            (None, None) => return Verdict::passed(id, "Your source is written as the rule asks."),
        };
        if outline.may_hide_loops {
            let message =
                format!("I could not read all of the source. A person must look for {what}.");
            return Verdict::review(id, message).because(cause);
        }
        Verdict::failed(id, cause, format!("I looked for {what} in your program, and found none."))
    }
}

/// The calls whose path ends with the name. `sort` matches `Arrays.sort`, but not `quicksort`.
fn calls<'a>(sources: &'a [Source], name: &'a str) -> impl Iterator<Item = (String, Place)> + 'a {
    let ends_in_name = move |path: &str| {
        let before = path.strip_suffix(name);
        before.is_some_and(|before| !before.ends_with(|c: char| c.is_alphanumeric() || c == '_'))
    };
    sources.iter().flat_map(move |source| {
        let named = syntax::calls(source).into_iter().filter(move |call| ends_in_name(&call.path));
        named.map(|call| (call.path, syntax::place(source, call.line)))
    })
}

impl Construct {
    fn name(self) -> &'static str {
        match self {
            Construct::Loop => "a loop",
            Construct::NestedLoops => "a loop within a loop",
            Construct::Recursion => "recursion",
        }
    }

    fn find(self, outline: &Outline) -> Option<Place> {
        let is_recursion = |kind| kind == LoopKind::Recursion;
        match self {
            Construct::Loop => outline.first_repetition(|kind| !is_recursion(kind)),
            Construct::Recursion => outline.first_repetition(is_recursion),
            Construct::NestedLoops => {
                let nest = outline
                    .nests()
                    .into_iter()
                    .find(|nest| !is_recursion(nest.outer) && !is_recursion(nest.inner));
                nest.map(|nest| nest.place())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cause(rules: &str, language: &str, text: &str) -> Option<String> {
        let sources = [syntax::sample(language, text)];
        let rules: SourceRules = toml::from_str(rules).unwrap();
        rules.verdict("how", &sources, &Outline::of(&sources)).cause
    }

    #[test]
    fn only_a_real_call_of_the_library_is_forbidden() {
        let no_sort = |text| cause("never_calls = ['sort']", "python", text);
        assert_eq!(no_sort("items.sort()").as_deref(), Some("forbidden-call"));
        assert_eq!(no_sort("# sort()\nprint('sort()')\nquicksort(x)"), None);
        assert_eq!(no_sort("def sort(x):\n  pass\nsort(x)"), None);
        assert_eq!(no_sort("def sort(x):\n  x.sort()\nsort(x)").as_deref(), Some("forbidden-call"));
    }

    #[test]
    fn constructs_count_only_in_code_that_can_run() {
        let nested = "void f() { for (;;) while (1) {} }";
        let uses = |main| cause("uses = ['nested-loops']", "c", &format!("{nested} {main}"));
        assert_eq!(uses("int main() { f(); }"), None);
        assert_eq!(uses("int main() { for (;;) {} }").as_deref(), Some("missing-construct"));
        let recursive = "uses = ['recursion']\navoids = ['loop']";
        assert_eq!(cause(recursive, "python", "def f(n):\n  return n and f(n - 1)\nf(3)"), None);
        let looping = cause(recursive, "python", "for n in range(3):\n  print(n)");
        assert_eq!(looping.as_deref(), Some("forbidden-construct"));
    }
}
