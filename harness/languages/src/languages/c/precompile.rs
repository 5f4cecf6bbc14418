//! This crate's build script. It compiles `crash.c` and `host.c` once, so that grading does not
//! have to.

use std::path::Path;
use std::{env, fs};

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
    compile("crash")?;
    compile("host")
}

fn compile(name: &str) -> std::io::Result<()> {
    let source = format!("src/languages/c/{name}.c");
    println!("cargo::rerun-if-changed={source}");
    let variable = |name| env::var(name).expect("Cargo sets this variable");
    let object = Path::new(&variable("OUT_DIR")).join(format!("{name}.o"));
    // Both need glibc. A viva that is built without glibc may still grade on a machine that has
    // it, so it gets an empty object and compiles the source when it needs it.
    let is_compiled = variable("TARGET").ends_with("linux-gnu") && {
        let mut compiler = cc::Build::new().get_compiler().to_command();
        compiler.args(FLAGS).args(["-c", &source, "-o"]).arg(&object).status()?.success()
    };
    if is_compiled { Ok(()) } else { fs::write(object, []) }
}
