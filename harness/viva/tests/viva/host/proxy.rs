//! Signing in through a proxy, and the manual's set-up for nginx and systemd.

use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command};
use std::time::Instant;

use super::{START, course};
use crate::served::{PATIENCE, Served, send};
use crate::support::{checkout, installed};
use crate::teacher::assert_contains;

#[test]
fn over_a_port_the_user_header_counts_only_with_the_proxys_secret() {
    let teacher = course();
    assert_contains(
        &teacher.refused(&format!("{START} --user-header X-Remote-User")),
        "any user of this machine",
    );
    teacher.write("secret", "a secret that is long enough\n");
    let host = Served::start(
        &teacher,
        &format!("{START} --user-header X-Remote-User --proxy-secret-file secret"),
    );
    teacher.run("invite out ann --role assistant");
    let status = |user, secret| {
        send(
            "GET",
            &format!("{}/staff/history", host.address),
            &[("x-remote-user", user), ("x-viva-proxy-secret", secret)],
            b"",
        )
        .status
    };
    let right = "a secret that is long enough";
    assert_eq!(
        [status("ann", right), status("ann", "another"), status("ann", "")],
        [200, 401, 401]
    );
    assert_eq!(
        [status("sam@example.edu", right), status("Sam Sample", right), status("nobody", right)],
        [403, 401, 401]
    );
}

struct Nginx(Child);

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn the_manuals_nginx_and_systemd_files_serve_the_course_over_tls() {
    if !["nginx", "openssl", "curl", "systemd-analyze", "python3"].into_iter().all(installed) {
        return;
    }
    let teacher = course();
    let (here, port) = (
        teacher.path("").display().to_string(),
        TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port(),
    );
    let local = |name: &str| {
        let text = std::fs::read_to_string(checkout("examples/host").join(name)).unwrap();
        let text = ["/run/viva/", "/srv/viva/", "/etc/ssl/viva/"]
            .iter()
            .fold(text, |text, path| text.replace(path, &here));
        let text = text
            .replace("/usr/local/bin/viva", env!("CARGO_BIN_EXE_viva"))
            .replace("listen 443", &format!("listen 127.0.0.1:{port}"));
        text.replace("https://viva.example.edu", &format!("https://localhost:{port}"))
    };
    let run = |line: &str| {
        let output = Command::new("sh").args(["-c", line]).current_dir(&here).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    teacher.write("viva.service", local("viva.service"));
    assert_eq!(run("systemd-analyze verify ./viva.service 2>&1 | grep viva.service || true"), "");
    let unit = local("viva.service").replace("\\\n", "");
    let start = unit.lines().find_map(|line| line.strip_prefix("ExecStart=")).unwrap();
    let host = Served::of(
        &teacher,
        Command::new("sh").args(["-c", &format!("exec {start} --user-header X-Remote-User")]),
    );
    assert_eq!(teacher.path("socket").metadata().unwrap().permissions().mode() & 0o777, 0o660);

    run(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout key.pem -out fullchain.pem \
         -addext subjectAltName=DNS:localhost -addext basicConstraints=critical,CA:FALSE",
    );
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|it| format!("{it}_temp_path {here}{it};"))
        .concat();
    let settings = format!(
        "daemon off; master_process off; pid {here}pid; events {{}} http {{ {temporary} access_log {here}access.log; {} }}",
        local("nginx.conf")
    );
    teacher.write("nginx.conf", settings);
    let _nginx = Nginx(
        Command::new("nginx")
            .args(["-e", "stderr", "-c", &format!("{here}nginx.conf")])
            .spawn()
            .unwrap(),
    );
    let since = Instant::now();
    while TcpStream::connect(("127.0.0.1", port)).is_err() {
        assert!(since.elapsed() < PATIENCE);
    }

    let link = teacher.run("invite records sam").trim().to_owned();
    let submit = || teacher.viva(&format!("submit --link {link} hw1 class/right.py"));
    submit().assert().code(2);
    submit().env("SSL_CERT_FILE", teacher.path("fullchain.pem")).assert().success();
    let curl = |rest: &str| run(&format!("curl -si --noproxy '*' --cacert fullchain.pem {rest}"));
    let secret = link.split_once('#').unwrap().1;
    let signed_in = curl(&format!("-H 'Origin: {0}' -d link={secret} {0}/sign-in", host.address));
    assert!(signed_in.contains("__Host-viva=") && signed_in.contains("Secure"), "{signed_in}");
    assert_contains(
        &curl(&format!("-H 'X-Remote-User: sam' {}/", host.address)),
        "401 Unauthorized",
    );
    assert_contains(
        &curl("-H 'X-Remote-User: sam' --unix-socket socket http://localhost/"),
        "Sam Sample",
    );
    curl(&format!("'{link}'"));
    host.stop();
    assert!(!teacher.path("socket").exists());
    let logs = teacher.read("access.log") + &teacher.read("log");
    assert!(logs.contains("GET /sign-in") && !logs.contains(secret), "{logs}");
}
