//! A cursor over big-endian data.

/// Reads from the front of a slice. Each method gives `None` where the data ends too soon.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// What has not been read yet.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.0
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    #[inline]
    pub fn u8(&mut self) -> Option<u8> {
        self.array().map(u8::from_be_bytes)
    }

    #[inline]
    pub fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_be_bytes)
    }

    #[inline]
    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_be_bytes)
    }

    #[inline]
    pub fn i32(&mut self) -> Option<i32> {
        self.array().map(i32::from_be_bytes)
    }

    /// The rows of a table that starts with a two-byte count.
    #[inline]
    pub(crate) fn table(&mut self, row_size: usize) -> Option<&'a [u8]> {
        let count = self.u16()?;
        self.take(usize::from(count) * row_size)
    }

    /// The data that follows a four-byte length.
    #[inline]
    pub(crate) fn sized(&mut self) -> Option<&'a [u8]> {
        let length = self.u32()?;
        self.take(length as usize)
    }

    /// Steps over a counted list of attributes.
    #[inline]
    pub(crate) fn skip_attributes(&mut self) -> Option<()> {
        for _ in 0..self.u16()? {
            self.u16()?;
            self.sized()?;
        }
        Some(())
    }
}

#[inline]
pub(crate) fn u16_at(bytes: &[u8], at: usize) -> u16 {
    let pair = &bytes[at..at + 2];
    u16::from_be_bytes([pair[0], pair[1]])
}

/// Splits data into rows of `N` two-byte columns.
#[inline]
pub(crate) fn rows<const N: usize>(bytes: &[u8]) -> impl ExactSizeIterator<Item = [u16; N]> + Clone {
    bytes.as_chunks::<2>().0.as_chunks::<N>().0.iter().map(|row| row.map(u16::from_be_bytes))
}

/// The rows of the counted table at the start of `bytes`; none if it is cut short.
#[inline]
pub(crate) fn counted_rows<const N: usize>(bytes: &[u8]) -> impl ExactSizeIterator<Item = [u16; N]> + Clone {
    rows(Reader::new(bytes).table(2 * N).unwrap_or_default())
}
