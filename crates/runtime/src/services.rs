//! The calls that go from the earlier crates to the later ones. The `demitasse` crate wires them.

use std::fmt;
use std::ops::ControlFlow;

use heap::{OwnerId, Root};

use crate::native::NativeId;
use crate::{ClassRef, JResult, LoaderData, MethodRef, Thread, Value, Vm};

/// One activation of a Java method, whether or not it was inlined.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub method: MethodRef,
    /// An index into the code of [`crate::Method::body`]; zero in a native method.
    pub bci: u16,
}

impl Frame {
    /// The line in the source. The code of a stub has none, so the first line of the method stands for it.
    pub fn line(&self) -> Option<u16> {
        self.method.code()?.line_number(if self.method.stub.is_some() { 0 } else { self.bci.into() })
    }

    /// The place as a stack trace gives it: `Main.java:7`.
    pub fn location(&self) -> String {
        match (self.method.holder.file().and_then(|file| file.source_file()), self.line()) {
            _ if self.method.is_native() => "Native Method".into(),
            (Some(file), Some(line)) => format!("{file}:{line}"),
            (Some(file), None) => file.to_string(),
            (None, _) => "Unknown Source".into(),
        }
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}({})", self.method.holder, self.method.name, self.location())
    }
}

/// What the frames of a thread keep alive.
#[derive(Default)]
pub struct StackRoots<'a> {
    pub slots: Vec<Root<'a>>,
    pub owners: Vec<OwnerId>,
    /// If this is `Some`, it receives the frame of each slot that is added.
    pub frames: Option<Vec<Frame>>,
}

pub type FrameVisitor<'a> = &'a mut dyn FnMut(Frame) -> ControlFlow<()>;

#[derive(Clone, Copy)]
pub struct Services {
    /// Runs exactly this method, whose holder is linked. The receiver is the first argument.
    pub run: fn(&Thread, MethodRef, &[Value]) -> JResult<Value>,
    /// Visits the frames of any thread, from the top down.
    pub walk_frames: fn(&Thread, FrameVisitor),
    pub stack_roots: for<'a> fn(&'a Thread, &mut StackRoots<'a>),
    /// Loads a class with the bootstrap loader, and initializes it.
    pub boot_class: fn(&Thread, &str) -> JResult<ClassRef>,
    /// Links and initializes a class.
    pub initialize: fn(&Thread, ClassRef) -> JResult<()>,
    /// Selects the method that a call of the resolved method runs on an instance of the class (JVMS 5.4.6).
    pub select: fn(&Thread, MethodRef, ClassRef) -> JResult<MethodRef>,
    /// Forgets everything about loaders that a collection found dead. Their metadata is still readable.
    pub unload: fn(&Vm, &[&LoaderData]),
    /// Finds the Rust function that is bound to a method, native or not.
    pub find_native: fn(&Vm, MethodRef) -> Option<NativeId>,
    /// Arguments and result are as frame slots hold them.
    pub call_native: fn(&Thread, NativeId, &[u64]) -> JResult<u64>,
}
