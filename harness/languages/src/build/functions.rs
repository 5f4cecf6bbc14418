//! Finds the files of a submission that define the functions which the assignment calls.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use viva_model::call::plain_name;

use super::BuildSettings;
use super::group::{FilePool, ParsedFile};
use crate::summary::CanStart;
use crate::{Pattern, syntax};

/// A name that is called or defined as a function, and is not a method of something else.
static CALLED: Pattern = Pattern::new(r"(?:^|[^.\w])(\w+)\s*\(");

impl ParsedFile {
    /// The functions and methods that it defines.
    pub fn function_names(&self) -> &[String] {
        self.function_names.get_or_init(|| syntax::function_names(&self.source))
    }

    /// Every name that may be something to call, even if viva cannot parse its definition.
    pub fn callable_names(&self) -> &[String] {
        self.callable_names.get_or_init(|| {
            let code = syntax::without_comments(&self.source);
            let called = CALLED.regex().captures_iter(&code).map(|found| found[1].to_owned());
            called.chain(self.summary.defines.iter().cloned()).collect()
        })
    }

    /// Those of the assignment's functions that it seems to define.
    fn wanted(&self, settings: &BuildSettings) -> BTreeSet<String> {
        let unparsed = if self.summary.has_errors { self.callable_names() } else { &[] };
        let names = self.function_names().iter().chain(&self.summary.defines).chain(unparsed);
        let names: BTreeSet<_> = names.map(|name| plain_name(name)).collect();
        settings.functions.iter().map(|it| plain_name(it)).filter(|it| names.contains(it)).collect()
    }
}

/// The files that define some of the functions, with the one that defines most first. If there are
/// none, it gives the longest file, so that the student is told what is missing.
pub fn defining_files<'a>(
    pool: &'a FilePool,
    settings: &BuildSettings,
) -> Vec<&'a Arc<ParsedFile>> {
    let mut files: Vec<_> = pool.own().filter(|it| !it.source.text.trim().is_empty()).collect();
    // A header is compiled with the file that has its methods, if there is one.
    let rank = |it: &ParsedFile| (!it.is_header, it.wanted(settings).len(), it.source.text.len());
    files.sort_by_cached_key(|it| (it.wanted(settings).is_empty(), Reverse(rank(it))));
    let defining = files.iter().filter(|it| !it.wanted(settings).is_empty()).count();
    files.truncate(defining.max(1));
    files
}

/// Adds the files that define the functions which the program of `roots` lacks.
pub fn add_missing<'a>(
    pool: &'a FilePool,
    roots: &mut Vec<&'a Arc<ParsedFile>>,
    settings: &BuildSettings,
) {
    if settings.functions.is_empty() {
        return;
    }
    for file in defining_files(pool, settings) {
        let members = pool.group(roots);
        let found: BTreeSet<_> = members.iter().flat_map(|it| it.parsed.wanted(settings)).collect();
        let can_join = settings.as_library || file.summary.can_start != CanStart::Yes;
        if can_join
            && file.wanted(settings).is_disjoint(&found)
            && !file.wanted(settings).is_empty()
        {
            roots.push(file);
        }
    }
}
