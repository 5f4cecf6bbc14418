//! Reads a Brightspace download, whose folders or files have names that start like `101-42 - Sam
//! Sample - Feb 6, 2012 1158 AM`. The gradebook does not contain these numbers, so students are
//! matched by name.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::{Item, Moment, Upload};

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) ^ (?<attempt> (?<id>[0-9]+-[0-9]+) \ -\  (?<student>.+?) \ ?-\  
        (?<day>[^-]*[0-9]{4}[^-]*?|[0-9-]{10}) \  (?<hour>[0-9]{1,2}) [_h]? (?<minute>[0-9]{2})
        (?<half>\s?[AaPp]\.?[Mm]\.?)? ) (?: \ -\  (?<file>.+) )? $";
    Regex::new(pattern).expect("a valid pattern")
});

pub fn read(items: &[Item]) -> Result<Vec<Option<Upload>>> {
    items.iter().map(upload).collect()
}

fn upload(item: &Item) -> Result<Option<Upload>> {
    let Some(found) = NAME.captures(&item.name) else { return Ok(None) };
    let text = |name| found.name(name).map(|part| part.as_str());
    let half = text("half").unwrap_or_default();
    let time = format!("{} {}:{}{half}", &found["day"], &found["hour"], &found["minute"]);
    Ok(Some(Upload {
        id: found["id"].to_owned(),
        student: Some(found["student"].to_owned()),
        time: Moment::parse(&time, None).ok(),
        prefix: format!(
            "{}{}",
            &found["attempt"],
            if text("file").is_some() { " - " } else { "/" }
        ),
        parts: item.parts(text("file"))?,
        ..Upload::default()
    }))
}
