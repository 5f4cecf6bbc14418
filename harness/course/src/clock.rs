//! Converts dates in the course's time zone, and counts how many days late work is.

use anyhow::Result;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ToSpan, ZonedDateTime};

use crate::class::Moment;

/// Late days are counted only up to this number.
const MAX_DAYS: u32 = 10_000;

/// The first and last instant at which something may have happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimeRange {
    pub first: Timestamp,
    pub last: Timestamp,
}

#[derive(Clone, Debug)]
pub struct Clock {
    pub zone: TimeZone,
    pub grace_minutes: u32,
}

impl TimeRange {
    pub const UNKNOWN: TimeRange = TimeRange { first: Timestamp::MIN, last: Timestamp::MAX };
}

impl Default for Clock {
    fn default() -> Clock {
        Clock { zone: TimeZone::UTC, grace_minutes: 0 }
    }
}

impl Clock {
    /// Returns the instants that `moment` can mean. A date without a time covers the whole day. A
    /// local time that occurs twice, when daylight saving time ends, covers both occurrences.
    pub fn time_range(&self, moment: Moment) -> Result<TimeRange> {
        let (first, last) = match moment {
            Moment::Exact(exact) => return Ok(TimeRange { first: exact, last: exact }),
            Moment::Local(local) => (local, local),
            Moment::Day(day) => (day.at(0, 0, 0, 0), day.at(23, 59, 0, 0)),
        };
        Ok(TimeRange {
            first: self.zone.to_ambiguous_timestamp(first).earlier()?,
            last: self.zone.to_ambiguous_timestamp(last).later()?,
        })
    }

    /// Reads a deadline. If it can mean several instants, the last one is used.
    pub fn deadline(&self, moment: Moment) -> Result<ZonedDateTime> {
        Ok(self.time_range(moment)?.last.to_zoned_datetime(self.zone.clone()))
    }

    /// Counts late days, including a day that has only begun. Each day ends at the deadline's time
    /// of day, so it may have 23 or 25 hours. The grace period applies to each day, and seconds are
    /// ignored.
    pub fn days_late(&self, deadline: &ZonedDateTime, handed_in: Timestamp) -> u32 {
        let slack = SignedDuration::from_mins(i64::from(self.grace_minutes) + 1);
        let within = |days: &u32| {
            let end = deadline.saturating_add(i64::from(*days).days());
            handed_in.duration_since(end.timestamp()) < slack
        };
        let hours = (handed_in.duration_since(deadline.timestamp()) - slack).as_hours();
        let at_least = (hours / 24 - 1).clamp(0, MAX_DAYS.into()) as u32;
        (at_least..MAX_DAYS).find(within).unwrap_or(MAX_DAYS)
    }

    /// Counts late hours in the same way as [`Clock::days_late`] counts days.
    pub fn hours_late(&self, deadline: &ZonedDateTime, handed_in: Timestamp) -> u32 {
        let slack = SignedDuration::from_mins(i64::from(self.grace_minutes) + 1);
        let over = handed_in.duration_since(deadline.timestamp()) - slack;
        if over.is_negative() {
            0
        } else {
            (over.as_hours() + 1).min(24 * i64::from(MAX_DAYS)) as u32
        }
    }

    /// Reads a deadline as a person typed it.
    pub fn parse_deadline(&self, text: &str) -> Result<Timestamp> {
        Ok(self.deadline(Moment::parse(text, None)?)?.timestamp())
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
        let handed_in = clock.time_range(Moment::parse(handed_in, None).unwrap()).unwrap();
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
