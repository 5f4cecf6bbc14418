//! Gathers the files that belong to one program, from its main file outwards, and gives each
//! its place in the copy. Last week's homework in the same folder is never touched.

use std::collections::BTreeSet;
use std::sync::Arc;

use viva_model::submission::{File, Submission, paths};

use super::advice::ADVICE;
use super::settings::{BuildSettings, same_name};
use crate::outline::{Outline, Start};
use crate::{Language, Source};

/// A source file, parsed.
#[derive(Debug)]
pub struct Unit {
    pub source: Source,
    pub outline: Outline,
    pub is_supplied: bool,
    pub is_header: bool,
}

/// A file of one program.
#[derive(Clone, Debug)]
pub struct Member {
    pub unit: Arc<Unit>,
    /// Its path in the copy: the one by which the compiler will look for it.
    pub place: String,
    /// Another file pulls it in by its path.
    pub is_imported: bool,
}

/// All that a submission and the teacher have in one language.
pub struct Pool {
    pub language: &'static Language,
    pub units: Vec<Arc<Unit>>,
}

impl Pool {
    pub fn new(
        language: &'static Language,
        submission: &Submission,
        teacher: &BuildSettings,
    ) -> Pool {
        let unit = |file: &File, is_supplied| {
            let written_in = Language::of(file).map(|it| it.id.as_str());
            // C++ programs use C files, but never start in one.
            let is_borrowed = language.id == "cpp" && written_in == Some("c");
            let is_header = language.has_header(file);
            (written_in == Some(&language.id) || is_header || is_borrowed).then(|| {
                let source = language.source(file);
                let mut outline = Outline::of(&source);
                if is_header || is_borrowed && outline.start == Start::Yes {
                    outline.start = Start::No;
                    outline.defines.clear();
                }
                Arc::new(Unit { source, outline, is_supplied, is_header })
            })
        };
        let mut units: Vec<_> = teacher.supplied.iter().filter_map(|it| unit(it, true)).collect();
        let own = submission.files.iter().filter(|file| !teacher.replaces(file));
        let mut own: Vec<_> = own.filter_map(|file| unit(file, false)).collect();
        if language.id == "java" {
            let repeats = |unit: &Unit, supplied: &Unit| {
                unit.outline.start == Start::No
                    && !unit.outline.defines.is_disjoint(&supplied.outline.defines)
            };
            own.retain(|unit| !units.iter().any(|supplied| repeats(unit, supplied)));
        }
        units.extend(own);
        Pool { language, units }
    }

    pub fn own(&self) -> impl Iterator<Item = &Arc<Unit>> {
        self.units.iter().filter(|unit| !unit.is_supplied)
    }

    /// The files that `roots` need, the first root first.
    pub fn group(&self, roots: &[&Arc<Unit>]) -> Vec<Member> {
        let mut members: Vec<Member> = Vec::new();
        for root in roots {
            let member = self.member(root, &members);
            members.push(member);
        }
        let mut read = 0;
        loop {
            while read < members.len() {
                self.add_imports(read, &mut members);
                read += 1;
            }
            match self.next_by_name(&members) {
                Some(unit) => members.push(self.member(unit, &members)),
                None => return members,
            }
        }
    }

    /// A file that nothing asks for by its path, so that it can have a harmless name.
    fn member(&self, unit: &Arc<Unit>, members: &[Member]) -> Member {
        let path = &unit.source.path;
        let harmless = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
        let mut stem: String = paths::stem(path).chars().take(100).map(harmless).collect();
        let mut folder = match members.first() {
            Some(main) if unit.is_supplied => paths::folder(&main.place).to_owned(),
            _ => paths::folder(path).replace(|c: char| c.is_control() || ":\"%".contains(c), "_"),
        };
        let mut extension = self.language.extensions[0].clone();
        match self.language.id.as_str() {
            "java" => {
                folder = members.len().to_string();
                stem = stem.replace('-', "_");
                let class = unit.outline.public_class.clone().filter(|name| name.len() < 200);
                stem = class.unwrap_or(if stem.starts_with(char::is_alphabetic) {
                    stem
                } else {
                    "Main".into()
                });
            }
            "javascript" if members.is_empty() => {
                // Node's stack traces give no sign of where a path with blanks starts.
                folder = folder.chars().map(|c| if c == '/' { c } else { harmless(c) }).collect();
                extension = if unit.outline.modern { "mjs" } else { "cjs" }.to_owned();
            }
            // As `random.py`, a script would import itself in place of the library.
            "python"
                if ADVICE.is_standard_module(&stem) || unit.outline.imports.contains(&stem) =>
            {
                stem += "_program";
            }
            _ => {}
        }
        let place =
            |stem: &str| format!("{folder}/{stem}.{extension}").trim_start_matches('/').to_owned();
        while members.iter().any(|other| other.place == place(&stem)) {
            stem += "_";
        }
        Member { unit: Arc::clone(unit), place: place(&stem), is_imported: false }
    }

    fn add_imports(&self, index: usize, members: &mut Vec<Member>) {
        /// Copies can multiply where files import one another by ever longer paths.
        const MAX_MEMBERS: usize = 4_000;
        let importer = members[index].clone();
        for import in &importer.unit.outline.imports {
            let Some((unit, place)) = self.resolve(import, &importer, &members[0]) else {
                continue;
            };
            let room = members.len() < MAX_MEMBERS && place.matches('/').count() < 32;
            if room && members.iter().all(|member| member.place != place) {
                members.push(Member { unit: Arc::clone(unit), place, is_imported: true });
            }
        }
    }

    /// The file that an import means, and where the compiler will look for it.
    fn resolve(
        &self,
        import: &str,
        importer: &Member,
        main: &Member,
    ) -> Option<(&Arc<Unit>, String)> {
        let id = self.language.id.as_str();
        if import.is_empty() || id == "javascript" && !import.starts_with('.') {
            return None;
        }
        let from = if id == "python" && !import.starts_with('.') { main } else { importer };
        let base = |path: &str| match id {
            "rust" if importer.is_imported && paths::name(path) != "mod.rs" => {
                path.trim_end_matches(".rs").to_owned()
            }
            _ => paths::folder(path).to_owned(),
        };
        let mut spellings = vec![import.to_owned()];
        if let Some(package) = self.language.packages.first() {
            spellings.push(format!("{import}.{}", self.language.extensions[0]));
            spellings.push(format!("{import}/{package}"));
        }
        let mut found = Vec::new();
        for spelling in &spellings {
            let Some(place) = paths::join(&base(&from.place), spelling) else { continue };
            let exact = paths::join(&base(&from.unit.source.path), spelling);
            for unit in self.units.iter().filter(|unit| is_spelled(spelling, &unit.source.path)) {
                let is_exact = exact.as_ref() == Some(&unit.source.path);
                if self.may_import(import, importer, unit, is_exact) {
                    let distance = paths::distance(&from.unit.source.path, &unit.source.path);
                    found.push(((!unit.is_supplied, !is_exact, distance), unit, place.clone()));
                }
            }
        }
        found.into_iter().min_by_key(|(rank, ..)| *rank).map(|(_, unit, place)| (unit, place))
    }

    /// A file named like a library stands for it only if it holds what the importer uses.
    fn may_import(
        &self,
        import: &str,
        importer: &Member,
        unit: &Arc<Unit>,
        is_exact: bool,
    ) -> bool {
        let is_used = || !unit.outline.defines.is_disjoint(&importer.unit.outline.mentions);
        if Arc::ptr_eq(unit, &importer.unit) {
            return false;
        }
        match self.language.id.as_str() {
            "python" if ADVICE.is_standard_module(import) => {
                unit.is_supplied
                    || is_exact && is_used() && !unit.outline.imports.iter().any(|it| it == import)
            }
            _ => true,
        }
    }

    /// Java and the linker find code by its name: the nearest file that defines a missing one.
    fn next_by_name(&self, members: &[Member]) -> Option<&Arc<Unit>> {
        let is_java = match self.language.id.as_str() {
            "java" => true,
            "c" | "cpp" => false,
            _ => return None,
        };
        let all = |names: fn(&Outline) -> &BTreeSet<String>| -> BTreeSet<&String> {
            members.iter().flat_map(|member| names(&member.unit.outline)).collect()
        };
        let mentioned = all(|it| &it.mentions);
        let taken = if is_java { all(|it| &it.defines) } else { all(|it| &it.symbols) };
        let main = &members[0].unit;
        let fits = |unit: &&Arc<Unit>| {
            let outline = &unit.outline;
            let own = if is_java { &outline.defines } else { &outline.symbols };
            let has_its_header = || {
                let stem = paths::stem(&unit.source.path);
                members.iter().any(|it| it.unit.is_header && paths::stem(&it.place) == stem)
            };
            !unit.is_header
                && (is_java || outline.start == Start::No)
                && (outline.defines.iter().any(|name| mentioned.contains(name))
                    || outline.has_errors && has_its_header())
                && own.iter().all(|name| !taken.contains(name))
                && members.iter().all(|member| !Arc::ptr_eq(&member.unit, unit))
        };
        self.units.iter().filter(fits).min_by_key(|unit| {
            let distance = paths::distance(&main.source.path, &unit.source.path);
            (!unit.is_supplied, distance, unit.source.path.len())
        })
    }
}

/// Whether a file can be the one that is spelled so: its name must fit, and for a file that
/// stands for its folder, the folder's too.
fn is_spelled(spelling: &str, path: &str) -> bool {
    let spelling = spelling.replace('\\', "/");
    let folder = |path| paths::name(paths::folder(path));
    let is_package = ["__init__", "mod", "index"].contains(&paths::stem(&spelling));
    let folder_fits = ["", ".", ".."].contains(&folder(&spelling))
        || folder(&spelling).eq_ignore_ascii_case(folder(path))
        || !is_package && paths::folder(path).is_empty() && !spelling.ends_with(".py");
    same_name(&spelling, path) && folder_fits
}
