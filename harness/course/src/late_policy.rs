//! The section `[late]`, and what it charges for work that is handed in at a given time.

use anyhow::{Result, ensure};
use jiff::{Timestamp, ToSpan, ZonedDateTime};
use serde::Deserialize;
use viva_model::plural::counted;
use viva_model::result::Points;

use super::Course;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LatePolicy {
    points_per_day: Option<Points>,
    /// A percentage of the assignment's maximum score.
    percent_per_day: Option<f64>,
    points_per_hour: Option<Points>,
    percent_per_hour: Option<f64>,
    /// Work that is more than this many days late, after any free days, earns no points.
    max_days: Option<u32>,
}

/// What lateness costs one student.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Charge {
    /// The days since the deadline, including one that has only begun.
    pub days: u32,
    /// How many of those days were free.
    pub free_days: u32,
    /// If the penalty is hourly: the hours after the free days.
    hours: Option<u32>,
    /// If the work is past `max_days`: that limit, and the free days that the student has.
    cut_off: Option<(u32, u32)>,
    pub cost: Points,
}

impl LatePolicy {
    pub(super) fn check(&self) -> Result<()> {
        let percents = [self.percent_per_day, self.percent_per_hour].into_iter().flatten();
        let points = [self.points_per_day, self.points_per_hour].into_iter().flatten();
        let rates = percents.clone().count() + points.count();
        ensure!(
            rates == 1 || rates == 0 && self.max_days.is_some(),
            "`[late]` takes either points_per_day or percent_per_day, or else points_per_hour or \
             percent_per_hour, and may take max_days"
        );
        let key = if self.is_hourly() { "percent_per_hour" } else { "percent_per_day" };
        ensure!(
            percents.clone().all(|it| (0.0..=100.0).contains(&it)),
            "{key} must be from 0 to 100"
        );
        Ok(())
    }

    /// A notice about a setting that is valid but is probably a mistake.
    pub(super) fn likely_mistake(&self) -> Option<String> {
        let percent = self.percent_per_day.filter(|percent| 0.0 < *percent && *percent < 1.0)?;
        Some(format!("percent_per_day is {percent}%. For a tenth of the points, write 10."))
    }

    fn is_hourly(&self) -> bool {
        self.points_per_hour.or(self.percent_per_hour.map(Points::new)).is_some()
    }

    /// The penalty for one day, or for one hour if it is hourly.
    fn rate(&self, max: Points) -> f64 {
        let percent = self.percent_per_day.or(self.percent_per_hour).unwrap_or(0.0);
        let points = self.points_per_day.or(self.points_per_hour);
        points.map_or(percent / 100.0 * max.as_f64(), Points::as_f64)
    }
}

impl Course {
    /// The charge for work that is worth `max`, if the student has this many free days.
    pub fn charge(&self, due: &ZonedDateTime, time: Timestamp, free: u32, max: Points) -> Charge {
        let days = self.clock.days_late(due, time);
        let Some(late) = self.late.filter(|_| days > 0) else {
            return Charge { days, ..Charge::default() };
        };
        let free_days = days.min(free);
        // Free days are not spent on work that earns nothing anyway.
        if let Some(most) = late.max_days.filter(|most| days - free_days > *most) {
            return Charge { days, cut_off: Some((most, free)), cost: max, ..Charge::default() };
        }
        let moved = due.saturating_add(i64::from(free_days).days());
        let hours = late.is_hourly().then(|| self.clock.hours_late(&moved, time));
        let cost = Points::new(late.rate(max) * f64::from(hours.unwrap_or(days - free_days)));
        Charge { days, free_days, hours, cut_off: None, cost: cost.min(max) }
    }
}

impl Charge {
    pub fn is_past_cut_off(&self) -> bool {
        self.cut_off.is_some()
    }

    /// Such as "2 days late, which costs 2."
    pub fn describe(&self) -> String {
        let count = |n: u32, unit: &str| counted(n as usize, unit);
        let (days, cost) = (count(self.days, "day"), self.cost);
        let charged = match self.hours {
            Some(hours) => count(hours, "hour"),
            None => count(self.days - self.free_days, "day"),
        };
        let free = count(self.free_days, "free late day");
        match self.cut_off {
            Some((0, 0)) => format!("{days} late. Late work earns nothing, so this costs {cost}."),
            Some((most, 0)) => format!(
                "{days} late. Work that is more than {} late earns nothing, so this costs {cost}.",
                count(most, "day")
            ),
            Some((most, left)) => format!(
                "{days} late. Work that is more than {} late after your {} earns nothing, so this costs {cost}.",
                count(most, "day"),
                count(left, "free late day")
            ),
            None if self.free_days == 0 => format!("{charged} late, which costs {cost}."),
            None if self.free_days == self.days => {
                format!("{days} late, which uses {free} and costs no points.")
            }
            None => format!("{days} late. After {free} it is {charged} late, which costs {cost}."),
        }
    }
}
