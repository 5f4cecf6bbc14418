//! The sample course of `viva host --sample`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::{Timestamp, ToSpan};
use viva_host::people::Links;
use viva_store::Role;

use super::saving::save;

const FOLDER: &str = "sample.course";
const FILES: [(&str, &str); 5] = [
    ("term.toml", include_str!("term.toml")),
    ("roster.csv", include_str!("roster.csv")),
    ("largest/assignment.toml", include_str!("assignment.toml")),
    ("largest/handout.md", include_str!("handout.md")),
    ("largest/starter/largest.py", include_str!("largest.py")),
];

/// Writes the files that are not there yet, and returns the term file's path.
pub fn write(out: &Path) -> Result<PathBuf> {
    let day = |days: i64| (Timestamp::now() + (24 * days).hours()).strftime("%Y-%m-%d").to_string();
    for (name, text) in FILES {
        let path = out.join(FOLDER).join(name);
        if !path.exists() {
            save(&path, text.replace("2012-02-06", &day(7)).replace("2012-02-13", &day(14)))?;
        }
    }
    Ok(out.join(FOLDER).join(FILES[0].0))
}

pub fn print_links(links: &Links) -> Result<()> {
    outln!("Student:    {}", links.invite("sam", Role::Student)?);
    outln!("Instructor: {}", links.invite("instructor", Role::Instructor)?);
    outln!(
        "A browser is signed in as one person at a time, so open the second link in a private window."
    );
    outln!("The course's term file is {}.", links.term.path.display());
    Ok(())
}
