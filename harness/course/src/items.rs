//! The rubric items that markers share: those of `assignment.toml`, as markers have changed them,
//! and those that markers have added.

use std::collections::BTreeMap;

use viva_assignment::Rubric;
use viva_model::result::{Item, Points};

use crate::marks::{self, DEDUCTION, ITEM, Mark, REPAIR};

/// The id of the one item of [`REPAIR`].
pub const REPAIR_ITEM: &str = "repair";

#[derive(Clone, Debug, Default)]
pub struct SharedItems(BTreeMap<String, Vec<Item>>);

impl SharedItems {
    /// `marks` are sorted by time.
    pub fn new(rubric: &Rubric, marks: &[Mark]) -> SharedItems {
        let mut shared = SharedItems::declared(rubric);
        let declared = shared.clone();
        let records: Vec<&Mark> = marks.iter().filter(|mark| mark.check == ITEM).collect();
        let mut active = marks::active_marks(&records, ITEM);
        // An item keeps its position, and so its key on the keyboard, when it is changed.
        active.sort_by_key(|it| records.iter().position(|first| first.key == it.key));
        for record in active.into_iter().filter(|record| !record.withdrawn) {
            let (Some(check), Some(item)) = (&record.item_of, record.items.first()) else {
                continue;
            };
            let in_file = declared.find(check, &item.id);
            // The teacher has edited the item in `assignment.toml` since this change.
            if in_file.is_some() && in_file != record.declared.as_ref() {
                continue;
            }
            let items = shared.0.entry(check.clone()).or_default();
            match items.iter_mut().find(|it| it.id == item.id) {
                Some(known) => *known = item.clone(),
                None => items.push(item.clone()),
            }
        }
        shared
    }

    /// The items as `assignment.toml` has them.
    pub fn declared(rubric: &Rubric) -> SharedItems {
        let tenth = Points::new(rubric.max_score().as_f64() / 10.0);
        let repair = Item {
            id: REPAIR_ITEM.to_owned(),
            points: rubric.repair.max_loss.unwrap_or(tenth),
            text: "A small mistake had to be corrected.".to_owned(),
        };
        let of_checks = rubric.checks.iter().map(|check| (check.id.clone(), check.items.clone()));
        let others = [(DEDUCTION, rubric.deductions.clone()), (REPAIR, vec![repair])];
        SharedItems(of_checks.chain(others.map(|(id, items)| (id.to_owned(), items))).collect())
    }

    pub fn of(&self, check: &str) -> &[Item] {
        self.0.get(check).map_or(&[], Vec::as_slice)
    }

    pub fn find(&self, check: &str, id: &str) -> Option<&Item> {
        self.of(check).iter().find(|item| item.id == id)
    }

    /// A mark's items as they are today. One that no longer exists stays as it was given.
    pub fn given_in(&self, mark: &Mark) -> Vec<Item> {
        let current = |item: &Item| self.find(&mark.check, &item.id).unwrap_or(item).clone();
        mark.items.iter().map(current).collect()
    }
}
