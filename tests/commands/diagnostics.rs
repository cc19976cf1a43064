//! The options that explain a run, on the programs in `tests/diagnosis`.

use std::fs;

use anyhow::{Context, Result};
use demitasse_tests::{Jdk, Launch, Outcome, Program, repository};
use serde_json::Value;

fn run_file(options: &[&str], file: &str, arguments: &[&str]) -> Result<Outcome> {
    let jdk = Jdk::first()?;
    let compiled = Program::read(&repository().join(file))?.compile(&jdk)?;
    Launch::vm(&jdk).args(options).args(compiled.arguments).args(arguments).run()
}

fn run(options: &[&str], name: &str, arguments: &[&str]) -> Result<Outcome> {
    run_file(options, &format!("tests/diagnosis/{name}.java"), arguments)
}

/// Checks the exit code, and that stderr has each of `parts` in this order.
#[track_caller]
fn check(outcome: &Outcome, code: i32, parts: &[&str]) {
    assert_eq!(outcome.code, code, "{outcome}");
    parts.iter().fold(&*outcome.stderr, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is missing from\n{}", outcome.stderr)).1
    });
}

#[test]
fn explain_nests_by_cause_and_points_at_an_early_read() -> Result<()> {
    let outcome = run(&["--explain"], "InitCycle", &[])?;
    let parts = [
        "[main] loaded InitCycle for the launcher\n",
        "[main]   asked 'app', then 'platform', then 'bootstrap'; defined by 'app' from file:",
        "[main] | initializing InitCycle$Limits for getstatic InitCycle$Limits.ceiling at InitCycle$Defaults.<clinit>(",
        "[main] | | WARNING: InitCycle$Limits reads InitCycle$Defaults.size before it is assigned, and gets 0\n",
        "the read is at InitCycle$Limits.<clinit>(InitCycle.java:10)",
        "assigns it at InitCycle.java:6",
        "[main] initialized InitCycle$Defaults\n",
    ];
    check(&outcome, 0, &parts);
    assert_eq!((outcome.stderr.matches("WARNING").count(), outcome.stderr.matches("loaded java.").count()), (1, 0));
    Ok(())
}

#[test]
fn explain_recalls_the_first_cause_of_a_failed_initialization() -> Result<()> {
    let outcome = run_file(&["--explain=*Broken"], "tests/cases/init/InitFailure.java", &[])?;
    let first = "the first cause was java.lang.IllegalStateException: run 1 at InitFailure$Broken.<clinit>";
    check(&outcome, 0, &["FAILED to initialize InitFailure$Broken", "COULD NOT INITIALIZE InitFailure$Broken", first]);
    Ok(())
}

#[test]
fn leaks_blames_only_the_generation_in_a_thread_local() -> Result<()> {
    let outcome = run(&["--leaks"], "ThreadLocalLeak", &[])?;
    let parts =
        ["Leak: loader 'generation-2'", "Thread.threadLocals", "Entry.value", "Cause: a ThreadLocal", "nothing else"];
    check(&outcome, 3, &parts);
    assert_eq!(outcome.stderr.matches("Leak: ").count(), 1);
    Ok(())
}

#[test]
fn leaks_names_the_usual_causes() -> Result<()> {
    let cases: [(&str, &[&str]); 6] = [
        ("context", &["'first'", "Cause: the context class loader of thread \"main\""]),
        ("hook", &["'first'", "static java.lang.ApplicationShutdownHooks.hooks", "Cause: a shutdown hook"]),
        ("handler", &["'first'", "Cause: a logging handler"]),
        ("thread", &["'first'", "Cause: the thread \"poller\" is still running, started at Causes$Plugin.accept"]),
        (
            "twice",
            &["static Causes.kept", "Once that is cut, this remains", "static Causes.spare", "[0] -> Causes$Plugin"],
        ),
        ("closed", &["'second'", "it was closed", "Cause: the static field Causes.live"]),
    ];
    for (mistake, parts) in cases {
        check(&run(&["--leaks"], "Causes", &[mistake])?, 3, parts);
    }
    Ok(())
}

#[test]
fn leaks_spares_loaders_that_are_rightly_or_softly_alive() -> Result<()> {
    for mistake in ["nothing", "both in use"] {
        let outcome = run(&["--leaks"], "Causes", &[mistake])?;
        assert_eq!((outcome.code, &*outcome.stderr), (0, ""));
    }
    check(&run(&["--leaks"], "Causes", &["soft"])?, 0, &["Not a leak: loader 'first'", "Reference.referent"]);
    check(&run(&["--leaks=sec*"], "Causes", &["nothing"])?, 3, &["Leak: loader 'second'", "it matches sec*"]);
    Ok(())
}

#[test]
fn a_deadlock_that_stops_the_program_is_reported_and_ends_it() -> Result<()> {
    for way in ["monitors", "bystander"] {
        let parts =
            ["Deadlock: 2 threads", "holds the monitor of java.lang.Object #1", "at Waits.lockBoth(", "exit code 4"];
        check(&run(&[], "Waits", &[way])?, 4, &parts);
    }
    let outcome = run(&[], "Waits", &["joins"])?;
    check(&outcome, 4, &["awaits the end of \"main\""]);
    check(&outcome, 4, &["awaits the end of \"child\""]);
    Ok(())
}

#[test]
fn an_initializer_that_waits_for_a_thread_that_needs_its_class_is_a_deadlock() -> Result<()> {
    let parts = [
        "holds the initialization lock of Waits$Latched",
        "awaits a signal through java.util.concurrent.CountDownLatch$Sync #1, and no thread is left to give it",
        "awaits the initialization lock of Waits$Latched, held by \"main\"",
    ];
    check(&run(&[], "Waits", &["latch"])?, 4, &parts);
    Ok(())
}

#[test]
fn a_program_that_can_go_on_is_left_alone() -> Result<()> {
    check(&run(&[], "Waits", &["daemons"])?, 0, &["Deadlock: 2 threads"]);
    let server = run(&[], "Waits", &["server"])?;
    assert_eq!((server.code, &*server.stderr), (0, ""));
    let released = run(&[], "Waits", &["released"])?;
    assert_eq!((released.code, &*released.stderr), (0, ""));
    Ok(())
}

#[test]
fn explore_finds_rare_deadlocks_and_the_seed_replays_them() -> Result<()> {
    for (name, arguments, lock) in [
        ("RareInitDeadlock", &[][..], "initialization lock of RareInitDeadlock$Shape"),
        ("Waits", &["rarely"], "monitor"),
    ] {
        check(&run(&[], name, arguments)?, 0, &[]);
        let found = run(&["--explore", "200"], name, arguments)?;
        check(&found, 4, &["Deadlock: ", lock]);
        let seed = found.stderr.trim_end().rsplit_once("--seed ").context("no seed")?.1;
        let replayed = run(&["--seed", seed], name, arguments)?;
        check(&replayed, 4, &["Deadlock: "]);
        assert!(found.stderr.starts_with(&replayed.stderr), "{replayed}");
    }
    check(&run(&["--explore", "3"], "InitCycle", &[])?, 0, &["No deadlock in 3 schedules."]);
    Ok(())
}

#[test]
fn a_seed_decides_the_interleaving() -> Result<()> {
    for boot in ["-Xshare:off", "-Xshare:auto"] {
        let order = |seed: u32| Ok(run(&[boot, &format!("--seed={seed}")], "Waits", &["race"])?.stdout);
        let orders = || (1..=6).map(order).collect::<Result<Vec<_>>>();
        let first = orders()?;
        assert_eq!(first, orders()?);
        assert!(first.iter().any(|order| *order != first[0]), "{first:?}");
    }
    Ok(())
}

#[test]
fn events_follow_a_class_from_loading_to_unloading() -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    check(&run(&["--events", &file.path().to_string_lossy()], "ThreadLocalLeak", &[])?, 0, &[]);
    let records = fs::read_to_string(&file)?.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    let plugin = records
        .iter()
        .find(|it| it["event"] == "loaded" && it["name"] == "ThreadLocalLeak$Plugin" && it["source"].is_null());
    let plugin = plugin.context("the plugin was not loaded")?;
    let life =
        records.iter().filter(|it| it["class"] == plugin["class"] && it["event"] != "resolved").map(|it| &it["event"]);
    assert_eq!(life.collect::<Vec<_>>(), ["loaded", "verified", "prepared", "initializing", "initialized", "unloaded"]);
    let loader = records.iter().find(|it| it["event"] == "loader" && it["loader"] == plugin["loader"]);
    assert_eq!(loader.context("the loader was not introduced")?["name"], "generation-1");
    Ok(())
}

#[test]
fn names_stay_text_in_the_page_and_on_stderr() -> Result<()> {
    let (file, name) = (tempfile::NamedTempFile::new()?, "</script><!--<b>\n\u{1b}é");
    let outcome = run(&["--leaks", "--report", &file.path().to_string_lossy()], "Causes", &["context", name])?;
    check(&outcome, 3, &["Leak: loader '</script><!--<b>\\u000a\\u001bé'"]);
    let page = fs::read_to_string(&file)?;
    let data =
        page.split_once("application/json\">").and_then(|(_, rest)| rest.split_once('<')).context("no records")?.0;
    let records: Vec<Value> = serde_json::from_str(data)?;
    assert!(records.iter().any(|record| record["event"] == "leak" && record["name"] == name));
    Ok(())
}

#[test]
fn logs_have_the_format_of_hotspot() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let to_file = format!("-Xlog:class+init=debug:file={}:tags", folder.path().join("a log").display());
    let outcome = run(&["-verbose:class", "-Xlog:gc:stderr:level,tags", &to_file], "ThreadLocalLeak", &[])?;
    check(&outcome, 0, &["[info][gc] GC(0) Pause Full (System.gc()) "]);
    for line in [
        "s][info][class,load] java.lang.Object source: jrt:/java.base\n",
        "[class,unload] unloading class ThreadLocalLeak$Plugin 0x",
    ] {
        assert!(outcome.stdout.contains(line), "{line}");
    }
    let log = fs::read_to_string(folder.path().join("a log"))?;
    assert!(log.contains("[class,init] Start class verification for: ThreadLocalLeak\n"));
    assert!(log.contains(" Initializing 'ThreadLocalLeak$Plugin'(no method) (0x"));
    Ok(())
}

#[test]
fn bad_options_are_named_before_the_program_runs() -> Result<()> {
    for (option, message) in [
        ("--seed=many", "--seed needs a whole number"),
        ("-Xlog:gc=loud", "Invalid level 'loud'"),
        ("--report=no/such/folder.html", "no/such/folder.html: No such file"),
    ] {
        let outcome = run(&[option], "InitCycle", &[])?;
        check(&outcome, 1, &[message]);
        assert_eq!(outcome.stdout, "");
    }
    Ok(())
}
