//! References, class ids and the layout of an object.

/// A reference: the offset of an object from the heap's base, in granules. Any collection invalidates it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Ref(pub u32);

impl Ref {
    pub const NULL: Self = Self(0);

    #[inline]
    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn non_null(self) -> Option<Self> {
        (!self.is_null()).then_some(self)
    }

    /// Whether this is an object in the young generation, which every collection moves.
    #[inline]
    pub fn is_young(self) -> bool {
        self.0.wrapping_sub(1) < (space::YOUNG_END / layout::GRANULE) as u32 - 1
    }

    /// The offset from the heap's base in bytes.
    #[inline]
    pub fn position(self) -> usize {
        self.0 as usize * layout::GRANULE
    }

    #[inline]
    pub(crate) fn at(position: usize) -> Self {
        Self((position / layout::GRANULE) as u32)
    }
}

/// Names a class in object headers. The id of an unloaded class is given out again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct ClassId(pub u32);

impl ClassId {
    /// No class. In a header it marks an object that the running collection has moved.
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Byte offsets within objects.
///
/// ```text
/// instance  | class | status | fields...
/// array     | class | status | length | unused | elements...
/// loader    | class | status | owner  | fields...
/// mirror    | class | status | owner  | represented | size | static refs | fields... | statics, references first
///
/// status    | identity hash: 30 | has waiters: 1 | locked: 1 |
/// ```
pub mod layout {
    /// Objects are aligned and sized to this many bytes.
    pub const GRANULE: usize = 8;
    pub const CLASS: usize = 0;
    pub const STATUS: usize = 4;
    pub const FIELDS: usize = 8;

    pub const LENGTH: usize = 8;
    pub const ELEMENTS: usize = 16;

    pub const OWNER: usize = 8;
    pub const LOADER_FIELDS: usize = 12;
    pub const MIRROR_REPRESENTED: usize = 12;
    pub const MIRROR_SIZE: usize = 16;
    pub const MIRROR_STATIC_REFS: usize = 20;
    pub const MIRROR_FIELDS: usize = 24;

    pub const LOCKED: u32 = 1;
    pub const HAS_WAITERS: u32 = 2;
    pub const HASH_SHIFT: u32 = 2;

    /// The size of an array whose elements take `1 << element_shift` bytes.
    #[inline]
    pub const fn array_size(length: usize, element_shift: u8) -> usize {
        (ELEMENTS + (length << element_shift) + GRANULE - 1) & !(GRANULE - 1)
    }
}

/// Where the spaces lie, in bytes from the base. They are constants so that the barrier compares with immediates.
pub(crate) mod space {
    const MB: usize = 1 << 20;
    pub const CLIENT: usize = MB / 2;
    pub const EDEN: usize = MB;
    pub const MAX_EDEN_BYTES: usize = 32 * MB;
    pub const SURVIVOR_BYTES: usize = 14 * MB;
    pub const SURVIVORS: [usize; 2] = [36 * MB, 50 * MB];
    pub const YOUNG_END: usize = 64 * MB;
    pub const ANCHORS: usize = YOUNG_END;
    pub const OLD: usize = 128 * MB;
    /// Room past the limit, so that a collection can always promote the whole young generation.
    pub const OLD_SLACK: usize = YOUNG_END;
}
