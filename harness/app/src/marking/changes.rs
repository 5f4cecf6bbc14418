//! What a marker can change, and the marks that each change adds.

use viva_course::marks::{self, COMMENT, DAYS_LATE, ITEM, LinePlace, Mark};
use viva_course::{Answer, REPAIR_ITEM, SharedItems, number, sheet};
use viva_model::result::{Item, Points, Status};

use super::{Marking, Row, State};

const MAX_TEXT_CHARS: usize = 5_000;
const MAX_ITEMS: usize = 200;

pub enum Change<'a> {
    /// `points` is what the marker typed. Without it, the items decide.
    Mark {
        points: Option<&'a str>,
        items: Vec<&'a str>,
        comment: &'a str,
    },
    Clear,
    /// Gives these students the same mark.
    Share(Vec<Target>),
    /// Accepts the student's repair, and the repairs of these others.
    AcceptRepair(Vec<Target>),
    /// `place` is the index of a file and a line. An empty text removes the comment with that key.
    Comment {
        key: Option<&'a str>,
        place: Option<(usize, usize)>,
        text: &'a str,
    },
    /// Adds a rubric item to `check`, or changes the one with that id. `seen` is the item's points
    /// and text as the marker saw them. An empty text removes it.
    Item {
        check: &'a str,
        id: Option<&'a str>,
        seen: &'a str,
        points: &'a str,
        text: &'a str,
    },
    Undo,
}

/// A row, with the [`Row::version`] of it that the marker saw.
pub struct Target {
    pub row: usize,
    pub version: String,
}

/// Why a change was not made. Nothing was saved.
#[derive(Debug)]
pub enum Refusal {
    Invalid(String),
    /// Another marker was faster.
    Overtaken(String),
}

pub(super) type Planned = Result<Vec<Mark>, Refusal>;

pub(super) fn invalid<T>(why: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal::Invalid(why.into()))
}

impl Marking {
    /// A mark with no points that replaces those on the check. Saving gives it its marker and time.
    fn replacing(&self, row: &Row, check: &str) -> Mark {
        let answer = Answer { check: check.to_owned(), ..Answer::default() };
        answer.to_replacing_mark(&row.grade, &self.records)
    }

    pub(super) fn plan_mark(
        &self,
        row: usize,
        check: &str,
        typed: Option<&str>,
        ids: &[&str],
        comment: &str,
    ) -> Planned {
        let (at, row) = (row, &self.rows[row]);
        let (old, result) =
            (row.mark(check), row.grade.result.as_ref().and_then(|it| it.check(check)));
        if result.is_some_and(|it| it.verdict.status == Status::Waived) {
            return invalid("This check is waived for this work, so it earns all of its points.");
        }
        let mut mark = Mark { comment: text(comment)?, ..self.replacing(row, check) };
        let kept = |id: &str| old?.items.iter().find(|it| it.id == id);
        let items = ids.iter().map(|id| self.items().find(check, id).or_else(|| kept(id)).cloned());
        let Some(items) = items.collect::<Option<Vec<_>>>() else {
            return Err(Refusal::Overtaken("That rubric item has just been removed.".to_owned()));
        };
        let (of_items, had_items) =
            (items.iter().map(|it| it.points).sum(), old.is_some_and(|it| !it.items.is_empty()));
        let scaled = |old: &Mark, points| old.scaled(points, mark.out_of);
        let usual_start = self.start_of_items(at, check, mark.out_of);
        mark.start = match (typed, old) {
            (Some(typed), _) => {
                match sheet::points(check, typed, &self.records.assignment.rubric) {
                    Ok((_, points)) => points - of_items,
                    Err(error) => return invalid(format!("{error}.")),
                }
            }
            (None, Some(old)) if had_items => {
                let start = scaled(old, old.start);
                if items.is_empty() && mark.comment.is_empty() && start == usual_start {
                    return Ok(vec![Mark { withdrawn: true, ..mark }]);
                }
                start
            }
            (None, Some(old)) => old.points_of(mark.out_of, self.items()),
            (None, None) if !items.is_empty() => usual_start,
            (None, None) => match result.and_then(|it| it.score) {
                Some(score) if !mark.comment.is_empty() => score,
                _ => return invalid("Give the points, or choose a rubric item."),
            },
        };
        if let (None, Some(old)) = (typed, old) {
            mark.of_repair = scaled(old, old.of_repair);
        }
        (mark.points, mark.items) = (mark.start, items);
        mark.points = mark.points_of(mark.out_of, self.items());
        if mark.items.is_empty() {
            mark.start = Points::ZERO;
        }
        Ok(vec![mark])
    }

    /// What the rubric items are added to: viva's own score if there is one. Otherwise it is zero if
    /// the check's first item gives points, and full marks if that takes points away.
    pub fn start_of_items(&self, row: usize, check: &str, worth: Points) -> Points {
        let automatic =
            self.class.teams[row].work.as_ref().and_then(|(_, result)| result.check(check)?.score);
        let first = self.items().of(check).iter().find(|item| item.points != Points::ZERO);
        automatic.unwrap_or(if first.is_some_and(|it| it.points > Points::ZERO) {
            Points::ZERO
        } else {
            worth
        })
    }

    pub(super) fn plan_clear(&self, row: &Row, check: &str) -> Planned {
        if row.active(check).iter().all(|mark| mark.withdrawn) {
            return invalid("There is no mark to remove.");
        }
        Ok(vec![Mark { withdrawn: true, ..self.replacing(row, check) }])
    }

    pub(super) fn plan_share(&self, row: &Row, check: &str, others: &[&Row]) -> Planned {
        let Some(mark) = row.mark(check) else { return invalid("Mark this student first.") };
        let copy = |other: &&Row| Mark {
            points: mark.points,
            out_of: mark.out_of,
            start: mark.start,
            of_repair: mark.of_repair,
            items: mark.items.clone(),
            comment: mark.comment.clone(),
            with_group: true,
            ..self.replacing(other, check)
        };
        Ok([row].iter().chain(others).map(copy).collect())
    }

    /// What accepting a student's repair would add to each check that no person has marked.
    pub fn repair_gains<'a>(&self, row: &'a Row) -> Vec<(&'a str, Points, Points)> {
        let Some(result) = &row.grade.result else { return Vec::new() };
        let is_settled = |id| {
            self.checks
                .iter()
                .position(|it| it == id)
                .is_some_and(|at| row.states[at] == State::Settled)
        };
        let repaired = result
            .repair
            .iter()
            .flat_map(|repair| &repair.check_scores)
            .filter(|(id, _)| is_settled(id));
        let gains = repaired.filter_map(|(id, score)| {
            Some((id.as_str(), *score, *score - result.check(id)?.score?))
        });
        gains.filter(|(.., gain)| *gain > Points::ZERO).collect()
    }

    /// Gives the checks the points of the repaired program, which brings the shared deduction.
    pub(super) fn plan_repair(&self, row: &Row, with_group: bool) -> Vec<Mark> {
        let gains = self.repair_gains(row);
        let repair = row.grade.result.as_ref().and_then(|result| result.repair.as_ref());
        let Some(slip) = repair.and_then(|it| it.slips.first()).filter(|_| !gains.is_empty())
        else {
            return Vec::new();
        };
        let comment =
            format!("It is marked as it would be after a small edit on line {}.", slip.place.line);
        let raised = |(check, points, of_repair)| Mark {
            points,
            of_repair,
            comment: comment.clone(),
            with_group,
            ..self.replacing(row, check)
        };
        gains.into_iter().map(raised).collect()
    }

    pub(super) fn plan_comment(
        &self,
        row: &Row,
        key: Option<&str>,
        place: Option<(usize, usize)>,
        written: &str,
    ) -> Planned {
        let Some(result) = &row.grade.result else {
            return invalid("There is no work to comment on.");
        };
        let old: Vec<_> =
            row.active(COMMENT).into_iter().filter(|it| Some(it.key.as_str()) == key).collect();
        let place = match (old.last(), place) {
            (Some(old), _) => old.place.clone(),
            (None, None) => None,
            (None, Some((file, line))) => match result.all_files().nth(file) {
                Some(file)
                    if (1..=file.text.lines().count().min(viva_report::html::MAX_LINES))
                        .contains(&line) =>
                {
                    Some(LinePlace { file: file.path.clone(), line })
                }
                _ => return invalid(format!("That file has no line {line}.")),
            },
        };
        let comment = text(written)?;
        if comment.is_empty() && old.is_empty() {
            return invalid("Write the comment first.");
        }
        let (key, replaces) =
            (key.unwrap_or_default().to_owned(), old.iter().map(|it| it.id()).collect());
        Ok(vec![Mark {
            withdrawn: comment.is_empty(),
            comment,
            key,
            place,
            replaces,
            ..self.replacing(row, COMMENT)
        }])
    }

    pub(super) fn plan_item(
        &self,
        check: &str,
        id: Option<&str>,
        seen: &str,
        typed: &str,
        written: &str,
    ) -> Planned {
        let old = id.and_then(|id| self.items().find(check, id));
        if id.is_some() && old.is_none_or(|old| Marking::item_version(old) != seen) {
            return Err(Refusal::Overtaken(
                "Another marker has just changed that rubric item.".to_owned(),
            ));
        }
        let is_allowed = self.checks.iter().any(|it| it == check) || id == Some(REPAIR_ITEM);
        if check == DAYS_LATE
            || !is_allowed
            || id.is_none() && self.items().of(check).len() >= MAX_ITEMS
        {
            return invalid("No rubric item can be added here.");
        }
        let Some(points) = number(&typed.replace('−', "-")).filter(|it| it.abs() <= 1e6) else {
            return invalid(format!(
                "`{typed}` is not a number of points. Write one such as -0.5 or 1."
            ));
        };
        let points = Points::new(if marks::is_on_a_check(check) { points } else { points.abs() });
        let item = Item { id: id.unwrap_or_default().to_owned(), points, text: text(written)? };
        let declared =
            SharedItems::declared(&self.records.assignment.rubric).find(check, &item.id).cloned();
        let is_given = |row: &Row| {
            row.mark(check).is_some_and(|mark| mark.items.iter().any(|it| it.id == item.id))
        };
        if item.text.is_empty()
            && (id.is_none() || declared.is_some() || self.rows.iter().any(is_given))
        {
            return invalid(
                "An item needs a text. Only one that was added here, and that nobody has, can be removed.",
            );
        }
        let key = id.map(|id| format!("{check}/{id}")).unwrap_or_default();
        let earlier: Vec<_> =
            self.records.marks.iter().filter(|it| it.check == ITEM && it.key == key).collect();
        Ok(vec![Mark {
            format: marks::FORMAT,
            check: ITEM.to_owned(),
            item_of: Some(check.to_owned()),
            replaces: marks::active_marks(&earlier, ITEM).into_iter().map(Mark::id).collect(),
            withdrawn: item.text.is_empty(),
            items: vec![item],
            declared,
            key,
            ..Mark::default()
        }])
    }

    /// See [`Change::Item`].
    pub fn item_version(item: &Item) -> String {
        crate::folder::digest([item.points.to_string().as_bytes(), item.text.as_bytes()])
    }
}

fn text(written: &str) -> Result<String, Refusal> {
    if written.chars().count() > MAX_TEXT_CHARS {
        return invalid(format!("A text can have at most {MAX_TEXT_CHARS} characters."));
    }
    Ok(written.trim().replace("\r\n", "\n"))
}
