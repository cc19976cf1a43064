//! `--leaks` and `--report` on Tomcat, with faults planted in a web application.

use std::fs;

use anyhow::{Result, ensure};
use demitasse_tests::{Jdk, Launch, Outcome, Program, repository};

/// Redeploys an application whose first version runs `fault` once. Gives `None` without Tomcat's jars.
fn redeploy(fault: &str, options: &[&str]) -> Result<Option<Outcome>> {
    const LAST_MEMBER: &str = "private static int requests;";
    let (jdk, source) =
        (Jdk::first()?, fs::read_to_string(repository().join("benches/workloads/apps/TomcatRedeploy.java"))?);
    ensure!(source.contains(LAST_MEMBER), "the servlet has changed");
    let planted = source.replace(
        LAST_MEMBER,
        &format!("{LAST_MEMBER} static ThreadLocal<Object> local; static {{ if (@VERSION == 1) {{ {fault} }} }}"),
    );
    // This has the main thread, which outlives the server's, initialize the servlet.
    let planted = planted.replace("PriceServlet\");", "PriceServlet\").setLoadOnStartup(1);");
    let program = Program::new("TomcatRedeploy", &planted)?;
    if let Some(need) = program.unmet_need(&jdk) {
        eprintln!("skipped: {need}");
        return Ok(None);
    }
    Launch::vm(&jdk).args(options).args(program.compile(&jdk)?.arguments).run().map(Some)
}

fn check_cause(fault: &str, cause: &str) -> Result<()> {
    let Some(outcome) = redeploy(fault, &["--leaks"])? else { return Ok(()) };
    let leaks = outcome.stderr.matches("Leak: ").count();
    ensure!(outcome.code == 3 && leaks == 1 && outcome.stderr.contains(&format!("Cause: {cause}")), "{outcome}");
    Ok(())
}

const TIMER: &str =
    r#"new java.util.Timer(\"prices\", true).schedule(new java.util.TimerTask() { public void run() {} }, 9999999);"#;

#[test]
fn a_clean_redeployment_is_not_blamed() -> Result<()> {
    let Some(outcome) = redeploy("", &["--leaks"])? else { return Ok(()) };
    ensure!(outcome.code == 0 && outcome.stderr.is_empty(), "{outcome}");
    Ok(())
}

#[test]
fn a_timer_is_named() -> Result<()> {
    check_cause(TIMER, "the timer thread \"prices\"")
}

#[test]
fn a_thread_local_is_named() -> Result<()> {
    check_cause("(local = new ThreadLocal<>()).set(new Object() {});", "a ThreadLocal value in thread \"main\"")
}

#[test]
fn a_jdbc_driver_is_named() -> Result<()> {
    // Tomcat deregisters the drivers that it finds when the application stops, and this one refuses.
    let fault = "class Again implements java.sql.DriverAction {
            public void deregister() { throw new IllegalStateException(); } }
        try { java.sql.DriverManager.registerDriver((java.sql.Driver) java.lang.reflect.Proxy.newProxyInstance(
            PriceServlet.class.getClassLoader(), new Class<?>[] {java.sql.Driver.class}, (p, m, a) -> null), new Again());
        } catch (java.sql.SQLException e) { throw new Error(e); }";
    check_cause(fault, "a JDBC driver registered with DriverManager")
}

#[test]
fn a_browser_shows_the_leak_and_the_causes_of_a_class() -> Result<()> {
    let Ok(chromium) = which::which("chromium") else {
        eprintln!("skipped: needs chromium");
        return Ok(());
    };
    let folder = tempfile::tempdir()?;
    let page = folder.path().join("report.html").display().to_string();
    let Some(_) = redeploy(TIMER, &["--report", &page])? else { return Ok(()) };
    let shown = |fragment: &str| -> Result<String> {
        let browser = Launch::new(&chromium, &Jdk::first()?)
            .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
            .args(["--disable-background-networking", "--disable-component-update"])
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
        let document = browser.args(["--dump-dom", &format!("file://{page}{fragment}")]).run()?.stdout;
        Ok(document.split("<script").next().unwrap_or_default().to_owned())
    };
    let overview = shown("")?;
    ensure!(overview.contains(" 1 leak ") && overview.contains("the timer thread \"prices\""), "{overview}");
    ensure!(overview.matches("class=\"row").count() < 100, "only the rows in sight should exist");
    let class = shown("#shop.PriceServlet")?;
    ensure!(
        class.contains("<h2 class=\"\">shop.PriceServlet</h2>") && class.contains("Why it was initialized"),
        "{class}"
    );
    Ok(())
}
