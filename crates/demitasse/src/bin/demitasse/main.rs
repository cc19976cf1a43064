//! The `demitasse` command, which takes the command line of `java`.

mod argument_files;
mod check;
mod class_path;
mod command_line;
mod diagnostics;
mod vm_options;

use std::io::Write;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use anyhow::{Context, Result};
use demitasse::{Error, Session, Vm};

use command_line::{Action, CommandLine};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Rust's own start-up allocates, so `main` would be too late.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = reserve_in_small_steps;

fn main() {
    report_panics();
    allow_huge_pages();
    survive_file_size_limit();
    let mut session = None;
    let code = run(&mut session).or_else(|error| match error.downcast_ref() {
        Some(&Error::Exited(code)) => Ok(code),
        // Under `java`, a program that waits for ever keeps waiting.
        Some(Error::Stuck) => loop {
            finish(session.as_deref(), 0)?;
            std::thread::park();
        },
        _ => Err(error),
    });
    let code = code.and_then(|code| finish(session.as_deref(), code)).unwrap_or_else(|error| {
        eprintln!("Error: {error:#}");
        1
    });
    std::process::exit(code);
}

fn finish(session: Option<&Session>, code: i32) -> Result<i32> {
    session.map_or(Ok(code), |session| session.finish(code).context("cannot write"))
}

fn run(session: &mut Option<Rc<Session>>) -> Result<i32> {
    let CommandLine { config, explanations, queries, action } = CommandLine::parse(std::env::args_os().skip(1))?;
    if let (Some(schedules), Action::Run(..)) = (explanations.schedules(), &action) {
        return diagnostics::explore(schedules);
    }
    let answer = |vm: &Vm| {
        *session = Some(vm.diagnose(explanations.diagnostics)?);
        queries.into_iter().try_for_each(|query| if vm.print(query)? { Ok(()) } else { Err(Error::Exited(1)) })
    };
    match action {
        Action::Run(main, arguments) => Ok(Vm::launch(config, &main, &arguments, answer)?),
        Action::Check(paths) => check::run(config, &paths),
        Action::ListUnboundNatives => {
            writeln!(std::io::stdout(), "{}", Vm::unbound_natives(config)?.join("\n"))?;
            Ok(0)
        }
        Action::Answer => Ok(answer(&ManuallyDrop::new(Vm::new(config)?)).map(|()| 0)?),
        Action::Help => {
            // A reader that has gone away is no failure.
            let _ = std::io::stdout().write_all(include_bytes!("help.txt"));
            Ok(0)
        }
        Action::Usage => {
            eprint!("{}", include_str!("help.txt"));
            Ok(1)
        }
    }
}

/// By default mimalloc's first allocation reserves 1 GiB, which would leave the heap no room under `ulimit -v`.
extern "C" fn reserve_in_small_steps() {
    const KIB: libc::c_long = 32 << 10;
    mimalloc::option_set(mimalloc::sys::mi_option_arena_reserve, KIB);
}

/// To keep its own pages small, mimalloc denies huge ones to the whole process, and even to its children.
fn allow_huge_pages() {
    // They are only a matter of speed.
    let _ = rustix::thread::disable_transparent_huge_pages(false);
}

/// As under `java`, a write past `ulimit -f` fails instead of killing. Unlike ignoring, a handler is not inherited.
fn survive_file_size_limit() {
    extern "C" fn carry_on(_: libc::c_int) {}
    // SAFETY: the handler does nothing.
    unsafe { libc::signal(libc::SIGXFSZ, carry_on as *const () as libc::sighandler_t) };
}

/// A panic is a bug in the VM. The heap may be damaged, so the process ends without unwinding.
fn report_panics() {
    let describe = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        describe(panic);
        eprintln!(
            "This is a bug in Demitasse {}, not in your program. Please report it, with this text and the command line.",
            env!("CARGO_PKG_VERSION")
        );
        demitasse::running_java_stack().iter().for_each(|stack| eprintln!("{stack}"));
        std::process::exit(demitasse::PANICKED);
    }));
}
