//! `demitasse.os.Hosts` and `demitasse.os.Interfaces`.

use std::ffi::{CStr, CString};
use std::os::fd::AsRawFd;
use std::ptr;

use nix::net::if_::InterfaceFlags;
use nix::sys::socket::SockaddrStorage;
use runtime::native::Native;
use runtime::{Handle, JResult, Thread, natives, scheduler, string, throw};
use rustix::net::{AddressFamily, SocketFlags, SocketType};

use super::{byte_arrays, checked, fill, int};

pub(super) const NATIVES: &[Native] = natives! {
    "localName" => |t: &Thread| string::new(t, &rustix::system::uname().nodename().to_string_lossy()),
    "resolve" => resolve,
    "nameOf" => name_of,
};

pub(super) const INTERFACES: &[Native] = natives! {
    "addresses" => addresses,
    "request" => request,
};

fn resolve(t: &Thread, name: Handle, family: i32) -> JResult<Handle> {
    let name = name.to_vec::<u8>(t);
    let shown = String::from_utf8_lossy(&name).into_owned();
    match scheduler::run_blocking(t, move || look_up(name, family)).unwrap_or_else(|error| Err(error.to_string())) {
        Ok(addresses) => byte_arrays(t, &addresses),
        Err(reason) => Err(throw::new(t, "java/net/UnknownHostException", format_args!("{shown}: {reason}"))),
    }
}

/// The socket addresses of a host, or the resolver's complaint.
fn look_up(name: Vec<u8>, family: i32) -> Result<Vec<Vec<u8>>, String> {
    let name = CString::new(name).map_err(|error| error.to_string())?;
    let (mut list, mut addresses) = (ptr::null_mut(), Vec::new());
    // SAFETY: all zeros is a valid set of hints. The list is read only before it is freed, and each entry states the
    // size of its address.
    unsafe {
        let hints = libc::addrinfo { ai_family: family, ai_socktype: libc::SOCK_STREAM, ..std::mem::zeroed() };
        let failure = libc::getaddrinfo(name.as_ptr(), ptr::null(), &hints, &mut list);
        if failure != 0 {
            return Err(CStr::from_ptr(libc::gai_strerror(failure)).to_string_lossy().into_owned());
        }
        for entry in std::iter::successors(list.as_ref(), |entry| entry.ai_next.as_ref()) {
            addresses.push(std::slice::from_raw_parts(entry.ai_addr.cast(), entry.ai_addrlen as usize).to_vec());
        }
        libc::freeaddrinfo(list);
    }
    Ok(addresses)
}

fn name_of(t: &Thread, address: Handle) -> JResult<Option<Handle>> {
    let address = address.to_vec::<u8>(t);
    let name = scheduler::run_blocking(t, move || {
        let mut name = [0u8; libc::NI_MAXHOST as usize];
        let (from, to) = (address.as_ptr().cast(), name.as_mut_ptr().cast());
        // SAFETY: both buffers come with their sizes.
        let failure = unsafe {
            libc::getnameinfo(from, address.len() as _, to, libc::NI_MAXHOST, ptr::null_mut(), 0, libc::NI_NAMEREQD)
        };
        CStr::from_bytes_until_nul(&name).ok().filter(|_| failure == 0).map(|name| name.to_string_lossy().into_owned())
    });
    name.ok().flatten().map(|name| string::new(t, &name)).transpose()
}

fn addresses(t: &Thread) -> JResult<Handle> {
    let octets = |address: Option<SockaddrStorage>| {
        let version4 = address?.as_sockaddr_in().map(|it| it.ip().octets().to_vec());
        version4.or(address?.as_sockaddr_in6().map(|it| it.ip().octets().to_vec()))
    };
    let entries =
        nix::ifaddrs::getifaddrs().map_err(|errno| throw::new(t, "java/net/SocketException", errno.desc()))?;
    let rows = entries.filter_map(|entry| {
        let broadcast = octets(entry.broadcast).filter(|_| entry.flags.contains(InterfaceFlags::IFF_BROADCAST));
        let (address, mask) = (octets(entry.address)?, octets(entry.netmask)?);
        Some([entry.interface_name.into_bytes(), address, mask, broadcast.unwrap_or_default()])
    });
    byte_arrays(t, &rows.flatten().collect::<Vec<_>>())
}

fn request(t: &Thread, name: Handle, request: i32, answer: Handle) -> i32 {
    let mut ifreq = [0u8; size_of::<libc::ifreq>()];
    ifreq[..libc::IFNAMSIZ - 1].iter_mut().zip(name.to_vec(t)).for_each(|(place, byte)| *place = byte);
    int(|| {
        let socket = rustix::net::socket_with(AddressFamily::UNIX, SocketType::DGRAM, SocketFlags::CLOEXEC, None)?;
        // SAFETY: each request of the stubs reads and writes one `ifreq`.
        checked(unsafe { libc::ioctl(socket.as_raw_fd(), request as _, ifreq.as_mut_ptr()) })?;
        fill(t, answer, &ifreq[libc::IFNAMSIZ..])
    })
}
