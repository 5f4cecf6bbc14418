//! Finds the files that belong to one program, starting from its main file, and chooses their
//! paths in the copy. Unrelated files, such as last week's homework, are left out.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use viva_model::submission::{File, Submission, paths};

use super::settings::{BuildSettings, same_name};
use crate::language::Linking;
use crate::summary::{CanStart, FileSummary};
use crate::{Language, Source};

/// A source file with its summary.
#[derive(Debug)]
pub struct ParsedFile {
    pub source: Source,
    pub summary: FileSummary,
    pub is_supplied: bool,
    pub is_header: bool,
    pub(super) function_names: OnceLock<Vec<String>>,
    pub(super) callable_names: OnceLock<Vec<String>>,
}

/// A file of one program.
#[derive(Clone, Debug)]
pub struct Member {
    pub parsed: Arc<ParsedFile>,
    /// Its path in the copy, which is where the compiler will look for it.
    pub copy_path: String,
    /// Another file imports or includes it.
    pub is_imported: bool,
}

/// The parts of a path in the copy.
pub struct CopyPath {
    pub folder: String,
    pub stem: String,
    pub extension: String,
}

impl CopyPath {
    fn join(&self) -> String {
        let CopyPath { folder, stem, extension } = self;
        format!("{folder}/{stem}.{extension}").trim_start_matches('/').to_owned()
    }
}

/// All of the student's and the teacher's files in one language.
pub struct FilePool {
    pub language: &'static Language,
    pub files: Vec<Arc<ParsedFile>>,
}

impl FilePool {
    pub fn new(
        language: &'static Language,
        submission: &Submission,
        settings: &BuildSettings,
    ) -> FilePool {
        let parse = |file: &File, is_supplied| {
            let written_in = Language::of(file).map(|it| &it.id);
            let is_other_language = written_in.is_some_and(|id| language.also_uses.contains(id));
            let is_header = language.has_header(file);
            (written_in == Some(&language.id) || is_header || is_other_language).then(|| {
                let source = language.source(file);
                let mut summary = FileSummary::of(language, &source);
                if is_header || is_other_language && summary.can_start == CanStart::Yes {
                    summary.can_start = CanStart::No;
                    summary.defines.clear();
                }
                Arc::new(ParsedFile {
                    source,
                    summary,
                    is_supplied,
                    is_header,
                    function_names: OnceLock::new(),
                    callable_names: OnceLock::new(),
                })
            })
        };
        let mut files: Vec<_> = settings.supplied.iter().filter_map(|it| parse(it, true)).collect();
        let own = submission.files.iter().filter(|file| !settings.replaces(file));
        let mut own: Vec<_> = own.filter_map(|file| parse(file, false)).collect();
        let module = language.module();
        own.retain(|own| {
            !files.iter().any(|it| module.is_copy_of_supplied(&own.summary, &it.summary))
        });
        files.extend(own);
        FilePool { language, files }
    }

    /// The student's files.
    pub fn own(&self) -> impl Iterator<Item = &Arc<ParsedFile>> {
        self.files.iter().filter(|parsed| !parsed.is_supplied)
    }

    /// The files `roots`, in their order, followed by all files that they need.
    pub fn group(&self, roots: &[&Arc<ParsedFile>]) -> Vec<Member> {
        let mut members: Vec<Member> = Vec::new();
        for root in roots.iter().chain(&self.language.module().related_files(self, roots)) {
            let member = self.member(root, &members);
            members.push(member);
        }
        let mut scanned = 0;
        loop {
            while scanned < members.len() {
                self.add_imports(scanned, &mut members);
                scanned += 1;
            }
            match self.next_by_name(&members) {
                Some(parsed) => members.push(self.member(parsed, &members)),
                None => return members,
            }
        }
    }

    /// Nothing imports this file, so it can be renamed to a path that is safe for every tool.
    fn member(&self, parsed: &Arc<ParsedFile>, members: &[Member]) -> Member {
        let original = &parsed.source.path;
        let is_unsafe = |c: char| c.is_control() || ":\"%".contains(c);
        let mut path = CopyPath {
            folder: match members.first() {
                Some(main) if parsed.is_supplied => paths::folder(&main.copy_path).to_owned(),
                _ => paths::folder(original).replace(is_unsafe, "_"),
            },
            stem: safe_name(paths::stem(original)).chars().take(100).collect(),
            extension: self.language.extensions[0].clone(),
        };
        self.language.module().adjust_copy_path(self.language, &mut path, parsed, members.len());
        while members.iter().any(|other| other.copy_path == path.join()) {
            path.stem += "_";
        }
        Member { parsed: Arc::clone(parsed), copy_path: path.join(), is_imported: false }
    }

    fn add_imports(&self, index: usize, members: &mut Vec<Member>) {
        /// Files that import each other by ever longer paths would be copied without end.
        const MAX_MEMBERS: usize = 4_000;
        let importer = members[index].clone();
        for import in &importer.parsed.summary.imports {
            let Some((parsed, copy_path)) = self.resolve(import, &importer, &members[0]) else {
                continue;
            };
            let is_within_limits =
                members.len() < MAX_MEMBERS && copy_path.matches('/').count() < 32;
            if is_within_limits && members.iter().all(|member| member.copy_path != copy_path) {
                members.push(Member { parsed: Arc::clone(parsed), copy_path, is_imported: true });
            }
        }
    }

    /// The file that an import refers to, and where the compiler will look for it.
    fn resolve(
        &self,
        import: &str,
        importer: &Member,
        main: &Member,
    ) -> Option<(&Arc<ParsedFile>, String)> {
        if import.is_empty() {
            return None;
        }
        let module = self.language.module();
        let from = module.import_origin(import, importer, main)?;
        let base = |path| module.import_folder(path, importer);
        let mut spellings = vec![import.to_owned()];
        if let Some(package) = &self.language.package_file {
            spellings.push(format!("{import}.{}", self.language.extensions[0]));
            spellings.push(format!("{import}/{package}"));
        }
        let mut found = Vec::new();
        for spelling in &spellings {
            let Some(copy_path) = paths::join(base(&from.copy_path), spelling) else { continue };
            let exact = paths::join(base(&from.parsed.source.path), spelling);
            for parsed in
                self.files.iter().filter(|parsed| self.has_name(spelling, &parsed.source.path))
            {
                let is_exact = exact.as_ref() == Some(&parsed.source.path);
                if self.may_import(import, importer, parsed, is_exact) {
                    let distance = paths::distance(&from.parsed.source.path, &parsed.source.path);
                    found.push((
                        (!parsed.is_supplied, !is_exact, distance),
                        parsed,
                        copy_path.clone(),
                    ));
                }
            }
        }
        found
            .into_iter()
            .min_by_key(|(rank, ..)| *rank)
            .map(|(_, parsed, copy_path)| (parsed, copy_path))
    }

    /// A student's file that is named like a standard module replaces that module only if it
    /// defines something that the importer uses.
    fn may_import(
        &self,
        import: &str,
        importer: &Member,
        parsed: &Arc<ParsedFile>,
        is_exact: bool,
    ) -> bool {
        let is_used = || !parsed.summary.defines.is_disjoint(&importer.parsed.summary.mentions);
        if Arc::ptr_eq(parsed, &importer.parsed) {
            return false;
        }
        !self.language.is_standard_module(import)
            || parsed.is_supplied
            || is_exact && is_used() && !parsed.summary.imports.iter().any(|it| it == import)
    }

    /// Whether the file at `path` can be the one that an import spells this way. The file's name
    /// must match, and usually the name of its folder must match too.
    fn has_name(&self, spelling: &str, path: &str) -> bool {
        let spelling = spelling.replace('\\', "/");
        let folder = |path| paths::name(paths::folder(path));
        let mut package_files = Language::all().iter().flat_map(|it| &it.package_file);
        let needs_folder = self.language.strict_import_folders
            || package_files.any(|file| paths::stem(file) == paths::stem(&spelling));
        let folder_matches = ["", ".", ".."].contains(&folder(&spelling))
            || folder(&spelling).eq_ignore_ascii_case(folder(path))
            || !needs_folder && paths::folder(path).is_empty();
        same_name(&spelling, path) && folder_matches
    }

    /// The nearest file that defines a name which the program uses without importing it.
    fn next_by_name(&self, members: &[Member]) -> Option<&Arc<ParsedFile>> {
        let by_class = match self.language.linking {
            Linking::ImportsOnly => return None,
            Linking::ByClass => true,
            Linking::BySymbol => false,
        };
        let all = |names: fn(&FileSummary) -> &BTreeSet<String>| -> BTreeSet<&String> {
            members.iter().flat_map(|member| names(&member.parsed.summary)).collect()
        };
        let mentioned = all(|it| &it.mentions);
        let already_defined = if by_class { all(|it| &it.defines) } else { all(|it| &it.symbols) };
        let main = &members[0].parsed;
        let is_needed = |parsed: &&Arc<ParsedFile>| {
            let summary = &parsed.summary;
            let own = if by_class { &summary.defines } else { &summary.symbols };
            let has_its_header = || {
                let stem = paths::stem(&parsed.source.path);
                members.iter().any(|it| it.parsed.is_header && paths::stem(&it.copy_path) == stem)
            };
            // An operator is used without its name, but its file includes a header of the program.
            let has_operator = || {
                let is_member = |import: &String| {
                    members.iter().any(|it| same_name(import, &it.parsed.source.path))
                };
                own.iter().any(|it| it.contains("operator"))
                    && summary.imports.iter().any(is_member)
            };
            // Under a driver, the student's own `main` is not used.
            let is_unused_main =
                |name: &String| main.is_supplied && name.split('(').next() == Some("main");
            !parsed.is_header
                && (by_class
                    || summary.can_start == CanStart::No
                    || main.is_supplied && !parsed.is_supplied)
                && (summary
                    .defines
                    .iter()
                    .any(|name| mentioned.contains(name) && !is_unused_main(name))
                    || summary.has_errors && has_its_header()
                    || has_operator())
                && own.iter().all(|name| !already_defined.contains(name) || is_unused_main(name))
                && members.iter().all(|member| !Arc::ptr_eq(&member.parsed, parsed))
        };
        self.files.iter().filter(is_needed).min_by_key(|parsed| {
            let distance = paths::distance(&main.source.path, &parsed.source.path);
            (!parsed.is_supplied, distance, parsed.source.path.len())
        })
    }
}

/// Replaces every character other than an ASCII letter, a digit or `-` by `_`.
pub fn safe_name(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}
