//! Rebuilds viva when a bundled assignment changes, since the binary carries them.

fn main() {
    println!("cargo::rerun-if-changed=assignments");
}
