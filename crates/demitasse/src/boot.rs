//! Starting the JDK's class library from nothing, in the order that its classes assume.

use runtime::{Handle, JResult, Thread, Value, call, new, string, thread, throw};

use crate::Error;
use crate::error::while_booting;

pub const SYSTEM: &str = "java/lang/System";
const GROUP_AND_NAME: &str = "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V";
const NORM_PRIORITY: i32 = 5;

pub fn boot(t: &Thread) -> Result<(), Error> {
    loader::bootstrap(t).map_err(|error| Error::Boot(error.to_string()))?;
    let failed = |thrown| while_booting(t, thrown);
    start_core(t).map_err(failed)?;
    // The JDK has printed the reason, in the words of `java`.
    if !start_modules(t).map_err(failed)? {
        return Err(Error::Exited(1));
    }
    call::static_method(t, SYSTEM, "initPhase3", "()V", &[]).map(drop).map_err(failed)
}

fn initialize(t: &Thread, names: &[&str]) -> JResult<()> {
    names.iter().try_for_each(|name| call::boot_class(t, name).map(drop))
}

fn start_core(t: &Thread) -> JResult<()> {
    initialize(t, &["java/lang/String", SYSTEM, "java/lang/Class"])?;
    // These two are thrown when no Java code can run. Their initializers need a thread, so they come later.
    for error in ["java/lang/StackOverflowError", "java/lang/OutOfMemoryError"] {
        loader::load(t, runtime::LoaderId::BOOT, classfile::Name::from_static(error))?;
    }
    let group = call::boot_class(t, "java/lang/ThreadGroup")?;
    let system_group = call::construct(t, group, "()V", &[])?;
    let main_group = call::construct(t, group, GROUP_AND_NAME, &[system_group.into(), string::new(t, "main")?.into()])?;
    attach(t, main_group, "main")?;
    initialize(t, &["java/lang/Module"])?;
    describe_machine(t)?;
    initialize(t, &["java/lang/reflect/Method", "java/lang/ref/Finalizer"])?;
    initialize(t, &["java/lang/StackOverflowError", "java/lang/OutOfMemoryError"])?;
    throw::reserve_out_of_memory(t)?;
    call::static_method(t, SYSTEM, "initPhase1", "()V", &[])?;
    initialize(
        t,
        &[
            "java/lang/NullPointerException",
            "java/lang/ClassCastException",
            "java/lang/ArrayStoreException",
            "java/lang/ArithmeticException",
            "java/lang/IllegalMonitorStateException",
            "java/lang/IllegalArgumentException",
            "java/lang/invoke/MethodHandle",
            "java/lang/invoke/ResolvedMethodName",
            "java/lang/invoke/MemberName",
            "java/lang/invoke/MethodHandleNatives",
        ],
    )
}

fn start_modules(t: &Thread) -> JResult<bool> {
    let (to_stderr, with_stack_trace) = (false, false);
    Ok(call::static_method(t, SYSTEM, "initPhase2", "(ZZ)I", &[to_stderr.into(), with_stack_trace.into()])?.int() == 0)
}

/// Gives the running thread a new `java.lang.Thread`, which must be current before its constructor runs.
pub fn attach(t: &Thread, group: Handle, name: &str) -> JResult<Handle> {
    let class = call::boot_class(t, "java/lang/Thread")?;
    let object = new::instance(t, class)?;
    // In JDK 17 the constructor copies the priority of the current thread, which is this one.
    if let Some(priority) = class.field_named("priority") {
        object.set_at(t, priority.offset as usize, NORM_PRIORITY);
    }
    t.attach(t, object);
    let constructor = call::find(t, class, "<init>", GROUP_AND_NAME)?;
    call::with_receiver(t, constructor, object, &[group.into(), string::new(t, name)?.into()])?;
    t.set_status(thread::status::RUNNABLE);
    Ok(object)
}

pub fn property(t: &Thread, key: &str) -> JResult<Option<Handle>> {
    let descriptor = "(Ljava/lang/String;)Ljava/lang/String;";
    Ok(call::static_method(t, SYSTEM, "getProperty", descriptor, &[string::new(t, key)?.into()])?.object())
}

pub fn group_of(t: &Thread, thread: Handle) -> JResult<Handle> {
    let method = ("java/lang/Thread", "getThreadGroup", "()Ljava/lang/ThreadGroup;");
    Ok(call::virtual_method(t, thread, method, &[])?.object().expect("a live thread has a group"))
}

/// Fills in the constants of `Unsafe`, which their own initializer only zeroes.
fn describe_machine(t: &Thread) -> JResult<()> {
    let class = call::boot_class(t, "jdk/internal/misc/UnsafeConstants")?;
    let constants: [(&str, Value); 4] = [
        ("ADDRESS_SIZE0", (size_of::<usize>() as i32).into()),
        ("PAGE_SIZE", (rustix::param::page_size() as i32).into()),
        ("BIG_ENDIAN", cfg!(target_endian = "big").into()),
        ("UNALIGNED_ACCESS", true.into()),
    ];
    for (name, value) in constants {
        let field = class.field_named(name).ok_or_else(|| throw::no_such_field(t, name))?;
        value.store(t, class.mirror(t), field.offset as usize, field.basic_type);
    }
    Ok(())
}
