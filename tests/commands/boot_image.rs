//! The boot image must be invisible, whatever the run and whatever happens to its file.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::Result;
use demitasse_tests::{Jdk, Launch, Program};
use tempfile::TempDir;

/// Prints what the JDK has taken from the run, by way of the classes that keep a copy of it.
const SURROUNDINGS: &str = r#"
import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

public class Surroundings {
    static void show(Object... values) { System.out.println(Arrays.toString(values)); }

    public static void main(String[] args) throws Exception {
        show(new TreeMap<>(System.getProperties()), System.getenv("SECRET"), "\u00e9\u20ac");
        show(new File("a").getAbsolutePath(), Path.of("a").toAbsolutePath(), new FilePermission("a", "read").getName());
        show(Locale.getDefault(), Locale.getDefault(Locale.Category.FORMAT), String.format("%,.1f", 1234.5), "I".toLowerCase());
        show(java.nio.charset.Charset.defaultCharset(), TimeZone.getDefault().getID(), java.time.ZoneId.systemDefault());
        show(new Date(0), java.text.NumberFormat.getCurrencyInstance().format(1).length());
        File temporary = File.createTempFile("demitasse", "");
        show(temporary.getParent(), temporary.delete(), Surroundings.class.getResource("Surroundings.class"));
        show(Runtime.getRuntime().maxMemory(), ForkJoinPool.getCommonPoolParallelism());
        show(Surroundings.class.desiredAssertionStatus(), HashMap.class.desiredAssertionStatus());
        show(String.class.getModule().isOpen("java.lang", Surroundings.class.getModule()), ModuleLayer.boot().modules().size());
        show(Integer.valueOf(500) == Integer.valueOf(500), new Locale("iw").getLanguage());
        Thread main = Thread.currentThread();
        show(main, main.getContextClassLoader() == ClassLoader.getSystemClassLoader(), Thread.activeCount());
        show(new Thread().getName(), Executors.defaultThreadFactory().newThread(() -> {}).getName());
        show(Thread.getAllStackTraces().keySet().stream().map(Thread::getName).sorted().toList());
        try {
            show(java.nio.ByteBuffer.allocateDirect(2 << 20).capacity(), Path.of("\u00e9"));
        } catch (OutOfMemoryError | InvalidPathException refused) {
            show(refused.getClass());
        }
    }
}"#;

const DICE: &str = r#"
import java.util.*;

public class Dice {
    public static void main(String[] args) {
        System.out.println(new Random().nextLong());
        System.out.println(new SplittableRandom().nextLong());
        System.out.println(java.util.concurrent.ThreadLocalRandom.current().nextLong());
        System.out.println(Math.random());
        System.out.println(Set.of(java.util.stream.IntStream.range(0, 5000).boxed().toArray()).iterator().next());
    }
}"#;

/// Tells whether the VM runs from an image, by where the kernel has mapped what.
const MAPPED: &str = r#"
public class Mapped {
    public static void main(String[] args) throws Exception {
        System.out.println(java.nio.file.Files.readString(java.nio.file.Path.of("/proc/self/maps")).contains("/demitasse/images/"));
    }
}"#;

fn launch(jdk: &Jdk, options: &str, name: &str, source: &str) -> Result<Launch> {
    Ok(Launch::vm(jdk).args(options.split_whitespace()).args(Program::new(name, source)?.compile(jdk)?.arguments))
}

/// A cache folder of one test's own.
struct Cache(TempDir);

impl Cache {
    fn new() -> Result<Self> {
        Ok(Self(tempfile::tempdir()?))
    }

    fn launch(&self, options: &str) -> Result<Launch> {
        Ok(launch(&Jdk::first()?, options, "Mapped", MAPPED)?.env("XDG_CACHE_HOME", self.0.path()))
    }

    fn check_uses_image(&self) -> Result<()> {
        self.launch("")?.run()?.check_transcript("true\n")
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        fs::read_dir(self.0.path().join("demitasse/images"))?.map(|file| Ok(file?.path())).collect()
    }
}

#[test]
fn each_run_has_its_own_surroundings() -> Result<()> {
    let folder = tempfile::Builder::new().prefix("le thé").tempdir()?;
    let runs = [
        ("", "C.UTF-8", "UTC", true),
        ("-ea -Xmx40m -XX:MaxDirectMemorySize=1m --add-opens java.base/java.lang=ALL-UNNAMED", "C", "Asia/Tokyo", true),
        ("-Duser.language=tr -Duser.country=TR -Dfile.encoding=ISO-8859-1 -Duser.dir=/usr", "C.UTF-8", "UTC", true),
        ("-Duser.timezone=Europe/Oslo -Duser.home=/h -Djava.io.tmpdir=. -Dmy.setting=1", "C.UTF-8", "UTC", true),
        ("-Djava.util.concurrent.ForkJoinPool.common.parallelism=5 -Duser.language.format=de", "C.UTF-8", "UTC", true),
        ("-Djava.lang.Integer.IntegerCache.high=999", "C.UTF-8", "UTC", false),
        ("-Djava.locale.useOldISOCodes=true", "C.UTF-8", "UTC", false),
        ("-ea:java.util... ", "C.UTF-8", "UTC", false),
        ("--limit-modules java.base", "C.UTF-8", "UTC", false),
    ];
    for (jdk, (options, locale, zone, uses_image)) in Jdk::all()?.iter().flat_map(|jdk| runs.map(|run| (jdk, run))) {
        // JDK 17 cannot start in a folder whose name its encoding lacks.
        let folder = if locale == "C" { Path::new("/usr") } else { folder.path() };
        let run = |share, name, source| {
            let launch = launch(jdk, &format!("{share} {options}"), name, source)?;
            launch.env("LC_ALL", locale).env("TZ", zone).env("SECRET", options).current_dir(folder).run()
        };
        let booted = run("-Xshare:off", "Surroundings", SURROUNDINGS)?;
        assert_eq!(booted.code, 0, "{booted}");
        run("", "Surroundings", SURROUNDINGS)?.check_transcript(&booted.stdout)?;
        run("", "Mapped", MAPPED)?.check_transcript(&format!("{uses_image}\n"))?;
    }
    Ok(())
}

#[test]
fn each_run_has_its_own_random_seeds() -> Result<()> {
    for jdk in Jdk::all()? {
        let runs = (0..4).map(|_| Ok(launch(&jdk, "", "Dice", DICE)?.run()?.stdout)).collect::<Result<Vec<_>>>()?;
        for line in 0..5 {
            assert!(runs.iter().any(|run| run.lines().nth(line) != runs[0].lines().nth(line)), "line {line}: {runs:?}");
        }
    }
    Ok(())
}

#[test]
fn the_image_is_private_and_holds_nothing_of_the_run_that_made_it() -> Result<()> {
    let (cache, folder) = (Cache::new()?, tempfile::Builder::new().prefix("cardamom").tempdir()?);
    let first =
        cache.launch("-Dspice=cardamom -Duser.name=cardamom")?.env("SPICE", "cardamom").env("HOME", "/cardamom");
    first
        .env("TZ", "cardamom")
        .env("LD_LIBRARY_PATH", "/cardamom")
        .current_dir(&folder)
        .run()?
        .check_transcript("true\n")?;
    let [image] = &cache.files()?[..] else { panic!("expected one file: {:?}", cache.files()) };
    let bytes = fs::read(image)?;
    for secret in ["cardamom".as_bytes(), cache.0.path().as_os_str().as_encoded_bytes()] {
        assert!(!bytes.windows(secret.len()).any(|window| window == secret));
    }
    assert_eq!([image, image.parent().unwrap()].map(|path| path.metadata().unwrap().mode() & 0o777), [0o600, 0o700]);
    Ok(())
}

#[test]
fn simultaneous_and_killed_first_runs_leave_one_good_image() -> Result<()> {
    let cache = Cache::new()?;
    let mut doomed = cache.launch("")?.into_command().stdout(std::process::Stdio::null()).spawn()?;
    while cache.files().unwrap_or_default().is_empty() && doomed.try_wait()?.is_none() {
        std::thread::yield_now();
    }
    doomed.kill()?;
    doomed.wait()?;
    std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| cache.check_uses_image())).map(|run| run.join().unwrap())
    })
    .into_iter()
    .collect::<Result<()>>()?;
    assert_eq!(cache.files()?.iter().filter(|file| !file.to_string_lossy().contains("unfinished")).count(), 1);
    Ok(())
}

#[test]
fn a_truncated_foreign_or_exposed_file_is_replaced() -> Result<()> {
    let cache = Cache::new()?;
    cache.check_uses_image()?;
    let image = &cache.files()?[0];
    let damages: [&dyn Fn() -> std::io::Result<()>; 3] = [
        &|| fs::File::options().write(true).open(image)?.set_len(image.metadata()?.len() / 2),
        &|| fs::write(image, vec![0x5a; image.metadata()?.len() as usize]),
        &|| fs::set_permissions(image, fs::Permissions::from_mode(0o666)),
    ];
    for damage in damages {
        damage()?;
        let damaged = image.metadata()?.ino();
        cache.check_uses_image()?;
        assert_ne!(image.metadata()?.ino(), damaged);
    }
    Ok(())
}

#[test]
fn without_a_usable_folder_or_room_in_it_the_vm_boots() -> Result<()> {
    let (cache, jdk) = (Cache::new()?, Jdk::first()?);
    cache.launch("-Xshare:off")?.run()?.check_transcript("false\n")?;
    assert!(cache.files().is_err(), "the folder was made");
    fs::write(cache.0.path().join("file"), "")?;
    cache.launch("")?.env("XDG_CACHE_HOME", cache.0.path().join("file")).run()?.check_transcript("false\n")?;
    cache.launch("")?.env_remove("XDG_CACHE_HOME").env_remove("HOME").run()?.check_transcript("false\n")?;

    // A limit on the size of files fails the write as a full disk does.
    let limited = Launch::new("sh", &jdk).args(["-c", "ulimit -f 1000; exec \"$@\"", "sh"]).arg(Launch::vm_binary());
    let limited = limited.args(Program::new("Mapped", MAPPED)?.compile(&jdk)?.arguments);
    limited.env("XDG_CACHE_HOME", cache.0.path()).run()?.check_transcript("false\n")?;
    assert_eq!(cache.files()?, [] as [PathBuf; 0]);
    Ok(())
}
