//! A course in a real browser, from the first hand-in to the gradebook.

use std::io::{BufRead, Read};

use serde_json::json;

use super::{RIGHT, START, Visitor, course};
use crate::browser::{Browser, ENTER, TAB};
use crate::served::Served;
use crate::support::installed;
use crate::teacher::{TeacherFolder, assert_contains};

fn signed_in(visitor: &Visitor) -> Browser {
    let browser = Browser::start();
    browser.go(&visitor.link);
    browser.until("$('nav.site') && !location.hash");
    browser
}

/// Tabs to an element, and presses Enter on it.
#[track_caller]
fn choose(browser: &Browser, css: &str, text: &str) {
    let is_there = format!(
        "document.activeElement.matches({css:?}) && document.activeElement.textContent.includes({text:?})"
    );
    browser.until(&format!("document.readyState == 'complete' && $$({css:?}).some((it) => it.textContent.includes({text:?}))"));
    (0..40)
        .find(|_| browser.value(&is_there) == true || (browser.keys(&TAB.to_string()), false).1)
        .expect(text);
    browser.keys(&ENTER.to_string());
}

#[track_caller]
fn assert_fits_a_dark_phone(browser: &Browser) {
    let seen = browser.value("[document.documentElement.scrollWidth <= innerWidth, getComputedStyle(document.body).backgroundColor]");
    assert_eq!(seen, json!([true, "rgb(18, 20, 24)"]));
}

#[test]
fn a_student_fails_and_fixes_it_and_an_assistant_marks_it_and_a_regrade_reaches_the_gradebook() {
    if !installed("chromedriver") || !installed("python3") {
        return;
    }
    let teacher = course();
    let host = Served::start(&teacher, START);
    let [sam, ann, boss] = ["sam@example.edu", "ann --role assistant", "boss --role instructor"]
        .map(|it| Visitor::new(&teacher, it));
    let student = signed_in(&sam);
    student.resize(390);
    student.devtools(
        "Emulation.setEmulatedMedia",
        json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}),
    );
    assert_eq!(student.texts("h2"), ["hw1"]);
    assert_fits_a_dark_phone(&student);
    choose(&student, "h2 a", "hw1");
    student.until("$('.handout h2')?.textContent == 'Doubling'");
    student.choose_file("[type=file]", &teacher.path("class/wrong.py"));
    choose(&student, "button", "Hand in");
    student.until("$('#check-small') && !$('#progress')");
    assert_contains(&student.texts("#check-small .message")[0], "63");
    assert_eq!(student.texts(".checks .status"), ["passed", "failed", "hidden", "review"]);
    assert_fits_a_dark_phone(&student);

    choose(&student, "a", "Hand in again");
    choose(&student, "summary", "paste");
    student.keys(&format!("{TAB}main.py{TAB}{}{TAB}{ENTER}", RIGHT.trim()));
    student.until("$('.total b')?.textContent == '5' && !$('#progress')");
    choose(&student, "h1 a", "hw1");
    student.until(
        "$$('#attempts li').map((it) => it.textContent.includes('counts')).join() == 'true,false'",
    );
    assert_fits_a_dark_phone(&student);

    let assistant = signed_in(&ann);
    choose(&assistant, "main a", "hw1");
    choose(&assistant, "a", "Mark the class");
    assistant.until("$('#checks') && document.readyState == 'complete'");
    assistant.keys(&format!("31l1{ENTER}Name the <b>number</b>.{ENTER}"));
    assistant.until("$('#total').textContent == '9 of 10' && $('.line-comment')");
    assert!(!sam.get("/assignments/hw1/grade").text.contains("Name the"));

    let instructor = signed_in(&boss);
    choose(&instructor, "main a", "hw1");
    instructor.value("window.confirm = (question) => question.includes('deadline has not passed')");
    choose(&instructor, "button", "Release");
    instructor.until("$('#release button').value == 'no'");
    choose(&student, "nav a", "Sample 101");
    choose(&student, "a", "released");
    student.until("$('.total b')?.textContent == '9'");
    assert_eq!(student.texts(".line-comment"), ["ann Name the <b>number</b>."]);
    assert!(!student.value("document.documentElement.outerHTML").to_string().contains("80808"));
    assert_fits_a_dark_phone(&student);
    student.press("select", &format!("st{TAB}It has <no> names.{TAB}{ENTER}"));
    student.until("$('#regrades .review')");

    assistant.go(&format!("{}/staff/regrades", host.address));
    assert_eq!(assistant.texts(".written"), ["It has <no> names."]);
    choose(&assistant, "a", "change the mark");
    assistant.until("$('#total') && document.readyState == 'complete'");
    assistant.keys("f");
    assistant.until("$('#total').textContent == '10 of 10'");
    assistant.go(&format!("{}/staff/regrades", host.address));
    assistant.press("textarea", &format!("You are right.{TAB}{ENTER}"));
    assistant.until("!$('textarea')");
    student.go(&format!("{}/assignments/hw1/grade", host.address));
    student.until("$('.total b').textContent == '10' && $('#regrades').textContent.includes('ann: You are right.')");

    assert_contains(&boss.get("/staff/gradebook.csv").text, "\"sam\",10,,10,10,100,");
    assert_contains(&boss.get("/staff/history").text, "<b>boss</b> released the grades of hw1");
    for browser in [&student, &assistant, &instructor] {
        assert_eq!(browser.complaints(), json!([]));
    }
    let files = walkdir::WalkDir::new(teacher.path(""))
        .into_iter()
        .flatten()
        .filter_map(|it| std::fs::read(it.path()).ok());
    let stored: String = files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect();
    assert!(
        [sam, ann, boss].iter().all(|it| !stored.contains(it.secret())),
        "a secret is in the log or the records"
    );
}

#[test]
fn an_uploaded_page_or_picture_runs_no_script_in_a_markers_browser() {
    if !installed("chromedriver") || !installed("python3") {
        return;
    }
    let teacher = course();
    let _host = Served::start(&teacher, START);
    let [sam, ann] = ["sam", "ann --role assistant"].map(|it| Visitor::new(&teacher, it));
    let script = "<script>localStorage.ran = 1</script>";
    teacher.write("work/main.py", format!("print({script:?})\n"));
    teacher.write("work/page.html", script);
    teacher.write("work/binary.html", format!("{script}\0"));
    teacher.write(
        "work/picture.svg",
        format!("<svg xmlns='http://www.w3.org/2000/svg'>{script}</svg><!-- \0 -->"),
    );
    teacher.write("work/picture.gif", format!("GIF89a{script}"));
    teacher.write("work/paper.pdf", format!("%PDF-1.4{script}"));
    teacher.viva(&format!("submit --link {} hw1 work", sam.link)).assert().code(1);
    let marker = signed_in(&ann);
    marker.devtools("Browser.setDownloadBehavior", json!({"behavior": "deny"}));
    marker.go(&format!("{}/staff/assignments/hw1/marking/checks/style", ann.address));
    assert_eq!(marker.texts("#work pre").iter().filter(|it| it.contains(script)).count(), 2);
    let links = marker.value("$$('#work figcaption a').map((it) => it.href)");
    assert_eq!(links.as_array().unwrap().len(), 4);
    for link in links
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it.as_str().unwrap())
        .chain([&*format!("{}/staff/students/sam/attempts/1", ann.address)])
    {
        marker.go(link);
    }
    assert_eq!(marker.value("[document.title, localStorage.ran]"), json!(["Receipt 1: hw1", null]));
}

#[test]
fn the_sample_course_prints_two_links_that_work() {
    if !installed("python3") {
        return;
    }
    let teacher =
        TeacherFolder::with(&[("largest.py", "print(max(int(input()) for _ in range(3)))\n")]);
    let mut host = Served::start(&teacher, "host --sample --out out --listen 0");
    let links: Vec<_> = host
        .output
        .by_ref()
        .lines()
        .take(2)
        .map(|line| line.unwrap().rsplit(' ').next().unwrap().to_owned())
        .collect();
    teacher.write("link.txt", format!("\u{feff}{}\r\n", links[0]));
    assert_contains(
        &teacher.run("submit --link-file link.txt hw1 class/largest.py"),
        "8 of 10 points so far",
    );
    assert_contains(
        &Visitor { link: links[1].clone(), address: host.address.clone() }.get("/").text,
        "1 of 3 handed in",
    );
    host.stop();
}
