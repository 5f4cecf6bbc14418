//! Turns the value of a workbook's cell into the text that a CSV file would have.

use std::sync::LazyLock;

use calamine::{CellErrorType, Data, ExcelDateTime};
use jiff::SignedDuration;
use jiff::civil::DateTime;
use regex::Regex;

/// What spreadsheets show for a formula that failed.
const ERRORS: [&str; 9] =
    ["#ERROR!", "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"];

/// The parts of a number format that are plain text, a colour or a locale.
static DECORATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""[^"]*"|[\\_*].|\[[^\]]*\]"#).expect("a valid pattern"));

/// What a cell's number format says about its meaning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Plain,
    Percentage,
    /// A whole number with leading zeros, such as an id.
    Padded(usize),
    /// A date that shows its time, so that midnight does not mean the whole day.
    TimeOfDay,
}

impl Format {
    pub fn of(code: &str) -> Format {
        let code = DECORATION.replace_all(code, "");
        match code.len() {
            _ if code.contains('%') => Format::Percentage,
            _ if code.contains(['h', 'H']) => Format::TimeOfDay,
            width @ 2..=30 if code.bytes().all(|byte| byte == b'0') => Format::Padded(width),
            _ => Format::Plain,
        }
    }
}

pub fn text(value: &Data, format: Format) -> String {
    match value {
        Data::Empty => String::new(),
        Data::String(text) => text.clone(),
        Data::Int(value) => number(*value as f64, format),
        Data::Float(value) => number(*value, format),
        Data::Bool(value) => value.to_string().to_uppercase(),
        Data::DateTime(serial) => serial_date(serial, format),
        Data::DateTimeIso(day) if format == Format::TimeOfDay && !day.contains(':') => {
            format!("{day} 00:00:00")
        }
        Data::DateTimeIso(text) => text.replacen('T', " ", 1),
        Data::DurationIso(text) => match text.parse::<SignedDuration>() {
            Ok(duration) => hours(duration.as_secs_f64()),
            Err(_) => text.clone(),
        },
        // Its text may be in any language.
        Data::Error(CellErrorType::Other(_)) => ERRORS[0].to_owned(),
        Data::Error(error) => error.to_string(),
    }
}

pub fn is_error(text: &str) -> bool {
    ERRORS.contains(&text)
}

fn number(value: f64, format: Format) -> String {
    // A spreadsheet shows 15 digits, so that 0.1 + 0.2 is 0.3.
    let rounded = |value: f64| format!("{value:.14e}").parse().unwrap_or(value);
    match format {
        Format::Percentage => format!("{}%", rounded(value * 100.0)),
        Format::Padded(width) if value.fract() == 0.0 => format!("{value:0width$}"),
        _ if value.fract() == 0.0 => value.to_string(),
        _ => rounded(value).to_string(),
    }
}

/// Dates are stored as days since 1900 or 1904, and a time without a date as a part of one day.
fn serial_date(serial: &ExcelDateTime, format: Format) -> String {
    let days = serial.as_f64();
    if serial.is_duration() || (0.0..1.0).contains(&days) {
        return hours(days * 86_400.0);
    }
    let (year, month, day, hour, minute, second, milliseconds) = serial.to_ymd_hms_milli();
    let [month, day, hour, minute, second] = [month, day, hour, minute, second].map(|it| it as i8);
    let time = DateTime::new(year as i16, month, day, hour, minute, second, 0)
        .and_then(|time| time.checked_add(SignedDuration::from_secs((milliseconds >= 500).into())));
    match time {
        Ok(time) if days > 0.0 && (format == Format::TimeOfDay || days.fract() != 0.0) => {
            time.strftime("%Y-%m-%d %H:%M:%S").to_string()
        }
        Ok(time) if days > 0.0 => time.date().to_string(),
        _ => days.to_string(),
    }
}

fn hours(seconds: f64) -> String {
    let (sign, seconds) = (if seconds < 0.0 { "-" } else { "" }, seconds.abs().round() as u64);
    format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
