//! Sorts the files of a program into packages, and finds the package that an import means.
//!
//! An import is matched to a folder by the end of its path. So a program also builds if its `go.mod`
//! was not handed in, or if its folders were lost on the way.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use viva_model::submission::paths;

use super::manifest::Manifest;
use super::standard_library;
use crate::build::group::{Member, ParsedFile};
use crate::build::job::BuildJob;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PackageId<'a> {
    is_own: bool,
    folder: &'a str,
    name: &'a str,
}

impl<'a> PackageId<'a> {
    pub fn of(file: &'a ParsedFile) -> Self {
        let folder = paths::folder(&file.source.path);
        PackageId { is_own: !file.is_supplied, folder, name: &file.summary.package }
    }
}

/// The package among `files` that an import means, unless it means a standard one.
pub fn resolve<'a>(
    import: &str,
    importer: &ParsedFile,
    files: impl Iterator<Item = &'a ParsedFile>,
) -> Option<PackageId<'a>> {
    let from = &importer.source.path;
    let rank = |file: &'a ParsedFile| {
        let id = PackageId::of(file);
        let parts = import.rsplit('/').zip(id.folder.rsplit('/'));
        let shared = parts.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
        let is_named = id.name == paths::name(import);
        // The package at the top of a module need not be named like the module.
        let may_be_top = importer.summary.mentions.contains(id.name)
            && paths::within(id.folder, from).is_some()
            && importer.summary.imports.iter().all(|it| paths::name(it) != id.name);
        let fits = (shared > 0 || is_named || may_be_top) && id != PackageId::of(importer);
        let distance = paths::distance(from, &file.source.path);
        fits.then_some((Reverse(shared), !is_named, id.is_own, distance, id))
    };
    let best = files.filter(|it| it.summary.package != "main").filter_map(rank).min()?;
    (!standard_library::is_installed(import)).then_some(best.4)
}

/// What the compiler is given in one run.
pub struct Package<'a> {
    /// The path by which the compiler and the linker know it.
    pub path: String,
    pub members: Vec<&'a Member>,
    /// For each import of another package of the program, that package's `path`.
    pub imports: BTreeMap<&'a str, String>,
}

/// Each package comes after those that it imports, and the main package comes last.
pub fn in_build_order<'a>(job: &'a BuildJob) -> Vec<Package<'a>> {
    let members = &job.copy.members;
    let manifest = Manifest::of(job);
    let imports_of = |member: &'a Member| {
        let found = member.parsed.summary.imports.iter().filter_map(|import| {
            let id = resolve(import, &member.parsed, members.iter().map(|it| &*it.parsed))?;
            let is_local = id.folder.ends_with(import) || !id.is_own || !manifest.downloads(import);
            is_local.then_some((import.as_str(), id))
        });
        found.collect::<Vec<_>>()
    };
    let imports: Vec<_> = members.iter().map(imports_of).collect();
    let first = PackageId::of(&members[0].parsed);
    // A library may have packages that nothing imports.
    let is_library = job.settings.as_library && job.settings.functions.is_empty();
    let mut paths = BTreeMap::new();
    let separate = members.iter().filter(|it| is_library && !it.parsed.is_supplied);
    let separate = separate.map(|it| PackageId::of(&it.parsed)).filter(|id| *id != first);
    for id in imports.iter().flatten().map(|it| it.1).chain(separate) {
        let path = format!("package{}/{}", paths.len(), id.name);
        paths.entry(id).or_insert(path);
    }
    let mut unsorted: BTreeMap<&str, Package> = BTreeMap::new();
    let empty = |path: &str| Package { path: path.into(), members: vec![], imports: [].into() };
    for (member, imports) in members.iter().zip(imports) {
        let path = paths.get(&PackageId::of(&member.parsed)).map_or("main", String::as_str);
        let package = unsorted.entry(path).or_insert_with(|| empty(path));
        package.members.push(member);
        package.imports.extend(imports.into_iter().map(|(it, id)| (it, paths[&id].clone())));
    }
    let main = unsorted.remove("main").unwrap_or_else(|| empty("main"));
    let mut sorted = Vec::new();
    // If packages import each other, the compiler reports the import that it cannot find.
    while let Some(&any) = unsorted.keys().next() {
        let is_ready = |it: &Package| it.imports.values().all(|it| !unsorted.contains_key(&**it));
        let next = unsorted.iter().find(|(_, it)| is_ready(it)).map_or(any, |(path, _)| *path);
        sorted.extend(unsorted.remove(next));
    }
    sorted.push(main);
    sorted
}
