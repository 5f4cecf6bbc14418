//! The XML parts of a Word file, as trees.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use quick_xml::events::{BytesStart, Event};

/// The most that one part may unpack to, in bytes.
const LARGEST: u64 = 16 << 20;
const DEEPEST: usize = 200;

pub type Package<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

/// An element. Names are without their prefixes.
#[derive(Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
}

impl Element {
    /// The root of the package's part `name`.
    pub fn read(package: &mut Package, name: &str) -> Result<Element> {
        let mut xml = String::new();
        package.by_name(name)?.take(LARGEST).read_to_string(&mut xml)?;
        let mut reader = quick_xml::Reader::from_str(&xml);
        let mut open: Vec<Element> = Vec::new();
        loop {
            ensure!(open.len() <= DEEPEST, "it is nested too deeply");
            let closed = match (reader.read_event()?, open.last_mut()) {
                (Event::Start(tag), _) => {
                    open.push(Element::new(&tag));
                    continue;
                }
                (Event::Empty(tag), _) => Element::new(&tag),
                (Event::End(_), _) => open.pop().context("it closes what is not open")?,
                (Event::Eof, _) => bail!("it ends too soon"),
                (Event::Text(text), Some(element)) => {
                    element.text += &text.xml10_content();
                    continue;
                }
                (Event::GeneralRef(name), Some(element)) => {
                    element.text +=
                        &quick_xml::escape::unescape(&format!("&{};", name.xml10_content()))?;
                    continue;
                }
                _ => continue,
            };
            match open.last_mut() {
                Some(parent) => parent.children.push(closed),
                None => return Ok(closed),
            }
        }
    }

    fn new(tag: &BytesStart) -> Element {
        let attributes = tag.attributes().flatten();
        let attributes =
            attributes.map(|it| (it.key.local_name().to_string(), it.value.into_owned()));
        Element {
            name: tag.local_name().to_string(),
            attributes: attributes.collect(),
            ..Element::default()
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn child(&self, name: &str) -> Option<&Element> {
        self.children.iter().find(|child| child.name == name)
    }

    /// The child `name` whose attribute `key` is `value`.
    pub fn child_with(&self, name: &str, key: &str, value: &str) -> Option<&Element> {
        self.children.iter().find(|child| child.name == name && child.attribute(key) == Some(value))
    }

    /// The attribute `val` of the child `name`, which is how Word keeps a setting.
    pub fn setting(&self, name: &str) -> Option<&str> {
        self.child(name)?.attribute("val")
    }
}
