//! Saves a marker's change unless it would overwrite one that they have not seen, and undoes changes.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use viva_course::marks::{self, COMMENT, ITEM, Mark};
use viva_report::figures::counted;

use super::changes::{Planned, invalid};
use super::{Change, Marking, Refusal, Row, Target};
use crate::folder::{MarksLock, digest};

impl Marking {
    /// Makes a change on the page of one check and one student. It is on disk when this returns.
    /// The text says what was done.
    pub fn change(
        &mut self,
        marker: &str,
        check: usize,
        target: &Target,
        change: &Change,
    ) -> Result<Result<String, Refusal>> {
        let lock = MarksLock::take(&self.out)?;
        if self.follow(&lock).is_none() {
            return Ok(Err(Refusal::Overtaken(
                "The marks have just changed on the disk. Try again.".to_owned(),
            )));
        }
        let (mut marks, done) = match self.plan(marker, &self.checks[check], target, change) {
            Ok(planned) => planned,
            Err(refusal) => return Ok(Err(refusal)),
        };
        // The marks of one change share their time, and are undone together.
        let latest =
            self.records.marks.last().map(|mark| mark.when + SignedDuration::from_nanos(1));
        let when = Timestamp::now().max(latest.unwrap_or_default());
        for mark in &mut marks {
            (mark.by, mark.when, mark.in_browser) = (marker.to_owned(), when, true);
            if mark.key.is_empty() && [COMMENT, ITEM].contains(&mark.check.as_str()) {
                give_key(mark);
            }
        }
        lock.append(&marks)?;
        self.unpublished_since = Some(Instant::now());
        // If this fails, the next request reads the class again.
        self.follow(&lock);
        Ok(Ok(done))
    }

    fn plan(
        &self,
        marker: &str,
        check: &str,
        target: &Target,
        change: &Change,
    ) -> Result<(Vec<Mark>, String), Refusal> {
        let row = &self.rows[target.row];
        let is_on_the_check =
            !matches!(change, Change::Comment { .. } | Change::Item { .. } | Change::Undo);
        if is_on_the_check && row.version(check) != target.version {
            let what = match row.active(check).last() {
                Some(mark) => format!("{} has just changed this mark", mark.by),
                None => "This work has just changed".to_owned(),
            };
            return Err(Refusal::Overtaken(format!(
                "{what}, so yours was not saved. This is how it is now."
            )));
        }
        let saved = |planned: Planned| Ok((planned?, "Saved.".to_owned()));
        match change {
            Change::Mark { points, items, comment } => {
                saved(self.plan_mark(target.row, check, *points, items, comment))
            }
            Change::Clear => Ok((self.plan_clear(row, check)?, "The mark is removed.".to_owned())),
            Change::Share(others) => {
                let (others, skipped) = self.unchanged(check, others);
                let done = format!(
                    "Gave this mark to {}.{skipped}",
                    counted(others.len(), "other student")
                );
                Ok((self.plan_share(row, check, &others)?, done))
            }
            Change::AcceptRepair(others) => {
                let (others, skipped) = self.unchanged(check, others);
                let all = [row].into_iter().chain(others.iter().copied());
                let planned: Vec<_> = all
                    .map(|it| self.plan_repair(it, !others.is_empty()))
                    .filter(|it| !it.is_empty())
                    .collect();
                if planned.is_empty() {
                    return invalid("There is no repair that would add points.");
                }
                let done = format!("Accepted {}.{skipped}", counted(planned.len(), "repair"));
                Ok((planned.concat(), done))
            }
            Change::Comment { key, place, text } => {
                let others = row
                    .active(COMMENT)
                    .into_iter()
                    .find(|it| Some(it.key.as_str()) == *key && it.by != marker);
                match others {
                    Some(comment) if !text.trim().is_empty() => {
                        invalid(format!("Only {} can edit that comment.", comment.by))
                    }
                    _ => saved(self.plan_comment(row, *key, *place, text)),
                }
            }
            Change::Item { check, id, seen, points, text } => {
                saved(self.plan_item(check, *id, seen, points, text))
            }
            Change::Undo => self.plan_undo(marker),
        }
    }

    /// The rows that are as the marker saw them, and a sentence on the rest.
    fn unchanged(&self, check: &str, targets: &[Target]) -> (Vec<&Row>, String) {
        let current = targets.iter().filter(|it| self.rows[it.row].version(check) == it.version);
        let rows: Vec<_> = current.map(|it| &self.rows[it.row]).collect();
        let skipped = match targets.len() - rows.len() {
            0 => String::new(),
            count => format!(
                " Left out {} whom another marker has just marked.",
                counted(count, "student")
            ),
        };
        (rows, skipped)
    }

    /// Restores what the marker's latest change on these pages replaced. What others have changed
    /// since then stays.
    fn plan_undo(&self, marker: &str) -> Result<(Vec<Mark>, String), Refusal> {
        let own = || self.records.marks.iter().rev().filter(|it| it.by == marker && it.in_browser);
        let undone: HashSet<_> = own().filter_map(|mark| mark.undoes).collect();
        let mut changes: Vec<_> =
            own().filter(|it| it.undoes.is_none() && !undone.contains(&it.when)).collect();
        changes.dedup_by_key(|mark| mark.when);
        for change in changes {
            let restored: Vec<_> = own()
                .filter(|it| it.when == change.when)
                .filter_map(|it| self.restore(it, &undone))
                .collect();
            if let Some(first) = restored.first() {
                let students: HashSet<_> = restored.iter().map(|mark| &mark.student).collect();
                let whose = match first.check.as_str() {
                    ITEM => "a rubric item".to_owned(),
                    check => format!(
                        "`{}` of {}",
                        marks::title(check),
                        counted(students.len(), "student")
                    ),
                };
                return Ok((restored.clone(), format!("Undid your change to {whose}.")));
            }
        }
        invalid("You have no change left to undo.")
    }

    fn restore(&self, mark: &Mark, undone: &HashSet<Timestamp>) -> Option<Mark> {
        let is_related = |it: &&Mark| (&it.check, &it.key) == (&mark.check, &mark.key);
        let related: Vec<&Mark> = match self.row_of_student(&mark.student) {
            Some(row) => self.rows[row].grade.marks.iter().filter(is_related).collect(),
            None => self
                .records
                .marks
                .iter()
                .filter(is_related)
                .filter(|it| it.student == mark.student)
                .collect(),
        };
        let is_own_undone =
            |it: &&Mark| it.by == mark.by && (it.undoes.is_some() || undone.contains(&it.when));
        related
            .iter()
            .copied()
            .filter(|it| it.when > mark.when)
            .all(|it| is_own_undone(&it))
            .then_some(())?;
        let replaces =
            marks::active_marks(&related, &mark.check).into_iter().map(Mark::id).collect();
        let earlier = related.iter().rfind(|it| mark.replaces.contains(&it.id()));
        let content =
            earlier.map_or_else(|| Mark { withdrawn: true, ..mark.clone() }, |it| (*it).clone());
        Some(Mark { replaces, undoes: Some(mark.when), ..content })
    }

    /// The check and the row of the latest mark, so that a page can show what was undone.
    pub fn place_of_latest_mark(&self) -> Option<(Option<usize>, usize)> {
        let latest = self.records.marks.last()?;
        let check = self.checks.iter().position(|it| *it == latest.check);
        Some((check, self.row_of_student(&latest.student)?))
    }
}

fn give_key(mark: &mut Mark) {
    let new = digest([mark.id().as_bytes()]);
    mark.key = match (&mark.item_of, mark.items.first_mut()) {
        (Some(check), Some(item)) => {
            item.id = new;
            format!("{check}/{}", item.id)
        }
        _ => new,
    };
}
