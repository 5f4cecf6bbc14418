//! Makes the teacher's Java classes visible to a student's, whatever packages those are in.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::group::Member;

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\bimport +(?<from>[A-Za-z0-9_.]+)\.(?<class>[A-Za-z0-9_]+|\*) *;").expect("valid")
});

/// The text of a member in the copy. Every line keeps its number.
///
/// No package can see the default one, so supplied classes move to the student's first package.
pub fn text(member: &Member, members: &[Member]) -> String {
    let text = &member.unit.source.text;
    let supplied = members.iter().map(|it| &it.unit).filter(|unit| unit.is_supplied);
    let loose = supplied.filter(|unit| unit.outline.package.is_empty());
    let classes: Vec<_> = loose.flat_map(|unit| &unit.outline.public_class).collect();
    let package = &member.unit.outline.package;
    let mut packages = members.iter().map(|it| &it.unit).filter(|unit| !unit.is_supplied);
    let home = packages.find(|unit| !unit.outline.package.is_empty()).map(|it| &it.outline.package);
    if member.unit.is_supplied {
        let moved = home.filter(|_| package.is_empty());
        return moved.map_or(text.clone(), |home| format!("package {home}; {text}"));
    }
    if classes.is_empty() {
        return text.clone();
    }
    // These name the place of the student's own copy of the library, which is gone.
    let text = IMPORT.replace_all(text, |import: &Captures| {
        let (from, class) = (&import["from"], &import["class"]);
        let is_known = from.starts_with("java")
            || members.iter().any(|it| it.unit.outline.package == from) && class == "*";
        let is_stale = !is_known && (class == "*" || classes.iter().any(|it| *it == class));
        if is_stale { String::new() } else { import[0].to_owned() }
    });
    let Some(home) = home.filter(|home| *home != package) else { return text.into_owned() };
    let imports: String = classes.iter().map(|class| format!("import {home}.{class}; ")).collect();
    match format!("package {package};") {
        _ if package.is_empty() => imports + &text,
        line => text.replacen(&line, &format!("{line} {imports}"), 1),
    }
}

/// The class to start, as the JVM names it.
pub fn main_class(main: &Member) -> String {
    let outline = &main.unit.outline;
    let class =
        outline.main_class.as_deref().unwrap_or(viva_model::submission::paths::stem(&main.place));
    format!("{}.{class}", outline.package).trim_start_matches('.').to_owned()
}
