//! Nothing that has a receipt is lost: not by a kill, a restart, a backup or a full disk.

use std::process::Command;

use super::{RIGHT, START, Visitor, WRONG, course};
use crate::served::Served;
use crate::support::installed;
use crate::teacher::assert_contains;

#[test]
fn after_kills_every_receipt_has_its_files_and_its_result_and_a_backup_gives_the_same_gradebook() {
    if !installed("python3") {
        return;
    }
    let teacher = course();
    teacher.edit(
        "lab/assignment.toml",
        "manual = true",
        "case = [{ steps = [{ type = 0 }, { number = 0 }] }]",
    );
    let mut host = Served::start(&teacher, START);
    assert_contains(&teacher.refused(START), "already serves");
    let people = ["sam", "kim", "lee"].map(|it| Visitor::new(&teacher, it));
    let mut receipts = Vec::new();
    for round in 0..4 {
        for (number, person) in people.iter().enumerate() {
            let code = format!(
                "{}# {round} {number}\n",
                if (round + number) % 2 == 0 { RIGHT } else { WRONG }
            );
            receipts.push((person, person.at(&host).hand_in(&code), code));
        }
        drop(host);
        host = Served::start(&teacher, START);
    }
    let boss = Visitor::new(&teacher, "boss --role instructor");
    let before = boss.get("/staff/gradebook.csv").text;
    teacher.run("review out/hw1 --student sam --set style=1 --reason Untidy");
    teacher.run("backup out copy");
    for (person, receipt, code) in &receipts {
        let result = person.at(&host).result(*receipt);
        assert_eq!(
            (result["files"][0]["text"].as_str(), result["checks"][1]["score"] == 5),
            (Some(code.as_str()), code.starts_with(RIGHT))
        );
    }
    let gradebook = boss.get("/staff/gradebook.csv").text;
    assert_eq!(gradebook, before.replace("\"sam\",2,,2,10,20,", "\"sam\",1,,1,10,10,"));
    assert_ne!(gradebook, before);
    host.stop();

    std::fs::remove_dir_all(teacher.path("out")).unwrap();
    teacher.run("term term.toml --out copy");
    assert_eq!(teacher.read("copy/gradebook.csv"), gradebook);
    let host = Served::start(&teacher, &START.replace("out out", "out copy"));
    assert!(
        receipts.iter().all(|(person, receipt, _)| person.at(&host).result(*receipt).is_object())
    );
}

#[test]
fn a_full_disk_refuses_clearly_and_the_host_goes_on_once_there_is_room() {
    // The host gets a small file system that only it can see.
    let can_mount = Command::new("unshare")
        .args(["-rm", "mount", "-t", "tmpfs", "none", "/tmp"])
        .status()
        .is_ok_and(|it| it.success());
    if !can_mount || !installed("python3") {
        return eprintln!("left out: this system lets no test mount a file system of its own");
    }
    let teacher = course();
    std::fs::create_dir(teacher.path("out")).unwrap();
    let script = format!("mount -t tmpfs -o size=4m none out && exec \"$0\" {START}");
    let host = Served::of(
        &teacher,
        Command::new("unshare").args(["-rm", "sh", "-c", &script, env!("CARGO_BIN_EXE_viva")]),
    );
    let inside = |command: &[&str]| {
        let mut enter = Command::new("nsenter");
        enter
            .args(["--preserve-credentials", "-U", "-m", "-w", "-t", &host.id().to_string()])
            .args(command)
            .output()
            .unwrap()
    };
    let link =
        String::from_utf8(inside(&[env!("CARGO_BIN_EXE_viva"), "invite", "out", "sam"]).stdout)
            .unwrap();
    let sam = Visitor { link: link.trim().to_owned(), address: host.address.clone() };
    sam.result(sam.hand_in(WRONG));
    assert!(
        !inside(&["dd", "if=/dev/zero", "of=out/filler", "bs=4096", "count=2000"]).status.success()
    );
    let refused = sam.upload("main.py", RIGHT.as_bytes());
    assert!(refused.status == 507 && refused.text.contains("disk is full"), "{}", refused.text);
    assert_eq!([sam.get("/health").status, sam.get("/attempts/1").status], [503, 200]);
    inside(&["rm", "out/filler"]);
    assert_eq!((sam.hand_in(RIGHT), sam.get("/health").status), (2, 200));
}
