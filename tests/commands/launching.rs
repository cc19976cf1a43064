//! Finding the JDK and the program, and the options that reach it.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use demitasse_tests::{Jdk, Launch, Program};

const ECHO: &str = r#"
public class Echo {
    public static void main(String[] args) {
        boolean asserting = false;
        assert asserting = true;
        System.out.println(java.util.List.of(args) + " " + System.getProperty("flavour") + " " + asserting);
    }
}"#;

const SWITCHES: &str = r#"
public class Switches {
    public static void main(String[] args) {
        var weak = new java.lang.ref.WeakReference<>(new Object());
        System.gc();
        System.out.println(weak.refersTo(null) + " " + Runtime.getRuntime().availableProcessors());
        System.out.println(System.getProperty("java.class.path") + " " + (Integer.valueOf(500) == Integer.valueOf(500)));
        try {
            System.out.println(System.getProperty("none").length());
        } catch (NullPointerException e) {
            System.out.println(e);
        }
        try {
            System.out.println(new long[1 << 24].length);
        } catch (OutOfMemoryError e) {
            System.out.println("caught");
        }
    }
}"#;

/// A folder, with a space and an accent in its name, that holds `classes/Echo.class` and `lib/echo.jar`.
struct Project {
    jdk: Jdk,
    folder: tempfile::TempDir,
}

impl Project {
    fn new() -> Result<Self> {
        let project = Self { jdk: Jdk::first()?, folder: tempfile::Builder::new().prefix("mon café").tempdir()? };
        let compiled = Program::new("Echo", ECHO)?.compile(&project.jdk)?;
        project.write("classes/Echo.class", fs::read(compiled.classes.join("Echo.class"))?)?;
        Ok(project)
    }

    fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
        let file = self.folder.path().join(name);
        fs::create_dir_all(file.parent().expect("the file is in the folder"))?;
        Ok(fs::write(file, contents)?)
    }

    fn tool(&self, name: &str, arguments: &str) -> Result<()> {
        let tool = Launch::new(self.jdk.home.join("bin").join(name), &self.jdk).arg("-J-XX:TieredStopAtLevel=1");
        let outcome = tool.args(arguments.split(' ')).current_dir(&self.folder).run()?;
        ensure!(outcome.code == 0, "{outcome}");
        Ok(())
    }

    fn vm(&self, arguments: &str) -> Launch {
        Launch::vm(&self.jdk).args(arguments.split(' ')).current_dir(&self.folder)
    }

    fn check(&self, arguments: &str, expected: &str) -> Result<()> {
        self.vm(arguments).run()?.check_transcript(expected)
    }

    fn check_fails_as_java(&self, arguments: &str) -> Result<()> {
        let ours = self.vm(arguments).run()?;
        let theirs = Launch::hotspot(&self.jdk).args(arguments.split(' ')).current_dir(&self.folder).run()?;
        assert_ne!(theirs.code, 0, "{theirs}");
        assert_eq!((ours.transcript(), ours.stderr), (theirs.transcript(), theirs.stderr), "{arguments}");
        Ok(())
    }
}

fn check_refused(launch: Launch, reason: &str) -> Result<()> {
    let outcome = launch.run()?;
    assert!(outcome.stderr.contains(reason) && outcome.stderr.lines().count() == 1, "{outcome}");
    outcome.check_transcript("[exit code 1]\n")
}

#[test]
fn the_class_path_comes_from_an_option_the_environment_or_the_working_directory() -> Result<()> {
    let project = Project::new()?;
    for option in ["-cp classes", "-classpath none:classes", "--class-path=classes"] {
        project.check(&format!("{option} Echo -cp thé"), "[-cp, thé] null false\n")?;
    }
    project.vm("Echo").env("CLASSPATH", "classes").run()?.check_transcript("[] null false\n")?;
    project.vm("Echo").current_dir(project.folder.path().join("classes")).run()?.check_transcript("[] null false\n")
}

#[test]
fn jars_run_by_manifest_and_by_wildcard() -> Result<()> {
    let project = Project::new()?;
    project.write("manifest", "Main-Class: Echo\nClass-Path: lib/echo.jar\n")?;
    fs::create_dir(project.folder.path().join("lib"))?;
    project.tool("jar", "--create --file lib/echo.jar -C classes .")?;
    project.tool("jar", "--create --file app.jar --manifest manifest manifest")?;
    project.check("-cp lib/* Echo", "[] null false\n")?;
    project.check("-cp ignored -jar app.jar a", "[a] null false\n")?;
    project.check_fails_as_java("-jar lib/echo.jar")
}

#[test]
fn modules_run_from_the_module_path() -> Result<()> {
    let project = Project::new()?;
    project.write("module-info.java", "module shop {}")?;
    project.write("Echo.java", format!("package till; {ECHO}"))?;
    project.tool("javac", "-d mods/shop module-info.java Echo.java")?;
    project.check("-p mods -ea:till... -m shop/till.Echo -p", "[-p] null true\n")?;
    project.check_fails_as_java("-p mods -m shop")?;
    project.check_fails_as_java("-m absent/till.Echo")
}

#[test]
fn options_come_from_files_and_the_environment() -> Result<()> {
    let project = Project::new()?;
    project.write("options", "-cp classes # where\r\n\"-Dflavour=dark roast\" Echo first")?;
    project.check("@options @second", "[first, @second] dark roast false\n")?;
    let outcome = project.vm("-Dflavour=mild Echo").env("JDK_JAVA_OPTIONS", "-ea -cp 'classes' -Dflavour=x").run()?;
    assert_eq!(outcome.stderr, "NOTE: Picked up JDK_JAVA_OPTIONS: -ea -cp 'classes' -Dflavour=x\n");
    outcome.check_transcript("[] mild true\n")?;
    let overridden = project.vm("-cp classes -Dflavour=mild Echo").env("_JAVA_OPTIONS", "-Dflavour=burnt");
    overridden.run()?.check_transcript("[] burnt false\n")
}

#[test]
fn later_and_narrower_assertion_options_win() -> Result<()> {
    let project = Project::new()?;
    for (options, is_on) in [("-ea", true), ("-ea -da", false), ("-da:Echo -ea", false), ("-ea:...", true)] {
        project.check(&format!("{options} -cp classes Echo"), &format!("[] null {is_on}\n"))?;
    }
    Ok(())
}

#[test]
fn a_missing_or_unfit_program_gets_the_message_of_java() -> Result<()> {
    let project = Project::new()?;
    project.write("Broken.class", "not a class")?;
    project.write("broken.jar", "not a jar")?;
    let programs =
        ["Absent", "Absent.java", "Broken", "classes/Echo", "java.lang.Object", "-jar no.jar", "-jar broken.jar"];
    programs.into_iter().try_for_each(|arguments| project.check_fails_as_java(arguments))
}

#[test]
fn tuning_options_are_accepted_and_unknown_ones_refused() -> Result<()> {
    let project = Project::new()?;
    let tuning = "-server -Xint -Xms8m -Xss2m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:MaxRAMPercentage=50";
    project.check(&format!("{tuning} -cp classes Echo"), "[] null false\n")?;
    check_refused(project.vm("--sugar Echo"), "Unrecognized option: --sugar")?;
    check_refused(project.vm("-XX:+UseSugar Echo"), "Unrecognized VM option 'UseSugar'")?;
    check_refused(project.vm("-XX:+UseSugarGC Echo"), "Unrecognized VM option 'UseSugarGC'")?;
    check_refused(project.vm("-Xmx1.5g Echo"), "-Xmx1.5g")?;
    check_refused(project.vm("-javaagent:spy.jar Echo"), "agents")?;
    check_refused(project.vm("@absent"), "absent")?;
    check_refused(project.vm("-cp"), "-cp needs a value")
}

#[test]
fn flags_that_a_program_can_observe_act_as_in_hotspot() -> Result<()> {
    let project = Project::new()?;
    let compiled = Program::new("Switches", SWITCHES)?.compile(&project.jdk)?;
    project.write("Switches.class", fs::read(compiled.classes.join("Switches.class"))?)?;
    let flags = "-XX:+DisableExplicitGC -XX:ActiveProcessorCount=7 -XX:-ShowCodeDetailsInExceptionMessages";
    project.check(
        &format!("{flags} -XX:AutoBoxCacheMax=1000 -XX:+ExitOnOutOfMemoryError -mx64m Switches"),
        "false 7\n. true\njava.lang.NullPointerException\n\
         Terminating due to java.lang.OutOfMemoryError: Java heap space\n[exit code 3]\n",
    )
}

#[test]
fn an_unusable_jdk_gets_one_sentence() -> Result<()> {
    let project = Project::new()?;
    project.write("old/release", "JAVA_VERSION=\"11.0.2\"\n")?;
    project.write("hollow/release", "JAVA_VERSION=\"17.0.2\"\n")?;
    check_refused(project.vm("Echo").env_remove("JAVA_HOME").env("PATH", "classes"), "no JDK was found")?;
    check_refused(project.vm("Echo").env("JAVA_HOME", "classes"), "is not a JDK")?;
    check_refused(project.vm("--java-home old Echo"), "is JDK 11")?;
    check_refused(project.vm("--java-home hollow Echo"), "lib/modules")
}

#[test]
fn the_version_names_the_jdk_on_the_path_and_the_vm() -> Result<()> {
    let jdk = Jdk::first()?;
    let outcome = Launch::vm(&jdk).arg("-version").env_remove("JAVA_HOME").env("PATH", jdk.home.join("bin")).run()?;
    assert!(outcome.stderr.contains(&jdk.version) && outcome.stderr.contains("Demitasse"), "{outcome}");
    outcome.check_transcript("")
}
