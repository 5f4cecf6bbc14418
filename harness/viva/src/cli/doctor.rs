//! `viva doctor`: what this machine can run, and which protections work on it.

use std::process::ExitCode;

use anyhow::Result;
use viva_languages::toolchain;
use viva_sandbox::Protection;

use super::FAILED;
use super::run_options::RunOptions;

/// Show the toolchains, how turns are detected, and the protections that work here
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  viva doctor\n\nThe exit status is 1 if a protection is missing."
)]
pub struct Doctor {}

impl Doctor {
    pub fn run(self) -> Result<ExitCode> {
        outln!("Toolchains");
        for listing in toolchain::list() {
            let name = listing.name;
            match listing.found {
                Ok(tool) => print_row(
                    true,
                    name,
                    &format!("{} at {}", tool.version_text(), tool.path.display()),
                ),
                Err(_) if listing.optional => {}
                Err(missing) => {
                    print_row(false, name, &format!("install the package `{}`", missing.package))
                }
            }
        }
        let machine = RunOptions::default().probe()?;
        outln!("\nTurns");
        if machine.kernel_shows_reads() {
            print_row(true, "kernel", "the kernel tells when a program waits for input");
        } else {
            print_row(
                false,
                "kernel",
                "viva assumes that a silent program waits for input, which is slower: use Linux, with Yama's ptrace_scope at 0 or 1",
            );
        }
        outln!("\nProtections, each just tried");
        for protection in Protection::ALL {
            match machine.protections().contains(&protection) {
                true => print_row(
                    true,
                    protection.name(),
                    &format!("student code {}", protection.promise()),
                ),
                false => print_row(false, protection.name(), protection.remedy()),
            }
        }
        outln!("\nExtras, which grading can do without");
        let extras = [
            (
                "broker",
                machine.has_brokers(),
                "programs have their own /tmp, and sanitizers and valgrind work",
            ),
            (
                "cgroup",
                machine.has_cgroups(),
                "the kernel caps memory and processes between viva's measurements",
            ),
        ];
        for (name, works, detail) in extras {
            outln!("  {:8} {name:10} {detail}", if works { "ok" } else { "absent" });
        }
        let all_work = machine.protections() == Protection::ALL;
        Ok(if all_work { ExitCode::SUCCESS } else { ExitCode::from(FAILED) })
    }
}

fn print_row(is_ok: bool, name: &str, detail: &str) {
    outln!("  {:8} {name:10} {detail}", if is_ok { "ok" } else { "MISSING" });
}
