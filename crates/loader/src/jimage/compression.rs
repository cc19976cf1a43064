//! Resources that `jlink --compress` has deflated, or whose constant pools it has moved into the image's strings.

use std::io::Read;

use classfile::Reader;
use flate2::read::ZlibDecoder;

use super::{JImage, word};

const MAGIC: u32 = 0xcafe_fafa;
/// The magic number, two sizes, the name of the method, its settings, and a flag.
const HEADER_BYTES: usize = 4 + 8 + 8 + 4 + 4 + 1;
const METHOD_NAME: usize = 20;

const UTF8: u8 = 1;
const SHARED_TEXT: u8 = 23;
const SHARED_DESCRIPTOR: u8 = 25;

/// Undoes each layer of compression.
pub(super) fn expand(image: &JImage, stored: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = stored.to_vec();
    while word(&bytes, 0) == Some(MAGIC) {
        let (content, mut expanded) = (bytes.get(HEADER_BYTES..)?, Vec::new());
        match image.string(word(&bytes, METHOD_NAME)? as usize)? {
            b"zip" => _ = ZlibDecoder::new(content).read_to_end(&mut expanded).ok()?,
            b"compact-cp" => restore_strings(image, content, &mut expanded)?,
            _ => return None,
        }
        bytes = expanded;
    }
    Some(bytes)
}

fn restore_strings(image: &JImage, content: &[u8], class: &mut Vec<u8>) -> Option<()> {
    let mut reader = Reader::new(content);
    class.extend(reader.take(8)?);
    let count = reader.u16()?;
    class.extend(count.to_be_bytes());
    let mut slots = 1..count;
    while slots.next().is_some() {
        let text = match reader.u8()? {
            UTF8 => reader.u16().and_then(|length| reader.take(length.into()))?.to_vec(),
            SHARED_TEXT => image.string(number(&mut reader)?)?.to_vec(),
            SHARED_DESCRIPTOR => descriptor(image, &mut reader)?,
            tag => {
                // The sizes of the other constants, by the tags of JVMS table 4.4-A.
                let size = match tag {
                    7 | 8 | 16 | 19 | 20 => 2,
                    15 => 3,
                    5 | 6 => slots.next().map(|_| 8)?,
                    _ => 4,
                };
                class.push(tag);
                class.extend(reader.take(size)?);
                continue;
            }
        };
        class.push(UTF8);
        class.extend(u16::try_from(text.len()).ok()?.to_be_bytes());
        class.extend(text);
    }
    class.extend(reader.rest());
    Some(())
}

/// A descriptor is stored without its class names, and then the package and the simple name that follow each `L`.
fn descriptor(image: &JImage, reader: &mut Reader) -> Option<Vec<u8>> {
    let skeleton = image.string(number(reader)?)?;
    let length = number(reader)?;
    let mut names = Reader::new(reader.take(length)?);
    let mut text = Vec::new();
    for &byte in skeleton {
        text.push(byte);
        if byte == b'L' {
            let package = image.string(number(&mut names)?)?;
            text.extend(package.iter().chain(package.first().map(|_| &b'/')));
            text.extend(image.string(number(&mut names)?)?);
        }
    }
    Some(text)
}

/// Four bytes, or with the top bit set, as many as the next two bits say.
fn number(reader: &mut Reader) -> Option<usize> {
    let first = reader.u8()?;
    let (length, high) = if first & 0x80 == 0 { (4, first) } else { (first >> 5 & 3, first & 0x1f) };
    let rest = reader.take(usize::from(length).checked_sub(1)?)?;
    Some(rest.iter().fold(high.into(), |sum, &byte| sum << 8 | usize::from(byte)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_take_one_to_four_bytes() {
        let mut reader = Reader::new(&[0xa5, 0xc1, 0x02, 0xe0, 0x03, 0x04, 0x01, 0, 0, 0, 0x80]);
        let numbers: Vec<_> = std::iter::from_fn(|| number(&mut reader)).collect();
        assert_eq!(numbers, [5, 0x102, 0x304, 1 << 24]);
    }
}
