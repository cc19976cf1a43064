//! `demitasse.os.Signals`. A signal goes to every VM of the process that listens for it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;

use runtime::native::Native;
use runtime::scheduler::{self, PollFlags};
use runtime::{Handle, Thread, natives, string};
use signal_hook::iterator::backend::SignalDelivery;
use signal_hook::iterator::exfiltrator::SignalOnly;
use signal_hook::low_level;

use super::{errno, int};

pub(super) const NATIVES: &[Native] = natives! {
    "number" => |t: &Thread, name: Handle| {
        format!("SIG{}", string::to_rust(t, name)).parse::<nix::sys::signal::Signal>().map_or(-1, |it| it as i32)
    },
    "isIgnored" => is_ignored,
    "isListening" => |t: &Thread| t.vm().extension::<Signals>().delivery.borrow().is_some(),
    "listen" => listen,
    "next" => next,
    "threadDump" => |t: &Thread| string::new(t, &crate::threads::dump(t)),
    "raise" => |_: &Thread, signal: i32| int(|| low_level::raise(signal).map_err(errno)),
    "actByDefault" => |_: &Thread, signal: i32| int(|| low_level::emulate_default_handler(signal).map_err(errno)),
};

#[derive(Default)]
struct Signals {
    delivery: RefCell<Option<SignalDelivery<UnixStream, SignalOnly>>>,
    arrived: RefCell<VecDeque<i32>>,
}

fn is_ignored(_: &Thread, signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and without a new action the call only reports the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

fn listen(t: &Thread, signal: i32) -> i32 {
    let signals = t.vm().extension::<Signals>();
    let mut delivery = signals.delivery.borrow_mut();
    let outcome = match delivery.as_ref() {
        Some(delivery) => delivery.handle().add_signal(signal),
        None => UnixStream::pair()
            .and_then(|(reader, writer)| SignalDelivery::with_pipe(reader, writer, SignalOnly, [signal]))
            .map(|created| *delivery = Some(created)),
    };
    int(|| outcome.map_err(errno))
}

fn next(t: &Thread) -> i32 {
    let signals = t.vm().extension::<Signals>();
    loop {
        if let Some(signal) = signals.arrived.borrow_mut().pop_front() {
            return signal;
        }
        let Some(fd) = signals.delivery.borrow().as_ref().map(|it| it.get_read().as_raw_fd()) else { return -1 };
        scheduler::wait_for_fd(t, fd, PollFlags::IN, None);
        signals.arrived.borrow_mut().extend(signals.delivery.borrow_mut().iter_mut().flat_map(|it| it.pending()));
    }
}
