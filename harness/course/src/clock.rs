//! The course's clock: when work came in, and how many days late that is.

use anyhow::Result;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ToSpan, ZonedDateTime};

use crate::class::Moment;

/// Later than this is all the same.
const MOST_DAYS: u32 = 10_000;

/// The first and last instant at which something may have happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Window {
    pub first: Timestamp,
    pub last: Timestamp,
}

#[derive(Clone, Debug)]
pub struct Clock {
    pub zone: TimeZone,
    pub grace_minutes: u32,
}

impl Window {
    pub const UNKNOWN: Window = Window { first: Timestamp::MIN, last: Timestamp::MAX };
}

impl Default for Clock {
    fn default() -> Clock {
        Clock { zone: TimeZone::UTC, grace_minutes: 0 }
    }
}

impl Clock {
    /// A date stands for its whole day, and the hour that comes twice in autumn for both.
    pub fn window(&self, moment: Moment) -> Result<Window> {
        let (first, last) = match moment {
            Moment::Exact(exact) => return Ok(Window { first: exact, last: exact }),
            Moment::Local(local) => (local, local),
            Moment::Day(day) => (day.at(0, 0, 0, 0), day.at(23, 59, 0, 0)),
        };
        Ok(Window {
            first: self.zone.to_ambiguous_timestamp(first).earlier()?,
            last: self.zone.to_ambiguous_timestamp(last).later()?,
        })
    }

    /// A deadline is the last instant that its words can mean.
    pub fn deadline(&self, moment: Moment) -> Result<ZonedDateTime> {
        Ok(self.window(moment)?.last.to_zoned_datetime(self.zone.clone()))
    }

    /// The late days begun. Each ends at the deadline's time of day, so it may have 23 or 25
    /// hours, and each has the grace period. Seconds past a minute do not count.
    pub fn days_late(&self, deadline: &ZonedDateTime, handed_in: Timestamp) -> u32 {
        let slack = SignedDuration::from_mins(i64::from(self.grace_minutes) + 1);
        let within = |days: &u32| {
            let end = deadline.saturating_add(i64::from(*days).days());
            handed_in.duration_since(end.timestamp()) < slack
        };
        let hours = (handed_in.duration_since(deadline.timestamp()) - slack).as_hours();
        let at_least = (hours / 24 - 1).clamp(0, MOST_DAYS.into()) as u32;
        (at_least..MOST_DAYS).find(within).unwrap_or(MOST_DAYS)
    }

    pub fn show(&self, time: Timestamp) -> String {
        time.to_zoned_datetime(self.zone.clone()).strftime("%-d %B %Y at %H:%M").to_string()
    }

    pub fn show_day(&self, time: Timestamp) -> String {
        time.to_zoned_datetime(self.zone.clone()).strftime("%-d %B %Y").to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn days_late(deadline: &str, grace_minutes: u32, handed_in: &str) -> u32 {
        let clock = Clock { zone: TimeZone::get("America/New_York").unwrap(), grace_minutes };
        let deadline = clock.deadline(Moment::parse(deadline, None).unwrap()).unwrap();
        let handed_in = clock.window(Moment::parse(handed_in, None).unwrap()).unwrap();
        clock.days_late(&deadline, handed_in.first)
    }

    #[test]
    fn a_late_day_follows_daylight_saving_time() {
        // The clocks went forward on 11 March 2012, and back on 4 November.
        assert_eq!(days_late("2012-03-10 12:00", 0, "2012-03-11 12:00"), 1);
        assert_eq!(days_late("2012-03-10 12:00", 0, "2012-03-11 12:30"), 2);
        assert_eq!(days_late("2012-11-03 12:00", 0, "2012-11-04 11:30"), 1);
        assert_eq!(days_late("2012-11-03 12:00", 0, "2012-11-04 12:01"), 2);
    }

    #[test]
    fn the_last_minute_and_the_grace_period_are_on_time() {
        assert_eq!(days_late("2012-02-06", 0, "2012-02-06 23:59:59"), 0);
        assert_eq!(days_late("2012-02-06", 0, "2012-02-07 00:00"), 1);
        assert_eq!(days_late("2012-02-06 12:00", 15, "2012-02-06 12:15:30"), 0);
        assert_eq!(days_late("2012-02-06 12:00", 15, "2012-02-06 12:16"), 1);
        assert_eq!(days_late("2012-02-06 12:00", 15, "2012-02-16 12:10"), 10);
        assert_eq!(days_late("2012-02-06 12:00", 0, "2012-02-06T16:59Z"), 0);
    }
}
