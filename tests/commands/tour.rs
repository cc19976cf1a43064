//! Runs the commands of `docs/tour.md`, and compares what they print with the page.

use std::fs;

use anyhow::{Context, Result, ensure};
use demitasse_tests::{Jdk, Launch, repository};

/// In `pattern`, `...` matches any text, and on a line of its own any number of lines.
fn matches(pattern: &str, text: &str) -> bool {
    let pattern = format!("\n{pattern}").replace("\n...\n", "*\n").replace("...", "*");
    let (text, mut parts) = (format!("\n{text}"), pattern.split('*'));
    let (first, last) = (parts.next().unwrap_or_default(), parts.next_back());
    let rest =
        text.strip_prefix(first).and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)));
    rest.is_some_and(|rest| last.map_or(rest.is_empty(), |last| rest.ends_with(last)))
}

#[test]
fn every_command_prints_what_the_tour_shows() -> Result<()> {
    let (jdk, page) = (Jdk::first()?, fs::read_to_string(repository().join("docs/tour.md"))?);
    let blocks: Vec<_> = page.split("```console\n$ demitasse ").skip(1).collect();
    ensure!(blocks.len() >= 8, "the tour has lost its commands");
    for block in blocks {
        let (command, expected) =
            block.split_once("```").and_then(|(block, _)| block.split_once('\n')).context(block.to_owned())?;
        // A shell splits the words, and merges the two streams as a terminal does.
        let script = format!("exec \"$0\" {command} 2>&1");
        let shell = Launch::new("sh", &jdk).args(["-c", &script]).arg(Launch::vm_binary());
        let actual = shell.current_dir(repository()).run()?.transcript();
        ensure!(matches(expected, &actual), "demitasse {command}\nprinted\n{actual}\nwhere the tour has\n{expected}");
    }
    Ok(())
}
