//! The memory beans: two pools, the heap and class metadata, and a collector for each extent of collection.

use std::cell::Cell;

use runtime::gc::{self, Totals};
use runtime::native::Native;
use runtime::{Handle, JResult, Thread, Value, call, natives, string};

use crate::lang::runtime::total_memory;
use crate::support::{Fields, Raw, array_of};

pub const NATIVES: &[Native] = natives! {
    "getMemoryPools0" => new_pools,
    "getMemoryManagers0" => new_collectors,
    "getMemoryUsage0" => |t: &Thread, _: Raw, is_heap: bool| usage(t, is_heap, used(t, is_heap)),
};

pub const POOL: &[Native] = natives! {
    "getUsage0" => |t: &Thread, pool: Handle| usage(t, is_heap(t, pool), used(t, is_heap(t, pool))),
    "getPeakUsage0" => |t: &Thread, pool: Handle| {
        let is_heap = is_heap(t, pool);
        usage(t, is_heap, peak(t, is_heap).get().max(used(t, is_heap)))
    },
    "resetPeakUsage0" => |t: &Thread, pool: Handle| peak(t, is_heap(t, pool)).set(0),
    "getCollectionUsage0" => |t: &Thread, pool: Handle| {
        is_heap(t, pool).then(|| usage(t, true, t.vm().collector.surviving_bytes.get())).transpose()
    },
    "getMemoryManagers0" => |t: &Thread, pool: Handle| beans(t, "Manager", usize::from(!is_heap(t, pool))..2),
};

pub const MANAGER: &[Native] = natives! {
    "getMemoryPools0" => |t: &Thread, collector: Handle| beans(t, "Pool", 0..if is_young(t, collector) { 1 } else { 2 }),
};

pub const COLLECTOR: &[Native] = natives! {
    "getCollectionCount" => |t: &Thread, this: Handle| totals(t, this).count as i64,
    "getCollectionTime" => |t: &Thread, this: Handle| totals(t, this).duration.as_millis() as i64,
    // Monitoring libraries subscribe as they start, and must carry on, though no notification is ever sent.
    "setNotificationEnabled" => |_: &Thread, _: Raw, _: Raw, _: bool| (),
};

/// Null is how the bean says that it has no details of the last collection.
pub const COLLECTION_DETAILS: &[Native] = natives! {
    "getNumGcExtAttributes" => |_: &Thread, _: Raw, _: Raw| 0,
    "fillGcAttributeInfo" => |_: &Thread, _: Raw, _: Raw, _: i32, _: Raw, _: Raw, _: Raw| (),
    "getLastGcInfo0" => |_: &Thread, _: Raw, _: Raw, _: i32, _: Raw, _: Raw, _: Raw, _: Raw| None::<Handle>,
};

const YOUNG: &str = "Young";

fn is_heap(t: &Thread, pool: Handle) -> bool {
    pool.field(t, "isHeap")
}

fn is_young(t: &Thread, collector: Handle) -> bool {
    t.vm().text_at(t.raw(collector), &["name"]).is_some_and(|name| name == YOUNG)
}

fn totals(t: &Thread, collector: Handle) -> Totals {
    *if is_young(t, collector) { &t.vm().collector.young } else { &t.vm().collector.full }.borrow()
}

fn used(t: &Thread, is_heap: bool) -> usize {
    if is_heap { t.heap().used_bytes() } else { gc::metadata_bytes(t.vm()) }
}

fn peak(t: &Thread, is_heap: bool) -> &Cell<usize> {
    if is_heap { &t.vm().collector.peak_bytes } else { &t.vm().collector.peak_metadata_bytes }
}

fn usage(t: &Thread, is_heap: bool, used: usize) -> JResult<Handle> {
    let (committed, max) =
        if is_heap { (total_memory(t), Some(t.heap().max_bytes())) } else { (used, t.vm().options.max_metadata_bytes) };
    let committed = committed.max(used);
    let sizes = [0, used as i64, committed as i64, max.map_or(-1, |max| max.max(committed) as i64)];
    call::construct(t, call::boot_class(t, "java/lang/management/MemoryUsage")?, "(JJJJ)V", &sizes.map(Value::from))
}

fn bean_interface(kind: &str) -> String {
    format!("java/lang/management/Memory{kind}MXBean")
}

/// Some of the pools or of the managers, which `MemoryImpl` makes once and keeps.
fn beans(t: &Thread, kind: &str, wanted: std::ops::Range<usize>) -> JResult<Handle> {
    let (interface, getter) = (bean_interface(kind), format!("getMemory{kind}s"));
    let all = call::static_method(t, "sun/management/MemoryImpl", &getter, &format!("()[L{interface};"), &[])?.object();
    array_of(t, call::boot_class(t, &interface)?, wanted, |index| Ok(all.and_then(|all| all.element(t, index))))
}

fn new_pools(t: &Thread) -> JResult<Handle> {
    const NO_THRESHOLD: Value = Value::Long(-1);
    let class = call::boot_class(t, "sun/management/MemoryPoolImpl")?;
    array_of(
        t,
        call::boot_class(t, &bean_interface("Pool"))?,
        [("Heap", true), ("Metaspace", false)],
        |(name, is_heap)| {
            let arguments = [string::new(t, name)?.into(), is_heap.into(), NO_THRESHOLD, NO_THRESHOLD];
            call::construct(t, class, "(Ljava/lang/String;ZJJ)V", &arguments)
        },
    )
}

fn new_collectors(t: &Thread) -> JResult<Handle> {
    const EXTENDED: &str = "com/sun/management/internal/GarbageCollectorExtImpl";
    let has_extension = loader::find_bootstrap(t, classfile::Name::from_static(EXTENDED))?.is_some();
    let class = call::boot_class(t, if has_extension { EXTENDED } else { "sun/management/GarbageCollectorImpl" })?;
    array_of(t, call::boot_class(t, &bean_interface("Manager"))?, [YOUNG, "Full"], |name| {
        call::construct(t, class, "(Ljava/lang/String;)V", &[string::new(t, name)?.into()])
    })
}
