//! Rescores 1,000 students after a change of weights and of policy, and sets the time against
//! the floor: reading every file of the output folder and writing it again.
//!
//!     cargo bench --bench rescore

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use viva_app::StoredFindings;

const STUDENTS: usize = 1000;
const ROUNDS: usize = 5;
const RUBRIC: &str = include_str!("../../../assignments/magic/assignment.toml");
/// It fails a check, so each result carries evidence as well as source.
const PROGRAM: &str = include_str!("../../../examples/amendment/submissions/sam.c");
const COURSE: &str = "roster = 'roster.csv'\ntimes = 'roster.csv'\ntime_zone = 'America/New_York'\n\
    deadline = 2012-02-06 12:00\namendment = [{ check = 'wrapping', announced = 2012-02-04 }]\n";

fn main() -> Result<()> {
    let week = tempfile::tempdir()?;
    let week = week.path();
    make_class(week)?;
    let (mut rescoring, mut floor) = (Vec::new(), Vec::new());
    for round in 1..=ROUNDS {
        let rubric = RUBRIC.replacen("points = 3", &format!("points = {}", 3 + round), 1);
        fs::write(week.join("magic/assignment.toml"), rubric)?;
        fs::write(week.join("course.toml"), format!("{COURSE}late.points_per_day = 0.{round}"))?;
        let start = Instant::now();
        let printed = viva(week, "rescore out --course course.toml")?;
        rescoring.push(start.elapsed());
        ensure!(printed.starts_with(&format!("Changes for {STUDENTS} students")), "{printed}");
        floor.push(rewrite(&week.join("out"))?);
    }
    let (rescoring, floor) = (median("rescore", rescoring), median("floor", floor));
    println!("ratio    {:.1}", rescoring.as_secs_f64() / floor.as_secs_f64());
    Ok(())
}

/// Grades one student, and gives everyone a copy of those findings.
fn make_class(week: &Path) -> Result<()> {
    fs::create_dir(week.join("magic"))?;
    fs::create_dir(week.join("class"))?;
    fs::write(week.join("magic/assignment.toml"), RUBRIC)?;
    fs::write(week.join("class/s0.c"), PROGRAM)?;
    viva(week, "grade ./magic class --out out")?;
    let stored = fs::read_to_string(week.join("out/.viva/findings/s0.jsonl"))?;
    let findings = serde_json::from_str(stored.lines().nth(1).unwrap_or_default())?;
    let mut roster = "login,name,handed in\n".to_owned();
    for n in 0..STUDENTS {
        let copy = StoredFindings::new(&format!("s{n}"), &findings)?;
        fs::write(week.join(format!("out/.viva/findings/s{n}.jsonl")), copy.bytes())?;
        roster += &format!("s{n},No{n} Sample,2012-02-0{} 10:00\n", 2 + n % 7);
    }
    fs::write(week.join("roster.csv"), roster)?;
    let mut manifest: Value = serde_json::from_slice(&fs::read(week.join("out/viva.json"))?)?;
    manifest["entries"] = (0..STUDENTS).map(|n| json!({ "id": format!("s{n}") })).collect();
    fs::write(week.join("out/viva.json"), manifest.to_string())?;
    viva(week, "rescore out").map(drop)
}

fn viva(week: &Path, command: &str) -> Result<String> {
    let mut viva = Command::new(env!("CARGO_BIN_EXE_viva"));
    let output = viva.current_dir(week).args(command.split(' ')).output()?;
    ensure!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn rewrite(folder: &Path) -> Result<Duration> {
    let files = walkdir::WalkDir::new(folder).into_iter().collect::<Result<Vec<_>, _>>()?;
    let (start, draft) = (Instant::now(), folder.join("draft"));
    for file in files.iter().filter(|file| file.file_type().is_file()) {
        fs::write(&draft, fs::read(file.path())?)?;
        fs::rename(&draft, file.path())?;
    }
    Ok(start.elapsed())
}

fn median(name: &str, mut times: Vec<Duration>) -> Duration {
    times.sort();
    let (least, median, most) = (times[0], times[ROUNDS / 2], times[ROUNDS - 1]);
    println!("{name:8} {median:.2?} (from {least:.2?} to {most:.2?})");
    median
}
