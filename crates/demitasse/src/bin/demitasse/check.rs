//! `--check`: prints each failure, then a count, with progress on a terminal.

use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use demitasse::{Checked, Config, Verdict, Vm};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default)]
struct Tally {
    checked: usize,
    bad: usize,
    missing: usize,
    /// When the progress line was drawn, while it is showing.
    drawn: Option<Instant>,
}

/// Returns the exit code.
pub fn run(config: Config, paths: &[PathBuf]) -> Result<i32> {
    ensure!(!paths.is_empty(), "--check needs a class file, folder or jar");
    let (start, shows_progress) = (Instant::now(), io::stderr().is_terminal());
    let tally = Rc::new(RefCell::new(Tally::default()));
    let shared = tally.clone();
    let outcome = Vm::check(config, paths, move |checked| shared.borrow_mut().record(checked, shows_progress));
    let mut tally = tally.take();
    tally.erase_progress();
    outcome?;
    let Tally { checked, bad, missing, .. } = tally;
    ensure!(checked > 0, "there are no class files to check there");
    let (noun, seconds) = (if checked == 1 { "class" } else { "classes" }, start.elapsed().as_secs_f64());
    let sound = checked - bad - missing;
    print(&format!("{checked} {noun} checked: {sound} ok, {bad} bad, {missing} with a missing dependency"));
    eprintln!("{seconds:.2} s, {:.0} classes per second", checked as f64 / seconds);
    Ok(i32::from(bad > 0))
}

impl Tally {
    fn record(&mut self, Checked { location, verdict, total }: Checked, shows_progress: bool) {
        self.checked += 1;
        let failure = match verdict {
            Verdict::Sound => None,
            Verdict::Missing(name) => Some((&mut self.missing, format!("missing: {location}: needs {name}"))),
            Verdict::Bad(error) => Some((&mut self.bad, format!("bad: {location}: {error}"))),
        };
        if let Some((count, text)) = failure {
            *count += 1;
            self.erase_progress();
            print(&text);
        }
        if shows_progress && self.drawn.is_none_or(|drawn| drawn.elapsed() > PROGRESS_INTERVAL) {
            eprint!("\rChecked {} of {total}", self.checked);
            self.drawn = Some(Instant::now());
        }
    }

    fn erase_progress(&mut self) {
        if self.drawn.take().is_some() {
            eprint!("\r\x1b[K");
        }
    }
}

/// Names come from the files, so their control characters are escaped, and only a first line is flush left.
fn print(text: &str) {
    let mut shown = String::new();
    for c in text.chars() {
        match c {
            '\n' => shown.push_str("\n    "),
            c if c.is_control() => shown.extend(c.escape_default()),
            c => shown.push(c),
        }
    }
    // A reader that has gone away is no failure.
    let _ = writeln!(io::stdout(), "{shown}");
}
