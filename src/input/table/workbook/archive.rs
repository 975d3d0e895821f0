//! The zip archive of a workbook. A small one can unpack to any size, so it is measured first.

use std::io::{BufRead, BufReader};

use quick_xml::events::BytesStart;
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use super::{Fault, File};

/// The part that has all the sheets.
pub(super) const CONTENT: &str = "content.xml";

const MIB: usize = 1 << 20;

pub(super) struct Archive(ZipArchive<File>);

impl Archive {
    pub fn open(file: File) -> Result<Self, Fault> {
        let mut zip = ZipArchive::new(file)?;
        let mut left = 1024 * MIB;
        for index in 0..zip.len() {
            // What cannot be unpacked here cannot be unpacked later.
            let Ok(part) = zip.by_index(index) else { continue };
            let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
            // Sheets are read bit by bit, but the others are kept, in many times their size.
            let (most, limit) = match name {
                _ if name.ends_with(CONTENT) => (left, "1 GiB unpacked"),
                _ if name.contains("sharedstrings") => (64 * MIB, "64 MiB of shared text"),
                _ if ["styles.", "workbook.", ".rels"].iter().any(|it| name.contains(it)) => {
                    (16 * MIB, "16 MiB of styles or names")
                }
                _ => (left, "1 GiB unpacked"),
            };
            let size = measure(BufReader::new(part), most.min(left), name.ends_with(".xml"))?;
            left -= size.ok_or(Fault::Beyond(limit))?;
        }
        Ok(Self(zip))
    }

    pub fn has(&self, part: &str) -> bool {
        self.0.index_for_name(part).is_some()
    }

    /// A part as XML, in which every element has a start and an end.
    pub fn xml(&mut self, part: &str) -> Result<Reader<impl BufRead>, Fault> {
        let mut reader = Reader::from_reader(BufReader::new(self.0.by_name(part)?));
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().check_end_names = false;
        Ok(reader)
    }
}

/// How many bytes a part has, unless they are more than `most`.
fn measure(mut part: impl BufRead, most: usize, is_xml: bool) -> Result<Option<usize>, Fault> {
    let (mut size, mut since_tag) = (0, 0);
    while let Ok(bytes @ [_, ..]) = part.fill_buf() {
        let length = bytes.len();
        size += length;
        since_tag = if is_xml && !bytes.contains(&b'<') { since_tag + length } else { 0 };
        if size > most {
            return Ok(None);
        } else if since_tag > 16 * MIB {
            return Err(Fault::Beyond("16 MiB for one value"));
        }
        part.consume(length);
    }
    Ok(Some(size))
}

pub(super) fn attribute(element: &BytesStart, name: &str) -> Result<Option<String>, Fault> {
    let Some(found) = element.try_get_attribute(name)? else { return Ok(None) };
    Ok(Some(found.normalized_value(XmlVersion::Implicit1_0)?.into()))
}
