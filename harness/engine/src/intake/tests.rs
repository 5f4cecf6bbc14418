//! Tests reading ordinary and hostile folders and archives. Each is small, and is only read into
//! memory.

use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tar::EntryType;
use zip::write::SimpleFileOptions;

use super::collector::{MAX_FILE_MB, MAX_FILES, MAX_NESTING};
use super::*;

fn zip_of<N: AsRef<str>>(files: &[(N, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

/// Makes a gzipped tar that consists of one header, bypassing the library's validation.
fn tar_header(name: &str, kind: EntryType, target: &str, size: u64) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.as_old_mut().linkname[..target.len()].copy_from_slice(target.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    gzip(header.as_bytes())
}

fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

fn open(name: &str, bytes: &[u8]) -> Submission {
    super::read(&folder(&[(name, bytes)]).path().join(name)).unwrap()
}

fn paths_of(submission: &Submission) -> Vec<&str> {
    assert_eq!(submission.refused, None);
    submission.files.iter().map(|file| file.path.as_str()).collect()
}

#[track_caller]
fn assert_refused(submission: Submission, cause: &str) {
    assert!(submission.files.is_empty());
    let why = submission.refused.expect("it is refused");
    assert!(why.contains(cause), "{why}");
}

#[test]
fn a_folder_a_zip_and_a_tar_give_the_same_files_without_clutter() {
    let long = format!("hw/{}/words.txt", "long".repeat(40));
    let report = zip_of(&[("word/document.xml", b"")]);
    let files: [(&str, &[u8]); 13] = [
        ("hw/Prime.java", b"class Prime {}"),
        ("hw/Prime.class", b"\xca\xfe\xba\xbe\0\0\0\x3d"),
        ("hw/Prime.java~", b""),
        ("hw/a.out", b"\x7fELF"),
        ("hw/report.docx", &report),
        ("hw/README.md", b""),
        ("hw/.DS_Store", b""),
        ("hw/.idea/misc.xml", b""),
        ("hw/target/debug/x.rs", b""),
        ("hw/tools/pyvenv.cfg", b""),
        ("hw/tools/bin/activate_this.py", b""),
        ("__MACOSX/hw/._Prime.java", b""),
        (&long, b"words"),
    ];
    let mut tar = tar::Builder::new(Vec::new());
    tar.append_dir_all(".", folder(&files).path()).unwrap();
    let tar = tar.into_inner().unwrap();
    let backslashed = files.map(|(name, bytes)| (name.replace('/', "\\"), bytes));
    let plain = super::read(folder(&files).path()).unwrap();
    assert_eq!(paths_of(&plain), ["hw/Prime.java", "hw/README.md", &long, "hw/report.docx"]);
    for (name, bytes) in [
        ("hw.zip", zip_of(&files)),
        ("HW.ZIP", zip_of(&backslashed)),
        ("hw.tar.gz", gzip(&tar)),
        ("renamed.zip", gzip(&tar)),
        ("hw.tar", tar),
    ] {
        assert_eq!(open(name, &bytes).files, plain.files, "{name}");
    }
}

#[test]
fn archives_are_opened_within_others_up_to_a_depth() {
    let wrap = |inner: Vec<u8>, _| zip_of(&[("in.zip", &inner[..])]);
    let deepest = (1..MAX_NESTING).fold(zip_of(&[("a.py", b"")]), wrap);
    assert_eq!(paths_of(&open("a.zip", &deepest)), ["in.zip/in.zip/a.py"]);
    assert_refused(open("a.zip", &wrap(deepest, 0)), "nested");
    assert_eq!(paths_of(&open("a.py.gz", &gzip(b"print()"))), ["a.py"]);
}

#[test]
fn paths_that_lead_outside_are_refused() {
    for name in ["../a.py", "hw/../../a.py", "/a.py", "..\\a.py", "C:\\a.py", ".git/../../a"] {
        assert_refused(open("a.zip", &zip_of(&[(name, b"")])), "leads outside");
        assert_refused(
            open("a.tgz", &tar_header(name, EntryType::Regular, "", 0)),
            "leads outside",
        );
    }
}

#[test]
fn links_that_point_outside_are_refused() {
    for kind in [EntryType::Symlink, EntryType::Link] {
        for target in ["/key.txt", "../key.txt"] {
            assert_refused(open("a.tgz", &tar_header("a.py", kind, target, 0)), "a link");
        }
    }
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.add_symlink("a.py", "../key.txt", SimpleFileOptions::default()).unwrap();
    assert_refused(open("a.zip", &zip.finish().unwrap().into_inner()), "a link");

    let class = folder(&[("key.txt", b"key"), ("sam/a.py", b"mine")]);
    let sam = class.path().join("sam");
    symlink("a.py", sam.join("b.py")).unwrap();
    symlink(".", sam.join("loop")).unwrap();
    assert_eq!(paths_of(&super::read(&sam).unwrap()), ["a.py", "b.py"]);
    symlink("loop/../key.txt", sam.join("c.py")).unwrap();
    assert_refused(super::read(&sam).unwrap(), "`c.py` is a link");
}

#[test]
fn devices_pipes_and_sockets_are_refused() {
    for kind in [EntryType::Char, EntryType::Block, EntryType::Fifo] {
        assert_refused(open("a.tgz", &tar_header("a.py", kind, "", 0)), "not a file");
    }
    let sam = folder(&[]);
    let _socket = std::os::unix::net::UnixListener::bind(sam.path().join("a.py")).unwrap();
    assert_refused(super::read(sam.path()).unwrap(), "not a file");
}

#[test]
fn too_many_and_too_large_files_are_refused() {
    let many: Vec<_> = (0..=MAX_FILES).map(|number| (format!("{number}.py"), &b""[..])).collect();
    assert_eq!(paths_of(&open("a.zip", &zip_of(&many[1..]))).len(), MAX_FILES);
    assert_refused(open("a.zip", &zip_of(&many)), "more than 2000 files");
    let claims = |name, size| open("a.tgz", &tar_header(name, EntryType::Regular, "", size));
    assert_refused(claims("a.txt", 1 << 40), "larger than");
    assert_refused(claims(".git/pack", 1 << 40), "unpacks to more");
    // A gzip stream does not declare its size in advance.
    let bomb = gzip(&vec![0; 1 << 20]).repeat(MAX_FILE_MB as usize + 1);
    assert_refused(open("a.txt.gz", &bomb), "larger than");
}

#[test]
fn one_name_for_a_file_and_a_folder_is_refused() {
    assert_refused(open("a.zip", &zip_of(&[("a", b""), ("a/b.py", b"")])), "one name");
    assert_refused(open("a.zip", &zip_of(&[("a/b.py", b""), ("a", b"")])), "one name");
}

#[test]
fn two_parts_with_the_same_name_are_both_kept() {
    let parts = folder(&[("1", b"old"), ("2", b"new")]);
    let (old, new) = (parts.path().join("1"), parts.path().join("2"));
    let joined =
        super::read_parts(&[("a.py".into(), old.clone()), ("a.py".into(), new.clone())]).unwrap();
    assert_eq!(paths_of(&joined), ["(2)/a.py", "a.py"]);
}

fn nested_zip() -> Vec<u8> {
    zip_of(&[("hw/a.py", b"print(1)"), ("hw/b.zip", &zip_of(&[("c.py", b"")]))])
}

#[test]
fn a_truncated_archive_is_refused() {
    assert_refused(open("a.zip", &nested_zip()[..40]), "damaged");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_archive_never_gives_an_error_or_a_path_outside_the_submission(
        changes in prop::collection::vec((any::<Index>(), select(&b"./\0\xff"[..])), 1..=5)
    ) {
        let mut bytes = nested_zip();
        for (index, byte) in changes {
            *index.get_mut(&mut bytes) = byte;
        }
        for file in open("a.zip", &bytes).files {
            prop_assert_eq!(paths::join("", &file.path), Some(file.path));
        }
    }
}
