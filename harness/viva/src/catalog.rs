//! Registers the checkers and the bundled assignments. A new checker needs one line here.

use include_dir::{Dir, include_dir};
use viva_assignment::Catalog;

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/assignments");

pub static CATALOG: Catalog = Catalog {
    checkers: &[
        viva_checkers::judge::KIND,
        viva_checkers::suite::KIND,
        viva_magic::KIND,
        viva_guess::KIND,
        viva_go_fish::KIND,
        viva_big_o::KIND,
        viva_checkers::credits::KIND,
        viva_checkers::cases::KIND,
        viva_checkers::source::KIND,
        viva_checkers::style::KIND,
        viva_checkers::manual::KIND,
        viva_checkers::memory::KIND,
    ],
    bundled: &BUNDLED,
    // `build.rs` computes the digest.
    version: concat!(env!("CARGO_PKG_VERSION"), "-", env!("VIVA_JUDGING_DIGEST")),
};
