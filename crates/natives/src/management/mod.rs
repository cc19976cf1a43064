//! The platform beans of `java.lang.management` and `com.sun.management`.

mod memory;
mod operating_system;
mod threads;
mod vm_management;

pub const CLASSES: &[crate::Table] = &[
    ("com/sun/management/internal/Flag", vm_management::FLAGS),
    ("com/sun/management/internal/GarbageCollectorExtImpl", memory::COLLECTOR),
    ("com/sun/management/internal/GcInfoBuilder", memory::COLLECTION_DETAILS),
    ("com/sun/management/internal/HotSpotDiagnostic", vm_management::DIAGNOSTIC),
    ("com/sun/management/internal/OperatingSystemImpl", operating_system::NATIVES),
    ("sun/management/ClassLoadingImpl", vm_management::VERBOSITY),
    ("sun/management/GarbageCollectorImpl", memory::COLLECTOR),
    ("sun/management/MemoryImpl", memory::NATIVES),
    ("sun/management/MemoryImpl", vm_management::VERBOSITY),
    ("sun/management/MemoryManagerImpl", memory::MANAGER),
    ("sun/management/MemoryPoolImpl", memory::POOL),
    ("sun/management/ThreadImpl", threads::NATIVES),
    ("sun/management/VMManagementImpl", vm_management::NATIVES),
];
