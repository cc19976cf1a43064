//! Running source files, and the cache of what the compiler made of them.

use std::fs;

use anyhow::Result;
use demitasse_tests::{Jdk, Launch, Outcome, Program};

/// With an argument, prints whether the compiler has run.
const GREETER: &str = r#"
public class Greeter {
    record Pair(int a, int b) {}

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            var find = ClassLoader.class.getDeclaredMethod("findLoadedClass", String.class);
            find.setAccessible(true);
            System.out.println(find.invoke(ClassLoader.getSystemClassLoader(), "com.sun.tools.javac.main.JavaCompiler") != null);
            return;
        }
        System.out.println("hello " + new Pair(1, 2) + " " + Greeter.class.getClassLoader().getClass().getName());
        new java.util.ArrayList().add("draws a warning");
        throw new IllegalStateException();
    }
}"#;

struct Folder {
    jdk: Jdk,
    path: tempfile::TempDir,
}

impl Folder {
    fn each() -> Result<Vec<Self>> {
        Jdk::all()?.into_iter().map(|jdk| Ok(Self { jdk, path: tempfile::tempdir()? })).collect()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        Ok(fs::write(self.path.path().join(name), contents)?)
    }

    fn run(&self, arguments: &str) -> Result<Outcome> {
        Launch::vm(&self.jdk).args(arguments.split(' ')).current_dir(&self.path).run()
    }
}

#[test]
fn a_second_run_is_the_same_without_the_compiler_until_the_source_changes() -> Result<()> {
    for folder in Folder::each()? {
        let arguments = "--add-opens=java.base/java.lang=ALL-UNNAMED Greeter.java";
        // No earlier run of this test has had this text.
        let source = format!("{GREETER} // {}", folder.path.path().display());
        folder.write("Greeter.java", &source)?;
        let java = Launch::hotspot(&folder.jdk).args(arguments.split(' ')).current_dir(&folder.path).run()?;
        for _ in 0..2 {
            let ours = folder.run(arguments)?;
            assert_eq!((ours.transcript(), &ours.stderr), (java.transcript(), &java.stderr));
        }
        folder.run(&format!("{arguments} ask"))?.check_transcript("false\n")?;
        folder.write("Greeter.java", source.replace("hello", "howdy"))?;
        folder.run(arguments)?.check_transcript(&java.transcript().replace("hello", "howdy"))?;
    }
    Ok(())
}

#[test]
fn a_change_to_a_class_that_the_source_uses_takes_effect() -> Result<()> {
    let folder = Folder::each()?.remove(0);
    folder.write(
        "script",
        "#!/usr/bin/env java\nclass A { public static void main(String[] a) { System.out.println(Limits.MAX); } }",
    )?;
    for max in [1, 2] {
        let limits =
            Program::new("Limits", &format!("public class Limits {{ public static final int MAX = {max}; }}"))?;
        folder.write("Limits.class", fs::read(limits.compile(&folder.jdk)?.classes.join("Limits.class"))?)?;
        folder.run(&format!("--source {} script", folder.jdk.release))?.check_transcript(&format!("{max}\n"))?;
    }
    Ok(())
}

#[test]
fn instance_mains_run_and_further_sources_are_compiled_on_demand() -> Result<()> {
    for folder in Folder::each()?.iter().filter(|folder| folder.jdk.release >= 25) {
        let source = r#"void main() throws Exception { IO.println(Class.forName("Plug" + "in").getConstructor().newInstance()); }"#;
        folder.write("Host.java", source)?;
        for version in [1, 2] {
            folder.write(
                "Plugin.java",
                format!("public class Plugin {{ public String toString() {{ return \"v{version}\"; }} }}"),
            )?;
            folder.run("Host.java")?.check_transcript(&format!("v{version}\n"))?;
        }
        let compiled =
            Program::new("Plain", "class Plain { String cup = \"full\"; void main() { IO.println(cup); } }")?;
        Launch::vm(&folder.jdk).args(compiled.compile(&folder.jdk)?.arguments).run()?.check_transcript("full\n")?;
    }
    Ok(())
}
