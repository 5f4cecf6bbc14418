//! Parses the XML parts of a Word file into trees.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use quick_xml::events::{BytesStart, Event};

/// The maximum size of one part after unpacking.
const MAX_PART_BYTES: u64 = 16 << 20;
const MAX_DEPTH: usize = 200;

pub type Package<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

/// An XML element. Its name and those of its attributes have no namespace prefix.
#[derive(Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
}

impl Element {
    /// Reads the part `name` of the package, and returns its root element.
    pub fn read(package: &mut Package, name: &str) -> Result<Element> {
        let mut xml = String::new();
        package.by_name(name)?.take(MAX_PART_BYTES).read_to_string(&mut xml)?;
        let mut reader = quick_xml::Reader::from_str(&xml);
        let mut open: Vec<Element> = Vec::new();
        loop {
            ensure!(open.len() <= MAX_DEPTH, "it is nested too deeply");
            let closed = match (reader.read_event()?, open.last_mut()) {
                (Event::Start(tag), _) => {
                    open.push(Element::new(&tag));
                    continue;
                }
                (Event::Empty(tag), _) => Element::new(&tag),
                (Event::End(_), _) => {
                    open.pop().context("it has a closing tag without an opening tag")?
                }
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

    /// The attribute `val` of the child `name`, which is where Word stores a setting.
    pub fn setting(&self, name: &str) -> Option<&str> {
        self.child(name)?.attribute("val")
    }
}
