//! This crate's build script. It compiles `crash.c` once, so that grading does not have to.

use std::path::Path;
use std::{env, fs};

const SOURCE: &str = "src/languages/c/crash.c";

/// These come last and override `CFLAGS`, because any compiler must be able to link the object.
const FLAGS: [&str; 8] = [
    "-O0",
    "-g0",
    "-fPIC",
    "-fno-lto",
    "-fno-sanitize=all",
    "-fno-data-sections",
    "-fno-stack-protector",
    "-fasynchronous-unwind-tables",
];

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed={SOURCE}");
    let variable = |name| env::var(name).expect("Cargo sets this variable");
    let object = Path::new(&variable("OUT_DIR")).join("crash.o");
    // The handler needs glibc. A viva that is built without glibc may still grade on a machine
    // that has it, so it gets an empty object and compiles the handler with each program.
    let is_compiled = variable("TARGET").ends_with("linux-gnu") && {
        let mut compiler = cc::Build::new().get_compiler().to_command();
        compiler.args(FLAGS).args(["-c", SOURCE, "-o"]).arg(&object).status()?.success()
    };
    if is_compiled { Ok(()) } else { fs::write(object, []) }
}
