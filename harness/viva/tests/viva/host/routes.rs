//! Every route, tried as each role and as nobody.

use std::collections::BTreeSet;

use regex::Regex;

use super::{RIGHT, START, UPLOAD, Visitor, course, upload};
use crate::served::{Served, send};
use crate::support::installed;
use crate::teacher::assert_contains;

/// Who may use each route: `n`obody, the `s`tudent whose work it is, an`o`ther student, an
/// `a`ssistant or an `i`nstructor. A new route needs a line here. Those that replace the work
/// come last.
const RULES: &str = "
nsoai GET /health
nsoai GET /assets/{name}
nsoai GET /sign-in
nsoai POST /sign-in
-soai POST /sign-out
-soai GET /
-so-- GET /api/assignments/{assignment}
-so-- POST /assignments/{assignment}/group
-so-- POST /assignments/{assignment}/regrades
-so-- GET /assignments/{assignment}
-so-- GET /assignments/{assignment}/grade
-so-- GET /assignments/{assignment}/starter.zip
-so-- GET /assignments/{assignment}/files/{*path}
-s--- GET /attempts/{number}
-s--- GET /attempts/{number}/files.zip
-s--- GET /api/attempts/{number}
---ai GET /staff/students/{student}/
---ai GET /staff/students/{student}/assignments/{assignment}
---ai GET /staff/students/{student}/assignments/{assignment}/grade
---ai GET /staff/students/{student}/assignments/{assignment}/starter.zip
---ai GET /staff/students/{student}/assignments/{assignment}/files/{*path}
---ai GET /staff/students/{student}/attempts/{number}
---ai GET /staff/students/{student}/attempts/{number}/files.zip
---ai GET /staff/students/{student}/api/attempts/{number}
---ai GET /staff/assignments/{assignment}
---ai GET /staff/assignments/{assignment}/marking/
---ai GET /staff/assignments/{assignment}/marking/checks/{check}
---ai GET /staff/assignments/{assignment}/marking/checks/{check}/{work}
---ai POST /staff/assignments/{assignment}/marking/checks/{check}/{work}
---ai GET /staff/assignments/{assignment}/marking/originals/{work}/{name}
---ai GET /staff/regrades
---ai POST /staff/regrades/{number}
---ai GET /staff/history
----i POST /staff/assignments/{assignment}/extensions
----i POST /staff/assignments/{assignment}/ungroup
----i POST /staff/assignments/{assignment}/release
----i POST /staff/assignments/{assignment}/regrade
----i GET /staff/assignments/{assignment}/grades.csv
----i GET /staff/gradebook.csv
----i GET /staff/links
----i POST /staff/links
----i POST /staff/links.csv
-so-- POST /api/assignments/{assignment}/attempts
-so-- POST /assignments/{assignment}/attempts
";

fn rules() -> impl Iterator<Item = (&'static str, &'static str)> {
    RULES.trim().lines().map(|line| line.split_once(' ').unwrap())
}

#[test]
fn every_route_has_a_rule() {
    let routes: BTreeSet<_> = viva_web::host::all_routes().into_iter().collect();
    assert_eq!(routes, rules().map(|(_, route)| route.to_owned()).collect());
}

#[test]
fn each_route_lets_in_only_whom_its_rule_names_and_no_other_site() {
    if !installed("python3") {
        return;
    }
    let teacher = course();
    let host = Served::start(&teacher, START);
    let people = ["sam", "kim", "ann --role assistant", "boss --role instructor"]
        .map(|it| Visitor::new(&teacher, it));
    let [sam, kim, _, boss] = &people;
    teacher.write("work/main.py", format!("{RIGHT}# Written by sam alone\n"));
    teacher.write("work/scan.gif", "GIF89a");
    teacher.run(&format!("submit --link {} hw1 work", sam.link));
    boss.post("/staff/assignments/hw1/release", "released=yes");
    assert_eq!(sam.post("/assignments/hw1/regrades", "check=style&reason=Please").status, 303);
    boss.post("/staff/assignments/hw1/release", "released=no");
    let page = boss
        .get(
            boss.get("/staff/assignments/hw1/marking/checks/style").headers["location"]
                .to_str()
                .unwrap(),
        )
        .text;
    let original = Regex::new(r"originals/(\w+)/([\w.]+)").unwrap().captures(&page).unwrap();

    for (allowed, route) in rules() {
        let name = if route.contains("assets") { "style.css" } else { &original[2] };
        let values = [
            ("{assignment}", "hw1"),
            ("{number}", "1"),
            ("{student}", "sam"),
            ("{check}", "style"),
            ("{*path}", "handout.md"),
            ("{work}", &original[1]),
            ("{name}", name),
        ];
        let route =
            values.iter().fold(route.to_owned(), |route, (name, value)| route.replace(name, value));
        let (method, path) = route.split_once(' ').unwrap();
        let body = if path.ends_with("/attempts") {
            upload("main.py", RIGHT.as_bytes())
        } else {
            format!("link={}&student=lee", kim.secret()).into_bytes()
        };
        let as_nobody = send(method, &format!("{}{path}", host.address), &[UPLOAD], &body);
        let answers = [as_nobody]
            .into_iter()
            .chain(people.iter().map(|it| it.send(method, path, &[UPLOAD], &body)));
        for ((role, rule), answer) in "nsoai".chars().zip(allowed.chars()).zip(answers) {
            let is_refused = [401, 403, 404].contains(&answer.status);
            assert!(
                is_refused == (rule == '-') && answer.status < 500,
                "{route} as {role}: {} {}",
                answer.status,
                answer.text
            );
            let secrets =
                ["80808", "161616", "teacher's own", "teacher&#39;s own", "hw2", "Unclear names"];
            assert!(
                "ai".contains(role) || secrets.iter().all(|it| !answer.text.contains(it)),
                "{route} as {role}: {}",
                answer.text
            );
            assert!(
                !"no".contains(role) || !answer.text.contains("sam alone"),
                "{route} as {role}"
            );
            assert!(
                (path.ends_with(".csv") || !answer.text.contains("<b>Sample"))
                    && answer.headers.contains_key("content-security-policy"),
                "{route}"
            );
        }
        for header in
            [("origin", "https://example.org"), ("origin", "null"), ("sec-fetch-site", "same-site")]
        {
            assert!(
                people
                    .iter()
                    .all(|it| it.send(method, path, &[header, UPLOAD], &body).status == 403),
                "{route} with {header:?}"
            );
        }
        if allowed.starts_with("-so-") {
            assert_eq!(
                sam.send(method, &path.replace("hw1", "hw2"), &[UPLOAD], &body).status,
                404,
                "{route}, not yet open"
            );
        }
    }
    for path in
        ["reference/main.py", "assignment.toml", "..%2Fterm.toml", "../../../out/host.sqlite"]
    {
        assert_eq!(sam.get(&format!("/assignments/hw1/files/{path}")).status, 404, "{path}");
    }
}

#[test]
fn a_link_works_until_it_is_revoked_and_so_does_its_session() {
    let teacher = course();
    let host = Served::start(&teacher, START);
    let [first, second, kim] = ["sam", "SAM", "kim"].map(|it| Visitor::new(&teacher, it));
    let signed_in = send(
        "POST",
        &format!("{}/sign-in", host.address),
        &[],
        format!("link={}", first.secret()).as_bytes(),
    );
    let cookie = signed_in.headers["set-cookie"].to_str().unwrap();
    assert!(
        cookie.contains("HttpOnly")
            && cookie.contains("SameSite=Lax")
            && !cookie.contains(first.secret())
    );
    let statuses = || {
        [
            send("GET", &host.address, &[("cookie", cookie.split(';').next().unwrap())], b""),
            first.get("/"),
            second.get("/"),
            kim.get("/"),
        ]
        .map(|it| it.status)
    };
    assert_eq!(statuses(), [200; 4]);
    let switch = |to: &Visitor| {
        let (session, form) = (cookie.split(';').next().unwrap(), format!("link={}", to.secret()));
        send("POST", &format!("{}/sign-in", host.address), &[("cookie", session)], form.as_bytes())
            .status
    };
    assert_eq!([switch(&kim), switch(&second)], [409, 303]);
    assert_eq!(teacher.run("invite out sam --revoke"), "Revoked 2 links of sam.\n");
    assert_eq!(statuses(), [401, 401, 401, 200]);
    assert_contains(
        &teacher.refused(&format!("submit --link {} hw1 class/right.py", first.link)),
        "revoked",
    );
    teacher.edit("roster.csv", "kim,", "kay,");
    assert_eq!(kim.get("/").status, 401);

    assert_contains(&teacher.refused("invite out nobody"), "is not on the roster");
    assert_contains(&teacher.refused("invite out lee --role assistant"), "cannot be staff");
    let table = teacher.run("invite out --all");
    assert!(
        table.starts_with(&format!(
            "id,name,email,link\n\"sam\",\"Sam Sample\",\"sam@example.edu\",\"{}/sign-in#",
            host.address
        )),
        "{table}"
    );
}
