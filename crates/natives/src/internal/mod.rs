//! The `jdk.internal` packages through which the class library asks the VM.

mod features;
mod memory;
mod unsafe_;
mod vm;

pub const CLASSES: &[crate::Table] = &[
    ("java/util/concurrent/atomic/AtomicLong", features::ATOMIC_LONG),
    ("jdk/internal/foreign/abi/NativeEntryPoint", features::FOREIGN_CALLS),
    ("jdk/internal/foreign/abi/ProgrammableInvoker", features::FOREIGN_CALLS),
    ("jdk/internal/foreign/abi/ProgrammableUpcallHandler", features::FOREIGN_CALLS),
    ("jdk/internal/foreign/abi/UpcallLinker", features::FOREIGN_CALLS),
    ("jdk/internal/invoke/NativeEntryPoint", features::FOREIGN_CALLS),
    ("jdk/internal/misc/CDS", features::CLASS_DATA_SHARING),
    ("jdk/internal/misc/PreviewFeatures", features::PREVIEW),
    ("jdk/internal/misc/ScopedMemoryAccess", memory::SCOPED_ACCESS),
    ("jdk/internal/misc/Unsafe", memory::NATIVES),
    ("jdk/internal/misc/Unsafe", unsafe_::NATIVES),
    ("jdk/internal/misc/VM", vm::NATIVES),
    ("jdk/internal/util/SystemProps$Raw", vm::PROPERTIES),
    ("jdk/internal/vm/ContinuationSupport", features::SUPPORTED),
    ("jdk/internal/vm/ForeignLinkerSupport", features::SUPPORTED),
    ("jdk/internal/vm/vector/VectorSupport", features::VECTORS),
];
