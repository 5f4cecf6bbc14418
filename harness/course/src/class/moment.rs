//! Parses dates and times in the forms that people, spreadsheets and course systems use.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

/// A point in time, with only as much precision as its text had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Moment {
    Exact(Timestamp),
    /// A date and time in the course's time zone.
    Local(DateTime),
    /// A day in the course's time zone, with no time of day.
    Day(Date),
}

/// How to read a date such as 2/5/2012.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    MonthDay,
    DayMonth,
}

/// The names of each month in English, German, French, Spanish, Italian, Portuguese and Dutch.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
];

static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        (?: (?<hour>[0-9]{1,2}) (?: : | \s?h\s? ) (?<minute>[0-9]{2})
            (?: :(?<second>[0-9]{2}) (?:[.,][0-9]+)? )? \s* (?: (?<half>[ap])\.?\s?m\b\.? )?
          | \b(?<whole>[0-9]{1,2}) \s* (?<whole_half>[ap])\.?m\b\.? )
        \s* (?<utc>z\b|utc|gmt)? \s* (?: (?<offset_hours>[+-][0-9]{1,2}) :? (?<offset_minutes>[0-9]{2})? $ )?";
    Regex::new(pattern).expect("a valid pattern")
});

impl Moment {
    pub fn parse(text: &str, order: Option<DateOrder>) -> Result<Moment> {
        read(&text.trim().to_lowercase(), order)
            .with_context(|| format!("cannot read the date `{}`", text.trim()))
    }
}

impl DateOrder {
    /// Infers the order from a column of dates: 13/2/2012, for example, must be day-month. Returns
    /// `None` if no date decides it, or if the dates disagree.
    pub fn shown_by<'a>(dates: impl Iterator<Item = &'a str> + Clone) -> Option<DateOrder> {
        let is_valid = |date, order| read(&str::to_lowercase(date), Some(order)).is_ok();
        let needs =
            |one, other| dates.clone().any(|date| is_valid(date, one) && !is_valid(date, other));
        let (month, day) = (DateOrder::MonthDay, DateOrder::DayMonth);
        match (needs(month, day), needs(day, month)) {
            (true, false) => Some(month),
            (false, true) => Some(day),
            _ => None,
        }
    }
}

fn read(text: &str, order: Option<DateOrder>) -> Result<Moment> {
    let text = text.replace("noon", "12:00");
    let Some(found) = TIME.captures(&text) else {
        return Ok(Moment::Day(date(&text, order)?));
    };
    let place = found.get(0).expect("the whole match").range();
    let (before, after) = (&text[..place.start], &text[place.end..]);
    // An abbreviation such as CST can mean several time zones, so it is an error.
    ensure!(
        after.contains(|c: char| c.is_ascii_digit()) || ["", "uhr", "h"].contains(&after.trim()),
        "in place of `{}`, write an offset such as -05:00, or nothing for the course's time zone",
        after.trim()
    );
    let local = date(&format!("{before} {after}"), order)?.to_datetime(time(&found)?);
    Ok(match offset(&found)? {
        Some(offset) => Moment::Exact(offset.to_timestamp(local)?),
        None => Moment::Local(local),
    })
}

fn number(found: &Captures, name: &str) -> Option<i8> {
    found.name(name)?.as_str().parse().ok()
}

fn time(found: &Captures) -> Result<Time> {
    let mut hour = number(found, "hour").or(number(found, "whole")).unwrap_or(0);
    if let Some(half) = found.name("half").or(found.name("whole_half")).filter(|_| hour <= 12) {
        hour = hour % 12 + if half.as_str() == "p" { 12 } else { 0 };
    }
    let [minute, second] = ["minute", "second"].map(|name| number(found, name).unwrap_or(0));
    Time::new(hour, minute, second, 0).ok().context("there is no such time of day")
}

fn offset(found: &Captures) -> Result<Option<Offset>> {
    let Some(hours) = number(found, "offset_hours") else {
        return Ok(found.name("utc").map(|_| Offset::UTC));
    };
    let minutes =
        i32::from(hours.abs()) * 60 + i32::from(number(found, "offset_minutes").unwrap_or(0));
    Ok(Some(Offset::from_seconds(minutes * if hours < 0 { -60 } else { 60 })?))
}

fn date(text: &str, order: Option<DateOrder>) -> Result<Date> {
    let digits = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    let numbers: Vec<u32> = digits.map(|run| run.parse().unwrap_or(u32::MAX)).collect();
    // Search from the right, because a weekday comes first and may look like a month ("mar.").
    let named = text.rsplit(|c: char| !c.is_alphabetic()).find_map(month);
    let (year, month, day) = match (named, &numbers[..]) {
        (Some(month), &[year @ 1000..10_000, day] | &[day, year]) => (year, month, day),
        (None, &[year @ 1000..10_000, month, day]) => (year, month, day),
        (None, &[packed @ 19_000_000..30_000_000]) => {
            (packed / 10_000, packed / 100 % 100, packed % 100)
        }
        (None, &[first, second, year]) => match order {
            _ if text.contains('.') && first <= 31 && second <= 12 => (year, second, first),
            Some(DateOrder::DayMonth) => (year, second, first),
            Some(DateOrder::MonthDay) => (year, first, second),
            None if first > 12 || first == second => (year, second, first),
            None if second > 12 => (year, first, second),
            None => bail!(
                "it does not show which number is the month; write it like 2012-02-06, or put \
                 date_order = \"month-day\" or \"day-month\" in the course file"
            ),
        },
        _ => bail!("write it with a year, a month and a day, like 2012-02-06 23:59"),
    };
    let year = if year < 100 { year + 2000 } else { year };
    let date =
        || Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok();
    date().filter(|date| (1970..3000).contains(&date.year())).context("there is no such day")
}

fn month(word: &str) -> Option<u32> {
    let named = |names: &str| names.split(' ').any(|name| name.starts_with(word));
    (1..).zip(MONTHS).find(|(_, names)| word.len() >= 3 && named(names)).map(|(month, _)| month)
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn different_spellings_give_the_same_time() {
        for text in [
            "2012-02-06 21:05",
            "2012-02-06T21:05:00",
            "2012/2/6 9:05 PM",
            "Monday, 6 February 2012, 9:05 PM",
            "Montag, 6. Februar 2012, 21:05 Uhr",
            "lundi 6 février 2012, 21h05",
            "mar., 6 de febrero de 2012, 21:05",
            "Feb 6th, 2012 at 9:05\u{202f}p.m.",
            "6-Feb-12 21:05",
            "06.02.2012 21:05",
            "9:05pm Feb 6 2012",
        ] {
            let expected = Moment::Local(date(2012, 2, 6).at(21, 5, 0, 0));
            assert_eq!(Moment::parse(text, None).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn an_offset_makes_a_time_exact() {
        for text in [
            "2012-02-06T17:00:00Z",
            "2012-02-06 17:00:00.000000000 Z",
            "2012-02-06 17:00 UTC",
            "2012-02-06 12:00:00 -0500",
            "2012-02-06T22:30+05:30",
            "Feb 6, 2012 noon GMT-5",
        ] {
            let expected = Moment::Exact("2012-02-06T17:00Z".parse().unwrap());
            assert_eq!(Moment::parse(text, None).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn twelve_am_is_the_start_of_the_day() {
        let expected = Moment::Local(date(2012, 2, 6).at(0, 10, 0, 0));
        assert_eq!(Moment::parse("2012-02-06 12:10 AM", None).unwrap(), expected);
    }

    #[test]
    fn an_ambiguous_or_invalid_date_is_refused_with_the_cause() {
        for (text, cause) in [
            ("2/5/2012 10:00", "which number is the month"),
            ("2012-02-06 10:00 CST", "an offset"),
            ("Feb 6 10:00", "with a year"),
            ("2012-02-30", "no such day"),
            ("2012-02-06 25:00", "no such time"),
            ("40944.5", "with a year"),
        ] {
            let error = format!("{:#}", Moment::parse(text, None).unwrap_err());
            assert!(error.contains(cause) && error.contains(text), "{error}");
        }
    }

    #[test]
    fn one_unambiguous_date_decides_the_order_for_its_column() {
        let order = DateOrder::shown_by(["2/5/2012", "1/31/2012 9:00 AM", ""].into_iter());
        assert_eq!(Moment::parse("2/5/12", order).unwrap(), Moment::Day(date(2012, 2, 5)));
        assert_eq!(DateOrder::shown_by(["1/31/2012", "31/1/2012"].into_iter()), None);
    }
}
