//! Chooses the files of one program. It gets all of each package that it imports, but only those
//! files of its own package that it needs, because a folder often holds several programs.

use std::collections::BTreeSet;
use std::sync::Arc;

use viva_model::submission::paths;

use super::names::free_names;
use super::packages::{PackageId, resolve};
use super::syntax::HAS_INIT;
use crate::Pattern;
use crate::build::group::{FilePool, ParsedFile};
use crate::summary::CanStart;

const OTHER_SYSTEMS: &str =
    "windows darwin freebsd netbsd openbsd plan9 solaris android ios js wasm";

/// The files of the program of `roots`, without those themselves.
pub fn related<'a>(pool: &'a FilePool, roots: &[&Arc<ParsedFile>]) -> Vec<&'a Arc<ParsedFile>> {
    let is_root = |file: &Arc<ParsedFile>| roots.iter().any(|root| Arc::ptr_eq(root, file));
    let is_test = |file: &ParsedFile| pool.language.is_tool_script(&file.source.path);
    let mut unused: Vec<_> = pool.files.iter().filter(|it| !is_root(it) && !is_test(it)).collect();
    let mut program = MainPackage::default();
    if !unused.is_empty() {
        roots.iter().for_each(|root| program.add(root));
    }
    let mut found = Vec::new();
    while let Some(index) = program.next_file(&unused) {
        found.push(unused.remove(index));
        program.add(found[found.len() - 1]);
    }
    let mut importers = program.files;
    let all = || pool.files.iter().filter(|it| !is_test(it)).map(|it| &**it);
    while let Some(importer) = importers.pop() {
        for id in importer.summary.imports.iter().filter_map(|it| resolve(it, importer, all())) {
            let is_part = |it: &mut &Arc<_>| PackageId::of(it) == id && is_for_this_system(it);
            for file in unused.extract_if(.., is_part) {
                importers.push(file);
                found.push(file);
            }
        }
    }
    found
}

/// The files of the main package that have been chosen so far.
#[derive(Default)]
struct MainPackage<'a> {
    files: Vec<&'a ParsedFile>,
    symbols: BTreeSet<&'a str>,
    used: BTreeSet<String>,
}

impl<'a> MainPackage<'a> {
    fn add(&mut self, file: &'a ParsedFile) {
        self.files.push(file);
        self.symbols.extend(file.summary.symbols.iter().map(String::as_str));
        self.used.extend(free_names(file));
    }

    /// The index of the likeliest file that the package still needs.
    fn next_file(&self, unused: &[&Arc<ParsedFile>]) -> Option<usize> {
        let has_other_main = unused.iter().any(|it| can_start(it) && self.is_beside(it));
        let needed = unused.iter().enumerate();
        let needed = needed.filter(|(_, it)| self.may_join(it) && self.needs(it, has_other_main));
        let best = needed.min_by_key(|(_, it)| {
            let used = it.summary.defines.intersection(&self.used).count();
            let rank = (!it.is_supplied, !is_for_this_system(it), it.summary.package != "main");
            (rank, std::cmp::Reverse(used), can_start(it), it.source.path.len())
        });
        best.map(|(index, _)| index)
    }

    fn is_beside(&self, file: &ParsedFile) -> bool {
        self.files.iter().any(|it| !it.is_supplied && PackageId::of(it) == PackageId::of(file))
    }

    /// The teacher's `main` can use a student's file in any folder, even one with its own `main`.
    fn may_join(&self, file: &ParsedFile) -> bool {
        let first = self.files[0];
        let is_in_package = if file.is_supplied {
            ["main", &first.summary.package].contains(&&*file.summary.package)
        } else {
            self.is_beside(file) || self.files.iter().all(|it| it.is_supplied)
        };
        is_in_package
            && (!can_start(file) || !file.is_supplied && (first.is_supplied || !can_start(first)))
            && file.summary.symbols.iter().all(|it| !self.symbols.contains(it.as_str()))
    }

    /// Methods and `init` run without being named. `has_other_main` says that the folder has another
    /// program, to which an `init` may belong.
    fn needs(&self, file: &ParsedFile, has_other_main: bool) -> bool {
        let summary = &file.summary;
        let mut receivers = summary.symbols.iter().filter_map(|it| Some(it.split_once('.')?.0));
        let uses_ours = || free_names(file).iter().any(|it| self.symbols.contains(it.as_str()));
        let has_our_init = || {
            summary.tags.contains(HAS_INIT)
                && !can_start(file)
                && self.is_beside(file)
                && (!has_other_main || uses_ours())
        };
        !summary.defines.is_disjoint(&self.used)
            || is_for_this_system(file)
                && (receivers.any(|it| self.symbols.contains(it)) || has_our_init())
    }
}

fn can_start(file: &ParsedFile) -> bool {
    file.summary.can_start == CanStart::Yes
}

/// Whether the file's name and its `go:build` line allow Linux. Brackets in that line are ignored.
fn is_for_this_system(file: &ParsedFile) -> bool {
    static CONSTRAINT: Pattern = Pattern::new(r"(?m)^//go:build (.+)");
    let holds = |term: &str| {
        let tag = term.trim_matches([' ', '(', ')', '!']);
        let is_set = ["linux", "unix", "gc"].contains(&tag) || tag.starts_with("go1.");
        is_set != term.contains('!')
    };
    let allows = |line: &str| line.split("||").any(|terms| terms.split("&&").all(holds));
    let ending = paths::stem(&file.source.path).rsplit_once('_').map_or("", |it| it.1);
    OTHER_SYSTEMS.split(' ').all(|it| it != ending)
        && CONSTRAINT.regex().captures(&file.source.text).is_none_or(|found| allows(&found[1]))
}

#[cfg(test)]
mod tests {
    use viva_model::submission::{File, Submission};

    use super::*;
    use crate::Language;
    use crate::build::BuildSettings;

    #[test]
    fn a_supplied_main_finds_the_students_files_by_the_names_that_they_define() {
        let file =
            |(path, text): (&str, &str)| File { path: path.into(), bytes: text.as_bytes().into() };
        let own = [
            ("hw/area.go", "package shapes\nfunc area() int { return side * side }"),
            ("hw/side.go", "package shapes\nconst side = 2\nfunc main() {}"),
            ("hw/other.go", "package shapes\nvar result = 1"),
            ("old/side.go", "package shapes\nconst side = 3"),
        ];
        let main = ("run.go", "package main\nfunc main() { result := area(); print(result) }");
        let submission = Submission { files: own.map(file).into(), refused: None };
        let settings = BuildSettings { supplied: vec![file(main)], ..BuildSettings::default() };
        let pool = FilePool::new(Language::named("go").unwrap(), &submission, &settings);
        let members = pool.group(&[&pool.files[0]]);
        let paths: Vec<_> = members.iter().map(|it| &it.parsed.source.path).collect();
        assert_eq!(paths, ["run.go", "hw/area.go", "hw/side.go"]);
    }
}
