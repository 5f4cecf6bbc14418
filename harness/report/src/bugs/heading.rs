//! Describes a group by what is true of every one of its members.

use viva_model::result::BUILDS;

use super::failure::{ClassFailures, FailedCheck, Failure};
use super::grouping::Group;
use super::run_set::RunSet;
use crate::figures::counted;

/// A verb, for one student and for several.
type Verb = [&'static str; 2];

const HAVE: Verb = ["has", "have"];
const FAIL: Verb = ["fails", "fail"];
const DO: Verb = ["does", "do"];

/// Facts, each of which is a verb and the rest of its sentence.
#[derive(Debug)]
pub struct Heading(Vec<(Verb, String)>);

impl Heading {
    /// Such as "have `<` where `<=` is needed", which follows the number of students.
    pub fn for_count(&self, students: usize) -> String {
        let fact =
            |(verb, rest): &(Verb, String)| format!("{} {rest}", verb[usize::from(students != 1)]);
        self.0.iter().map(fact).collect::<Vec<_>>().join(", and ")
    }

    pub(super) fn of(group: &Group, class: &ClassFailures) -> Heading {
        let first = group.first();
        let shared =
            first.mistakes.iter().filter(|&it| group.all().all(|m| m.mistakes.contains(it)));
        let mistakes = Vec::from_iter(shared.copied()).join(", and ");
        let mut facts = Vec::from_iter((!mistakes.is_empty()).then_some((HAVE, mistakes)));
        if group.all().all(|it| it.cause == (BUILDS, Some("compile-error"))) {
            facts.insert(0, (DO, "not compile".to_owned()));
        }
        if let Some(mut runs) = failed_runs(group, class, facts.is_empty()) {
            let is_vague = facts.is_empty() && !first.has_telling_runs();
            let cause = first.cause.1.filter(|_| group.all().all(|it| it.cause == first.cause));
            runs.extend(cause.filter(|_| is_vague).map(|cause| format!(" (`{cause}`)")));
            facts.push((FAIL, runs));
        }
        if facts.is_empty() {
            facts.push((FAIL, cause(group)));
        }
        Heading(facts)
    }
}

/// For a group that has neither a mistake nor failed runs in common.
fn cause(group: &Group) -> String {
    match group.first().cause {
        cause if group.all().any(|it| it.cause != cause) => "in similar ways".to_owned(),
        (check, Some(cause)) => format!("`{check}` (`{cause}`)"),
        (check, None) => format!("`{check}`"),
    }
}

/// How the failed runs of all members relate to the typical ones.
#[derive(Clone, Copy, PartialEq)]
enum Overlap {
    Same,
    /// Each fails all of them, and some fail more.
    All,
    /// None fails any other.
    Only,
    Most,
    Some,
}

impl Overlap {
    /// Looks only at these runs. `None` if some member fails none of the typical ones.
    fn within(runs: &RunSet, group: &Group) -> Option<Overlap> {
        let typical = group.first().runs.within(runs);
        let shared = |failure: &Failure| failure.runs.count_shared(&typical);
        let fewest = group.all().map(shared).min().filter(|&count| count > 0)?;
        let has_others = group.all().any(|it| it.runs.count_shared(runs) > shared(it));
        Some(match (fewest == typical.count(), has_others) {
            (true, false) => Overlap::Same,
            (true, true) => Overlap::All,
            (false, false) => Overlap::Only,
            (false, true) if fewest * 2 > typical.count() => Overlap::Most,
            (false, true) => Overlap::Some,
        })
    }
}

/// What follows "fail". It describes one check, and names the others that all members fail.
/// A slight overlap is mentioned only if the heading would otherwise be empty.
fn failed_runs(group: &Group, class: &ClassFailures, is_only_fact: bool) -> Option<String> {
    let with_overlap = |check| {
        let check: &FailedCheck = check;
        Some((check, Overlap::within(&class.checks[check.id].runs, group)?))
    };
    let checks: Vec<_> = group.first().checks.iter().filter_map(with_overlap).collect();
    let &(check, overlap) = checks.iter().min_by_key(|(it, _)| it.condition.is_none())?;
    let name = if class.has_several_checks { format!("`{}` ", check.id) } else { String::new() };
    let is_alone = group.all().count() == 1;
    let is_every_run = check.failed == class.checks[check.id].tried;
    let runs = counted(check.failed, "run");
    let mut text = name
        + &match (&check.condition, overlap) {
            (_, Overlap::Same | Overlap::All) if is_every_run => "on every input".to_owned(),
            (Some(condition), Overlap::Same) => format!("exactly when {condition}"),
            (Some(condition), Overlap::All) => format!("whenever {condition}"),
            (Some(condition), Overlap::Only) => format!("only when {condition}"),
            (Some(condition), Overlap::Most) => format!("in most runs when {condition}"),
            (Some(condition), Overlap::Some) => format!("in some runs when {condition}"),
            (None, Overlap::Same) if is_alone => format!("in {runs}"),
            (None, Overlap::Same) if check.failed == 1 => "in one run, the same for all".to_owned(),
            (None, Overlap::Same) => format!("in exactly the same {runs}"),
            (None, Overlap::All) => format!("in the same {runs}, at least"),
            (None, Overlap::Only) => format!("only within the same {runs}"),
            (None, Overlap::Most) => format!("in most of the same {runs}"),
            (None, Overlap::Some) if !is_only_fact => return None,
            (None, Overlap::Some) => format!("in some of the same {runs}"),
        };
    let others = checks.iter().filter(|(it, _)| it.id != check.id).map(|(it, _)| it.id);
    let others = Vec::from_iter(others).join("`, `");
    text.extend((!others.is_empty()).then(|| format!(", and also `{others}`")));
    Some(text)
}
