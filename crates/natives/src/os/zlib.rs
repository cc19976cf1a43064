//! `demitasse.os.Zlib`. It is zlib itself, as in the JDK, so that compressed output is the same to the byte.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_uint, c_void};
use std::ptr::null_mut;

use libz_sys::{self as z, z_stream};
use runtime::native::Native;
use runtime::{Handle, JResult, Thread, natives, string, throw};

use super::memory::region;

pub(super) const NATIVES: &[Native] = natives! {
    "newInflater" => |t: &Thread, raw: bool| register(t, Stream::new(None, raw)),
    "newDeflater" => |t: &Thread, level: i32, strategy: i32, raw: bool| {
        register(t, Stream::new(Some((level, strategy)), raw))
    },
    "step" => step,
    "useDictionary" => |t: &Thread, id: i64, bytes: Option<Handle>, start: i64, length: i32| {
        with_stream(t, id, |stream| stream.set_dictionary(region(t, bytes, start, length)))
    },
    "message" => |t: &Thread, id: i64| {
        with_stream(t, id, |stream| stream.message())?.map(|message| string::new(t, &message)).transpose()
    },
    "adler" => |t: &Thread, id: i64| with_stream(t, id, |stream| stream.state.adler as i32),
    "reset" => |t: &Thread, id: i64| with_stream(t, id, Stream::reset),
    "end" => |t: &Thread, id: i64| drop(t.vm().extension::<Streams>().0.borrow_mut().remove(&id)),
    "crc32" => |t: &Thread, sum: i32, bytes: Option<Handle>, start: i64, length: i32| {
        checksum(crc32, sum, region(t, bytes, start, length))
    },
    "crc32c" => |t: &Thread, sum: i32, bytes: Option<Handle>, start: i64, length: i32| {
        checksum(crc32c::crc32c_append, sum, region(t, bytes, start, length))
    },
    "adler32" => |t: &Thread, sum: i32, bytes: Option<Handle>, start: i64, length: i32| {
        checksum(adler32, sum, region(t, bytes, start, length))
    },
};

const WINDOW_BITS: i32 = 15;
const MEMORY_LEVEL: i32 = 8;

const ENDED: u64 = 1 << 62;
/// An inflater lacks its dictionary, or a deflater has yet to take its new parameters.
const WANTING: u64 = 1 << 63;

/// Java code holds a stream by a number, which a stale or forged one cannot turn into a wild pointer.
#[derive(Default)]
struct Streams(RefCell<BTreeMap<i64, Stream>>);

struct Stream {
    /// Boxed, as zlib's own state points back at it.
    state: Box<z_stream>,
    deflates: bool,
}

unsafe extern "C" fn allocate(_: *mut c_void, count: c_uint, size: c_uint) -> *mut c_void {
    // SAFETY: any size may be asked for.
    unsafe { libc::malloc(count as usize * size as usize) }
}

unsafe extern "C" fn free(_: *mut c_void, block: *mut c_void) {
    // SAFETY: zlib frees only what `allocate` gave it.
    unsafe { libc::free(block) }
}

impl Stream {
    /// A deflater with the given level and strategy, or else an inflater. Fails with zlib's code.
    fn new(deflation: Option<(i32, i32)>, raw: bool) -> Result<Self, i32> {
        let mut state = Box::new(z_stream {
            next_in: null_mut(),
            avail_in: 0,
            total_in: 0,
            next_out: null_mut(),
            avail_out: 0,
            total_out: 0,
            msg: null_mut(),
            state: null_mut(),
            zalloc: allocate,
            zfree: free,
            opaque: null_mut(),
            data_type: 0,
            adler: 0,
            reserved: 0,
        });
        let (bits, size) = (if raw { -WINDOW_BITS } else { WINDOW_BITS }, size_of::<z_stream>() as i32);
        // SAFETY: the stream is blank but for its allocator.
        let code = unsafe {
            match deflation {
                Some((level, strategy)) => z::deflateInit2_(
                    &mut *state,
                    level,
                    z::Z_DEFLATED,
                    bits,
                    MEMORY_LEVEL,
                    strategy,
                    z::zlibVersion(),
                    size,
                ),
                None => z::inflateInit2_(&mut *state, bits, z::zlibVersion(), size),
            }
        };
        if code == z::Z_OK { Ok(Self { state, deflates: deflation.is_some() }) } else { Err(code) }
    }

    fn set_dictionary(&mut self, dictionary: *mut [u8]) -> i32 {
        let function = if self.deflates { z::deflateSetDictionary } else { z::inflateSetDictionary };
        // SAFETY: the stream is initialized for that direction, and the dictionary is copied.
        unsafe { function(&mut *self.state, dictionary.cast(), dictionary.len() as c_uint) }
    }

    fn reset(&mut self) {
        let function = if self.deflates { z::deflateReset } else { z::inflateReset };
        // SAFETY: the stream is initialized for that direction.
        unsafe { function(&mut *self.state) };
    }

    fn message(&self) -> Option<String> {
        // SAFETY: a message is one of zlib's static strings.
        (!self.state.msg.is_null()).then(|| unsafe { CStr::from_ptr(self.state.msg) }.to_string_lossy().into_owned())
    }

    /// `parameters` is `Deflater`'s: 0, or a set low bit, two bits of strategy, and the level.
    fn step(&mut self, input: *mut [u8], output: *mut [u8], flush: i32, parameters: i32) -> u64 {
        let state = &mut *self.state;
        (state.next_in, state.avail_in) = (input.cast(), input.len() as c_uint);
        (state.next_out, state.avail_out) = (output.cast(), output.len() as c_uint);
        // SAFETY: the stream is initialized for that direction, and neither buffer moves during the call.
        let code = unsafe {
            match (self.deflates, parameters) {
                (false, _) => z::inflate(state, z::Z_SYNC_FLUSH),
                (true, 0) => z::deflate(state, flush),
                (true, _) => z::deflateParams(state, parameters >> 3, parameters >> 1 & 3),
            }
        };
        let outcome = match code {
            z::Z_STREAM_END => ENDED,
            z::Z_NEED_DICT => WANTING,
            z::Z_BUF_ERROR if parameters != 0 => WANTING,
            z::Z_DATA_ERROR | z::Z_MEM_ERROR => ENDED | WANTING,
            _ => 0,
        };
        let (read, written) = (input.len() as c_uint - state.avail_in, output.len() as c_uint - state.avail_out);
        u64::from(read) | u64::from(written) << 31 | outcome
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        let function = if self.deflates { z::deflateEnd } else { z::inflateEnd };
        // SAFETY: the stream is initialized for that direction, and is not used again.
        unsafe { function(&mut *self.state) };
    }
}

fn register(t: &Thread, stream: Result<Stream, i32>) -> JResult<i64> {
    let stream = stream.map_err(|code| match code {
        z::Z_MEM_ERROR => throw::out_of_memory(t, "no memory for a zlib stream"),
        _ => throw::without_message(t, "java/lang/IllegalArgumentException"),
    })?;
    let id = (&raw const *stream.state).addr() as i64;
    t.vm().extension::<Streams>().0.borrow_mut().insert(id, stream);
    Ok(id)
}

fn with_stream<R>(t: &Thread, id: i64, body: impl FnOnce(&mut Stream) -> R) -> JResult<R> {
    let result = t.vm().extension::<Streams>().0.borrow_mut().get_mut(&id).map(body);
    result.ok_or_else(|| throw::internal(t, "the zlib stream is not open"))
}

#[allow(clippy::too_many_arguments, reason = "they are the Java method's")]
fn step(
    t: &Thread,
    id: i64,
    input: Option<Handle>,
    input_start: i64,
    input_length: i32,
    output: Option<Handle>,
    output_start: i64,
    output_length: i32,
    flush: i32,
    parameters: i32,
) -> JResult<i64> {
    let (input, output) = (region(t, input, input_start, input_length), region(t, output, output_start, output_length));
    with_stream(t, id, |stream| stream.step(input, output, flush, parameters) as i64)
}

fn checksum(extend: fn(u32, &[u8]) -> u32, sum: i32, bytes: *mut [u8]) -> i32 {
    // SAFETY: nothing collects or writes while the bytes are read. An empty direct buffer may have no address.
    if bytes.is_empty() { sum } else { extend(sum as u32, unsafe { &*bytes }) as i32 }
}

fn crc32(sum: u32, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(sum);
    hasher.update(bytes);
    hasher.finalize()
}

fn adler32(sum: u32, bytes: &[u8]) -> u32 {
    let mut hasher = simd_adler32::Adler32::from_checksum(sum);
    hasher.write(bytes);
    hasher.finish()
}
