//! `viva doctor`: what this machine can run, and what it really protects.

use std::process::ExitCode;

use anyhow::Result;
use viva_languages::toolchain;
use viva_sandbox::Protection;

use super::FAILED;
use super::running::Running;

/// Show the toolchains, how turns are detected, and the protections that hold here
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  viva doctor\n\nThe exit status is 1 if a protection is missing."
)]
pub struct Doctor {}

impl Doctor {
    pub fn run(self) -> Result<ExitCode> {
        println!("Toolchains");
        for listing in toolchain::list() {
            let name = listing.name;
            match listing.found {
                Ok(tool) => {
                    row(true, name, &format!("{} at {}", tool.version_text(), tool.path.display()))
                }
                Err(_) if listing.optional => {}
                Err(missing) => {
                    row(false, name, &format!("install the package `{}`", missing.package))
                }
            }
        }
        let machine = Running::default().probe()?;
        println!("\nTurns");
        if machine.kernel_shows_reads() {
            row(true, "kernel", "the kernel tells when a program waits for input");
        } else {
            row(
                false,
                "kernel",
                "waits are guessed from quiet, which is slower: use Linux, with Yama's ptrace_scope at 0 or 1",
            );
        }
        println!("\nProtections, each just tried");
        for protection in Protection::ALL {
            match machine.protections().contains(&protection) {
                true => {
                    row(true, protection.name(), &format!("student code {}", protection.promise()))
                }
                false => row(false, protection.name(), protection.remedy()),
            }
        }
        let all_hold = machine.protections() == Protection::ALL;
        Ok(if all_hold { ExitCode::SUCCESS } else { ExitCode::from(FAILED) })
    }
}

fn row(holds: bool, name: &str, detail: &str) {
    println!("  {:8} {name:10} {detail}", if holds { "ok" } else { "MISSING" });
}
