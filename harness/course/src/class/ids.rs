//! Derives students' ids from the names of their files.

use std::collections::{BTreeMap, BTreeSet};

use viva_model::dialogue::text::visible;

/// A file name may have 255 bytes, and viva may add a number and an extension to an id.
const MAX_ID_BYTES: usize = 200;

/// Makes a name safe to use as a file name: not hidden, and without slashes or control characters.
pub fn safe_id(name: &str) -> String {
    let is_unsafe = |c: char| {
        let text = c.to_string();
        c.is_control() || c == '/' || c == '\\' || visible(&text) != text
    };
    let mut id = name.replace(is_unsafe, "_");
    if id.is_empty() || id.starts_with('.') {
        id.insert(0, '_');
    }
    while id.len() > MAX_ID_BYTES {
        id.pop();
    }
    id
}

/// Returns a file name without its extension. `.tar.gz` counts as one extension.
pub fn stem(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((rest, _)) => match rest.rsplit_once('.') {
            Some((stem, inner)) if inner.eq_ignore_ascii_case("tar") => stem,
            _ => rest,
        },
        None => name,
    }
}

/// Returns a unique id for each pair of a stem and a full name. If stems collide, the full names
/// are used, and if those collide too, a number is added. Ids that differ only in letter case
/// collide, because some file systems ignore case.
pub fn distinct(names: &[(&str, &str)]) -> Vec<String> {
    let mut uses = BTreeMap::<_, usize>::new();
    for (stem, _) in names {
        *uses.entry(safe_id(stem).to_lowercase()).or_default() += 1;
    }
    let is_unique = |stem: &str| uses[&safe_id(stem).to_lowercase()] == 1;
    let mut taken: BTreeSet<_> =
        uses.iter().filter(|(_, uses)| **uses == 1).map(|(id, _)| id.clone()).collect();
    let id = |&(stem, name): &(&str, &str)| {
        if is_unique(stem) {
            return safe_id(stem);
        }
        let full = safe_id(name);
        let numbered = (2..).map(|number| format!("{full}-{number}"));
        let mut choices = std::iter::once(full.clone()).chain(numbered);
        choices.find(|id| taken.insert(id.to_lowercase())).expect("numbers never run out")
    };
    names.iter().map(id).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn ids(names: &[&str]) -> Vec<String> {
        distinct(&names.iter().map(|&name| (stem(name), name)).collect::<Vec<_>>())
    }

    #[test]
    fn an_id_is_the_name_without_its_extension() {
        assert_eq!(ids(&["a.b.py", "c.TAR.gz", "d", "é f.c"]), ["a.b", "c", "d", "é f"]);
    }

    #[test]
    fn ids_that_collide_keep_their_extensions() {
        assert_eq!(ids(&["Sam.c", "sam.c", "sam.py"]), ["Sam.c", "sam.c-2", "sam.py"]);
        assert_eq!(ids(&["a.c", "a.c.zip", "a.py"]), ["a.c-2", "a.c", "a.py"]);
    }

    fn awkward_name() -> impl Strategy<Value = String> {
        let long = "é".repeat(90);
        let pieces = ["a", "A", ".", ".c", "/", "\x1b", "\n", "-2", "_", "\u{202e}", &long];
        let piece = select(pieces.map(str::to_owned).to_vec());
        prop::collection::vec(piece, 1..=3).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 300,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_names_give_distinct_ids_that_are_safe_file_names(
            names in prop::collection::vec(awkward_name(), 1..24)
        ) {
            let ids = ids(&names.iter().map(String::as_str).collect::<Vec<_>>());
            let unique: BTreeSet<_> = ids.iter().map(|id| id.to_lowercase()).collect();
            prop_assert_eq!(unique.len(), names.len());
            for id in ids {
                prop_assert!(id.len() < 240 && !id.starts_with('.'), "{id:?}");
                prop_assert!(!id.contains(['/', '\n']) && visible(&id) == id, "{id:?}");
            }
        }
    }
}
