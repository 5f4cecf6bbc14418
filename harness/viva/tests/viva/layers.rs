//! The promises of the code map that the compiler cannot enforce.

use std::fs;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::checkout;

const CORE: [&str; 13] = [
    "app",
    "assignment",
    "course",
    "documents",
    "engine",
    "host",
    "languages",
    "model",
    "reading",
    "report",
    "sandbox",
    "store",
    "web",
];

#[test]
fn the_core_names_no_bundled_homework() {
    let homework = Regex::new(r"(?i)\b(magic|guess(er|ers|ing game)?|go.?fish|fishnet)\b").unwrap();
    let mut mentions = Vec::new();
    for name in CORE.into_iter().chain(["checkers"]) {
        let files = WalkDir::new(checkout("harness").join(name)).into_iter().map(Result::unwrap);
        for file in files.filter(|file| file.file_type().is_file()) {
            let text = fs::read_to_string(file.path()).unwrap();
            // The JSON names of stored results cannot change.
            let lines = text.lines().filter(|line| !line.contains("#[serde(rename"));
            let found = lines.filter(|line| homework.is_match(line));
            mentions.extend(found.map(|line| format!("{}: {line}", file.path().display())));
        }
    }
    assert!(mentions.is_empty(), "{}", mentions.join("\n"));
}

#[test]
fn each_crate_uses_only_the_crates_that_the_code_map_allows() {
    let map = fs::read_to_string(checkout("docs/architecture.md")).unwrap();
    let mut crates = 0;
    for entry in WalkDir::new(checkout("harness")).max_depth(3) {
        let path = entry.unwrap().into_path();
        if !path.ends_with("Cargo.toml") {
            continue;
        }
        let name = path.parent().unwrap().file_name().unwrap().to_str().unwrap();
        let is_homework = path.starts_with(checkout("harness/homeworks"));
        let heading = format!("| `{}` |", if is_homework { "homeworks/*" } else { name });
        let row = map.lines().find(|line| line.starts_with(&heading)).expect(&heading);
        let allowed: Vec<_> = row.rsplit('|').nth(1).unwrap().split(',').map(str::trim).collect();
        let manifest: toml::Table = fs::read_to_string(&path).unwrap().parse().unwrap();
        let dependencies = manifest["dependencies"].as_table().unwrap().keys();
        for used in dependencies.filter_map(|key| key.strip_prefix("vivavoce-")) {
            assert!(used == "model" || allowed.contains(&used), "{name} uses {used}");
        }
        crates += 1;
    }
    assert!(crates > CORE.len());
}
