//! What the marking pages show, and whom they let in.

use super::{Marker, class};
use crate::browser::{ESCAPE, TAB};
use crate::served::{Served, send};
use crate::support::{checkout, installed, searching_viva};
use crate::teacher::{TeacherFolder, assert_contains};

#[test]
fn a_group_with_the_same_answer_is_marked_at_once_without_those_who_are_taken_out() {
    if !installed("chromedriver") {
        return;
    }
    let teacher = class(5, |number| {
        ["It  halves.", "it halves.\r\n", "It halves.", "Luck.", "It halves."][number].to_owned()
    });
    let pages = Served::start(&teacher, "review out --web");
    let ann = Marker::new(&pages, "ann");
    assert_eq!(ann.text("#groups a"), "4 students have the same answer");
    ann.keys("2f");
    assert_eq!(ann.keys(&format!("m{TAB} g")), "Gave this mark to 2 other students.");
    // The student who was taken out stays out when the group's mark changes.
    assert_eq!(ann.keys("p2\ng"), "Gave this mark to 2 other students.");
    ann.keys(&format!("p9{ESCAPE}q"));
    assert_eq!(ann.text("#students td:nth-child(3)"), "2 | 2 | ? | ? | 2");
    assert_contains(&ann.text("#checks tr:nth-child(2)"), "3 of 5 marked");
    ann.0.resize(390);
    assert_eq!(ann.0.value("document.documentElement.scrollWidth <= innerWidth"), true);
    // An item is added to the points that were typed, and they come back without it.
    assert_eq!(["1p2\n", "2", "2"].map(|keys| (ann.keys(keys), ann.points()).1), ["2", "1.5", "2"]);
    ann.keys("q2");
    assert_contains(&ann.keys("p9\nn"), "takes a number from 0 to 3");
    assert_eq!((ann.text("#bar h1"), ann.points()), ("s02".into(), "9".into()));
}

#[test]
fn one_key_accepts_a_repair_and_its_deduction_is_shared() {
    if !installed("chromedriver") || !installed("python3") {
        return;
    }
    let wrong = |name: &str| format!("{name} = int(input())\nprint({name} * 2 + 1)\n");
    let teacher =
        TeacherFolder::with(&[("a.py", wrong("x")), ("b.py", wrong("y")), ("c.py", wrong("z"))]);
    let rows: Vec<_> = (1..13).map(|n| format!("{{ n = {n}, twice = {} }}", 2 * n)).collect();
    let cases = format!(
        "table = [{}]\nsteps = [{{ type = '{{n}}' }}, {{ number = '{{twice}}' }}]",
        rows.join(",")
    );
    teacher.write("lab/assignment.toml", format!("format = 1\n[[check]]\nid = 'twice'\npoints = 10\nrule = 'Double it.'\n[[check.case]]\n{cases}"));
    searching_viva()
        .current_dir(teacher.path(""))
        .args(["grade", "lab", "class", "--out", "out"])
        .assert()
        .success();
    let pages = Served::start(&teacher, "review out --web");
    let ann = Marker::new(&pages, "ann");
    ann.keys("1");
    assert_eq!(
        (ann.keys("r"), ann.text("#total")),
        ("Accepted 1 repair.".into(), "9 of 10".into())
    );
    assert_eq!((ann.keys("u").is_empty(), ann.text("#total")), (false, "0 of 10".into()));
    // The deduction stays with a comment, and goes with the points that the repair gave.
    for (keys, total) in [("rcNearly.\n", "9 of 10"), ("x", "0 of 10"), ("rp6\n", "6 of 10")] {
        ann.keys(keys);
        assert_eq!(ann.text("#total"), total, "{keys}");
    }
    ann.keys("x");
    assert_eq!(ann.keys("R"), "Accepted 3 repairs.");
    ann.0.value("$('#repair [name=points]').select()");
    ann.0.press("#repair [name=points]", "");
    ann.keys("2.5\n");
    pages.stop();
    assert_eq!(teacher.scores("out"), ["a=7.5", "b=7.5", "c=7.5"]);

    teacher.write("class/a.py", "print(2 * int(input()))\n");
    teacher.run("grade lab class --out out");
    teacher.run("review out --student a --set twice=10 --reason Corrected");
    assert_eq!(teacher.scores("out"), ["a=10", "b=7.5", "c=7.5"]);
}

#[test]
fn documents_can_be_read_and_a_students_text_stays_text_and_names_can_be_hidden() {
    if !installed("chromedriver") {
        return;
    }
    const MARKUP: &str =
        "<img src=x onerror='document.title=`ran`'>\"></pre><script>document.title='ran'</script>";
    let teacher = class(1, |_| format!("By Samira Sample. {MARKUP}"));
    for name in ["pdflatex.pdf", "scan.pdf", "word-equation.docx"] {
        teacher.write(
            &format!("class/s00/{name}"),
            std::fs::read(checkout("fixtures/big-o/formats").join(name)).unwrap(),
        );
    }
    teacher.write("class/s00/photo.png", std::fs::read(checkout("docs/images/check.png")).unwrap());
    teacher.write(
        "class/s00/<b onclick=x>.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' onload='alert(1)'/>\0",
    );
    teacher.write("roster.csv", "id,name,section\ns00,Samira Sample,A\ns01,<i>Kim</i>,<B>\n");
    teacher.write("course.toml", "roster = 'roster.csv'");
    teacher.run("grade lab class --out out --course course.toml");
    let pages = Served::start(&teacher, "review out --web");
    let ann = Marker::new(&pages, "ann");
    assert_eq!(ann.text("#students tbody th"), "<i>Kim</i> (s01) | Samira Sample (s00)");
    ann.keys(&format!("2fc{MARKUP}\no{MARKUP}\ni1\n{MARKUP}\n1h"));
    ann.0.until("$('#work img').naturalWidth > 0");
    assert_eq!(
        ann.0.value("[$$('img').length, $$('script').length, $$('iframe').length]"),
        serde_json::json!([1, 1, 2])
    );
    assert_eq!(
        ann.text("#work figure").matches("O(").count().min(2),
        2,
        "the text of the PDF and the Word file"
    );
    assert_eq!(ann.0.complaints(), serde_json::json!([]));
    let types = ann.0.value("$$('#work figcaption a').map((it) => it.href)");
    let media_type = |link: &serde_json::Value| {
        send("GET", link.as_str().unwrap(), &[], b"").headers["content-type"]
            .to_str()
            .unwrap()
            .to_owned()
    };
    let types: Vec<_> = types.as_array().unwrap().iter().map(media_type).collect();
    assert_eq!(
        types,
        [
            "application/octet-stream",
            "application/pdf",
            "image/png",
            "application/pdf",
            "application/octet-stream"
        ]
    );

    ann.0.go(&format!("{}?names=hidden&section=A", pages.address));
    assert_eq!(ann.text("#students tbody th").matches("Student").count(), 1);
    ann.keys("2");
    let page = ann.0.value("location.href + document.documentElement.outerHTML").to_string();
    assert!(
        page.contains("By [name] [name]") && !page.contains("Samira") && !page.contains("s00"),
        "{page}"
    );

    pages.stop();
    ann.0.open(&teacher.path("out/report/students/s00.html"));
    ann.0.until("$('img').naturalWidth > 0 && $$('img').length == 1 && document.title != 'ran'");
    assert_eq!(
        (ann.text("figcaption a").matches("Open the original").count(), ann.text("#comments dd")),
        (5, format!("{MARKUP} (ann)").replace('`', ""))
    );
}

#[test]
fn the_pages_need_their_secret_and_refuse_other_sites() {
    let teacher = class(1, |_| String::new());
    let pages = Served::start(&teacher, "review out --web");
    let (origin, _) = pages.address.trim_end_matches('/').rsplit_once('/').unwrap();
    assert!(origin.starts_with("http://127.0.0.1:"));
    let work = send("GET", &format!("{}checks/style", pages.address), &[], b"").headers["location"]
        .to_str()
        .unwrap()
        .to_owned();
    let comment = |path: &str, headers: &[(&str, &str)]| {
        send("POST", &format!("{origin}{path}"), headers, b"action=comment&text=Hi").status
    };
    let without_secret = format!("/{}{}", "0".repeat(32), &work[33..]);
    assert_eq!([send("GET", origin, &[], b"").status, comment(&without_secret, &[])], [403, 403]);
    for header in [
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
        ("sec-fetch-site", "same-site"),
        ("host", "example.org"),
    ] {
        assert_eq!(comment(&work, &[header]), 403, "{header:?}");
    }
    assert!(!teacher.path("out/marks").exists());
    assert_eq!(comment(&work, &[("origin", origin)]), 200);
}
