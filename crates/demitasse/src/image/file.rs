//! The image as a file, and the places in memory to which it belongs.
//!
//! ```text
//! | header | metadata | the heap's parts... |     each padded to a multiple of `ALIGNMENT`
//! ```

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::rc::Rc;

use loader::SavedLoaders;
use runtime::arena::Arena;
use runtime::image::{Region, SavedVm};
use runtime::mapping::Mapping;

use crate::cache::{self, Shelf};

/// Far from where the kernel and the allocators put things, and within the 39 bits that the smallest machines have.
const METADATA_ADDRESS: usize = 0x8_0000_0000;
const MAX_METADATA_BYTES: usize = 64 << 20;
/// Metadata and the JDK's own reader of `lib/modules` point into its mapping.
const LIBRARY_ADDRESS: usize = METADATA_ADDRESS + MAX_METADATA_BYTES;
/// The largest page size.
const ALIGNMENT: u64 = 64 << 10;
const PARTS: usize = 1 + heap::PARTS;
const MAGIC: u64 = u64::from_le_bytes(*b"demitass");

/// Stands for one build of the VM, and for the state of each file of a JDK from which an image holds anything.
#[derive(Clone, Copy)]
pub struct Key(pub u64);

impl Key {
    pub fn of(java_home: &Path) -> io::Result<Self> {
        // The folder's own stamp changes when an optional file, such as `currency.properties`, appears in it.
        let files = ["lib", "lib/modules", "lib/tzdb.dat", "conf/security/java.security"];
        let stamps = files.map(|file| cache::stamp(java_home.join(file)).ok());
        Ok(Self(cache::hash((cache::stamp("/proc/self/exe")?, java_home, stamps))))
    }
}

/// The root of all that lies in the metadata.
struct Tables {
    vm: SavedVm,
    loaders: SavedLoaders,
}

#[derive(Clone, Copy, Default)]
struct Header {
    /// Where the [`Tables`] are, or zero if this JDK can have no image.
    tables_address: u64,
    lengths: [u64; PARTS],
}

impl Header {
    const WORDS: usize = PARTS + 4;

    fn encode(self, key: Key) -> Vec<u8> {
        let first = [MAGIC, key.0, cache::hash((self.tables_address, self.lengths)), self.tables_address];
        first.into_iter().chain(self.lengths).flat_map(u64::to_le_bytes).collect()
    }

    fn read(file: &File, key: Key) -> Option<Self> {
        let mut words = [[0; 8]; Self::WORDS];
        file.read_exact_at(words.as_flattened_mut(), 0).ok()?;
        let [_, _, _, tables_address, lengths @ ..] = words.map(u64::from_le_bytes);
        Some(Self { tables_address, lengths }).filter(|it| it.encode(key) == words.concat())
    }

    /// Where each part starts, and then where the file ends.
    fn offsets(self) -> [u64; PARTS + 1] {
        let mut offsets = [ALIGNMENT; PARTS + 1];
        (0..PARTS).for_each(|part| offsets[part + 1] = offsets[part] + self.lengths[part].next_multiple_of(ALIGNMENT));
        offsets
    }
}

/// Makes a new VM put its metadata where an image has it.
pub fn place(vm: &mut runtime::Vm) -> io::Result<()> {
    vm.allocate_from(Rc::new(Region::new(Mapping::zeros(METADATA_ADDRESS, MAX_METADATA_BYTES)?)));
    loader::open_library(vm, Some(LIBRARY_ADDRESS))
}

/// Writes a VM that was [`place`]d, and now has no threads.
pub fn write(file: &File, key: Key, vm: &runtime::Vm) -> io::Result<()> {
    let region = vm.region().expect("the VM was placed");
    let arena = Arena::within(Some(region.clone()));
    let tables = arena.keep(Tables { vm: vm.save(&arena), loaders: SavedLoaders::of(vm, &arena) });
    // SAFETY: the region is mapped, and nothing runs that could write to it.
    let (metadata, heap) = (unsafe { region.in_use().as_ref() }, vm.heap.contents());
    let parts: [&[u8]; PARTS] = std::array::from_fn(|part| part.checked_sub(1).map_or(metadata, |part| &heap[part]));
    let header =
        Header { tables_address: std::ptr::from_ref(tables).addr() as u64, lengths: parts.map(|it| it.len() as u64) };
    for (part, start) in parts.into_iter().zip(header.offsets()) {
        // The kernel caches a file in pieces as large as its writes, and maps a whole piece at the first touch.
        let mut pieces = part.chunks(ALIGNMENT as usize).zip((start..).step_by(ALIGNMENT as usize));
        pieces.try_for_each(|(piece, offset)| file.write_all_at(piece, offset))?;
    }
    write_header(file, key, header)
}

/// Records that no image can be made, so that later runs do not try again.
pub fn write_refusal(file: &File, key: Key, reason: &str) -> io::Result<()> {
    file.write_all_at(reason.as_bytes(), size_of::<[u64; Header::WORDS]>() as u64)?;
    write_header(file, key, Header::default())
}

fn write_header(file: &File, key: Key, header: Header) -> io::Result<()> {
    file.set_len(header.offsets()[PARTS])?;
    file.write_all_at(&header.encode(key), 0)
}

pub enum Found {
    Image(Image),
    Refusal,
    /// Or a file that is cut short, or is no image for this key.
    Nothing,
}

pub struct Image {
    file: File,
    header: Header,
}

pub fn find(shelf: &Shelf, key: Key) -> Found {
    let Some((file, length)) = shelf.open(key.0) else { return Found::Nothing };
    match Header::read(&file, key).filter(|header| header.offsets()[PARTS] == length) {
        Some(Header { tables_address: 0, .. }) => Found::Refusal,
        Some(header) => Found::Image(Image { file, header }),
        None => Found::Nothing,
    }
}

impl Image {
    /// Makes a new VM into the saved one. This fails if another VM in the process has the addresses.
    pub fn restore(&self, vm: &mut runtime::Vm) -> io::Result<()> {
        let [metadata, heap @ .., _] = self.header.offsets();
        let mapping = Mapping::copy_of(&self.file, metadata, self.header.lengths[0] as usize, METADATA_ADDRESS)?;
        loader::open_library(vm, Some(LIBRARY_ADDRESS))?;
        // SAFETY: the header shows that this very build wrote the file, for this very library. Only the user can write
        // it, and the VM never changes one in place. Both mappings are now where they were then.
        unsafe {
            let tables = mapping.bytes().cast::<Tables>().as_ptr().with_addr(self.header.tables_address as usize);
            vm.restore(&(*tables).vm, mapping, self.file.as_fd(), heap)?;
            (*tables).loaders.restore(vm);
        }
        Ok(())
    }
}
