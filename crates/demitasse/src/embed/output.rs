//! Where `System.out` and `System.err` go.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

pub use natives::os::Output;

use crate::{Error, Vm};

/// Gathers what a VM writes to one of its streams: see [`Vm::capture`].
#[derive(Clone, Debug, Default)]
pub struct Capture(Rc<RefCell<Vec<u8>>>);

impl Capture {
    /// Takes what has been written since the last time, as UTF-8.
    pub fn take(&self) -> String {
        String::from_utf8_lossy(&self.0.take()).into_owned()
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Vm {
    /// Sends what Java code writes to `output` to `sink`, and not to the process's own stream.
    ///
    /// The sink runs in the middle of the VM's work, so any call that it makes into this VM gives [`Error::Misuse`].
    pub fn redirect(&self, output: Output, sink: impl Write + 'static) -> Result<(), Error> {
        self.gate().run(move |job| {
            natives::os::redirect(job.t.vm(), output, Box::new(sink));
            Ok(())
        })
    }

    /// [Redirects](Self::redirect) `output` to a buffer.
    pub fn capture(&self, output: Output) -> Result<Capture, Error> {
        let capture = Capture::default();
        self.redirect(output, capture.clone()).map(|()| capture)
    }
}
