//! `demitasse.os.Host`, and the natives that give the environment and the texts of errors.

use std::os::unix::ffi::OsStringExt;

use nix::unistd::{Gid, Group, Uid, User};
use runtime::native::Native;
use runtime::{Handle, JResult, Thread, natives, string};
use rustix::process::{self, Resource};

use super::{byte_arrays, bytes_or_null, properties};

pub(super) const NATIVES: &[Native] = natives! {
    "release" => |t: &Thread| i32::from(t.vm().options.release),
    "encoding" => |t: &Thread| string::new(t, &t.vm().extension::<properties::Locale>().encoding),
    "variable" => |t: &Thread, name: Handle| {
        bytes_or_null(t, std::env::var_os(string::to_rust(t, name)).map(OsStringExt::into_vec))
    },
    "zoneOffset" => zone_offset,
    "totalMemory" => |_: &Thread| memory_size(|info| info.totalram),
    "totalSwap" => |_: &Thread| memory_size(|info| info.totalswap),
    "descriptorLimit" => |_: &Thread| {
        process::getrlimit(Resource::Nofile).maximum.and_then(|limit| limit.try_into().ok()).unwrap_or(i32::MAX)
    },
    "groups" => groups,
    "userName" => |t: &Thread, id: i32| {
        bytes_or_null(t, User::from_uid(Uid::from_raw(id as u32)).ok().flatten().map(|user| user.name))
    },
    "groupName" => |t: &Thread, id: i32| {
        bytes_or_null(t, Group::from_gid(Gid::from_raw(id as u32)).ok().flatten().map(|group| group.name))
    },
    "userNamed" => |t: &Thread, name: Handle| {
        User::from_name(&text(t, name)).ok().flatten().map_or(-1, |user| user.uid.as_raw() as i32)
    },
    "groupNamed" => |t: &Thread, name: Handle| {
        Group::from_name(&text(t, name)).ok().flatten().map_or(-1, |group| group.gid.as_raw() as i32)
    },
};

pub(super) const IDENTITY: &[Native] = natives! {
    "getuid" => |_: &Thread| i64::from(Uid::current().as_raw()),
    "geteuid" => |_: &Thread| i64::from(Uid::effective().as_raw()),
    "getgid" => |_: &Thread| i64::from(Gid::current().as_raw()),
    "getegid" => |_: &Thread| i64::from(Gid::effective().as_raw()),
};

pub(super) const ERRNO: &[Native] = natives! { "text" => error_text };

pub(super) const ENVIRONMENT: &[Native] = natives! { "environ" => environment };

fn text(t: &Thread, bytes: Handle) -> String {
    String::from_utf8_lossy(&bytes.to_vec(t)).into_owned()
}

fn error_text(t: &Thread, errno: i32) -> JResult<Handle> {
    let text = std::io::Error::from_raw_os_error(errno).to_string();
    string::new(t, text.rsplit_once(" (os error").map_or(&text, |(text, _)| text))
}

/// Names and values in turn.
fn environment(t: &Thread) -> JResult<Handle> {
    let rows: Vec<_> = std::env::vars_os().flat_map(|(name, value)| [name.into_vec(), value.into_vec()]).collect();
    byte_arrays(t, &rows)
}

fn memory_size(units: impl FnOnce(&rustix::system::Sysinfo) -> u64) -> i64 {
    let info = rustix::system::sysinfo();
    (units(&info) * u64::from(info.mem_unit)) as i64
}

fn zone_offset(_: &Thread) -> i32 {
    // SAFETY: all zeros is a valid `tm`, and `localtime_r` writes only to it.
    unsafe {
        let mut fields: libc::tm = std::mem::zeroed();
        libc::localtime_r(&libc::time(std::ptr::null_mut()), &mut fields);
        fields.tm_gmtoff as i32
    }
}

fn groups(t: &Thread, ids: Handle) -> i32 {
    let groups = process::getgroups().unwrap_or_default();
    ids.with_elements(t, |ids: &mut [i64]| ids.iter_mut().zip(&groups).for_each(|(id, it)| *id = it.as_raw().into()));
    groups.len() as i32
}
