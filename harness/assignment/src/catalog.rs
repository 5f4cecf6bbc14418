//! What is plugged into viva's core: the checkers and the bundled assignments.

use include_dir::Dir;

use crate::checker::{CheckerKind, Key, KeyPlace};

#[derive(Debug)]
pub struct Catalog {
    /// An assignment's checkers run in this order.
    pub checkers: &'static [CheckerKind],
    /// A folder with one folder for each bundled assignment.
    pub bundled: &'static Dir<'static>,
    /// Changes whenever a change to viva could change a verdict. It contains no `+`.
    pub version: &'static str,
}

impl Catalog {
    /// The names of the bundled assignments.
    pub fn bundled_names(&self) -> impl Iterator<Item = &'static str> {
        self.bundled.dirs().filter_map(|folder| folder.path().to_str())
    }

    /// The keys that checkers have in this place of `assignment.toml`.
    pub fn keys(&self, place: KeyPlace) -> impl Iterator<Item = &'static Key> {
        self.checkers.iter().flat_map(|kind| kind.keys).filter(move |key| key.place == place)
    }

    /// A catalog with these checkers and nothing else, for tests.
    pub const fn with_checkers(checkers: &'static [CheckerKind]) -> Catalog {
        static NOTHING: Dir = Dir::new("", &[]);
        Catalog { checkers, bundled: &NOTHING, version: "test" }
    }
}
