//! Students' ids, out of the names of their files.

use std::collections::{BTreeMap, BTreeSet};

use viva_model::dialogue::text::visible;

/// In bytes. A file's name may have 255, and an id gains a number and an extension.
const LONGEST: usize = 200;

/// A name made fit to be a file's: one part of a path, not hidden, with no control character.
pub fn safe_id(name: &str) -> String {
    let unfit = |c: char| {
        let text = c.to_string();
        c.is_control() || c == '/' || c == '\\' || visible(&text) != text
    };
    let mut id = name.replace(unfit, "_");
    if id.is_empty() || id.starts_with('.') {
        id.insert(0, '_');
    }
    while id.len() > LONGEST {
        id.pop();
    }
    id
}

/// A file's name without its extension, of which `.tar.gz` is one.
pub fn stem(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((rest, _)) => match rest.rsplit_once('.') {
            Some((stem, inner)) if inner.eq_ignore_ascii_case("tar") => stem,
            _ => rest,
        },
        None => name,
    }
}

/// An id for each pair of a stem and a full name. Stems that collide give way to the full
/// names, and those to numbers. Letter case does not tell ids apart, since on some disks it
/// does not tell files apart.
pub fn distinct(names: &[(&str, &str)]) -> Vec<String> {
    let mut uses = BTreeMap::<_, usize>::new();
    for (stem, _) in names {
        *uses.entry(safe_id(stem).to_lowercase()).or_default() += 1;
    }
    let alone = |stem: &str| uses[&safe_id(stem).to_lowercase()] == 1;
    let mut taken: BTreeSet<_> =
        uses.iter().filter(|(_, uses)| **uses == 1).map(|(id, _)| id.clone()).collect();
    let id = |&(stem, name): &(&str, &str)| {
        if alone(stem) {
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
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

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

    #[test]
    fn any_names_give_distinct_ids_that_are_fit_for_files() {
        let long = "é".repeat(90);
        let pieces = ["a", "A", ".", ".c", "/", "\x1b", "\n", "-2", "_", "\u{202e}", &long];
        let mut chance = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..300 {
            let mut piece = || pieces[chance.next_u32() as usize % pieces.len()];
            let names: Vec<_> = (0..12).map(|_| [piece(), piece(), piece()].concat()).collect();
            let ids = ids(&names.iter().map(String::as_str).collect::<Vec<_>>());
            let unique: BTreeSet<_> = ids.iter().map(|id| id.to_lowercase()).collect();
            assert_eq!(unique.len(), names.len(), "{names:?}");
            for id in ids {
                assert!(id.len() < 240 && !id.starts_with('.'), "{id:?}");
                assert!(!id.contains(['/', '\n']) && visible(&id) == id, "{id:?}");
            }
        }
    }
}
