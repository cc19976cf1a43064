//! Running a program as `java` does, from finding its `main` to the end of its shutdown hooks.

use std::ffi::{OsStr, OsString};
use std::mem::ManuallyDrop;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use runtime::{ClassRef, Event, Handle, JResult, Thread, Value, call, new, string};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::jdk::Jdk;
use crate::{Config, Error, Vm, boot, source};

const HELPER: &str = "sun/launcher/LauncherHelper";

/// Where a program's `main` method is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Main {
    /// In the class with this binary name, on the class path.
    Class(OsString),
    /// In the `Main-Class` of this jar, which replaces the class path.
    Jar(OsString),
    /// In `module` or `module/class`.
    Module(OsString),
    /// In this source file, which is compiled for the given release or the JDK's own.
    Source { file: OsString, release: Option<String> },
}

/// Something that the JDK can print about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    Version {
        to_stderr: bool,
    },
    /// The category is the whole option, such as `-XshowSettings:properties`.
    Settings(String),
    ListModules,
    DescribeModule(String),
}

/// What `LauncherHelper.checkAndLoadMain` takes, and the arguments of `main`.
pub(crate) struct Program {
    mode: Mode,
    what: OsString,
    arguments: Vec<OsString>,
    /// The source file, if what the compiler makes of it may be cached.
    cached_source: Option<PathBuf>,
}

/// The numbers are those of `LauncherHelper`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Class = 1,
    Jar = 2,
    Module = 3,
    Source = 4,
}

impl Program {
    /// Also adds to `config` what the JDK must know of the program before it starts.
    fn new(main: &Main, arguments: &[OsString], config: &mut Config, jdk: &Jdk) -> Self {
        let mut arguments = arguments.to_vec();
        let mut define = |key: &str, value: &str| config.properties.push((key.into(), value.into()));
        let (mode, what) = match main {
            Main::Class(name) => (Mode::Class, name.clone()),
            Main::Jar(jar) => {
                define("java.class.path", &jar.to_string_lossy());
                (Mode::Jar, jar.clone())
            }
            Main::Module(name) => {
                define("jdk.module.main", name.to_string_lossy().split('/').next().unwrap_or_default());
                (Mode::Module, name.clone())
            }
            Main::Source { file, release } => {
                release.iter().for_each(|release| define("jdk.internal.javac.source", release));
                config.input_arguments.push("--add-modules=ALL-DEFAULT".into());
                arguments.insert(0, file.clone());
                let class = if jdk.release < 25 { "Main" } else { "SourceLauncher" };
                (Mode::Source, format!("jdk.compiler/com.sun.tools.javac.launcher.{class}").into())
            }
        };
        if config.class_path.is_empty() && matches!(mode, Mode::Class | Mode::Source) {
            config.class_path = ".".into();
        }
        let command: Vec<_> = std::iter::once(&what).chain(&arguments).map(|word| word.to_string_lossy()).collect();
        config.properties.insert(0, ("sun.java.command".into(), command.join(" ")));
        config.properties.insert(0, ("sun.java.launcher".into(), "SUN_STANDARD".into()));
        let is_cached = mode == Mode::Source && !config.disable_caches && config.modules.is_default_graph();
        Self { mode, what, cached_source: is_cached.then(|| arguments[0].clone().into()), arguments }
    }

    fn run(&self, t: &Thread) -> JResult<()> {
        take_over_process(t)?;
        self.cached_source.clone().map_or(Ok(()), |file| source::enable(t, file))?;
        let what = platform_string(t, &self.what)?;
        if self.mode == Mode::Jar {
            call::static_method(
                t,
                "demitasse/launch/Jars",
                "requireManifest",
                "(Ljava/lang/String;)V",
                &[what.into()],
            )?;
        }
        let request = [true.into(), (self.mode as i32).into(), what.into()];
        let class =
            call::static_method(t, HELPER, "checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;", &request)?;
        let class = class.object().expect("the helper exits if there is no main class").represented(t);
        let strings = loader::array_of(t, t.known().string.get())?;
        call_main(t, class, new::array_from(t, strings, &self.arguments, |word| platform_string(t, word))?)
    }
}

/// Does what suits only a VM that has the process to itself: takes its signals, and as many files as it may open.
fn take_over_process(t: &Thread) -> JResult<()> {
    let maximum = getrlimit(Resource::Nofile).maximum;
    // The lower limit is no reason not to run.
    let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    call::static_method(t, "demitasse/os/Signals", "startDispatcher", "()V", &[]).map(drop)
}

/// Decodes a word of the command line in the encoding of the locale.
fn platform_string(t: &Thread, word: &OsStr) -> JResult<Handle> {
    if word.is_ascii() {
        return string::from_latin1(t, word.as_bytes());
    }
    let arguments = [true.into(), new::primitive_array(t, word.as_bytes())?.into()];
    let decoded = call::static_method(t, HELPER, "makePlatformString", "(Z[B)Ljava/lang/String;", &arguments)?;
    Ok(decoded.object().expect("the helper exits if it cannot decode"))
}

/// Calls the `main` that `LauncherHelper` has approved: static or not, with its arguments or without (JLS 25 §12.1.4).
fn call_main(t: &Thread, class: ClassRef, arguments: Handle) -> JResult<()> {
    let helper = call::boot_class(t, HELPER)?;
    let noted = |name| {
        let field = helper.field_named(name)?;
        Some(Value::load(t, helper.mirror(t), field.offset as usize, field.basic_type).int())
    };
    // JDK 21 notes both facts in the bits of one field, and in JDK 17 there is only one kind of `main`.
    let takes_nothing = noted("noArgMain").or(noted("mainType")).is_some_and(|bits| bits & 1 != 0);
    let (descriptor, arguments): (&[u8], &[Value]) =
        if takes_nothing { (b"()V", &[]) } else { (b"([Ljava/lang/String;)V", &[arguments.into()]) };
    initializer::initialize(t, class)?;
    let mut supertypes = class.ancestry().chain(class.all_interfaces.iter().copied());
    let main = supertypes.find_map(|it| it.declared_method(b"main", descriptor)).expect("the helper has found main");
    if main.is_static() {
        return call::method(t, main, arguments).map(drop);
    }
    let receiver = call::construct(t, class, "()V", &[])?;
    call::with_receiver(t, linker::select(t, main, class)?, receiver, arguments).map(drop)
}

/// Reports a failure as the thread's uncaught exception. Returns the exit code.
fn exit_code(t: &Thread, outcome: JResult<()>) -> i32 {
    outcome.map_err(|thrown| natives::threads::dispatch_uncaught(t, thrown)).map_or(1, |()| 0)
}

/// Ends the main thread. As under `java`, its place is taken by one that waits for the others and runs the hooks.
fn end_main_thread(t: &Thread) -> JResult<()> {
    let group = boot::group_of(t, t.anchored(t.object).expect("the main thread is attached"))?;
    natives::threads::exit(t);
    boot::attach(t, group, "DestroyJavaVM").map(drop)
}

impl Vm {
    /// Does what the `java` command does: starts a VM, runs a program to its end, and returns the exit code.
    ///
    /// `prepare` sees the VM before the program starts. The VM is not freed, as this is for a process that then exits.
    pub fn launch(
        mut config: Config,
        main: &Main,
        arguments: &[OsString],
        prepare: impl FnOnce(&Self) -> Result<(), Error>,
    ) -> Result<i32, Error> {
        let jdk = Jdk::find(config.java_home.as_deref())?;
        let program = Program::new(main, arguments, &mut config, &jdk);
        let run = || {
            let vm = ManuallyDrop::new(Self::start(config, &jdk)?);
            prepare(&vm)?;
            let code = vm.enter(move |t| {
                let outcome = program.run(t);
                let code = exit_code(t, outcome);
                t.emit(|| Event::Exiting);
                code
            })?;
            vm.shut_down().map(|()| code)
        };
        match run() {
            Err(Error::Exited(code)) => Ok(code),
            outcome => outcome,
        }
    }

    /// Ends the main thread, waits for all threads that are not daemons, and runs the shutdown hooks.
    pub fn shut_down(&self) -> Result<(), Error> {
        // With no heap left for these steps, the program still ends.
        let regardless = |t: &Thread, outcome: JResult<()>| outcome.unwrap_or_else(|thrown| _ = thrown.catch(t));
        self.enter(move |t| regardless(t, end_main_thread(t)))?;
        let scheduler = &self.runtime.scheduler;
        while let Some(id) =
            scheduler.threads().iter().find(|it| it.id != self.main_thread && !it.is_daemon.get()).map(|it| it.id)
        {
            self.run_until(|| scheduler.thread(id).is_none())?;
        }
        self.enter(move |t| {
            regardless(t, call::static_method(t, "java/lang/Shutdown", "shutdown", "()V", &[]).map(drop))
        })
    }

    /// Prints what `java` prints for the option of this name. Returns false if the JDK could not answer.
    pub fn print(&self, query: Query) -> Result<bool, Error> {
        self.enter(move |t| exit_code(t, print(t, query)) == 0)
    }
}

fn print(t: &Thread, query: Query) -> JResult<()> {
    let options = &t.vm().options;
    match query {
        Query::Version { to_stderr } => {
            call::static_method(t, "java/lang/VersionProps", "print", "(Z)V", &[to_stderr.into()])
        }
        Query::Settings(option) => {
            let [heap, stack] = [options.max_heap_bytes, options.stack_bytes].map(|bytes| (bytes as i64).into());
            let arguments = [true.into(), string::new(t, &option)?.into(), 0i64.into(), heap, stack];
            call::static_method(t, HELPER, "showSettings", "(ZLjava/lang/String;JJJ)V", &arguments)
        }
        Query::ListModules => call::static_method(t, HELPER, "listModules", "()V", &[]),
        Query::DescribeModule(name) => {
            call::static_method(t, HELPER, "describeModule", "(Ljava/lang/String;)V", &[string::new(t, &name)?.into()])
        }
    }
    .map(drop)
}
