//! Reads the JUnit XML that test runners write.

use std::borrow::Cow;
use std::collections::HashMap;

use anyhow::Result;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    /// The class or module, a dot, and the test's own name.
    pub name: String,
    /// Why the test failed or was skipped. `None` if it passed.
    pub failure: Option<String>,
    pub skipped: bool,
    /// The text of its failure, which usually is a stack trace.
    pub trace: String,
}

pub fn parse(xml: &str) -> Result<Vec<Test>> {
    let mut reader = Reader::from_str(xml);
    let mut tests = Vec::new();
    let mut inside = false;
    loop {
        let (tag, has_children) = match reader.read_event()? {
            Event::Start(tag) => (tag, true),
            Event::Empty(tag) => (tag, false),
            Event::End(tag) if tag.name().as_ref() == "testcase" => {
                inside = false;
                continue;
            }
            Event::Eof => return Ok(tests),
            _ => continue,
        };
        match (tag.name().as_ref(), tests.last_mut().filter(|_| inside)) {
            ("testcase", _) => {
                let name =
                    format!("{}.{}", attribute(&tag, "classname")?, attribute(&tag, "name")?);
                let name = name.trim_start_matches('.').to_owned();
                tests.push(Test { name, failure: None, skipped: false, trace: String::new() });
                inside = has_children;
            }
            (kind @ ("failure" | "error" | "skipped"), Some(test)) if test.failure.is_none() => {
                let reasons =
                    [attribute(&tag, "message")?, attribute(&tag, "type")?, kind.to_owned()];
                test.failure = reasons.into_iter().find(|words| !words.is_empty());
                test.skipped = kind == "skipped";
                if has_children {
                    let text = reader.read_text(tag.name())?;
                    let text = text.trim().trim_start_matches("<![CDATA[").trim_end_matches("]]>");
                    test.trace = unescape(text).map_or(text.to_owned(), Cow::into_owned);
                }
            }
            _ => {}
        }
    }
}

/// Gives the second test of one name the ending ` (2)`, and so on.
pub fn number_repeats(tests: &mut [Test]) {
    let mut counts = HashMap::<String, usize>::new();
    for test in tests {
        let count = counts.entry(test.name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            test.name += &format!(" ({count})");
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Result<String> {
    let Some(found) = tag.try_get_attribute(name)? else { return Ok(String::new()) };
    // A message may quote any character that a student's code printed, legal in XML or not.
    let value = found.normalized_value(XmlVersion::Explicit1_1);
    Ok(value.unwrap_or(found.value.clone()).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_failure_is_attributed_to_its_own_test() {
        let xml = r#"<testsuites><testsuite>
            <testcase classname="T" name="a"/><error message="of the suite"/>
            <testcase classname="T" name="b"><failure message="1 &lt; 2&#10;so">trace</failure></testcase>
            <testcase name="c"><error type="NullPointerException"/></testcase>
            <testcase classname="T" name="d"><skipped/></testcase>
            <testcase classname="T" name="e"><system-out><![CDATA[<failure/>]]></system-out></testcase>
            </testsuite></testsuites>"#;
        let tests = parse(xml).unwrap();
        let read: Vec<_> =
            tests.iter().map(|test| (&*test.name, test.failure.as_deref())).collect();
        let expected = [
            ("T.a", None),
            ("T.b", Some("1 < 2\nso")),
            ("c", Some("NullPointerException")),
            ("T.d", Some("skipped")),
            ("T.e", None),
        ];
        assert_eq!(read, expected);
    }
}
