//! Tests of reading and filling in CSV files.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::*;

pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Table> {
    Table::parse(Path::new("list.csv"), TextFile::decode(bytes.as_ref())?)
}

fn cells(table: &Table) -> Vec<Vec<String>> {
    table.rows.iter().map(|row| row.cells.clone()).collect()
}

#[test]
fn separators_titles_and_empty_rows_change_nothing() {
    for text in [
        "name,id\n\"Sample, Åsa\",1\n",
        "\u{feff}NAME;ID\r\nSample, Åsa;1\r\n;\r\n",
        "sep=;\rCS 1, spring, section 2;\r\r Name ; Id \r\rSample, Åsa ; 1",
        "Name\tID\nSample, Åsa\t1\nName\tID\n",
    ] {
        let table = parse(text).unwrap();
        assert_eq!(cells(&table), [["Sample, Åsa", "1"]], "{text:?}");
        assert_eq!(table.column(heading::ID), Some(1));
    }
}

#[test]
fn a_malformed_table_is_rejected_with_its_line_number() {
    for (bytes, cause) in [
        (&b"id,name\n1,Ren\xe9e\n"[..], "line 2 is not UTF-8"),
        (b"id,points\r\n\r\n1,1,5\r\n", "line 3: there are more cells"),
        (b"id,name\n1,\"Sam\n2,Kim\n", "line 2: a quotation mark"),
        (b"id,group\n1,#N/A\n", "line 2: `group` has the error #N/A"),
        (b"\n", "is empty"),
    ] {
        let error = format!("{:#}", parse(bytes).unwrap_err());
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_utf_16_table_is_saved_as_utf_16() {
    let saved = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let table = parse(saved("\u{feff}\"ID\"\t\"Lab\"\r\n\"Åsa\"\t\"\"\r\n")).unwrap();
    let filled = table.with_cells(vec![(0, 1, "9".into())]);
    assert_eq!(filled, saved("\u{feff}\"ID\"\t\"Lab\"\r\n\"Åsa\"\t\"9\"\r\n"));
}

#[test]
fn filling_a_cell_changes_that_cell_alone() {
    let pieces = ["", "x", " é ", "\"a,\"\"b\"\"\r\nc\"", "5\" disk", "\"\"", "\"q\"z\""];
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let mut pick = |count: usize| random.next_u32() as usize % count;
    for _ in 0..500 {
        let mut raw: Vec<Vec<&str>> = vec![vec!["id", "name", "email", "grade"]];
        for _ in 0..3 {
            raw.push((0..=pick(4)).map(|at| if at == 0 { "1" } else { pieces[pick(7)] }).collect());
        }
        let end = ["\n", "\r\n", "\r\n\r\n"][pick(3)];
        let text =
            |raw: &[Vec<&str>]| raw.iter().map(|r| r.join(",")).collect::<Vec<_>>().join(end);
        let table = parse(text(&raw)).unwrap();
        let (row, column) = (pick(3), pick(4));
        let cells = &mut raw[row + 1];
        cells.resize(cells.len().max(column + 1), "");
        cells[column] = if cells[column].starts_with('"') { "\"9.5\"" } else { "9.5" };
        let filled = table.with_cells(vec![(row, column, "9.5".into())]);
        assert_eq!(String::from_utf8(filled).unwrap(), text(&raw));
    }
}

#[test]
fn canvass_test_student_is_left_out_in_any_language() {
    let digest = "0123456789abcdef".repeat(3)[..40].to_owned();
    let other = digest.replace('0', "1");
    for (rows, expected) in [
        (format!("Sam,1,s1,sam,A\n\"Student, Test\",2,,{digest},A"), 1),
        (format!("Sam,1,s1,sam,A\nTeststudent/in,2,,{digest},A"), 1),
        ("Sam,1,s1,sam,A\n\"Student, Test\",2,s2,test,A".to_owned(), 2),
        (format!("Sam,1,,{other},A\nKim,2,,{digest},A"), 2),
    ] {
        let table = parse(format!("Student,ID,SIS User ID,SIS Login ID,Section\n{rows}")).unwrap();
        assert_eq!(table.rows.len(), expected, "{rows}");
    }
    assert!(parse("ID,Section,FirstName,LastName\n2,A,Test,Student").unwrap().rows.is_empty());
    assert_eq!(parse("name,id\nTest Student,1").unwrap().rows.len(), 1);
}
