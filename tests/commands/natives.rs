//! Every native method of `java.base` has a body, or a reason in `docs/compatibility.md` for having none.

use std::fs;

use anyhow::{Context, Result};
use demitasse_tests::{Jdk, Launch, repository};

#[test]
fn each_unbound_native_of_the_base_module_has_a_reason() -> Result<()> {
    let page = fs::read_to_string(repository().join("docs/compatibility.md"))?;
    let (_, table) = page.split_once("## Unbound native methods").context("the page has no such section")?;
    let first_cells = table.lines().filter_map(|row| row.split('|').nth(1));
    let excused: Vec<_> = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    for jdk in Jdk::all()? {
        let outcome = Launch::vm(&jdk).arg("--list-unbound-natives").run()?;
        assert!(outcome.stdout.contains("java.desktop java.awt."), "{outcome}");
        let unbound = outcome.stdout.lines().filter_map(|line| line.strip_prefix("java.base "));
        let unexplained: Vec<_> = unbound.filter(|method| !excused.iter().any(|it| method.contains(it))).collect();
        assert!(unexplained.is_empty(), "on JDK {}: {unexplained:#?}", jdk.release);
    }
    Ok(())
}
