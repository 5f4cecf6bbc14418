//! The list of languages.
//!
//! To add a language:
//!
//! 1. Make a folder here. `javascript/` is a short example. It needs a `language.toml` (see
//!    [`Language`](crate::Language)) and a type that implements [`LanguageModule`].
//! 2. Add its tree-sitter grammar to this crate's `Cargo.toml`.
//! 3. Declare the module below, and add its type to the end of [`MODULES`].
//!
//! The tests in this file then check its data files and its table of node kinds.

mod c;
mod go;
mod java;
mod javascript;
mod python;
mod rust;

use crate::module::LanguageModule;

/// Messages and `viva doctor` list the languages in this order.
pub const MODULES: &[&dyn LanguageModule] = &[
    &java::Java,
    &python::Python,
    &c::CFamily::C,
    &c::CFamily::Cpp,
    &rust::Rust,
    &javascript::JavaScript,
    &go::Go,
];

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use crate::Language;

    #[test]
    fn no_two_languages_share_an_id_or_an_extension() {
        let (mut ids, mut extensions) = (HashSet::new(), HashSet::new());
        for language in Language::all() {
            assert!(ids.insert(&language.id), "{}", language.id);
            assert!(!language.extensions.is_empty(), "{}", language.id);
            assert!(language.extensions.iter().all(|it| extensions.insert(it)), "{}", language.id);
        }
    }

    /// Patterns are compiled on first use, so a typing error would otherwise go unnoticed.
    #[test]
    fn every_pattern_is_valid_and_has_the_groups_that_viva_reads() {
        for language in Language::all() {
            let groups: Vec<_> = language.error.regex().capture_names().flatten().collect();
            assert!(groups.contains(&"file") && groups.contains(&"line"), "{}", language.id);
            let patterns = [&language.crash, &language.frame, &language.out_of_memory]
                .into_iter()
                .chain(language.rewrites.iter().map(|it| &it.pattern))
                .chain(language.features.iter().map(|it| &it.pattern))
                .chain(language.advice().patterns());
            for pattern in patterns {
                assert!(!pattern.regex().is_match(""), "{}: {pattern:?}", language.id);
            }
        }
    }

    #[test]
    fn every_listed_node_kind_exists_in_the_grammar() {
        for language in Language::all() {
            let grammar = language.module().grammar();
            for kind in language.module().syntax().node_kinds() {
                assert_ne!(grammar.id_for_node_kind(kind, true), 0, "{}: {kind}", language.id);
            }
        }
    }
}
