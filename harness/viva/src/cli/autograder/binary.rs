//! Reads the viva binary that goes into an autograder, and that must run on another machine.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use liblzma::stream::{Check, Filters, LzmaOptions, Stream};
use liblzma::write::XzEncoder;

const ELF_64_LITTLE_ENDIAN: &[u8] = b"\x7fELF\x02\x01";
const X86_64: usize = 62;
/// The kind of segment that names a dynamic loader.
const INTERPRETER: usize = 3;
const XZ_LEVEL: u32 = 6;

pub struct Binary {
    pub bytes: Vec<u8>,
    pub is_static: bool,
}

impl Binary {
    /// Reads the running binary if none is named.
    pub fn read(named: Option<&Path>) -> Result<Binary> {
        let path = named.map_or_else(std::env::current_exe, |path| Ok(path.to_owned()))?;
        let shown = path.display();
        let bytes = std::fs::read(&path).with_context(|| format!("cannot read {shown}"))?;
        let segments = segments(&bytes).with_context(|| {
            format!(
                "{shown} is not a program for x86-64 Linux: name that build of viva with --binary"
            )
        })?;
        Ok(Binary { is_static: !segments.contains(&INTERPRETER), bytes })
    }

    /// Compresses it with xz, which makes it a third smaller than a zip does. Returns `None` as
    /// soon as the result has more than `limit` bytes.
    pub fn compressed(&self, limit: usize) -> Result<Option<Vec<u8>>> {
        let mut filters = Filters::new();
        filters.x86().lzma2(&LzmaOptions::new_preset(XZ_LEVEL)?);
        let stream = Stream::new_stream_encoder(&filters, Check::Crc32)?;
        let mut encoder = XzEncoder::new_stream(Vec::new(), stream);
        for chunk in self.bytes.chunks(1 << 20) {
            encoder.write_all(chunk)?;
            if encoder.get_ref().len() > limit {
                return Ok(None);
            }
        }
        Ok(Some(encoder.finish()?).filter(|bytes| bytes.len() <= limit))
    }
}

/// The kind of each segment, if this is an ELF file for x86-64.
fn segments(elf: &[u8]) -> Option<Vec<usize>> {
    let number = |at: usize, length: usize| {
        let bytes = elf.get(at..)?.get(..length)?;
        Some(bytes.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    (elf.starts_with(ELF_64_LITTLE_ENDIAN) && number(0x12, 2)? == X86_64).then_some(())?;
    let (table, entry_size, count) = (number(0x20, 8)?, number(0x36, 2)?, number(0x38, 2)?);
    (0..count).map(|index| number(table.checked_add(index * entry_size)?, 4)).collect()
}
