//! Making an image, in a VM that knows nothing of the user's settings.

use std::cell::Cell;
use std::io;

use runtime::options::Optimize;
use runtime::{JResult, Options, Thread, call, scheduler, string};

use super::file::{self, Key};
use super::scrub;
use crate::cache::Shelf;
use crate::error::while_booting;
use crate::jdk::Jdk;
use crate::{Config, Error, Vm, boot};

const HEAP_BYTES: usize = 6 << 20;
/// The warm-up reads much of the class library once. Letting go of it now and then keeps the first run small.
const TICKS_PER_SHEDDING: u32 = 32;

/// Leaves on the shelf an image, or else a note that this JDK can have none.
pub fn build(shelf: &Shelf, key: Key, options: &Options) -> io::Result<()> {
    let draft = shelf.draft()?;
    let workspace = shelf.workspace()?;
    let folder = workspace.path().to_str().filter(|path| !path.contains(':')).ok_or(io::ErrorKind::InvalidFilename)?;
    let jdk = Jdk { home: options.java_home.clone(), release: options.release };
    let config = Config {
        properties: scrub::stand_in_properties(),
        max_heap_bytes: Some(HEAP_BYTES),
        optimize: Optimize::Never,
        repeatable: true,
        ..Config::default()
    };
    let vm = Vm::empty(config.into_options(&jdk), file::place).map_err(io::Error::other)?;
    let folder = folder.to_owned();
    // A failure of the warm-up may be one of the moment, such as a full disk.
    let audit = vm.enter(move |t| run(t, &folder)).flatten().map_err(io::Error::other)?;
    vm.runtime.scheduler.threads().iter().for_each(|thread| scheduler::discard(&vm.runtime, thread));
    match audit {
        Ok(()) => file::write(draft.as_file(), key, &vm.runtime)?,
        Err(reason) => file::write_refusal(draft.as_file(), key, &reason)?,
    }
    shelf.publish(key.0, draft)
}

fn run(t: &Thread, folder: &str) -> Result<Result<(), String>, Error> {
    let failed = |thrown| while_booting(t, thrown);
    // The JDK's own threads must not begin, so that a later run can start them. The thread that yields is the last.
    t.vm().scheduler.set_policy(Box::new(|runnable| runnable - 1));
    let ticks = Cell::new(0_u32);
    interpreter::on_tick(t.vm(), move |t, _| {
        ticks.set(ticks.get() + 1);
        if ticks.get().is_multiple_of(TICKS_PER_SHEDDING) {
            loader::image(t.vm()).shed_pages();
        }
        Ok(())
    });
    t.scope(|| boot::boot(t))?;
    let booted = t.scope(|| scrub::set_threads_aside(t)).map_err(failed)?;
    t.vm().scheduler.set_policy(Box::new(|_| 0));
    t.scope(|| warm_up(t, folder)).map_err(failed)?;
    t.scope(|| scrub::scrub(t, booted)).map_err(failed)
}

/// Runs as a thread of its own, so that its thread-local state ends with it.
fn warm_up(t: &Thread, folder: &str) -> JResult<()> {
    let main = t.anchored(t.object).expect("boot has attached the main thread");
    boot::attach(t, boot::group_of(t, main)?, "warm-up")?;
    call::static_method(
        t,
        "demitasse/warmup/Warmup",
        "run",
        "(Ljava/lang/String;)V",
        &[string::new(t, folder)?.into()],
    )?;
    natives::threads::exit(t);
    t.attach(t, main);
    Ok(())
}
