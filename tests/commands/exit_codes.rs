//! How a program's end becomes the exit code, and how it reaches the standard streams.

use anyhow::Result;
use demitasse_tests::{Jdk, Launch, Program};

const ENDING: &str = r#"
public class Ending {
    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        switch (args[0]) {
            case "exit" -> System.exit(Integer.parseInt(args[1]));
            case "halt" -> Runtime.getRuntime().halt(Integer.parseInt(args[1]));
            case "throw" -> throw new IllegalStateException(args[1]);
            case "corrupt" -> {
                var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
                field.setAccessible(true);
                Object victim = new Object();
                ((sun.misc.Unsafe) field.get(null)).putInt(victim, 0L, 999_999); // The id of no class.
                System.out.print("so far");
                System.out.flush();
                victim.getClass();
            }
            default -> System.in.transferTo(System.out);
        }
    }
}"#;

fn ending(arguments: &[&str]) -> Result<Launch> {
    let jdk = Jdk::first()?;
    let compiled = Program::new("Ending", ENDING)?.compile(&jdk)?;
    Ok(Launch::vm(&jdk).args(compiled.arguments).args(arguments))
}

#[test]
fn returning_from_main_gives_zero() -> Result<()> {
    ending(&["echo"])?.stdin("caf\u{e9}\r\n").run()?.check_transcript("caf\u{e9}\r\nhook\n")
}

#[test]
fn exit_runs_hooks_and_keeps_the_low_byte_of_its_status() -> Result<()> {
    ending(&["exit", "259"])?.run()?.check_transcript("hook\n[exit code 3]\n")
}

#[test]
fn halt_skips_hooks() -> Result<()> {
    ending(&["halt", "7"])?.run()?.check_transcript("[exit code 7]\n")
}

#[test]
fn an_uncaught_exception_is_reported_on_stderr() -> Result<()> {
    let outcome = ending(&["throw", "out of beans"])?.run()?;
    assert_eq!(
        outcome.stderr,
        "Exception in thread \"main\" java.lang.IllegalStateException: out of beans\n\tat Ending.main(Ending.java:8)\n"
    );
    outcome.check_transcript("hook\n[exit code 1]\n")
}

#[test]
fn a_panic_prints_the_java_stack_and_asks_for_a_report() -> Result<()> {
    let outcome = ending(&["corrupt"])?.run()?;
    assert!(outcome.stderr.contains("Please report it") && outcome.stderr.contains("at Ending.main("), "{outcome}");
    outcome.check_transcript("so far[exit code 70]\n")
}
