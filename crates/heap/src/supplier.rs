//! A helper thread that has the system supply pages before a growing heap reaches them. Page faults are otherwise a
//! fifth of the time of a program that fills much memory.

use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use memmap2::{Advice, MmapRaw};

/// The process cannot map or unmap anything during one step.
const STEP_BYTES: usize = 1 << 20;

pub(crate) struct Supplier(Option<(Sender<Range<usize>>, JoinHandle<()>)>);

impl Supplier {
    /// If there can be no thread, pages come by faults.
    pub fn start(mapping: Arc<MmapRaw>) -> Self {
        let (orders, ordered) = mpsc::channel::<Range<usize>>();
        let serve = move || {
            for span in ordered {
                for start in span.clone().step_by(STEP_BYTES) {
                    // This changes no contents. Kernels before 5.14 refuse it.
                    let _ = mapping.advise_range(Advice::PopulateWrite, start, STEP_BYTES.min(span.end - start));
                }
            }
        };
        let thread = thread::Builder::new().name("page supplier".into()).stack_size(64 << 10).spawn(serve);
        Self(thread.ok().map(|thread| (orders, thread)))
    }

    /// `span` counts from the start of the mapping.
    pub fn order(&self, span: Range<usize>) {
        self.0.iter().for_each(|(orders, _)| _ = orders.send(span.clone()));
    }
}

impl Drop for Supplier {
    /// Waits, so that the heap's memory is free once it has been dropped.
    fn drop(&mut self) {
        if let Some((orders, thread)) = self.0.take() {
            drop(orders);
            let _ = thread.join();
        }
    }
}
