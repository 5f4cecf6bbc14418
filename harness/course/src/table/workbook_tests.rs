//! Tests of reading workbooks, which they build from XML.

use std::io::{Cursor, Write};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::*;

const ODS: &str = "application/vnd.oasis.opendocument.spreadsheet";
/// The number formats of the styles 1 and up.
const FORMATS: [&str; 6] =
    ["[$-th-TH]d/m/yy", "d/m/yy h:mm", "h:mm", "0.0%", "00000", "0&quot;%&quot;"];

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each sheet is its name and its rows. A sheet called "hidden" is hidden.
fn xlsx(settings: &str, sheets: &[(&str, &str)]) -> Vec<u8> {
    let (mut listed, mut links, mut parts) = (String::new(), String::new(), Vec::new());
    let relation = |id: &str, kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(r#"<Relationship Id="{id}" Type="{kinds}/{kind}" Target="{target}"/>"#)
    };
    for (name, rows) in sheets {
        let state = if *name == "hidden" { "hidden" } else { "visible" };
        listed += &format!(r#"<sheet name="{name}" state="{state}" r:id="{name}"/>"#);
        links += &relation(name, "worksheet", &format!("worksheets/{name}.xml"));
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        parts.push((format!("xl/worksheets/{name}.xml"), sheet));
    }
    let (mut codes, mut styles) = (String::new(), r#"<xf numFmtId="0"/>"#.to_owned());
    for (id, code) in (164..).zip(FORMATS) {
        codes += &format!(r#"<numFmt numFmtId="{id}" formatCode="{code}"/>"#);
        styles += &format!(r#"<xf numFmtId="{id}"/>"#);
    }
    let root = relation("book", "officeDocument", "xl/workbook.xml");
    let common = [
        ("_rels/.rels", format!("<Relationships>{root}</Relationships>")),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        ("xl/workbook.xml", format!("<workbook>{settings}<sheets>{listed}</sheets></workbook>")),
        (
            "xl/styles.xml",
            format!(
                "<styleSheet><numFmts>{codes}</numFmts><cellXfs>{styles}</cellXfs></styleSheet>"
            ),
        ),
    ];
    parts.extend(common.map(|(name, text)| (name.to_owned(), text)));
    zipped(&parts.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>())
}

/// Rows of text for [`xlsx`], written like `id,name;1,Sam`.
fn rows(text: &str) -> String {
    let cell = |text: &str| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#);
    let row = |row: &str| format!("<row>{}</row>", row.split(',').map(cell).collect::<String>());
    text.split(';').map(row).collect()
}

/// A workbook with the heading `value`, and this cell below it.
fn xlsx_with(settings: &str, cell: &str) -> Vec<u8> {
    xlsx(settings, &[("A", &format!("{}<row>{cell}</row>", rows("value")))])
}

/// The same, where `row` and `cell` are the attributes of the row and its cell. Text after a `>`
/// is what the cell shows.
fn ods_with(row: &str, cell: &str) -> Vec<u8> {
    let cell = match cell.split_once('>') {
        Some((cell, shown)) => format!("{cell}><text:p>{shown}</text:p></table:table-cell"),
        None => format!("{cell}/"),
    };
    let content = format!(
        r#"<table:table table:name="A">
        <table:table-row><table:table-cell office:string-value="value"/></table:table-row>
        <table:table-row {row}><table:table-cell {cell}></table:table-row>
        <table:table-row table:number-rows-repeated="1048000">
        <table:table-cell table:number-columns-repeated="16384"/></table:table-row></table:table>"#
    );
    zipped(&[("mimetype", ODS), ("META-INF/manifest.xml", ODS), ("content.xml", &content)])
}

fn read(bytes: &[u8]) -> Result<Table, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book.xlsx");
    std::fs::write(&path, bytes).unwrap();
    Table::read(&path).map_err(|error| format!("{error:#}"))
}

fn as_csv(bytes: &[u8]) -> String {
    String::from_utf8(read(bytes).unwrap().with_cells(Vec::new())).unwrap()
}

#[test]
fn an_xlsx_cell_is_read_as_it_is_meant() {
    for (style, value, expected) in [
        (0, "2.0231234E7", "20231234"),
        (0, "0.30000000000000004", "0.3"),
        (1, "40945", "2012-02-06"),
        (2, "40945", "2012-02-06 00:00:00"),
        (2, "40945.49999999", "2012-02-06 12:00:00"),
        (1, "40945.75", "2012-02-06 18:00:00"),
        (3, "0.999305555555556", "23:59:00"),
        (4, "0.07", "7%"),
        (5, "42", "00042"),
        (6, "7", "7"),
    ] {
        let book = xlsx_with("", &format!(r#"<c s="{style}"><f>B9</f><v>{value}</v></c>"#));
        assert_eq!(read(&book).unwrap().rows[0].cells, [expected]);
    }
    let from_1904 = xlsx_with(r#"<workbookPr date1904="1"/>"#, r#"<c s="1"><v>39483</v></c>"#);
    assert_eq!(as_csv(&from_1904), "value\n2012-02-06\n");
    assert_eq!(as_csv(&xlsx_with("", r#"<c t="e"><v>#DIV/0!</v></c>"#)), "value\n#DIV/0!\n");
    assert_eq!(as_csv(&xlsx_with("", r#"<c t="str"><f>""</f><v></v></c>"#)), "value\n");
    assert_eq!(as_csv(&xlsx_with("", r#"<c r="XFD1048576" s="1"/>"#)), "value\n");
}

#[test]
fn an_ods_cell_is_read_as_it_is_meant() {
    for (cell, expected) in [
        (r#"office:value-type="float" office:value="101" table:formula="of:=1""#, "101"),
        (r#"office:value-type="percentage" office:value="0.85""#, "85%"),
        (r#"office:date-value="2012-02-06T23:59:00""#, "2012-02-06 23:59:00"),
        (r#"office:value-type="float" office:value="42">00042"#, "00042"),
        (r#"office:value-type="date" office:date-value="2012-02-07">2/7/12"#, "2012-02-07"),
        (
            r#"office:value-type="date" office:date-value="2012-02-07">2/7 0:00"#,
            "2012-02-07 00:00:00",
        ),
        (">Sam <text:span>&amp;</text:span> Kim", "Sam & Kim"),
        (r#"office:time-value="PT09H05M00S""#, "09:05:00"),
        (r##"office:string-value="#WERT!" calcext:value-type="error""##, "#ERROR!"),
    ] {
        let book = ods_with(r#"table:number-rows-repeated="2""#, cell);
        assert_eq!(as_csv(&book), format!("value\n{expected}\n{expected}\n"));
    }
}

#[test]
fn the_table_is_found_below_titles_and_among_other_sheets() {
    let (notes, list) = (rows("Read me;Two,columns"), rows("CS 1;,,;,Name,ID;,=1+1,-7;,Total,3"));
    let book =
        xlsx("", &[("hidden", &rows("id;9")), ("Notes", &notes), ("List", &list), ("B", "")]);
    assert_eq!(as_csv(&book), "Name,ID\n'=1+1,-7\n");
    let table = read(&book).unwrap();
    assert_eq!(table.rows[0].cells, ["=1+1", "-7"]);
    assert!(table.place(&table.rows[0]).ends_with("book.xlsx, sheet `List`, row 4"));
    assert_eq!(table.with_cells(vec![(0, 1, "8".into())]), b"Name,ID\n'=1+1,8\n");
}

#[test]
fn a_workbook_that_cannot_be_used_is_refused_with_the_cause() {
    let list = rows("id;1");
    let compound = |stream: &str| {
        let name = stream.encode_utf16().flat_map(u16::to_le_bytes);
        b"\xd0\xcf\x11\xe0".iter().copied().chain(name).collect()
    };
    let by_script = r#"<calcPr fullCalcOnLoad="1"/>"#;
    let long = format!(r#"office:string-value="{}""#, "x".repeat(1000));
    for (book, cause) in [
        (xlsx("", &[("A", &list), ("B", &list)]), "any of the sheets `A`, `B`; hide the others"),
        (xlsx("", &[("hidden", &list), ("B", "")]), "its visible sheets are empty"),
        (xlsx("", &[("A", &rows("id;#REF!"))]), "row 2: `id` has the error #REF!"),
        (xlsx_with("", "<c><f>1+1</f><v/></c>"), "A2 of the sheet `A` was never calculated"),
        (xlsx_with(by_script, "<c><f>1+1</f><v>0</v></c>"), "never calculated"),
        (ods_with("", r#"table:formula="of:=1+1""#), "A2 of the sheet `A` was never calculated"),
        (xlsx_with("", r#"<c r="XFD1048576"><v>1</v></c>"#), "has a value in XFD1048576"),
        (
            ods_with(
                r#"table:number-rows-repeated="200""#,
                r#"table:number-columns-repeated="16384" office:value="1""#,
            ),
            "has a value in XFD201",
        ),
        (ods_with(r#"table:number-rows-repeated="70000""#, &long), "over 64 MB of text"),
        (zipped(&[("xl/workbook.xml", &" ".repeat(65 << 20))]), "unpacks to over 64 MB"),
        (compound("EncryptedPackage"), "password"),
        (zipped(&[("META-INF/manifest.xml", "<manifest:encryption-data/>")]), "password"),
        (compound("Workbook"), "old .xls"),
        (zipped(&[("word/document.xml", "")]), "not a table"),
        (xlsx_with("", "")[..100].to_vec(), "damaged"),
    ] {
        let error = read(&book).unwrap_err();
        assert!(error.contains("book.xlsx") && error.contains(cause), "{error}");
    }
}

#[test]
fn any_second_survives_being_stored_as_a_serial_number() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let seconds: Vec<i64> = (0..500).map(|_| (random.next_u64() % 2_000_000_000) as i64).collect();
    let cell = |second: &i64| {
        let days = 25_569.0 + *second as f64 / 86_400.0;
        format!(r#"<row><c s="2"><v>{days:.10}</v></c></row>"#)
    };
    let sheet = rows("time") + &seconds.iter().map(cell).collect::<String>();
    let time = |second: &i64| {
        jiff::Timestamp::from_second(*second).unwrap().strftime("%F %T\n").to_string()
    };
    let expected = format!("time\n{}", seconds.iter().map(time).collect::<String>());
    assert_eq!(as_csv(&xlsx("", &[("A", &sheet)])), expected);
}
