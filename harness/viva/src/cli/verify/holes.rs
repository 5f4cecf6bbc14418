//! Prints the notes on wrong versions of the reference that still get full marks.

use indicatif::ProgressBar;
use viva_assignment::Assignment;
use viva_engine::verify::holes::{self, Hole, HoleReport};
use viva_sandbox::Machine;

use super::{GOOD, REMARK, print_row};

/// A teacher who closes these holes and verifies again sees the next ones.
const MAX_HOLES: usize = 8;
const MAX_VERSIONS_OF_A_HOLE: usize = 3;

/// Whatever happens here is only a note, even an error.
pub fn find_and_print(assignment: &Assignment, machine: &Machine) {
    let bar = ProgressBar::new(0);
    let found = holes::find(assignment, machine, &|versions| {
        bar.set_length(versions as u64);
        bar.inc(1);
    });
    bar.finish_and_clear();
    match found {
        Ok(Some(report)) => print(&report),
        Ok(None) => {}
        Err(error) => print_row(REMARK, "note", &format!("cannot try wrong versions: {error:#}")),
    }
}

fn print(report: &HoleReport) {
    report.remarks.iter().for_each(|remark| print_row(REMARK, "note", remark));
    for hole in report.holes.iter().take(MAX_HOLES) {
        print_row(REMARK, "note", &describe(hole));
    }
    let (caught, missed) = (report.caught, report.wrong_with_full_marks());
    let mut summary = match caught + missed {
        0 if report.probably_right == 0 => return,
        0 => "no small change of the reference made it wrong".to_owned(),
        wrong => format!("the cases catch {caught} of {wrong} wrong versions of the reference"),
    };
    if report.probably_right > 0 {
        let count = report.probably_right;
        let versions = if count == 1 { "version" } else { "versions" };
        summary +=
            &format!("\n{count} other {versions} gave no wrong answer on any input that I tried.");
    }
    if report.holes.len() > MAX_HOLES {
        summary += "\nMake the changes above and verify again, to see the rest.";
    }
    match missed {
        0 => print_row(GOOD, "ok", &summary),
        _ => print_row(REMARK, "note", &summary),
    }
}

fn describe(Hole { versions, remedy }: &Hole) -> String {
    let mut text = String::new();
    for (index, version) in versions.iter().take(MAX_VERSIONS_OF_A_HOLE).enumerate() {
        let place = format!("{}:{}", version.file, version.line);
        text += &match index {
            0 => format!("this change to {place} still gets full marks\n"),
            _ => format!("So does this change to {place}:\n"),
        };
        text += &format!("  - {}\n  + {}\n", version.before.trim(), version.after.trim());
        if index == 0 {
            text += &format!("{}\n", remedy.difference);
        }
    }
    if versions.len() > MAX_VERSIONS_OF_A_HOLE {
        text += &format!("There are {} such changes in all.\n", versions.len());
    }
    if remedy.is_unusual {
        text += "This input is unlike your own. Ignore it if the handout rules it out.\n";
    }
    format!("{text}{}\n  {}", remedy.instruction, remedy.toml.trim_end().replace('\n', "\n  "))
}
