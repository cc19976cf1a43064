//! The VM as a process: signals, pipes, limits, and the locale and time zone of its environment.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result};
use demitasse_tests::{Jdk, Launch, Program};
use rustix::process::{Pid, Signal, kill_process};

const GUEST: &str = r#"
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

public class Guest {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "read", "spin" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
                System.out.println("ready");
                while (args[0].equals("spin") || System.in.read() >= 0) {}
            }
            case "flood" -> {
                while (!System.out.checkError()) {
                    System.out.println("ready");
                }
                System.exit(5);
            }
            case "exhaust" -> exhaust();
            case "names" -> {
                new FileOutputStream("caf\u00e9").close();
                System.out.println(System.getProperty("sun.jnu.encoding") + " " + Locale.getDefault());
                System.out.println(Arrays.toString(new File(".").list()[0].chars().toArray()));
                System.out.println(Arrays.toString(System.getenv("DRINK").chars().toArray()));
            }
            case "zone" -> System.out.println(TimeZone.getDefault().getID());
            default -> {
                for (Runnable use : List.<Runnable>of(() -> System.load("/dev/null"), () -> java.awt.Color.RED.getRed())) {
                    try {
                        use.run();
                    } catch (UnsatisfiedLinkError e) {
                        System.out.println(e.getMessage().split(": ")[1]);
                    }
                }
            }
        }
    }

    static void exhaust() throws Exception {
        new ServerSocket(0, 1, InetAddress.getLoopbackAddress()).close();
        List<Closeable> open = new ArrayList<>();
        for (int kind = 0; kind < 3; kind++) {
            try {
                while (true) {
                    open.add(kind == 0 ? new FileInputStream("/dev/null")
                            : kind == 1 ? Files.newInputStream(Path.of("/dev/null"))
                            : new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
                }
            } catch (IOException e) {
                System.out.println(e);
            }
            while (!open.isEmpty()) {
                open.remove(0).close();
            }
        }
    }
}"#;

fn guest(launch: fn(&Jdk) -> Launch, job: &str) -> Result<Launch> {
    let jdk = Jdk::first()?;
    Ok(launch(&jdk).args(Program::new("Guest", GUEST)?.compile(&jdk)?.arguments).arg(job))
}

/// Starts the guest between two pipes, and waits for its first line.
fn start(job: &str) -> Result<(Child, BufReader<ChildStdout>)> {
    // A test run as a background job would pass on its ignored SIGINT.
    let launch = |jdk: &Jdk| Launch::new("env", jdk).arg("--default-signal").arg(Launch::vm_binary());
    let mut child = guest(launch, job)?.into_command().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut output = BufReader::new(child.stdout.take().context("stdout is piped")?);
    output.read_line(&mut String::new())?;
    Ok((child, output))
}

#[test]
fn a_signal_runs_the_hooks_whether_the_program_waits_or_computes() -> Result<()> {
    for (job, signal, code) in [("read", Signal::INT, 130), ("spin", Signal::TERM, 143), ("read", Signal::HUP, 129)] {
        let (mut child, output) = start(job)?;
        kill_process(Pid::from_child(&child), signal)?;
        assert_eq!((std::io::read_to_string(output)?, child.wait()?.code()), ("hook\n".into(), Some(code)));
    }
    Ok(())
}

#[test]
fn sigquit_dumps_the_threads_and_the_program_goes_on() -> Result<()> {
    let (mut child, mut output) = start("read")?;
    kill_process(Pid::from_child(&child), Signal::QUIT)?;
    assert!(output.by_ref().lines().map_while(Result::ok).any(|line| line.contains("at Guest.main(Guest.java:")));
    assert_eq!(child.wait()?.code(), Some(0));
    Ok(())
}

#[test]
fn a_closed_pipe_is_an_error_of_the_stream() -> Result<()> {
    let (mut child, output) = start("flood")?;
    drop(output);
    assert_eq!(child.wait()?.code(), Some(5));
    Ok(())
}

#[test]
fn running_out_of_descriptors_can_be_survived() -> Result<()> {
    let limited = |jdk: &Jdk| Launch::limited_vm(jdk, &["--nofile=64"]);
    guest(limited, "exhaust")?.run()?.check_transcript(
        "java.io.FileNotFoundException: /dev/null (Too many open files)\n\
         java.nio.file.FileSystemException: /dev/null: Too many open files\n\
         java.net.SocketException: Too many open files\n",
    )
}

fn check_as_hotspot(job: &str, variable: &str, values: &[&str]) -> Result<()> {
    values.iter().try_for_each(|value| {
        let run = |launch| guest(launch, job)?.env("DRINK", "th\u{e9}").env(variable, value).run();
        run(Launch::vm)?.check_transcript(&run(Launch::hotspot)?.transcript())
    })
}

#[test]
fn names_are_encoded_as_the_locale_says() -> Result<()> {
    check_as_hotspot("names", "LC_ALL", &["C", "C.UTF-8", "xx_YY.UTF-8"])
}

#[test]
fn the_time_zone_comes_from_the_environment_or_the_machine() -> Result<()> {
    check_as_hotspot("zone", "TZ", &["", ":Europe/Vienna", "posix/Asia/Tokyo", "XYZ-5:30"])
}

#[test]
fn a_native_library_is_refused_by_the_name_of_its_feature() -> Result<()> {
    let expected = "Demitasse does not support JNI libraries\nDemitasse does not support AWT\n";
    guest(Launch::vm, "libraries")?.run()?.check_transcript(expected)
}
